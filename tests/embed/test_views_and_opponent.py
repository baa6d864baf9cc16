"""The C interface's tiles, events, evaluation and opponent, against Python's."""

import ctypes
import platform
import random
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from ctypes import byref, c_double, c_int32, c_size_t, c_uint64, c_void_p
from functools import partial

import pytest

import boards
import cases
import tilecode as tc
from machine_games import SAMPLE_WEIGHTS, game_of
from tilecode._game.pieces import SHAPES, SQUARES, squares_of
from tilecode._machine.evaluator import Evaluator
from tilecode._machine.outcomes import Branch
from tilecode._machine.variations import variations
from tilecode._machine.weights import shipped

KINDS = "PICK", "PLACE", "PATCH", "PASS", "LINE", "EVENT", "HACK", "SUB"
CASES = [
    (tc.Position.from_text(case["before"]), tc.Move(case["move"]))
    for case in cases.load("examples") + cases.load("steps")[::3]
]


class Event(ctypes.Structure):
    _fields_ = (
        ("kind", c_int32),
        ("player", c_int32),
        ("squares", c_uint64),
        ("tile", c_int32 * 4),
        ("line", c_int32),
        ("is_ring", c_int32),
        ("points", c_int32 * 2),
    )


@contextmanager
def native(c, position):
    handle = c_void_p()
    assert c.tilecode_position_from_text(position.text().encode(), byref(handle)) == 0
    yield handle
    c.tilecode_position_free(handle)


def filled(function, kind, *arguments):
    out = kind()
    assert function(*arguments, out) == 0
    return list(out)


def numbers_of(tile):
    if tile is None:
        return [-1, 0, 0, 0]
    bright = sum(bit for bit, lit in zip((1, 2, 8, 4), tile.quarters, strict=True) if lit)
    return [tile.colour, SHAPES.index(tile.shape), tile.turn, bright]


def choose(c, position, seed=0):
    with native(c, position) as handle:
        return filled(c.tilecode_choose, c_int32 * 1, handle, c_uint64(seed))[0]


def test_the_views_are_pythons(c):
    for position, _ in CASES[::3]:
        with native(c, position) as handle:
            rules = filled(c.tilecode_position_rules, c_int32 * 5, handle)
            assert tc.Rules(*rules) == position.rules
            for number, square in enumerate(SQUARES):
                tile = filled(c.tilecode_position_tile, c_int32 * 4, handle, number)
                assert tile == numbers_of(position.board.get(square))
            for index in range(24):
                tile = filled(c.tilecode_position_slot, c_int32 * 4, handle, *divmod(index, 3))
                assert tile == numbers_of(position.code[index // 3][index % 3])
            for player in (0, 1):
                holdings = filled(c.tilecode_position_holdings, c_int32 * 6, handle, player)
                assert holdings == [*position.stocks[player].values(), position.subs[player]]


def events_in(frame):
    """Each as: player, squares, tile, LINE, whether by ring."""
    if frame.move:
        move = frame.move
        colour = frame.player if move.colour is None else move.colour
        tile = move.face and tc.Tile(colour, move.face[0], int(move.face[1]))
        yield frame.player, frame.squares, numbers_of(tile), (frame.line or 0) - 1, False
    elif frame.op == "LINE" and frame.squares:
        tile = frame.code[frame.line - 1].then
        yield tile.colour, frame.squares, numbers_of(tile), frame.line - 1, False
    for removal in frame.removals:
        yield removal.owner, removal.squares, numbers_of(None), -1, removal.by == "ring"
    for copy in sorted(frame.copies, key=lambda it: (it.owner, str(it)[-1], it.squares[1][::-1])):
        yield copy.owner, copy.squares, numbers_of(None), -1, False


def test_the_events_are_those_of_the_trace(c):
    heard, seen = [], Counter()

    @ctypes.CFUNCTYPE(None, ctypes.POINTER(Event), c_void_p)
    def on_event(pointer, context):
        it = pointer.contents
        details = it.player, squares_of(it.squares), list(it.tile), it.line, it.is_ring
        heard.append((context, KINDS[it.kind], tuple(it.points), *details))

    crowded = [boards.crowded(random.Random(seed), tc.Rules()) for seed in range(30)]
    for position, move in CASES + [(boards.position_of(s), tc.Move(m)) for s, m in crowded]:
        heard.clear()
        game, text = tc.Game(position), ctypes.create_string_buffer(2048)
        game.play(move)
        with native(c, position) as handle:
            assert c.tilecode_play_with_events(handle, move.action, on_event, c_void_p(77)) == 0
            c.tilecode_position_text(handle, text, ctypes.c_size_t(len(text)))
        assert text.value.decode() == game.position.text()
        assert heard == [
            (77, frame.op, frame.points, *event)
            for frame in game.trace
            for event in events_in(frame)
        ]
        seen.update(event[1] for event in heard)
    assert set(seen) == set(KINDS)


def test_the_evaluation_is_the_shipped_machines(c):
    for position, _ in CASES[::3]:
        with native(c, position) as handle:
            lead, chance = filled(c.tilecode_evaluate, c_double * 2, handle)
        for_mover = tc.Machine().evaluate(tc.Batch.from_positions([position]))[0]
        assert lead == pytest.approx(for_mover if position.mover is tc.Player.A else -for_mover)
        if not position.is_over:
            evaluator = Evaluator(shipped().networks)
            (line,) = variations(evaluator, position, [Branch(0, [], False)], is_solved=True)
            for_mover = chance if position.mover is tc.Player.A else 1 - chance
            assert line.chance == pytest.approx(for_mover, abs=1e-12)


def test_a_finished_game_is_evaluated_exactly(c):
    for case in cases.load("games"):
        end = tc.Position.from_text(case["end"])
        with native(c, end) as handle:
            lead, chance = filled(c.tilecode_evaluate, c_double * 2, handle)
        assert chance == {"A": 1, "B": 0, "draw": 0.5}[case["winner"]]
        assert lead == (end.points[0] - end.points[1] or chance - 0.5)


def test_the_opponent_has_a_legal_move_everywhere(c):
    for position, _ in CASES[::2]:
        assert position.is_legal(choose(c, position))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="elsewhere, no stack may be so small")
def test_the_opponent_fits_a_stack_of_64_kilobytes(library):
    program = """if True:
        import ctypes, sys, threading
        c, position, action = ctypes.CDLL(sys.argv[1]), ctypes.c_void_p(), ctypes.c_int32()
        c.tilecode_position_from_text(sys.argv[2].encode(), ctypes.byref(position))
        def play():
            while c.tilecode_choose(position, ctypes.c_uint64(0), ctypes.byref(action)) == 0:
                print(c.tilecode_play(position, action), end="")
        threading.stack_size(64 * 1024)
        threading.Thread(target=play).start()
    """
    command = [sys.executable, "-c", program, library, tc.Position("even").text()]
    assert subprocess.check_output(command, text=True) == "0" * 80


@pytest.mark.parametrize("level", range(4))
@pytest.mark.parametrize("file", [None, SAMPLE_WEIGHTS])
def test_a_level_makes_pythons_move(c, level, file):
    machine, function, weights = (
        tc.Machine(level, 2**63 + 5, file),
        c.tilecode_choose_at_level,
        c_void_p(),
    )
    if file:
        assert c.tilecode_weights_from_file(bytes(file), byref(weights)) == 0
        function = partial(c.tilecode_choose_at_level_with, weights)
    for position in game_of(machine, machine, tc.Position("quick")).positions[:-1]:
        with native(c, position) as handle:
            (action,) = filled(function, c_int32 * 1, handle, level, c_uint64(machine.seed))
        assert action == machine.choose(position).action
    c.tilecode_weights_free(weights)


@pytest.mark.parametrize("level", [-1, 4, 8])
def test_a_deeper_level_is_left_to_the_engine(c, level):
    with native(c, tc.Position()) as handle:
        assert c.tilecode_choose_at_level(handle, level, c_uint64(0), byref(c_int32())) == 1
    assert b"tilecode engine" in c.tilecode_last_error()


def test_bad_weights_are_refused_in_pythons_words(c, tmp_path):
    whole, path, weights = SAMPLE_WEIGHTS.read_bytes(), tmp_path / "é.weights", c_void_p(1)
    for stored in (b"", whole[:50], whole[:-1], whole + b"\0", whole[:-1] + b"x", None):
        path.unlink() if stored is None else path.write_bytes(stored)
        with pytest.raises(tc.TilecodeError) as refusal:
            tc.Machine(weights=path)
        assert c.tilecode_weights_from_file(str(path).encode(), byref(weights)) == 1
        assert (c.tilecode_last_error().decode(), weights.value) == (str(refusal.value), None)
    with native(c, tc.Position()) as handle:
        assert c.tilecode_evaluate_with(weights, handle, (c_double * 2)()) == 1
        assert c.tilecode_weights_from_memory(whole, c_size_t(len(whole)), byref(weights)) == 0
        lead, _ = filled(c.tilecode_evaluate_with, c_double * 2, weights, handle)
    assert lead == tc.Machine(weights=SAMPLE_WEIGHTS).evaluate(tc.Batch(1))[0]
    c.tilecode_weights_free(weights)


def test_observations_and_masks_are_a_batchs(c):
    ends = [tc.Position.from_text(case["end"]) for case in cases.load("games")[:3]]
    for position in [position for position, _ in CASES[::5]] + ends:
        batch = tc.Batch.from_positions([position])
        pairs = (
            (c.tilecode_observation, batch.observations()),
            (c.tilecode_legal_mask, batch.masks()),
        )
        with native(c, position) as handle:
            for function, expected in pairs:
                out = ctypes.create_string_buffer(expected.size)
                assert function(handle, out, c_size_t(expected.size - 1)) == 4
                assert function(handle, out, c_size_t(expected.size)) == 0
                assert out.raw == expected.tobytes()


@pytest.mark.parametrize("name", ["fair", "standard", "quick", "even"])
def test_a_preset_is_pythons(c, name):
    assert tc.Rules(*filled(c.tilecode_rules_named, c_int32 * 5, name.encode())) == tc.Rules.named(
        name
    )
    assert c.tilecode_rules_named(b"slow", (c_int32 * 5)()) == 2


def test_a_seed_decides_the_picks(c):
    assert choose(c, tc.Position(), 2**64 - 1) == choose(c, tc.Position(), 2**64 - 1)
    assert len({choose(c, tc.Position(), seed) for seed in range(20)}) > 1


@pytest.mark.parametrize("seat", tc.Player)
def test_the_opponent_beats_random_play(c, seat):
    for seed in range(3):
        dice, position = random.Random(seed), tc.Position(tc.Rules.named("quick"))
        while not position.is_over:
            is_ours = position.mover is seat
            move = choose(c, position, seed) if is_ours else dice.choice(position.legal_moves())
            position = position.play(move)
        assert position.winner is seat
