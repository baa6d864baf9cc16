"""Clauses that tell what a position holds in store for a player, though nothing has happened yet.

Each of PROSPECTS gives how much of one such thing the player has, and a clause for it.
"""

from __future__ import annotations

from collections.abc import Callable

from tilecode._game.narrate import counted, listed
from tilecode._game.pieces import Player, intact
from tilecode._game.position import Position
from tilecode._machine.review.story import tile_lead
from tilecode._machine.review.uses import kind

Prospect = tuple[int, str]
_NOTHING = (0, "")


def _scoring_move(position: Position, player: Player) -> Prospect:
    if position.mover is not player:
        return _NOTHING
    before = position.points
    gains = {}
    for move in position.legal_moves():
        after = position.play(move).points
        if after[player] - before[player] > after[1 - player] - before[1 - player]:
            gains[move] = after[player] - before[player]
    if not gains:
        return _NOTHING
    move = max(gains, key=gains.__getitem__)
    return gains[move], f"{player} can play {move} and score {counted(gains[move], 'point')}"


def _standing_copy(position: Position, player: Player) -> Prospect:
    copies = [copy for copy in intact(position.standing, position.copies()) if copy.owner == player]
    if not copies:
        return _NOTHING
    return len(copies), (
        f"{player} has a copy standing on {listed(copies[0].squares)}, and takes a SUB unless "
        f"{player.opponent} breaks it"
    )


def _largest_agent(position: Position, player: Player) -> Prospect:
    size = max((agent.size for agent in position.agents() if agent.owner == player), default=0)
    event = position.rules.event
    return size, f"{player} has an AGENT of {size} tiles, and {event} make an AGENT EVENT"


def _coming_capture(position: Position, player: Player) -> Prospect:
    board, found = position.board, _NOTHING
    for number, squares, tile in position.code_writes():
        taken = [square for square in squares if board[square].colour != player]
        if tile.colour == player and len(taken) > found[0]:
            what = f"{player.opponent}'s {listed(taken)} into {player}'s {tile.face}"
            found = len(taken), f"LINE {number} is set to turn {what}"
    return found


def _exposed_tiles(position: Position, player: Player) -> Prospect:
    """The opponent's tiles that a LINE takes once the player puts its IF tile beside them."""
    exposed: set[str] = set()
    most, clause = _NOTHING
    for number, (if_, this, then) in enumerate(position.code, 1):
        if not (if_ and this and then) or not if_.colour == then.colour == player:
            continue
        if not position.stocks[player][if_.shape]:
            continue
        squares = [square for square, tile in position.board.items() if tile.kind == this.kind]
        if len(squares) > most:
            most, them = len(squares), "it" if len(squares) == 1 else "them"
            clause = (
                f"LINE {number} will take {kind(this)} on {listed(squares)} for {player} "
                f"if {kind(if_)} comes beside {them}"
            )
        exposed.update(squares)
    return len(exposed), clause


def _tiles_in_agents(position: Position, player: Player) -> Prospect:
    sizes = [agent.size for agent in position.agents() if agent.owner == player]
    agents = counted(len(sizes), "AGENT").upper()
    return sum(sizes), f"{player} has {sum(sizes)} tiles joined in {agents}"


def _more_tiles(position: Position, player: Player) -> Prospect:
    lead = tile_lead(position, player)
    clause = f"{player} has {counted(lead, 'tile')} more on the BOARD than {player.opponent}"
    return (lead, clause) if lead > 0 else _NOTHING


PROSPECTS: tuple[Callable[[Position, Player], Prospect], ...] = (
    _scoring_move,
    _standing_copy,
    _largest_agent,
    _coming_capture,
    _tiles_in_agents,
    _exposed_tiles,
    _more_tiles,
)
"""The most pressing first."""
