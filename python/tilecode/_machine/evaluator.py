"""The native calls that every search is built on, with one set of weights."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from typing import NamedTuple, TypeVar

from tilecode import _core
from tilecode._core import State
from tilecode._isa import chosen_isa

T = TypeVar("T")
S = TypeVar("S", bound=State)

UNLIMITED = 2**62
"""More than any move is worth."""
RUN = 256
"""The most positions in one native call, so that Ctrl-C is heard between them."""


class Breadth(NamedTuple):
    """How much care the core takes over one position: see cpp/src/eval/best_moves.hpp."""

    seen: int = _core.ACTIONS
    least: int = 8
    most: int = 32
    width: int = 1
    enough: int = UNLIMITED


Request = tuple[State, int, Breadth | None]
"""A position, a seed, and a breadth or else None for every legal move."""
Ranking = tuple[list[int], list[int], int, bool]
"""Actions, best first; the worth of each for the mover; how many nodes that took; and whether the
first is proven best, with just that worth."""
Estimate = tuple[int, int, bool]
"""For A: the expected lead in 1 / POINT, the chance's logit in 1 / LOGIT, and whether exact."""
Task = Generator[Request, Ranking, T]
"""A search, which yields each position whose moves it wants ranked."""


class Evaluator:
    def __init__(self, networks: bytes) -> None:
        self.networks = networks
        self.isa = chosen_isa()

    def rank(self, requests: list[Request]) -> list[Ranking]:
        rankings = []
        for first in range(0, len(requests), RUN):
            rankings += _core.rank_moves(self.networks, self.isa, requests[first : first + RUN])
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
        running = dict(enumerate(tasks))
        results: dict[int, T] = {}
        answers: Sequence[Ranking | None] = [None] * len(running)
        while running:
            requests = []
            for (index, task), answer in zip(list(running.items()), answers, strict=True):
                try:
                    requests.append(task.send(answer))  # type: ignore[arg-type]
                except StopIteration as stop:
                    results[index] = stop.value
                    del running[index]
            answers = self.rank(requests)
        return [results[index] for index in range(len(results))]

    def run_one(self, task: Task[T]) -> T:
        """The same for one search, with less of the interpreter's time."""
        networks, isa, rank = self.networks, self.isa, _core.rank_moves
        try:
            request = next(task)
            while True:
                request = task.send(rank(networks, isa, [request])[0])
        except StopIteration as stop:
            result: T = stop.value
            return result
