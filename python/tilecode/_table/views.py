"""Games, states, frames and drafts as the page draws them, so that it needs no rules."""

from collections.abc import Iterable
from typing import Any

from tilecode import _core
from tilecode._game.execute import rest_of_turn
from tilecode._game.frame import Frame
from tilecode._game.game import Game
from tilecode._game.move import Move
from tilecode._game.narrate import counted, listed, narrate_end
from tilecode._game.pieces import PLAYERS, SQUARES, Line, Player
from tilecode._game.position import Position
from tilecode._game.snapshot import Snapshot
from tilecode._table.saved import WATCHER, Saved

Json = dict[str, Any]


def _slots(line: Line) -> list[str | None]:
    return [None if slot == "-" else slot for slot in str(line).split(",")]


def state_view(state: Snapshot) -> Json:
    standing = state.standing
    picked = sum(tile is not None for line in state.code for tile in line)
    return {
        "board": {square: str(tile) for square, tile in state.board.items()},
        "code": [_slots(line) for line in state.code],
        "stocks": dict(zip("AB", state.stocks, strict=True)),
        "points": dict(zip("AB", state.points, strict=True)),
        "subs": dict(zip("AB", state.subs, strict=True)),
        "picksLeft": {"A": (_core.PICKS - picked) // 2, "B": (_core.PICKS - picked + 1) // 2},
        "turn": state.turn,
        "turnsLeft": state.turns_left,
        "flush": state.flush_pairs(),
        "agents": [
            {"owner": agent.owner.name, "squares": agent.squares, "attached": agent.attached}
            for agent in state.agents()
        ],
        "copies": [
            {"owner": copy.owner.name, "squares": copy.squares, "standing": copy in standing}
            for copy in state.copies()
        ],
    }


def listed_view(saved: Saved) -> Json:
    """A row of the host's list. With no seat, or both on one link, no seat can be wrong."""
    game, seats = saved.game, saved.seats(saved.seat)
    return {
        "link": saved.links[saved.seat],
        "watch": saved.links[WATCHER],
        "isHosts": saved.by_host or len(seats) != 1,
        "seats": {one.name: saved.links[one] for one in PLAYERS if saved.seats(one) == [one]},
        "mode": saved.mode,
        "names": {player.name: saved.name_of(player) for player in PLAYERS},
        "turn": game.position.turn,
        "turns": game.start.rules.turns,
        "points": dict(zip("AB", game.position.points, strict=True)),
        "result": game.result,
        "updated": saved.updated,
    }


def frame_views(frames: Iterable[Frame], before: Snapshot) -> list[Json]:
    """Most LINES change nothing, and their frames leave the state out."""
    views = []
    for frame in frames:
        views.append(
            {
                "address": frame.address,
                "op": frame.op,
                "text": frame.text,
                "ply": frame.ply,
                "squares": frame.squares,
                "triggers": frame.triggers,
                "line": frame.line,
                "move": None if frame.move is None else str(frame.move),
                "slot": frame.move.slot if frame.move else None,
                "player": None if frame.player is None else frame.player.name,
                "state": None if frame.state == before else state_view(frame.state),
            }
        )
        before = frame.state
    return views


def draft_view(position: Position, move: Move) -> Json:
    """What a move would do, or why it is refused."""
    if reason := position.why_illegal(move):
        return {"refused": reason}
    game = Game(position)
    game.play(move)
    made, *following = game.trace
    assert made.player is not None
    facts = _place_facts(made.state, made.player, move.square) if move.square else []
    if made.op == "PATCH":
        price = counted(position.rules.patch, "point")
        facts.append(("PATCH", f"This PATCH gives {made.player.opponent} {price}."))
    consequences = [frame for frame in following if frame.squares]
    facts += [(frame.op, frame.text) for frame in consequences]
    if not position.is_writing and not _core.ends_turn(position):
        # A moves before the CODE runs. This is what follows if that move disturbs nothing.
        later = rest_of_turn(game.position)
        if later:
            facts.append(("NOTE", "Then, unless A's move changes it:"))
        facts += [(frame.op, frame.text) for frame in later]
        consequences += later
    if not position.is_writing and all(frame.op != "LINE" for frame in consequences):
        facts.append(("NOTE", "The CODE would then write nothing."))
    if game.is_over:
        facts.append(("END", f"This is the last move. {narrate_end(game.position)}"))
    return {
        "refused": None,
        "state": state_view(made.state),
        "misfits": _misfits(made.state, move.square) if move.square else [],
        "facts": [{"op": op, "text": text} for op, text in facts],
        "effects": [
            {
                "op": frame.op,
                "line": frame.line,
                "squares": frame.squares,
                "tile": str(frame.board[frame.squares[0]]) if frame.op == "LINE" else None,
            }
            for frame in consequences
        ],
    }


def _fits(state: Snapshot, square: str) -> list[str]:
    return [a if b == square else b for a, b in state.flush_pairs() if square in (a, b)]


def _misfits(state: Snapshot, square: str) -> list[str]:
    """The tiles that are beside the square's and not flush with it."""
    rank, file = divmod(SQUARES.index(square), 8)
    fits = _fits(state, square)
    return [
        other
        for other in state.board
        if abs(SQUARES.index(other) // 8 - rank) + abs(SQUARES.index(other) % 8 - file) == 1
        and other not in fits
    ]


def _place_facts(state: Snapshot, mover: Player, square: str) -> list[tuple[str, str]]:
    edges = []
    if fits := _fits(state, square):
        edges.append(f"Fits flush with {listed(fits)}.")
    if misfits := _misfits(state, square):
        edges.append(f"Not flush with {listed(misfits)}.")
    event = state.rules.event
    size = f"Joins no AGENT: 1 of {event} tiles."
    for agent in state.agents():
        if square in agent.squares:
            size = f"Makes an AGENT of {agent.size}; it burns at {event}."
            if agent.attached and agent.size < event:
                total = agent.size + len(agent.attached)
                size += f" With {mover.opponent}'s {listed(agent.attached)} it counts {total}."
    return [("FIT", " ".join(edges) or "Touches no tile."), ("AGENT", size)]
