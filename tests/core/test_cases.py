"""The conformance cases, for the engine and for the reference that other tests rely on."""

import pytest

import cases
import reference
import tilecode as tc

QUICK_NODES = 3_000_000


def each(name):
    return pytest.mark.parametrize("case", cases.load(name), ids=lambda case: case["shows"][:50])


@each("examples")
def test_example(case):
    assert tc.Position.from_text(case["before"]).play(case["move"]).text() == case["after"]


@each("illegal")
def test_illegal_move_is_refused_with_its_reason(case):
    position, move = tc.Position.from_text(case["position"]), tc.Move(case["move"])
    with pytest.raises(tc.IllegalMoveError) as refusal:
        position.play(move)
    assert position.why_illegal(move) in str(refusal.value)
    assert move not in position.legal_moves()
    assert not position.is_legal(move)
    assert position.text() == case["position"]


def test_steps():
    for case in cases.load("steps"):
        position = tc.Position.from_text(case["before"])
        assert position.text() == case["before"]
        assert len(position.legal_actions()) == case["legal"], case
        assert tc.Move.from_text(case["move"]).action == case["action"]
        assert position.play(case["action"]).text() == case["after"], case


def test_games():
    for case in cases.load("games"):
        position = tc.Position.from_text(case["start"])
        for move, legal in zip(case["moves"].split(), case["legal"], strict=True):
            assert len(position.legal_actions()) == legal, position
            position = position.play(move)
        assert position.text() == case["end"]
        assert position.is_over
        assert ("draw" if position.winner is None else position.winner.name) == case["winner"]


@pytest.mark.parametrize(
    ("text", "depth", "nodes"),
    [
        pytest.param(
            case["position"],
            depth,
            nodes,
            id=f"{index}-depth-{depth}",
            marks=[pytest.mark.slow] * (nodes > QUICK_NODES and depth > 2),
        )
        for index, case in enumerate(cases.load("perft"))
        for depth, nodes in enumerate(case["nodes"], 1)
    ],
)
def test_perft(text, depth, nodes):
    assert tc.perft(tc.Position.from_text(text), depth) == nodes


def test_the_reference_passes_the_cases_too():
    for case in cases.load("examples") + cases.load("steps")[::4]:
        state = reference.read(case["before"])
        legal = reference.legal_moves(state)
        assert reference.is_playable(state), case
        assert case["move"] in legal, case
        assert len(legal) == case.get("legal", len(legal)), case
        assert reference.write(reference.play(state, case["move"])[0]) == case["after"], case
    for case in cases.load("illegal"):
        assert case["move"] not in reference.legal_moves(reference.read(case["position"])), case
