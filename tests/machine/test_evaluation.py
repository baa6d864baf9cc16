"""The native evaluation: its shortcuts change no value, on any instruction set."""

import hashlib
import random

import numpy as np
import pytest
from hypothesis import given, settings

import boards
import tilecode as tc
from machine_games import lively, played, result
from tilecode import _core
from tilecode._machine.evaluator import Breadth, Evaluator
from tilecode._machine.weights import shipped
from tilecode._training.learner import PHASES
from tilecode._training.parameters import layers_in
from tilecode._training.samples import DESCRIBED, line_kinds

ISAS = range(len(_core.ISAS))
BEST = ISAS[-1]


def wild_weights():
    """With every weight in use at full size, a wrong input or an overflow changes the value."""
    dice, networks = np.random.default_rng(0), bytearray(_core.WEIGHTS_BYTES)
    for name, layer in layers_in(networks, "").items():
        # The sums of whole tables would be too large for a unit to tell apart.
        most = 24 if name.endswith((".code", ".board")) else 128
        layer[:] = dice.integers(-most, most, layer.shape)
    return bytes(networks)


WILD = wild_weights()
LAYERS = {
    (phase, network): layers_in(WILD, f"{phase}.{network}.")
    for phase in PHASES
    for network in ("policy", "value")
}


def inputs_of(positions, isa=BEST):
    return np.frombuffer(_core.describe_states(WILD, isa, positions), DESCRIBED)


def outlooks_by(layers, inputs):
    def sums(name, below):
        return below @ layers[name].T.astype(float) + layers[f"{name}.biases"].T

    def units(table):
        rows = np.vstack([layers[table], np.zeros(32)])[
            np.minimum(inputs[table], len(layers[table]))
        ]
        return np.clip(64 + rows.sum(axis=1) // 4, 0, 127)

    counts = inputs["counts"][:, : layers["first"].shape[1]]
    first, lines = sums("first", counts), 0
    if "lines" in layers:
        lines = _core.LINE_SCORE_UNIT * layers["lines"][line_kinds(inputs), 0].sum(axis=1)
    else:
        first += np.hstack([units("code"), units("board")]) @ layers["patterns"].T
    second = np.clip(sums("second", np.clip(first // 64, 0, 127)) // 64, 0, 127)
    return np.trunc(((sums("last", second) + sums("direct", counts))[:, 0] + lines) / 4)


def leads_by(network, positions):
    """A's expected leads, worked out in NumPy from the inputs of each position alone."""
    inputs, outlooks = inputs_of(positions), np.zeros(len(positions))
    for number, phase in enumerate(PHASES):
        if (rows := inputs["phase"] == number).any():
            outlooks[rows] = outlooks_by(LAYERS[phase, network], inputs[rows])
    return [
        256 * result(each) if each.is_over else 256 * (each.points[0] - each.points[1]) + outlook
        for each, outlook in zip(positions, outlooks.tolist(), strict=True)
    ]


def assert_scores_exactly(position):
    legal = position.legal_actions().tolist()
    children = [position.play(action) for action in legal]
    # A game with only PASSES left is played out, so it has no inputs to work from.
    has_inputs = (inputs_of(children)["is_exact"] == 0) | [child.is_over for child in children]
    expected = np.array([legal, leads_by("policy", children)]).T[has_inputs].tolist()
    for isa in ISAS:
        actions, values, *_ = _core.score_moves(WILD, isa, position)
        scored = np.array(sorted(zip(actions, values, strict=True)))
        assert scored[has_inputs].tolist() == expected, position.text()


@pytest.mark.parametrize("rules", ["standard", "quick", "size=5 stock=5 event=3", "event=12"])
def test_children_have_the_scores_that_they_have_alone(rules):
    for position in played(rules, 1):
        assert_scores_exactly(position)


@settings(max_examples=settings().max_examples // 3)
@given(boards.generators, boards.rules)
def test_so_do_those_of_crowded_boards(rng, rules):
    assert_scores_exactly(boards.position_of(boards.crowded(rng, rules)[0]))


def test_so_do_those_that_close_a_ring_round_f_tiles():
    for state, _ in boards.near_rings_round_fs(60):
        assert_scores_exactly(boards.position_of(state))


@pytest.fixture(scope="module")
def mixed():
    """Siblings that can share a vector, among positions of other plies and settings."""
    dice = random.Random(2)
    parents = [each for rules in ("standard", "even", "quick") for each in played(rules, 2)]
    positions = [each.play(dice.choice(each.legal_moves())) for each in 9 * parents]
    dice.shuffle(positions)
    return [each for each in positions if not each.is_over and len(each.legal_moves()) > 1]


@pytest.mark.parametrize("isa", ISAS)
def test_a_position_has_the_same_inputs_and_value_in_any_company(mixed, isa):
    alone = np.concatenate([inputs_of([each], 0) for each in mixed])
    assert (inputs_of(mixed, isa) == alone).all()
    assert not (alone["counts"] % 4).any()
    assert [lead for lead, _, _ in _core.evaluate(WILD, isa, mixed)] == leads_by("value", mixed)


def test_the_inputs_are_those_that_weights_files_were_trained_on():
    """If this changes, the inputs need a new name, and older files a way to be read."""
    positions = [lively(ply, seed) for seed in range(4) for ply in range(0, 80, 3)]
    inputs = inputs_of(positions)
    digests = [hashlib.sha256(inputs[x].tobytes()).hexdigest()[:12] for x in DESCRIBED.names[:3]]
    assert digests == ["ea497e00a3b2", "6bc3c91082c6", "ee2c4a3c03aa"]


def test_the_value_network_is_told_of_a_patch_that_would_burn():
    def most_burned_by_a_patch(then):
        position = tc.Position.from_text(
            "size=4 stock=6 event=5 patch=2 komi=3 ply=41 board=..../..../AF0AF0BX0./AF0AF0.. "
            f"code=BQ,BX,{then}/{'/'.join(['AQ,BH,BH0'] * 7)} "
            "tiles=0,0,0,0,1/1,0,0,0,0 points=0/3 subs=0/0"
        )
        best = max(position.play(move).points[0] for move in position.legal_moves() if move.line)
        return inputs_of([position])["counts"][0, 184] // 8, best

    assert most_burned_by_a_patch("AF0") == (5, 5)
    assert most_burned_by_a_patch("AX0") == (0, 0)


def test_the_best_moves_come_first_with_the_worth_of_where_they_lead():
    evaluator = Evaluator(shipped().networks)
    for position in list(played("standard", 3))[24:-2:5]:
        every, best = evaluator.rank([(position, 0, None), (position, 0, Breadth(width=12))])
        worths = dict(zip(*every[:2], strict=True))
        assert sorted(worths) == position.legal_actions().tolist()
        assert 1 < len(best[0]) <= 12
        assert best[1] == [worths[action] for action in best[0]] == sorted(best[1], reverse=True)
        ((lead, logit, _),) = evaluator.estimates([position.play(best[0][0])])
        assert best[1][0] == (lead + logit) * (1 if position.mover is tc.Player.A else -1)


def test_a_small_budget_looks_at_about_that_many_moves():
    evaluator, position = Evaluator(shipped().networks), lively(40)
    rankings = evaluator.rank([(position, seed, Breadth(seen=200, most=8)) for seed in range(100)])
    assert np.mean([nodes for _, _, nodes, _ in rankings]) == pytest.approx(208, abs=20)
    assert len({actions[0] for actions, *_ in rankings}) > 3


def test_weights_of_the_wrong_length_and_finished_games_are_refused():
    with pytest.raises(tc.TilecodeError, match="bytes long"):
        _core.evaluate(WILD[:-1], BEST, [tc.Position("standard")])
    with pytest.raises(tc.IllegalMoveError, match="over"):
        _core.rank_moves(WILD, BEST, [(lively(80), 0, None)], _core.Crew(1))
