"""The puzzles of one game."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tilecode._analysis.puzzles.ideas import Examiner, Idea, target
from tilecode._analysis.puzzles.puzzle import Puzzle
from tilecode._analysis.puzzles.themes import THEMES, themes_of
from tilecode._game.game import Game
from tilecode._game.move import Move
from tilecode._game.position import Position
from tilecode._machine.machine import LOWEST_LEVEL, TOP_LEVEL, varied

_SEEDS = range(3)
"""A level finds a puzzle if it does with each of these, since a low level may be lucky once."""
_PLAYING_LEVEL = 5
"""It plays on from a line that ends too soon to show its themes."""


def puzzles_in(game: Game, examiner: Examiner) -> Iterator[Puzzle]:
    """An idea that stays open for several turns gives one puzzle, as does a solution in steps."""
    told: set[Position] = set()
    latest = {}  # The idea of each ply that had one.
    for position in game.positions:
        if position in told or not (idea := examiner.idea_in(position)):
            continue
        latest[position.ply] = target(idea.accepted[0].moves[0])
        is_repeat = latest.get(position.ply - 2) == latest[position.ply]
        if not is_repeat and (puzzle := _puzzle(position, idea, examiner)):
            told.update(_played(position, puzzle.solution).positions)
            yield puzzle


def _puzzle(position: Position, idea: Idea, examiner: Examiner) -> Puzzle | None:
    end = position.ply + 4 - position.ply % 2  # The next turn's end, so that a SUB can be taken.
    solution, rival = (
        _played_on(position, line.moves, position.rules.plies if idea.is_proven else end, examiner)
        for line in (idea.accepted[0], idea.rival)
    )
    themes, shown = themes_of(solution, rival)
    if idea.is_proven:
        themes, shown = themes | {"ending"}, len(solution.moves)
    if themes <= {"patch"}:  # Nothing comes of it that a solver could see.
        return None
    accepted = tuple(sorted(line.moves[0] for line in idea.accepted))
    for level in range(LOWEST_LEVEL, TOP_LEVEL + 1):
        machines = (varied(examiner.machine, level=level, seed=seed) for seed in _SEEDS)
        if all(examiner.choice_of(machine, position) in accepted for machine in machines):
            named = tuple(theme for theme in THEMES if theme in themes)
            moves = tuple(solution.moves[:shown])
            return Puzzle(position, moves, accepted, named, level, idea.is_proven)
    return None


def _played(position: Position, moves: Sequence[Move]) -> Game:
    game = Game(position)
    for move in moves:
        game.play(move)
    return game


def _played_on(position: Position, moves: Sequence[Move], end: int, examiner: Examiner) -> Game:
    game = _played(position, moves[: end - position.ply])
    machine = varied(examiner.machine, level=_PLAYING_LEVEL)
    while game.position.ply < end and not game.is_over:
        game.play(examiner.choice_of(machine, game.position))
    return game
