"""What each command answers."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable

from tilecode import _core
from tilecode._checks import MAX_SEED
from tilecode._game.frame import describe_frame
from tilecode._game.pieces import Player
from tilecode._game.position import Position
from tilecode._machine.machine import (
    LOWEST_LEVEL,
    MAX_NODES,
    MAX_SECONDS,
    TOP_LEVEL,
    Machine,
    evaluator_for,
    varied,
)
from tilecode._machine.outcomes import Branch, Variation
from tilecode._machine.review.grade import default_level, review
from tilecode._machine.review.result import describe_variation
from tilecode._machine.variations import variations
from tilecode._players.protocol.requests import FIELDS, Request, blaming
from tilecode._players.protocol.wire import PROTOCOL_VERSION, Message

_LINES = 3

Report = Callable[[Message], None]


def version() -> Message:
    return {
        "protocol": PROTOCOL_VERSION,
        "name": "tilecode",
        "version": _core.VERSION,
        "rules_version": _core.RULES_VERSION,
        "commands": list(FIELDS),
    }


def legal(request: Request) -> Message:
    position = request.game().position
    moves = position.legal_moves()
    return _describe_position(position) | {
        "moves": [str(move) for move in moves],
        "actions": [move.action for move in moves],
    }


def observe(request: Request) -> Message:
    from tilecode._batch.batch import Batch  # The rest of the engine starts without NumPy.

    batch = Batch.from_positions([position := request.game().position])
    return _describe_position(position) | {
        "observation": batch.observations()[0].tolist(),
        "mask": batch.masks()[0].astype(int).tolist(),
    }


def play(request: Request) -> Message:
    game, move = request.game(), request.move()
    earlier = len(game.trace)
    with blaming("move"):
        game.play(move)
    trace = [describe_frame(frame) for frame in game.trace[earlier:]]
    return _describe_position(game.position) | {"trace": trace}


def evaluate(request: Request, machine: Machine) -> Message:
    position = request.unfinished_position()
    evaluator = evaluator_for(machine)
    # With no move in the line, the only proof is that nothing is left but to PASS.
    (line,) = variations(evaluator, position, [Branch(0, [], is_proven=False)], is_solved=True)
    # A line's points may have been moved to agree with its chance; these are the network's own.
    for_a = evaluator.estimates([position])[0][0] / _core.POINT
    points, chance = (
        round(for_a if position.mover is Player.A else -for_a, 2),
        round(line.chance, 4),
    )
    return {"mover": str(position.mover), "points": points, "chance": chance}


class Search(ABC):
    """A request that runs in the background. Its fields are all checked when it is made."""

    def __init__(self, request: Request, defaults: Machine) -> None:
        self.cancel = threading.Event()
        self._level = request.integer("level", LOWEST_LEVEL, TOP_LEVEL)
        seed = request.integer("seed", 0, MAX_SEED)
        given = {"level": self._level, "seed": seed}
        self._machine = varied(defaults, **{k: v for k, v in given.items() if v is not None})
        self._seconds = request.number("seconds", MAX_SECONDS)
        self._nodes = request.integer("nodes", 1, MAX_NODES)
        self._report_every = request.number("report_every", MAX_SECONDS)
        self._due = 0.0

    def run(self, report: Report) -> Message:
        """The final result. `report` gets the partial ones."""
        self._due = time.monotonic() + (self._report_every or 0)
        return self._run(report) | {"cancelled": self.cancel.is_set()}

    @abstractmethod
    def _run(self, report: Report) -> Message: ...

    def _is_report_due(self) -> bool:
        if self._report_every is None or (now := time.monotonic()) < self._due:
            return False
        self._due = max(self._due + self._report_every, now)
        return True


class PositionSearch(Search):
    """`choose` or `analyse`."""

    def __init__(self, request: Request, defaults: Machine) -> None:
        self._is_analysis = request.command() == "analyse"
        self._position = request.unfinished_position()
        self._among = request.among(self._position)
        super().__init__(request, defaults)
        self._lines = request.integer("lines", 1, _core.ACTIONS) or _LINES

    def _run(self, report: Report) -> Message:
        def on_progress(lines: list[Variation]) -> None:
            if self._is_report_due():
                report(_describe_lines(self._position, lines))

        machine, position = self._machine, self._position
        if not self._is_analysis:
            move = machine.choose(
                position, self._seconds, self._nodes, cancel=self.cancel, moves=self._among
            )
            return {"move": str(move), "action": move.action}
        lines = machine.analyse(
            position,
            self._lines,
            self._seconds,
            self._nodes,
            cancel=self.cancel,
            moves=self._among,
            on_progress=None if self._report_every is None else on_progress,
        )
        return _describe_lines(position, lines)


class GameReview(Search):
    """`review`."""

    def __init__(self, request: Request, defaults: Machine) -> None:
        self._game = request.game()
        super().__init__(request, defaults)
        if self._level is None:
            level = min(defaults.level, default_level(self._seconds))
            self._machine = varied(self._machine, level=level)

    def _run(self, report: Report) -> Message:
        def on_progress(done: int, total: int) -> None:
            if self._is_report_due():
                report({"done": done, "total": total})

        return review(
            self._game,
            self._machine,
            seconds=self._seconds,
            nodes=self._nodes,
            on_progress=on_progress,
            cancel=self.cancel,
        ).as_dict()


def _describe_position(position: Position) -> Message:
    winner = "draw" if position.winner is None else position.winner.name
    return {
        "position": position.text(),
        "ply": position.ply,
        "mover": None if position.mover is None else position.mover.name,
        "points": position.points,
        "result": winner if position.is_over else "*",
    }


def _describe_lines(position: Position, lines: list[Variation]) -> Message:
    return {"mover": str(position.mover), "lines": list(map(describe_variation, lines))}
