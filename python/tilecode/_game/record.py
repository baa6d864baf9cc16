"""Writing records. Self-play writes in bulk, so all that games have in common is cached."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import SupportsIndex

from tilecode._core import TilecodeError
from tilecode._game.annotations import MOVES_A_LINE, Annotated, format_annotated, turn_number
from tilecode._game.move import MOVES
from tilecode._game.position import Position
from tilecode._game.tags import MAX_TAGS, PLAIN_FORMAT, TREE_FORMAT, format_tag

TEXTS = tuple(map(str, MOVES))


def format_game(
    start: Position,
    moves: Sequence[SupportsIndex],
    tags: Mapping[str, str],
    result: str,
    termination: str | None = None,
    game: Annotated | None = None,
) -> str:
    """One game's record, with any comments, grades and side lines that `game` has.

    The caller vouches that the moves are legal and lead to the result.
    """
    if len(tags) > MAX_TAGS:
        raise TilecodeError(f"a game has more than the limit of {MAX_TAGS} tags")
    is_tree = game and (game.grades or any(game.variations.values()))
    heading = _heading(start, TREE_FORMAT if is_tree else PLAIN_FORMAT)
    parts = [heading, *map(format_tag, tags, tags.values()), f'[Result "{result}"]\n']
    if termination:
        parts.append(f'[Termination "{termination}"]\n')
    if game and (is_tree or game.comments):
        parts.append(format_annotated(game))
    else:
        parts.append(_layout(start.ply, len(moves)) % tuple([TEXTS[move] for move in moves]))
    return "".join(parts)


@lru_cache(maxsize=16)
def _heading(start: Position, version: int) -> str:
    heading = f'[Format "{version}"]\n[Rules "{start.rules.text()}"]\n'
    return heading if start == Position(start.rules) else f'{heading}[Start "{start.text()}"]\n'


@lru_cache(maxsize=256)
def _layout(first: int, count: int) -> str:
    """The line breaks and turn numbers of `count` moves from ply `first`, with %s for each."""
    parts = []
    for ply in range(first, first + count):
        gap = "\n" if ply == first or ply % MOVES_A_LINE == 0 else " "
        parts.append(f"{gap}{turn_number(ply)}%s")
    return "".join(parts) + "\n" * bool(count)
