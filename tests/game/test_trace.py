"""The trace: its addresses, what its frames say, and its cursor."""

import pickle
import re
from collections import Counter

import pytest

import cases
import tilecode as tc

CASE = cases.load("games")[0]


def game_after(count):
    game = tc.Game(tc.Position("standard"))
    for move in CASE["moves"].split()[:count]:
        game.play(move)
    return game


def test_a_whole_game_descends_from_0xffff_in_the_order_of_a_turn():
    trace = game_after(80).trace
    assert [frame.address for frame in trace] == [0xFFFF - index for index in range(len(trace))]
    move, check = "(PLACE |PATCH |PASS )", "(EVENT |HACK )*"
    turn = f"{move}{check}{move}{check}(SUB )?(LINE ){{8}}{check}"
    assert re.fullmatch(f"(PICK ){{24}}({turn}){{28}}END", " ".join(frame.op for frame in trace))
    assert [frame.line for frame in trace if frame.op == "LINE"] == [*range(1, 9)] * 28
    assert [str(frame.move) for frame in trace if frame.move] == CASE["moves"].split()
    assert "".join(str(frame.player) for frame in trace if frame.move) == "AB" * 12 + "BA" * 28
    assert (trace[-1].state.text(), str(trace[-1].player)) == (CASE["end"], CASE["winner"])


def test_a_frame_keeps_the_state_after_it():
    game = game_after(25)
    frame, position = game.trace[-1], game.position
    game.play(CASE["moves"].split()[25])
    assert {square: str(tile) for square, tile in frame.board.items()} == {"c4": "BL2"}
    assert (frame.code, frame.stocks) == (position.code, position.stocks)
    assert (frame.points, frame.squares, frame.ply) == ((0, 3), ("c4",), 24)
    assert str(frame) == "0xFFE7  PLACE  B places L2 on c4."


def test_every_frame_accounts_for_its_changes_and_survives_pickle():
    seen = Counter()
    for case in cases.load("examples") + cases.load("steps")[::4]:
        game = tc.Game(tc.Position.from_text(case["before"]))
        game.play(case["move"])
        board = game.start.board
        for frame in game.trace:
            before, board = board, frame.board
            changed = {
                square for square in before | board if before.get(square) != board.get(square)
            }
            # A LINE may overwrite a tile with its like.
            assert changed <= set(frame.squares)
            assert changed == set(frame.squares) or frame.op == "LINE"
            assert re.fullmatch(r"[A-Z0-9].*[.]", frame.text)
            assert ("ring" in frame.text) == any(each.by == "ring" for each in frame.removals)
            assert pickle.loads(pickle.dumps(frame)) == frame
            seen[frame.op] += 1
    assert set(seen) >= {"PLACE", "PATCH", "PASS", "LINE", "EVENT", "HACK", "SUB", "END"}


def test_the_cursor_walks_back_and_replays_without_changing_the_game():
    game = game_after(26)
    trace, frames, position = game.trace, list(game.trace), game.position
    assert (trace.is_live, trace.cursor) == (True, frames[-1])
    assert [trace.back() for _ in frames] == [*frames[-2::-1], None]
    assert (trace.back(), trace.is_live) == (None, False)
    assert [trace.forward() for _ in frames] == frames
    assert (trace.forward(), trace.is_live, trace.cursor) == (None, True, frames[-1])
    assert (game.position, list(game.trace)) == (position, frames)


def test_forward_executes_only_at_the_live_end():
    game = game_after(25)
    placed = game.submit(CASE["moves"].split()[25])
    trace = game.trace
    trace.back()
    assert (trace.forward(), trace[-1]) == (placed, placed)
    executed = trace.forward()
    assert (executed.op, executed.line, executed.address) == ("LINE", 1, placed.address - 1)
    assert trace[-1] == trace.cursor == executed


def test_seek_takes_exactly_the_addresses_on_the_stack():
    trace = game_after(3).trace
    assert trace.seek(0xFFFE) == trace.cursor == trace[1]
    for address in (0x10000, 0xFFFC):
        with pytest.raises(tc.TilecodeError, match="address"):
            trace.seek(address)
    assert trace.cursor == trace[1]
    assert trace.to_live() == trace[2]
    with pytest.raises(tc.TilecodeError, match="empty"):
        tc.Game(tc.Position("standard")).trace.seek(0xFFFF)


@pytest.mark.parametrize(
    "change",
    [
        lambda game: game.play("BF@8.if"),
        lambda game: game.submit("BF@8.if"),
        lambda game: game.resign(tc.Player.A),
        tc.Game.undo,
    ],
)
def test_a_change_to_the_game_returns_the_cursor_to_the_live_end(change):
    game = game_after(3)
    trace = game.trace
    trace.seek(0xFFFF)
    change(game)
    assert (trace.is_live, trace.cursor) == (True, game.trace[-1])


def test_an_undone_moves_addresses_are_used_again():
    game = game_after(26)
    first = next(frame for frame in game.trace if frame.ply == 25)
    game.undo()
    assert game.submit("F0@h8").address == first.address
