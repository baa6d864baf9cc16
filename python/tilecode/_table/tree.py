"""A game with its side lines, seen as a tree. A path is the moves that lead from its start."""

import re
from collections.abc import Iterator, Sequence

from tilecode._game.game import Game
from tilecode._game.move import Move
from tilecode._table.views import Json


def grow(root: Game, path: Sequence[Move]) -> tuple[Game, int]:
    """Add what the tree lacks of the path. Gives the line that it ends in, and how far along."""
    line, at = root, 0
    for move in path:
        if line.moves[at : at + 1] == [move]:
            at += 1
        elif side := next((each for each in _sides(line, at) if each.moves[0] == move), None):
            line, at = side, 1
        elif at == len(line.moves):
            line.play(move)
            at += 1
        else:
            line, at = line.add_variation(at, [move]), 1
    return line, at


def promote(root: Game, path: Sequence[Move]) -> None:
    """Make the path part of the main line."""
    line, _ = grow(root, path)
    if line is not root:
        root.promote_variation(line)


def prune(root: Game, path: Sequence[Move]) -> None:
    """Delete the path's last move, with all that follows it. Another move may take its place."""
    line, at = grow(root, path)
    if others := line.variations.get(at - 1):
        line.promote_variation(others[0])
        line.remove_variation(line.variations[at - 1][0])
    elif at == 1 and line is not root:
        root.remove_variation(line)
    else:
        while len(line.moves) >= at:
            line.undo()


def tree_view(line: Game) -> list[Json]:
    return [
        {
            "move": str(move),
            "player": str(position.mover),
            "turn": position.turn,
            "grade": line.grades.get(at, ""),
            "comment": _remark(line, at),
            "sides": list(map(tree_view, line.variations.get(at, ()))),
        }
        for at, (position, move) in enumerate(zip(line.positions, line.moves, strict=False))
    ]


def _remark(line: Game, at: int) -> str:
    """The comment on a move. A review's is left out unless it gives the move a grade."""
    return re.sub(
        r"\[%review ([^]]*)]", r"\1" * (at in line.grades), line.comments.get(at + 1, "")
    ).strip()


def _sides(line: Game, at: int) -> Iterator[Game]:
    """The side lines in place of one move, and those in place of their own first moves."""
    for side in line.variations.get(at, ()):
        yield side
        yield from _sides(side, 0)
