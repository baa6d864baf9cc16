"""What a puzzle is about, told from the traces of its solution and of the best other move."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tilecode._game.frame import Frame
from tilecode._game.game import Game
from tilecode._game.pieces import Player

THEMES = ("agent", "ring", "hack", "sub", "patch", "chain", "defence", "ending")


class _Gain(NamedTuple):
    themes: set[str]
    tiles: int
    ply: int


def themes_of(solution: Game, rival: Game) -> tuple[set[str], int]:
    """The themes, and how many of the solution's moves it takes to show them.

    Both games run from the puzzle to the same ply. What happens as much in both is no theme.
    """
    start = solution.start
    assert start.mover is not None  # A move was made.
    gains, gains_anyway = (list(_gains(game, start.mover)) for game in (solution, rival))
    themes = set(_by_theme(gains) - _by_theme(gains_anyway))
    shown = max((gain.ply for gain in gains if gain.themes & themes), default=start.ply)
    losses, losses_else = (list(_gains(game, start.mover.opponent)) for game in (solution, rival))
    if _tiles(losses_else) - _tiles(losses) > max(0, _tiles(gains) - _tiles(gains_anyway)):
        themes.add("defence")
    if solution.moves[0].line:
        themes.add("patch")
    return themes, shown - start.ply + 1


def _tiles(gains: list[_Gain]) -> int:
    return sum(gain.tiles for gain in gains)


def _by_theme(gains: list[_Gain]) -> Counter[str]:
    return Counter(theme for gain in gains for theme in [*gain.themes] * gain.tiles)


def _gains(game: Game, player: Player) -> Iterator[_Gain]:
    """The player's AGENT EVENTS and SUBs, and the HACKS that the opponent suffers."""
    written: set[str] = set()  # By the LINES so far, in this run of the CODE.
    chained: set[str] = set()  # Those of them that needed an earlier LINE's write.
    for frame in game.trace:
        if frame.move:
            written, chained = set(), set()
        elif frame.op == "LINE":
            chained = chained - set(frame.squares) | _fed_by(written, frame)
            written.update(frame.squares)
        for copy in frame.copies:
            if copy.owner == player:
                yield _Gain({"sub"}, len(copy.squares), frame.ply)
        for removal in frame.removals:
            is_hack, is_ring = frame.op == "HACK", removal.by == "ring"
            if removal.owner == (player.opponent if is_hack else player):
                found = {"hack": is_hack, "ring": is_ring, "agent": not (is_hack or is_ring)}
                found["chain"] = not chained.isdisjoint(removal.squares)
                yield _Gain(set(filter(found.get, found)), len(removal.squares), frame.ply)


def _fed_by(written: set[str], line: Frame) -> set[str]:
    """The squares that a LINE writes where its THIS tile, or every IF tile by it, is new."""
    return {
        square
        for square in line.squares
        if square in written or written >= {one for one in line.triggers if _touch(one, square)}
    }


def _touch(one: str, other: str) -> bool:
    return sum(abs(ord(a) - ord(b)) for a, b in zip(one, other, strict=True)) == 1
