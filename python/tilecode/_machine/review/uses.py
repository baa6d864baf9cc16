"""What use a LINE is to a player: what the rules allow, and what comes of it in play."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tilecode import _core
from tilecode._game.game import Game
from tilecode._game.narrate import counted
from tilecode._game.pieces import Line, Player, Tile
from tilecode._game.position import Position
from tilecode._game.snapshot import Snapshot
from tilecode._machine.machine import Machine, choose_each, varied

_GAMES = 8
_LEVEL = 2
"""The best level with enough luck in it for the games to differ."""


def kind(tile: Tile) -> str:
    return f"{tile.colour}'s {tile.shape}"


def lets(line: Line, player: Player) -> str:
    """What a finished LINE lets the player do. There is a clause for each pattern of colours."""
    if_, this, then = (tile for tile in line if tile)
    trigger, target, written = kind(if_), kind(this), f"{then.colour}'s {then.face}"
    match [tile.colour == player for tile in (if_, this, then)]:
        case [True, False, True]:
            use = f"take over {target}, as {written}, by getting {trigger} beside it"
        case [False, False, True]:
            use = f"take over {target}, as {written}, whenever it stands beside {trigger}"
        case [False, True, True] if this.shape == then.shape:
            use = f"take SUBs, since it never breaks a row of {trigger} and two of {target}"
        case [False, True, True]:
            use = f"turn {target} into {written} at no cost, by getting it beside {trigger}"
        case [True, False, False]:
            use = (
                f"rewrite {target} as {written}, which can break up an AGENT, by getting {trigger} "
                "beside it"
            )
        case [True, True, False]:
            use = (
                f"decide whether it ever runs, since it writes {written} only where {target} "
                f"stands beside {trigger}"
            )
        case _:
            use = f"escape it, just by keeping {target} away from {trigger}"
    return f"lets {player} {use}"


def quick_games(machine: Machine, position: Position) -> list[Game]:
    """A few whole games from an unfinished position, with the machine's weights."""
    games, player = [Game(position) for _ in range(_GAMES)], varied(machine, level=_LEVEL)
    while not games[0].is_over:  # All games with one set of rules are equally long.
        actions = choose_each(player, [game.position for game in games], range(_GAMES))
        for game, action in zip(games, actions, strict=True):
            game.play(action)
    return games


class Gains(NamedTuple):
    """What one LINE gave a player over some games, for as long as nobody had PATCHED it."""

    games: int
    tiles: int
    """The opponent's tiles that it turned into the player's."""
    points: int
    """From AGENT EVENTS that burned a tile which it had just written."""

    @property
    def is_any(self) -> bool:
        return bool(self.tiles or self.points)

    def sentence(self, player: Player) -> str | None:
        taken = f"turns {self.tiles} of {player.opponent}'s tiles into {player}'s"
        burned = f"sets off AGENT EVENTS worth {counted(self.points, 'point')} to {player}"
        told = [clause for clause, amount in ((taken, self.tiles), (burned, self.points)) if amount]
        where = f"In {self.games} quick games from there"
        return f"{where}, it {' and '.join(told)}" if told else None


def gains(games: Sequence[Game], number: int, player: Player) -> Gains:
    """Of the LINE with this number. It reads the core's steps, as a game's frames cost far more."""
    tiles = points = 0
    for game in games:
        _, this, then = game.start.code[number - 1]
        if not (this and then and then.colour is player):
            continue
        for position, move in zip(game.positions, game.moves, strict=False):
            if move.line == number:
                break
            steps = _core.trace(Snapshot, position, move)[0] if _core.ends_turn(position) else []
            written = 0  # The squares on which the LINE's tiles of this turn still stand.
            for (_, before, *_), (step, after, squares, _, _, line, _) in pairwise(steps):
                if step == "LINE" and line + 1 == number:
                    written = squares
                    tiles += 0 if this.colour is player else squares.bit_count()
                elif step == "LINE":
                    written &= ~squares
                elif written & squares:
                    points += after.points[player] - before.points[player]
    return Gains(len(games), tiles, points)
