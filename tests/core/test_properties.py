"""What must hold of every position: round trips, equality, and the BOARD's symmetries."""

import copy
import pickle

import numpy as np
from hypothesis import given, settings

import boards
import cases
import reference
import tilecode as tc

STEPS = [(tc.Position.from_text(case["before"]), case["move"]) for case in cases.load("steps")]


def played_positions(rng, rules):
    position = tc.Position(rules)
    yield position
    while not position.is_over:
        position = position.play(boards.lively_move(rng, position))
        yield position


def test_every_move_round_trips():
    for action in range(1361):
        move = tc.Move(action)
        assert move.action == action
        assert tc.Move.from_text(str(move)) == tc.Move.from_text(str(move).swapcase()) == move
        assert pickle.loads(pickle.dumps(move)) == copy.deepcopy(move) == move
        assert eval(repr(move), vars(tc)) == move


@settings(max_examples=settings().max_examples // 10)
@given(boards.generators, boards.rules)
def test_every_position_of_a_game_round_trips(rng, rules):
    assert tc.Rules.from_text(rules.text()) == pickle.loads(pickle.dumps(rules)) == rules
    seen = set()
    for position in played_positions(rng, rules):
        for twin in (
            tc.Position.from_text(position.text()),
            pickle.loads(pickle.dumps(position)),
            copy.deepcopy(position),
            eval(repr(position), vars(tc)),
        ):
            assert type(twin) is tc.Position
            assert (twin, hash(twin), twin.rules) == (position, hash(position), rules)
        seen.add(position)
    assert len(seen) == 10 * rules.stock + 1


def test_a_move_its_text_and_its_action_do_the_same():
    for position, text in STEPS[:100]:
        move = tc.Move(text)
        forms = [text, move, move.action, np.int16(move.action), np.uint64(move.action)]
        assert len({position.play(form) for form in forms}) == 1


def test_every_way_of_asking_agrees_on_what_is_legal():
    writing = [tc.Position.from_text(case["position"]) for case in cases.load("illegal")]
    for position in writing + [position for position, _ in STEPS[::40]]:
        legal = position.legal_actions().tolist()
        assert legal == [move.action for move in position.legal_moves()]
        assert legal == [action for action in range(1361) if position.is_legal(action)]
        assert legal == [action for action in range(1361) if position.why_illegal(action) is None]
        assert tc.perft(position, 0) == 1
        assert tc.perft(position, 1) == len(legal)
        children = map(position.play, legal)
        assert tc.perft(position, 2) == sum(len(child.legal_actions()) for child in children)


def test_positions_that_differ_in_anything_are_unequal_and_hash_apart():
    position = STEPS[0][0]
    text = position.text()
    edits = [
        ("stock=8", "stock=9"),
        ("event=6", "event=7"),
        ("patch=2", "patch=3"),
        ("komi=3", "komi=4"),
        ("ply=65", "ply=67"),
        ("tiles=3", "tiles=2"),
        ("points=2/3", "points=3/2"),
        ("subs=0/0", "subs=0/1"),
        ("standing=-", "standing=Ad4h"),
        ("standing=-", "standing=Ad4v"),
        ("standing=-", "standing=Bd4v"),
    ]
    found = [position, *(tc.Position.from_text(text.replace(*edit)) for edit in edits)]
    found += {child.text(): child for child in map(position.play, position.legal_moves())}.values()
    assert len(set(found)) == len(set(map(hash, found))) == len(found)


def test_a_result_is_the_callers_own():
    position = STEPS[0][0]
    before = position.text(), position.legal_actions().tolist()
    position.legal_actions()[:] = 0
    position.legal_moves().clear()
    position.board.clear()
    position.stocks[0].clear()
    assert (position.text(), position.legal_actions().tolist()) == before


def test_a_symmetry_moves_every_quarter_as_documented():
    for position, _ in STEPS[::50]:
        board, last = reference.read(position.text()).board, 2 * position.rules.size - 1
        for symmetry in range(8):
            image = reference.read(position.transformed(symmetry).text()).board
            for colour in "AB":
                wall = reference.wall_of(board, colour)
                if symmetry >= 4:
                    wall = {(last - x, y) for x, y in wall}
                for _ in range(symmetry % 4):
                    wall = {(y, last - x) for x, y in wall}
                assert reference.wall_of(image, colour) == wall


@given(boards.generators, boards.rules)
def test_play_commutes_with_the_symmetries(rng, rules):
    state, text = boards.crowded(rng, rules)
    position, move = boards.position_of(state), tc.Move(text)
    others = position.legal_moves()[::29]
    for symmetry in range(8):
        image = position.transformed(symmetry)
        assert tc.Position.from_text(image.text()) == image
        assert len(image.legal_actions()) == len(position.legal_actions())
        assert image.transformed(-symmetry % 4 if symmetry < 4 else symmetry) == position
        for each in (move, *others):
            mirrored = each.transformed(symmetry, rules.size)
            assert image.play(mirrored) == position.play(each).transformed(symmetry)
