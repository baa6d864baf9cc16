"""The engine against `reference`, on states that random play would seldom reach."""

import random
from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings

import boards
import reference
import tilecode as tc
from reference import name
from tilecode import _core


def names(squares):
    return sorted(map(name, squares))


def removals(found):
    return {(r.owner, r.by, *map(tuple, map(names, (r.cause, r.squares)))) for r in found}


def assert_same_views(position, state):
    assert position.text() == reference.write(state)
    assert [str(move) for move in position.legal_moves()] == reference.legal_moves(state)
    assert str(position.mover) == str(reference.mover(state))
    assert str(position.winner) == str(reference.winner(state))
    assert position.is_over == (reference.mover(state) is None)
    assert_same_contents(position, state)
    assert sorted(
        (agent.owner.name, sorted(agent.squares), sorted(agent.attached), agent.size)
        for agent in position.agents()
    ) == sorted(
        (owner, names(tiles), names(attached), len(tiles))
        for owner, tiles, attached in reference.agents(state.board)
    )
    assert sorted(position.flush_pairs()) == sorted(
        (name(square), name(other))
        for square in state.board
        for other in reference.flush_with(state.board, square)
        if square < other
    )
    assert [(str(copy), list(copy.squares)) for copy in position.copies()] == sorted(
        (text, names(squares)) for text, squares in reference.copies(state).items()
    )
    assert [str(copy) for copy in position.standing] == sorted(state.standing)
    assert [(w.line, sorted(w.squares), str(w.tile)) for w in position.code_writes()] == [
        (index + 1, names(step.squares), state.code[index][2])
        for index, step in enumerate(reference.run_code(state.clone()))
        if step.squares
    ]
    for player in tc.Player:
        assert position.may_patch(player) == reference.may_patch(state, player.name)


def assert_same_contents(snapshot, state):
    assert {square: str(tile) for square, tile in snapshot.board.items()} == {
        name(square): tile for square, tile in state.board.items()
    }
    assert [str(line) for line in snapshot.code] == [
        ",".join(slot or "-" for slot in line) for line in state.code
    ]
    assert snapshot.stocks == (state.tiles["A"], state.tiles["B"])
    assert snapshot.points == (state.points["A"], state.points["B"])
    assert snapshot.subs == (state.subs["A"], state.subs["B"])


def assert_same_move(position, state, move):
    """Play it on both, compare every frame, and return the two results."""
    after, steps = reference.play(state, move)
    assert position.play(move).text() == reference.write(after), (position, move)
    game = tc.Game(position)
    game.submit(move)
    while game.step():
        pass
    assert game.position == position.play(move)
    assert [frame.op for frame in game.trace] == [step.op for step in steps]
    for frame, step in zip(game.trace, steps, strict=True):
        assert sorted(frame.squares) == names(step.squares)
        assert_same_contents(frame.state, step.state)
        if frame.op == "LINE":
            assert sorted(frame.triggers) == names(step.details)
        elif frame.op == "SUB":
            assert {str(copy) for copy in frame.copies} == step.details
        elif frame.op in ("EVENT", "HACK"):
            assert removals(step.details) == {
                (r.owner.name, r.by, tuple(sorted(r.cause)), tuple(sorted(r.squares)))
                for r in frame.removals
            }
    return game.position, after


def test_every_action_has_the_same_text():
    assert [str(tc.Move(action)) for action in range(1361)] == reference.MOVES


def test_every_face_has_the_same_quarters():
    for face, bright in reference.BRIGHT.items():
        expected = tuple(corner in bright for corner in [(0, 1), (1, 1), (0, 0), (1, 0)])
        assert tc.Tile(tc.Player.A, face[0], int(face[1])).quarters == expected


@settings(max_examples=2 * settings().max_examples)
@given(boards.generators, boards.rules)
def test_crowded_boards(rng, rules):
    state, move = boards.crowded(rng, rules)
    position = boards.position_of(state)
    assert_same_views(position, state)
    assert_same_views(*assert_same_move(position, state, move))


@settings(max_examples=2 * settings().max_examples)
@given(boards.generators, boards.rules)
def test_checks_on_boards_with_many_events_at_once(rng, rules):
    state = boards.unchecked(rng, rules)
    snapshot = _core.read_state(tc.Snapshot, reference.write(state))
    steps = list(reference.check(state))
    assert _core.check(snapshot).text() == reference.write(steps[-1].state if steps else state)


@settings(max_examples=settings().max_examples // 20)
@given(boards.generators, boards.rules)
def test_played_games(rng, rules):
    position, state = tc.Position(rules), boards.start(rules)
    while not position.is_over:
        assert_same_views(position, state)
        position, state = assert_same_move(position, state, str(boards.lively_move(rng, position)))
    assert_same_views(position, state)


def spoiled(rng, rules):
    """A well-formed state that is often at, or just over, the edge of what is accepted."""
    if rng.random() < 0.25:
        return boards.unchecked(rng, rules)
    if rng.random() < 0.5:
        state, _ = boards.crowded(rng, rules)
    else:
        position = tc.Position(rules)
        for _ in range(rng.randrange(25)):
            position = position.play(rng.choice(position.legal_moves()))
        state = reference.read(position.text())
    line, slot, player = rng.choice(state.code), rng.randrange(3), rng.choice("AB")
    match rng.randrange(7):  # The last leaves it as it is.
        case 0:
            state.ply = max(0, state.ply + rng.choice([-2, -1, 1, 2]))
        case 1:
            state.ply = 10 * state.stock + rng.choice([0, 0, 1, 2])
        case 2:
            line[slot] = None if line[slot] else ["AQ", "BH", "AL1"][slot]
        case 3:
            line[:] = [tile and player + tile[1:] for tile in line]
        case 4:
            square = rng.randrange(state.size), rng.randrange(state.size)
            state.board[square] = player + rng.choice(reference.FACES)
        case 5:
            state.standing ^= {rng.choice([*sorted(state.standing), f"{player}b2h"])}
    return state


def assert_same_verdict(text):
    state = reference.read(text)
    if reference.is_playable(state):
        assert_same_views(tc.Position.from_text(text), state)
    else:
        with pytest.raises(tc.NotationError):
            tc.Position.from_text(text)


@settings(max_examples=2 * settings().max_examples)
@given(boards.generators, boards.rules)
def test_the_same_texts_are_refused(rng, rules):
    text = reference.write(spoiled(rng, rules))
    assert_same_verdict(text.partition(" standing=")[0] if rng.random() < 0.2 else text)


def test_a_stock_that_just_pays_for_its_picks_and_one_that_just_does_not():
    position = tc.Position("standard")
    while position.is_writing:
        for player, short in product("AB", (0, 1)):
            state = reference.read(position.text())
            due = sum("AB"[ply % 2] == player for ply in range(state.ply, 24))
            total = max(0, due - short)
            state.tiles[player] = {s: (total + n) // 5 for n, s in enumerate(reference.SHAPES)}
            assert_same_verdict(reference.write(state))
        position = position.play(position.legal_moves()[-1])


def features(state):
    """What is notable about the pockets of a BOARD."""
    for colours in ("A", "B", "AB"):
        wall = reference.wall_of(state.board, colours)
        rings = []
        for pocket in reference.pockets(state.size, wall):
            ring = reference.ring(state.size, wall, pocket)
            near = {c for q in pocket for c in reference.around(q, reference.EDGES_AND_CORNERS)}
            rings.append((ring, near & wall - ring))
            if len({state.board[x // 2, y // 2][0] for x, y in ring}) == 2:
                yield "mixed pocket"
        if any(island for _, island in rings):
            yield "island"
        if any(ring & island for ring, _ in rings for _, island in rings):
            yield "nested pocket"


def test_the_generated_boards_reach_every_mechanism():
    rng, seen = random.Random(1), Counter()
    for _ in range(100):
        rules = tc.Rules(size=rng.choice([5, 8, 8]), event=rng.choice([4, 6, 16, 16]))
        seen.update(set(features(boards.unchecked(rng, rules))))
        _, steps = reference.play(*boards.crowded(rng, rules))
        seen.update({step.op for step in steps})
        for index, step in enumerate(steps):
            if step.op in ("EVENT", "HACK"):
                after = "CODE" if any(s.op == "LINE" for s in steps[:index]) else "move"
                seen.update({f"{r.by} {step.op} after the {after}" for r in step.details})
    wanted = ["mixed pocket", "island", "nested pocket", "PATCH", "PASS", "SUB", "END"] + [
        f"{by} {op} after the {after}"
        for by in ("size", "ring")
        for op in ("EVENT", "HACK")
        for after in ("move", "CODE")
    ]
    assert [feature for feature in wanted if not seen[feature]] == []
