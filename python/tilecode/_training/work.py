"""What a run's worker processes do."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tilecode._core import TilecodeError
from tilecode._machine.weights import Weights
from tilecode._runs.runner import Loss, Say, Stop, Work
from tilecode._training.calibration import Forecasts, Rehearsal, rehearse
from tilecode._training.experience import Experience, Practice, practise
from tilecode._training.learner import Learner
from tilecode._training.samples import Samples


class Playing(Work[Practice | Rehearsal, Experience | Forecasts]):
    def do(self, job: Practice | Rehearsal, stop: Stop) -> Iterator[Experience | Forecasts]:
        if isinstance(job, Rehearsal):
            yield rehearse(job)
        elif experience := practise(job, stop):
            yield experience


class Lesson(NamedTuple):
    samples: Samples
    rate: float
    epochs: float


class Learning(Work[Lesson, Weights]):
    """For one local worker, which keeps the learner from one lesson to the next.

    In a worker NumPy has one thread. In the caller's process it would have one for each core, and
    they would spend their time waiting for the cores that the players hold.
    """

    def __init__(self, start: Weights, seed: int, memory: int) -> None:
        self._arguments = start, seed, memory

    def open(self, log: memoryview) -> None:
        self._learner = Learner(*self._arguments)

    def do(self, job: Lesson, stop: Stop) -> Iterable[Weights]:
        self._learner.learn(*job)
        return [self._learner.weights()]

    def recover(
        self, job: Lesson | None, results: list[Weights], loss: Loss, say: Say
    ) -> tuple[list[Weights], list[Lesson]]:
        if job is None:
            return [], []
        raise TilecodeError(f"the process that learns {loss.ending}; the same command resumes")
