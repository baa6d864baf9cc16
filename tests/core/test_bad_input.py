"""Bad input raises the documented error, which names the cause."""

import inspect
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cases
import reference
import tilecode as tc

START = tc.Position("standard")
TEXT = cases.load("steps")[0]["before"]
RANGES = {"size": (4, 8), "stock": (3, 20), "event": (3, 16), "patch": (0, 9), "komi": (0, 99)}
TAKE_A_MOVE = [tc.Move, START.play, START.is_legal, START.why_illegal]


def test_the_errors_are_value_errors_and_survive_pickle():
    for kind in (tc.NotationError, tc.IllegalMoveError):
        assert issubclass(kind, tc.TilecodeError)
        assert issubclass(kind, ValueError)
        twin = pickle.loads(pickle.dumps(kind("why")))
        assert (type(twin), str(twin)) == (kind, "why")


@pytest.mark.parametrize("name", RANGES)
def test_a_setting_has_exactly_its_range(name):
    least, most = RANGES[name]
    for value in (least, most):
        assert getattr(tc.Position(tc.Rules(**{name: value})).rules, name) == value
    for value in (least - 1, most + 1, 256 + least, 2**32 + least, 2**64 + least):
        with pytest.raises(tc.TilecodeError, match=f"{name} must be from {least} to {most}"):
            tc.Rules(**{name: value})
        with pytest.raises(tc.NotationError, match=name):
            tc.Rules.from_text(f"{name}={value}")
        with pytest.raises(tc.NotationError, match=name):
            tc.Position.from_text(
                START.text().replace(f"{name}={getattr(START.rules, name)}", f"{name}={value}")
            )
    for value in (float(most), str(most), True, np.True_, None):
        with pytest.raises(TypeError, match=name):
            tc.Rules(**{name: value})


@pytest.mark.parametrize(
    "action",
    [-1, 1361, 2**16 + 960, 2**32 + 960, 2**64 + 960, pytest.param(-(10**5000), id="vast")],
)
def test_an_action_out_of_range(action):
    for call in (tc.Move, START.play, tc.Game(tc.Position("standard")).play):
        with pytest.raises(tc.TilecodeError, match="1360"):
            call(action)


@pytest.mark.parametrize(
    "value",
    [None, True, np.True_, 960.0, np.float64(960), b"pass", [960], np.array([960, 961]), START],
    ids=lambda value: type(value).__name__,
)
def test_a_move_of_the_wrong_type(value):
    for call in TAKE_A_MOVE:
        with pytest.raises(TypeError):
            call(value)


@pytest.mark.parametrize(
    "text",
    [
        *["", "@", "L2", "L2@", "@d4", "L4@d4", "X2@d4", "F1@a1", "Z0@a1", "L2@i4", "L2@d9"],
        *["L2@d0", "L2@d44", "L2@d4 L2@d5", "AQ@0.if", "AQ@9.if", "AQ@1.else", "CQ@1.if"],
        *["Q@1.if", "AQ@1", "passs", "960", "L2@d4\0", "\ud800", "L2@d\u0664"],
        pytest.param("Q" * 10**6, id="huge"),
    ],
    ids=ascii,
)
def test_text_that_is_not_a_move(text):
    for call in [*TAKE_A_MOVE, tc.Move.from_text]:
        with pytest.raises(tc.NotationError) as refusal:
            call(text)
        assert 0 < len(str(refusal.value)) < 400


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("size=8 ", "", "size"),
        ("size=8", "size=7", "rank|board"),
        ("ply=65", "ply=81", "ply"),
        ("ply=65", "ply=-1", "ply"),
        ("ply=65", "ply=321", "ply"),
        ("board=AH3", "board=", "rank|board"),
        ("board=AH3", "board=AH3AH3", "rank|board"),
        ("board=AH3", "board=AH4", "H4|turn"),
        ("board=AH3", "board=CH3", "tile.*a8"),
        ("code=AX,BQ,AX0/", "code=", "LINE|code"),
        ("code=AX,BQ,AX0", "code=AX,AQ,AX0", "colour"),
        ("code=AX,BQ,AX0", "code=AX,-,AX0", "slot"),
        ("tiles=3", "tiles=9", "stock|tiles"),
        ("tiles=3", "tiles=259", "stock|tiles"),
        ("tiles=3,", "tiles=", "stock|tiles"),
        ("points=2/3", "points=2", "points"),
        ("points=2/3", "points=-2/3", "points"),
        ("points=2/3", f"points={2**64}/3", "points"),
        ("subs=0/0", f"subs={2**32}/0", "subs|SUB"),
        ("standing=-", "standing=Aa1h", "standing|copy"),
        ("standing=-", "standing=Ad8v", "standing|copy"),
        ("standing=-", "standing=Ad4x", "standing|copy"),
        ("standing=-", "standing=- more", "more"),
    ],
)
def test_a_bad_position_text_names_its_cause(old, new, cause):
    assert old in TEXT
    with pytest.raises(tc.NotationError, match=f"(?i){cause}"):
        tc.Position.from_text(TEXT.replace(old, new, 1))


@pytest.mark.parametrize(
    "call",
    [
        lambda: tc.Position(b"quick"),
        lambda: tc.Position.from_text(None),
        lambda: tc.Position.from_text(TEXT.encode()),
        lambda: tc.Move.from_text(960),
        lambda: tc.Rules.named(None),
        lambda: tc.Rules.from_text(8),
        lambda: tc.perft(TEXT, 1),
        lambda: tc.perft(START, 1.0),
        lambda: tc.playouts(None),
        lambda: tc.playouts(START, games="3"),
        lambda: tc.playouts(START, seed=None),
        lambda: tc.playouts(START, threads=True),
        lambda: START.transformed("1"),
        lambda: START.may_patch("A"),
        lambda: tc.Game(tc.Rules()),
    ],
)
def test_an_argument_of_the_wrong_type(call):
    with pytest.raises(TypeError, match=r"must be an? \w+"):
        call()


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("depth", lambda: tc.perft(START, -1)),
        ("depth", lambda: tc.perft(START, 2**32)),
        ("games", lambda: tc.playouts(START, games=-1)),
        ("games", lambda: tc.playouts(START, games=2**62)),
        ("seed", lambda: tc.playouts(START, seed=-1)),
        ("seed", lambda: tc.playouts(START, seed=2**64)),
        ("threads", lambda: tc.playouts(START, threads=0)),
        ("threads", lambda: tc.playouts(START, threads=10**6)),
        ("symmetry", lambda: START.transformed(8)),
        ("size", lambda: tc.Move(0).transformed(1, size=9)),
        ("player", lambda: START.may_patch(2)),
    ],
)
def test_an_argument_out_of_range(name, call):
    with pytest.raises(tc.TilecodeError, match=f"{name} must be from"):
        call()


@pytest.mark.parametrize("field", ["points", "subs"])
def test_a_game_from_the_most_points_can_still_be_read_back(field):
    case = next(c for c in cases.load("steps") if _subs(c["before"]) != _subs(c["after"]))
    most = 10**9 + 1000 * tc.Position.from_text(case["before"]).ply
    text = re.sub(rf"{field}=\S+", f"{field}={most}/{most}", case["before"])
    game = tc.Game(tc.Position.from_text(text))
    game.play(case["move"])
    assert max(getattr(game.position, field)) > most
    states = [game.position, *(frame.state for frame in game.trace)]
    assert pickle.loads(pickle.dumps(states)) == states
    with pytest.raises(tc.NotationError, match=f"at most {most}"):
        tc.Position.from_text(text.replace(str(most), str(most + 1), 1))


def _subs(text):
    return tc.Position.from_text(text).subs


def test_nothing_is_legal_once_the_game_is_over():
    end = tc.Position.from_text(cases.load("games")[0]["end"])
    assert (end.legal_moves(), tc.perft(end, 1)) == ([], 0)
    for action in range(1361):
        with pytest.raises(tc.IllegalMoveError, match="over"):
            end.play(action)


def test_positions_and_moves_cannot_be_changed():
    for value, attribute in [(START, "ply"), (START, "extra"), (tc.Move(0), "action")]:
        with pytest.raises(AttributeError):
            setattr(value, attribute, 1)


edits = st.tuples(
    st.integers(0, len(TEXT)),
    st.integers(0, 3),
    st.text("ABQHXLF0123456789./,-= hv", max_size=3) | st.text(max_size=2),
)


@settings(max_examples=5 * settings().max_examples)
@given(st.lists(edits, min_size=1, max_size=2))
def test_a_damaged_text_is_refused_or_can_be_played_to_the_end(changes):
    text = TEXT
    for at, length, insertion in changes:
        text = text[:at] + insertion + text[at + length :]
    try:
        position = tc.Position.from_text(text)
    except tc.NotationError:
        return
    assert reference.is_playable(reference.read(position.text()))
    while not position.is_over:
        position = position.play(position.legal_moves()[-1])


def test_no_misuse_crashes_the_interpreter():
    script = Path(__file__).with_name("misuse.py")
    done = subprocess.run(
        [sys.executable, "-X", "faulthandler", script], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout[-500:] + done.stderr[-3000:]
    assert done.stdout.splitlines()[-1] == "survived"


def test_the_native_members_behave_as_python_ones_do():
    position = tc.Position("standard")
    assert position.play(move=960) == tc.Position.play(position, 960) != position
    assert str(inspect.signature(position.play)) == "(move)"
    assert "IllegalMoveError" in tc.Position.play.__doc__
    for arguments, keywords in [((), {}), ((960, 961), {}), ((), {"m": 1}), ((960,), {"move": 1})]:
        with pytest.raises(TypeError, match="one argument"):
            position.play(*arguments, **keywords)
    with pytest.raises(TypeError):
        tc.Position.play(None, 960)
    with pytest.raises(AttributeError):
        position.is_over = True
