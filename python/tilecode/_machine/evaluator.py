"""The native calls that every search is built on, with one set of weights."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterable
from typing import NamedTuple, TypeVar

from tilecode import _core
from tilecode._core import State
from tilecode._cores import usable_cores
from tilecode._isa import chosen_isa

T = TypeVar("T")
S = TypeVar("S", bound=State)

UNLIMITED = 2**62
"""More than any move is worth."""
RUN = 256
"""The most positions in one native call, so that Ctrl-C is heard between them."""
REMEMBERED = 10_000
"""The most rankings that are kept, at about 2 KB each."""


class Breadth(NamedTuple):
    """How much care the core takes over one position: see cpp/src/eval/best_moves.hpp."""

    seen: int = _core.ACTIONS
    least: int = 8
    most: int = 32
    width: int = 1
    enough: int = UNLIMITED


Request = tuple[State, int, Breadth | list[int] | None]
"""A position, a seed, and which moves to rank: the best, by a breadth; those of a list that are
legal; or with None, every legal move."""
Ranking = tuple[list[int], list[int], int, bool]
"""Actions, best first; the worth of each for the mover; how many nodes that took; and whether the
first is proven best, with just that worth."""
Estimate = tuple[int, int, bool]
"""For A: the expected lead in 1 / POINT, the chance's logit in 1 / LOGIT, and whether exact."""
Task = Generator[list[Request], list[Ranking], T]
"""A search, which yields the positions whose moves it wants ranked next."""

_searching: set[Evaluator] = set()
"""Those in this process that share the cores between them."""


class Evaluator:
    def __init__(self, networks: bytes, threads: int | None = 1) -> None:
        """None is an equal share of the cores with the other searches that are running."""
        self.networks = networks
        self.isa = chosen_isa()
        self._threads = threads or _spare_cores()
        self._shares = threads is None
        self._crew = _core.Crew(self._threads)

    def rank(self, requests: list[Request]) -> list[Ranking]:
        if self._shares:
            self._crew.threads = max(1, self._threads // (len(_searching) or 1))
        rankings = []
        for first in range(0, len(requests), RUN):
            some = requests[first : first + RUN]
            rankings += _core.rank_moves(self.networks, self.isa, some, self._crew)
        return rankings

    def estimates(self, states: list[State]) -> list[Estimate]:
        return _core.evaluate(self.networks, self.isa, states)

    def chance(self, state: State, logit: int) -> float:
        """A's winning chance as it is shown, for a logit that was estimated at the position or by a
        search from it. The weights say how to calibrate it, and C shows the same."""
        return _core.chance(self.networks, state, logit)

    def played_out(self, state: S) -> tuple[list[int], S]:
        """The best play from a position that is solved or over, and where it ends."""
        actions = []
        while _core.mover(state) is not None:
            actions.append(self.rank([(state, 0, Breadth())])[0][0][0])
            state = _core.play(state, actions[-1])
        return actions, state

    def run(self, tasks: Iterable[Task[T]]) -> list[T]:
        """Run the searches in step, so that one native call serves all that have not finished."""
        results: dict[int, T] = {}
        requests: list[Request] = []
        waiting: list[tuple[int, Task[T], slice]] = []

        def resume(index: int, task: Task[T], answers: list[Ranking] | None) -> None:
            try:
                asked = next(task) if answers is None else task.send(answers)
            except StopIteration as stop:
                results[index] = stop.value
            else:
                waiting.append((index, task, slice(len(requests), len(requests) + len(asked))))
                requests.extend(asked)

        for index, task in enumerate(tasks):
            resume(index, task, None)
        while waiting:
            rankings, served = self.rank(requests), waiting
            requests, waiting = [], []
            for index, task, share in served:
                resume(index, task, rankings[share])
        return [results[index] for index in range(len(results))]

    def run_one(self, task: Task[T]) -> T:
        """The same for one search, with less of the interpreter's time."""
        try:
            _searching.add(self)
            requests = next(task)
            while True:
                requests = task.send(self.rank(requests))
        except StopIteration as stop:
            result: T = stop.value
            return result
        finally:
            _searching.discard(self)


class Remembering(Evaluator):
    """For many searches of one game, which open the same positions. Their answers do not change."""

    def __init__(self, networks: bytes, threads: int | None = 1) -> None:
        super().__init__(networks, threads)
        self._known: dict[Request, Ranking] = {}

    def rank(self, requests: list[Request]) -> list[Ranking]:
        known = self._known
        if not all(isinstance(which, Breadth) for _, _, which in requests):
            return super().rank(requests)
        if len(known) > REMEMBERED:
            known.clear()
        if new := [request for request in requests if request not in known]:
            known.update(zip(new, super().rank(new), strict=True))
        return [known[request] for request in requests]


def _spare_cores() -> int:
    """A run's workers, and the engines that they start, are told to keep to one thread."""
    return 1 if os.environ.get("OMP_NUM_THREADS") == "1" else usable_cores()
