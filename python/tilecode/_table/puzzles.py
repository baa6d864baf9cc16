"""Puzzles at the page: their list, their links, and an attempt at one, which is never saved."""

import base64
import json
import zlib
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

from tilecode._analysis.puzzles.puzzle import Puzzle, read_line, read_puzzles
from tilecode._formats.lines import lines_of_text
from tilecode._game.game import Game
from tilecode._game.move import Move
from tilecode._game.position import Position
from tilecode._machine.machine import Machine, varied
from tilecode._machine.review import Verdict, review
from tilecode._machine.review.grade import DEFAULT_LEVEL
from tilecode._machine.review.result import FAULTS
from tilecode._machine.review.words import percent
from tilecode._machine.search import Cancel
from tilecode._table import limits
from tilecode._table.refusals import RefusalError, Why
from tilecode._table.saved import Saved, new_token
from tilecode._table.services import Thinkers
from tilecode._table.table import Table
from tilecode._table.views import Json

_MISTAKE = "mistake"
"""The theme of a puzzle from a review. The machine judges each answer, as few are listed."""
_LONGEST_PUZZLE = 20_000
_SHOWN_MOVES = 4


def to_token(puzzle: Puzzle) -> str:
    """For a link: the puzzle's own line, which has its format's number, made short."""
    packed = zlib.compress(json.dumps(puzzle.as_dict()).encode(), 9)
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def from_token(token: str) -> Puzzle:
    unpacker = zlib.decompressobj()
    try:
        line = unpacker.decompress(base64.urlsafe_b64decode(f"{token}=="), _LONGEST_PUZZLE).decode()
    except (ValueError, zlib.error):
        line = ""
    if not (line and unpacker.eof):
        raise RefusalError(Why.INVALID, "this puzzle's link is damaged or cut short")
    return read_line(line, "this puzzle's link")[0]


def from_mistake(verdict: Verdict) -> Puzzle:
    better = verdict.best.moves[:_SHOWN_MOVES]
    return Puzzle(verdict.position, better, better[:1], (_MISTAKE,), DEFAULT_LEVEL, False)


@cache
def shipped_list() -> Json:
    return _listed(read_puzzles())


def list_of_file(data: bytes, _: Cancel) -> Json:
    lines = ((number, line) for number, line in enumerate(lines_of_text(data), 1) if line.strip())
    found = _listed(read_line(line, f"line {number}")[0] for number, line in lines)
    if not found["puzzles"]:
        raise RefusalError(Why.INVALID, "that file holds no puzzles")
    return found


def _listed(puzzles: Iterable[Puzzle]) -> Json:
    return {"puzzles": list(map(_view, sorted(puzzles, key=lambda each: each.difficulty)))}


def _view(puzzle: Puzzle) -> Json:
    return {
        "id": f"{zlib.crc32(puzzle.position.text().encode()):08x}",
        "token": to_token(puzzle),
        "themes": puzzle.themes,
        "difficulty": puzzle.difficulty,
    }


def _judge(machine: Machine, puzzle: Puzzle, move: Move, cancel: Cancel) -> tuple[Game, bool, str]:
    """A move other than the solution's: what follows it, whether it counts, and why."""
    game = Game(puzzle.position)
    game.play(move)
    verdicts = review(game, varied(machine, level=DEFAULT_LEVEL), cancel=cancel).verdicts
    if not verdicts:
        raise RefusalError(Why.TOO_SLOW, "the machine ran out of time; try the move again")
    verdict = verdicts[0]
    is_open_ended = _MISTAKE in puzzle.themes
    counts = move in puzzle.accepted or (is_open_ended and verdict.grade not in FAULTS)
    # A reason about a missed gain would give the solution away.
    reason = (
        None if counts or not verdict.reason or verdict.reason.is_missed_gain else verdict.reason
    )
    for each in (reason.moves if reason else verdict.played.moves[:_SHOWN_MOVES])[1:]:
        game.play(each)
    while not game.is_over and (len(game.moves) < 2 or _is_mid_turn(game.position)):
        game.play(varied(machine, level=DEFAULT_LEVEL).choose(game.position, cancel=cancel))
    if counts:
        return game, True, f"{move} does it, and so does {puzzle.solution[0]}."
    chance = f"{move} leaves {verdict.player} a {percent(verdict.played.chance)} chance."
    return (
        game,
        False,
        f"{chance} {reason or f'Then comes {game.moves[1]}.'}" if game.moves[1:] else chance,
    )


def _is_mid_turn(position: Position) -> bool:
    return not position.is_writing and position.ply % 2 == 1


class _Unsaved:
    async def update(self, saved: Saved) -> Saved:
        return replace(saved, version=saved.version + 1)

    async def find(self, link: str) -> None:
        """Nothing is kept."""


class Attempt(Table):
    """The solver makes one move, and is then shown what follows it."""

    def __init__(self, puzzle: Puzzle, machine: Machine, thinkers: Thinkers) -> None:
        seat, links = puzzle.position.mover, (new_token(), new_token(), new_token())
        assert seat is not None  # It has a solution.
        game = Game(puzzle.position, {seat.opponent.name: "The puzzle"})
        super().__init__(_Unsaved(), Saved(links, "puzzle", seat, ("person",) * 2, 0, game, {}))
        self._puzzle, self._machine, self._thinkers = puzzle, machine, thinkers
        self._is_solved, self._why, self._hints = False, "", 0

    async def move(self, link: int, ply: int, move: Move) -> None:
        self.require_move(link, ply)
        puzzle = self._puzzle
        if self.game.moves:
            raise RefusalError(Why.NOT_NOW, "this puzzle has had its move")
        if reason := puzzle.position.why_illegal(move):
            raise RefusalError(Why.INVALID, reason)
        if move == puzzle.solution[0]:
            moves, verdict = list(puzzle.solution), (True, f"{move} does it.")
        else:
            work = partial(_judge, self._machine, puzzle, move)
            line, is_solved, why = await self._thinkers.run(work, limits.MOVE_SECONDS)
            moves, verdict = line.moves, (is_solved, why)
        async with self.editing() as game:
            if not game.moves:  # The move may have been sent twice.
                for each in moves:
                    game.play(each)
                self._is_solved, self._why = verdict
                await self.save(game)

    async def undo(self, link: int, ply: int) -> None:
        """Try again."""
        self.require_seat(link)
        async with self.editing() as game:
            await self.save(Game(game.start, game.tags))

    def hint(self) -> Json:
        """First where to look, and then the move."""
        move, self._hints = self._puzzle.solution[0], self._hints + 1
        if self._hints > 1:
            return {"move": str(move), "chance": None}
        return {"text": f"Look at {move.square or f'LINE {move.line}'}. HINT again shows the move."}

    def may_fill(self, link: int) -> bool:
        return False

    def view(self, link: int) -> Json:
        view, is_answered = super().view(link), bool(self.game.moves)
        about = _view(self._puzzle) | {"isSolved": is_answered and self._is_solved}
        end = {"mover": None, "result": {"winner": None, "why": self._why}} if is_answered else {}
        return view | end | {"puzzle": about}
