"""Writes a review into its game, in such a way that the next review can replace it.

All that the machine writes in a comment stands in `[%review ...]`. That also notes which grades
and side lines are the machine's, so whatever else a game holds is the user's, and stays.
"""

from __future__ import annotations

import copy
import re
from collections.abc import Iterable

from tilecode._checks import instance
from tilecode._core import TilecodeError
from tilecode._game.game import Game
from tilecode._game.pieces import PLAYERS
from tilecode._machine.review.result import Review, Verdict
from tilecode._machine.review.words import percent, tell_accuracy, tell_cost

_MARKS = {"inaccuracy": "?!", "mistake": "?", "blunder": "??"}
_NOTE = re.compile(r" ?\[%review [^\[\]\n]*\]")


def annotate(game: Game, review: Review) -> Game:
    """A copy of the game with its review's grades, reasons and better lines.

    They replace those of any earlier review. The user's own comments, grades and side lines stay.
    """
    game = copy.copy(instance("game", game, Game))
    verdicts = instance("review", review, Review).verdicts
    reviewed = [(verdict.position, verdict.move) for verdict in verdicts]
    if reviewed != list(zip(game.positions, game.moves, strict=False))[: len(reviewed)]:
        raise TilecodeError("this is the review of another game")
    _erase(game)
    if verdicts:
        _note(game, 0, [tell_accuracy(review, player) for player in PLAYERS])
    for index, verdict in enumerate(verdicts):
        grade = f"{verdict.grade}, A {percent(review.chances[index + 1])}"
        if verdict.reason is None:
            _note(game, index + 1, [grade])
            continue
        if index not in game.grades:
            game.grades[index] = _MARKS[verdict.grade]
            grade = f"{game.grades[index]} {grade}"
        played = f"Expected: {' '.join(map(str, verdict.played.moves))}"
        _note(game, index + 1, [f"{grade}. {tell_cost(verdict)}", verdict.reason.text, played])
        _add_better_line(game, index, verdict)
    return game


def _add_better_line(game: Game, index: int, verdict: Verdict) -> None:
    moves = list(verdict.best.moves)
    if not any(side.moves[: len(moves)] == moves for side in game.variations.get(index, ())):
        better = f"better: {verdict.player} has {percent(verdict.best.chance)}"
        _note(game.add_variation(index, moves), len(moves), [better])


def _note(game: Game, at: int, texts: Iterable[str]) -> None:
    for text in texts:
        game._add_comment(at, f"[%review {text}]")


def _erase(game: Game) -> None:
    for index, mark in list(game.grades.items()):
        if f"[%review {mark} " in game.comments.get(index + 1, ""):
            del game.grades[index]
    for side in [side for sides in game.variations.values() for side in sides]:
        if _is_the_machines(side):
            game.remove_variation(side)
    for at, comment in list(game.comments.items()):
        lines = [line for line in comment.split("\n") if not _NOTE.fullmatch(line)]
        game.comments[at] = "\n".join(_NOTE.sub("", line) for line in lines)
        if not lines:
            del game.comments[at]


def _is_the_machines(side: Game) -> bool:
    """A better line becomes the user's once they add anything to it."""
    last = side.comments.get(len(side.moves), "")
    is_bare = len(side.comments) == 1 and not side.grades and not side.variations
    return is_bare and last.startswith("[%review better") and bool(_NOTE.fullmatch(last))
