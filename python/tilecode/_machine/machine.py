"""The Machine and its levels."""

from __future__ import annotations

import copy
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from numbers import Real
from typing import TYPE_CHECKING, Any

from tilecode import _core
from tilecode._checks import MAX_SEED, instance, whole_number
from tilecode._core import IllegalMoveError, State, TilecodeError
from tilecode._game.move import MOVES, Move, MoveLike
from tilecode._game.position import Position
from tilecode._legacy.pickles import machine_state
from tilecode._machine.evaluator import Evaluator
from tilecode._machine.one_step import ONE_STEP_NODES, breadth_for
from tilecode._machine.outcomes import Branch, Variation
from tilecode._machine.search import Cancel, Limits, Search
from tilecode._machine.variations import variations
from tilecode._machine.weights import Weights, shipped

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from tilecode._batch.batch import Batch

__all__ = ["Machine", "Variation"]

LEVEL_NODES = (*_core.ONE_STEP_LEVELS, 5_000, 20_000, 80_000, 400_000, 2_500_000)
"""The budget of each level, from 0."""
LOWEST_LEVEL = 0
TOP_LEVEL = len(LEVEL_NODES) - 1
PICK_NODES = 40_000
"""The most that a level spends on a pick, where more search finds little."""
NODES_IN_STEP = 5_000_000
"""Games are searched together up to this budget in all, which bounds the memory of their trees."""
WEIGHED = 8
"""How many lines `think` gives at most."""
MAX_NODES = 10**15
MAX_SECONDS = 10**6


@dataclass(frozen=True, repr=False)
class Machine:
    """The built-in player, at a level from 0 to 8.

    It keeps nothing between calls, and threads may share one. Without `seconds` or `cancel`, its
    answer depends only on the level, the seed, the weights and the arguments.

    >>> position = Position()
    >>> Machine(level=3).choose(position) in position.legal_moves()
    True
    """

    level: int = TOP_LEVEL
    seed: int = 0
    weights: str | os.PathLike[str] | None = None
    """A file from `tilecode train`, in place of the shipped weights. It is read once, at the start,
    and a copy or pickle of the machine carries its contents."""
    threads: int | None = 1
    """For one search. None is every core that this process's other searches leave free."""

    def __post_init__(self) -> None:
        level = whole_number("level", self.level, LOWEST_LEVEL, TOP_LEVEL)
        object.__setattr__(self, "level", level)
        object.__setattr__(self, "seed", whole_number("seed", self.seed, 0, MAX_SEED))
        if self.threads is not None:
            vars(self)["threads"] = whole_number("threads", self.threads, 1, _core.MAX_THREADS)
        if self.weights is not None:
            if not isinstance(self.weights, str | os.PathLike):
                raise TypeError(f"weights must be a path, not {type(self.weights).__name__}")
            vars(self).update(weights=os.fspath(self.weights), _read=Weights.load(self.weights))

    def __getstate__(self) -> dict[str, Any]:
        """The weights go as the bytes of their file, so that a pickle names no private class."""
        return vars(self) | ({} if self.weights is None else {"_read": weights_of(self).to_bytes()})

    def __setstate__(self, state: dict[str, Any] | list[int]) -> None:
        vars(self).update(machine_state(state))
        if isinstance(stored := vars(self).get("_read"), bytes):
            vars(self)["_read"] = Weights.from_bytes(stored, str(self.weights))

    def __copy__(self) -> Machine:
        """Quicker than by way of the weights' file."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __repr__(self) -> str:
        weights = "" if self.weights is None else f", weights={self.weights!r}"
        threads = "" if self.threads == 1 else f", threads={self.threads}"
        return f"{type(self).__qualname__}(level={self.level}, seed={self.seed}{weights}{threads})"

    def choose(
        self,
        position: Position,
        seconds: float | None = None,
        nodes: int | None = None,
        *,
        cancel: Cancel | None = None,
        moves: Iterable[MoveLike] | None = None,
    ) -> Move:
        """A legal move, however soon the search is stopped.

        It stops after `seconds` or at its node budget, whichever comes first. The budget is
        `nodes`, or else the level's; level 8 has none when it is given `seconds`. It also stops
        once `cancel`, such as a threading.Event, is set. `moves` restricts the choice, and the
        level keeps its handicaps.
        """
        search = Search(position, self.seed, self._limits(position, seconds, nodes, cancel))
        among = None if moves is None else _legal_actions(position, moves)
        return MOVES[search.choice(evaluator_for(self).run_one(search.branches(1, among)))]

    def analyse(
        self,
        position: Position,
        lines: int = 3,
        seconds: float | None = None,
        nodes: int | None = None,
        *,
        cancel: Cancel | None = None,
        moves: Iterable[MoveLike] | None = None,
        on_progress: Callable[[list[Variation]], object] | None = None,
    ) -> list[Variation]:
        """Up to `lines` lines with different first moves, best first.

        The limits are those of `choose`. `moves` restricts the first move to the given ones.
        `on_progress` gets the lines so far, about ten times a second.
        """
        limits = self._limits(position, seconds, nodes, cancel)
        lines = whole_number("lines", lines, 1, _core.ACTIONS)
        among = None if moves is None else _legal_actions(position, moves)
        if on_progress is not None and not callable(on_progress):
            raise TypeError(f"on_progress must be a function, not {type(on_progress).__name__}")
        evaluator = evaluator_for(self)

        def report(branches: list[Branch]) -> None:
            if on_progress:
                on_progress(variations(evaluator, position, branches[:lines]))

        search = Search(position, self.seed, limits, report if on_progress else None)
        branches = evaluator.run_one(search.branches(lines, among))
        return variations(evaluator, position, branches[:lines], search.is_solved)

    def evaluate(self, batch: Batch) -> NDArray[np.float32]:
        """Each mover's expected final lead, with no search; 0 where the game is over."""
        import numpy as np

        leads = np.zeros(len(_checked(batch)), np.float32)
        evaluator = evaluator_for(self)
        for slots, positions in _unfinished(batch):
            for_a = np.array([lead for lead, _, _ in evaluator.estimates(positions)])
            movers = np.array([_core.mover(position) for position in positions])
            leads[slots] = np.where(movers == 0, for_a, -for_a) / _core.POINT
        return leads

    def choose_batch(self, batch: Batch) -> NDArray[np.int32]:
        """For each slot the action that `choose` would give, or -1 where the game is over."""
        import numpy as np

        actions = np.full(len(_checked(batch)), -1, np.int32)
        for slots, positions in _unfinished(batch):
            actions[slots] = choose_each(self, positions, [self.seed] * len(slots))
        return actions

    def _limits(
        self, position: Position, seconds: float | None, nodes: int | None, cancel: Cancel | None
    ) -> Limits:
        now = time.perf_counter()
        if instance("position", position, Position).is_over:
            raise IllegalMoveError("the game is over")
        if cancel is not None and not hasattr(cancel, "is_set"):
            raise TypeError(f"cancel must be a threading.Event, not {type(cancel).__name__}")
        if nodes is None and (seconds is None or self.level < TOP_LEVEL):
            nodes = _level_budget(LEVEL_NODES[self.level], position)
        return Limits(
            inf if nodes is None else whole_number("nodes", nodes, 1, MAX_NODES),
            inf if seconds is None else now + _seconds(seconds),
            cancel,
        )


def varied(machine: Machine, **changes: int) -> Machine:
    """With another `level`, `seed` or `threads`. The weights are not read again."""
    other = copy.copy(machine)
    vars(other).update(changes)
    return other


def machine_with(weights: Weights, level: int, name: str) -> Machine:
    """For weights that are in no file. `name` stands where the path would."""
    machine = Machine(level)
    vars(machine).update(weights=name, _read=weights)
    return machine


def weights_of(machine: Machine) -> Weights:
    weights: Weights = vars(machine).get("_read") or shipped()
    return weights


def fingerprint(machine: Machine) -> str:
    return weights_of(machine).digest


def think(
    machine: Machine, position: Position, seconds: float | None = None, nodes: int | None = None
) -> tuple[Move, list[Variation]]:
    """What `choose` would play, and the moves that it weighed. Self-play records these."""
    search = Search(position, machine.seed, machine._limits(position, seconds, nodes, None))
    evaluator = evaluator_for(machine)
    return _thought(evaluator, search, evaluator.run_one(search.branches()))


def best_line(
    machine: Machine,
    evaluator: Evaluator,
    position: Position,
    seconds: float | None,
    nodes: int | None,
    cancel: Cancel | None,
    among: set[int] | None,
) -> tuple[Variation, list[Move]]:
    """What `analyse` gives as one line, among some legal actions or all. Also the two moves that it
    likes best, unless it solved the position, which leaves all but the first in no sure order."""
    search = Search(position, machine.seed, machine._limits(position, seconds, nodes, cancel))
    branches = evaluator.run_one(search.branches(1, among))
    (line,) = variations(evaluator, position, branches[:1], search.is_solved)
    return line, [] if search.is_solved else [MOVES[each.actions[0]] for each in branches[:2]]


def think_each(
    machine: Machine, positions: Sequence[State], seeds: Sequence[int]
) -> list[tuple[Move, list[Variation]]]:
    """`think` for many unfinished games in step, each with a seed of its own."""
    evaluator = evaluator_for(machine)
    found = _search_each(evaluator, LEVEL_NODES[machine.level], positions, seeds)
    return [_thought(evaluator, search, branches) for search, branches in found]


def choose_each(machine: Machine, positions: Sequence[State], seeds: Sequence[int]) -> list[int]:
    """The action of `choose` for many unfinished games in step, each with a seed of its own."""
    return best_actions(evaluator_for(machine), LEVEL_NODES[machine.level], positions, seeds)


def best_actions(
    evaluator: Evaluator, nodes: int, positions: Sequence[State], seeds: Sequence[int]
) -> list[int]:
    if nodes > ONE_STEP_NODES:
        found = _search_each(evaluator, nodes, positions, seeds)
        return [search.choice(branches) for search, branches in found]
    breadth = breadth_for(nodes)
    rankings = evaluator.rank([(*pair, breadth) for pair in zip(positions, seeds, strict=True)])
    return [
        _core.choice(*each[:2], seed, nodes) for each, seed in zip(rankings, seeds, strict=True)
    ]


def _search_each(
    evaluator: Evaluator, nodes: int, states: Sequence[State], seeds: Sequence[int]
) -> Iterator[tuple[Search, list[Branch]]]:
    positions = [_core.recast(Position, state) for state in states]
    searches = [
        Search(position, seed, Limits(_level_budget(nodes, position)))
        for position, seed in zip(positions, seeds, strict=True)
    ]
    together = max(1, NODES_IN_STEP // nodes)
    for first in range(0, len(searches), together):
        some = searches[first : first + together]
        yield from zip(some, evaluator.run(search.branches() for search in some), strict=True)


def _thought(
    evaluator: Evaluator, search: Search, branches: list[Branch]
) -> tuple[Move, list[Variation]]:
    lines = variations(evaluator, search.position, branches[:WEIGHED], search.is_solved)
    return MOVES[search.choice(branches)], lines


def evaluator_for(machine: Machine, sort: type[Evaluator] = Evaluator) -> Evaluator:
    return sort(weights_of(machine).networks, machine.threads)


def _checked(batch: Batch) -> Batch:
    from tilecode._batch.batch import Batch

    return instance("batch", batch, Batch)


def _unfinished(batch: Batch) -> Iterable[tuple[list[int], list[State]]]:
    """The slots whose games go on, with their positions, a few thousand at a time."""
    for first in range(0, len(batch), 4096):
        some = {slot: batch[slot] for slot in range(first, min(first + 4096, len(batch)))}
        if slots := [slot for slot, position in some.items() if not position.is_over]:
            yield slots, [some[slot] for slot in slots]


def _level_budget(nodes: int, position: Position) -> int:
    return min(nodes, PICK_NODES) if position.is_writing else nodes


def _seconds(seconds: object) -> float:
    if isinstance(seconds, bool) or not isinstance(seconds, Real):
        raise TypeError(f"seconds must be a number, not {type(seconds).__name__}")
    if not (seconds <= MAX_SECONDS and float(seconds) >= 0):
        raise TilecodeError(f"seconds must be from 0 to {MAX_SECONDS}, not {seconds}")
    return float(seconds)


def _legal_actions(position: Position, moves: Iterable[MoveLike]) -> set[int]:
    if isinstance(moves, str):
        raise TypeError("moves must be a list of moves, not one str")
    actions = set(map(_core.action_of, moves))
    if not actions:
        raise TilecodeError("moves must hold at least one move")
    for action in actions.difference(_core.action_list(position)):
        position.play(action)  # Raises, and says why it is illegal.
    return actions
