"""Observations hold the whole position as docs/learning.md lays it out, and turn with the BOARD."""

import pickle
import re

import numpy as np
import pytest
from hypothesis import given, settings

import boards
import tilecode as tc
from reference import FACES

SHAPES = "QHXLF"
FACE_OF = {}
for face in FACES:
    nw, ne, sw, se = tc.Tile(tc.Player.A, face[0], int(face[1])).quarters
    FACE_OF[int(nw), int(ne), int(se), int(sw)] = face


def rebuilt(observation):
    """The position, read from the planes alone."""
    planes = {name: observation[where].astype(int) for name, where in tc.Batch.PLANES.items()}
    (counts,) = planes["counts"]
    picks_left, turns_left, seat, to_move = counts[2, :4]
    rules = tc.Rules(*counts[3, :5])
    assert not any(rest.any() for rest in (counts[2, 4:], counts[3, 5:], counts[4:]))
    sides = "BA" if seat else "AB"

    def one_of(names, flags):
        assert sorted(flags) == [0] * (len(names) - 1) + [1]
        return names[flags.argmax()]

    def tile(rank, file):
        colours, shapes, bright = (
            planes[n][:, rank, file] for n in ("colours", "shapes", "bright")
        )
        if not (colours.any() or shapes.any() or bright.any()):
            return "."
        assert FACE_OF[tuple(bright)][0] == one_of(SHAPES, shapes)
        return one_of(sides, colours) + FACE_OF[tuple(bright)]

    def slot(line, index):
        row = planes["code"][index, line]
        if row[7]:
            assert not row[:7].any()
            return "-"
        shape = one_of(SHAPES, row[2:7])
        face = FACE_OF[tuple(planes["code_bright"][0, line, :4])] if index == 2 else shape
        assert face[0] == shape
        return one_of(sides, row[:2]) + face

    a, b = counts[seat], counts[1 - seat]
    size = int(planes["area"][0, 0].sum())
    assert planes["area"].sum() == planes["area"][0, :size, :size].sum() == rules.size**2
    ply = 24 - picks_left + 2 * (rules.turns - turns_left)
    if not picks_left and turns_left:
        ply += sides[1 - to_move] == "A"
    board = "/".join("".join(tile(r, f) for f in range(size)) for r in reversed(range(size)))
    code = "/".join(",".join(slot(line, index) for index in range(3)) for line in range(8))
    standing = ",".join(
        f"{sides[plane // 2]}{'abcdefgh'[file]}{rank + 1}{'hv'[plane % 2]}"
        for plane, rank, file in np.argwhere(planes["standing"])
    )
    position = tc.Position.from_text(
        f"{rules.text()} ply={ply} board={board} code={code} "
        f"tiles={','.join(map(str, a[:5]))}/{','.join(map(str, b[:5]))} "
        f"points={a[5] + 256 * a[6]}/{b[5] + 256 * b[6]} subs={a[7]}/{b[7]} "
        f"standing={standing or '-'}"
    )
    assert to_move == (position.mover == seat)
    return position


def check_observations(batch):
    movers = batch.observations()
    views = [batch.observations(player=player) for player in tc.Player]
    for slot, position in enumerate(batch):
        for player, view in enumerate(views):
            assert rebuilt(view[slot]) == position
            assert view[slot, -1, 2, 2] == player
        assert np.array_equal(movers[slot], views[1 if position.is_over else position.mover][slot])


def check_symmetries(batch):
    observations, masks, actions = batch.observations(), batch.masks(), batch.random_actions()
    for number in range(8):
        symmetry = tc.Symmetry(number, batch.rules)
        turned = tc.Batch.from_positions(position.transformed(number) for position in batch)
        assert np.array_equal(symmetry.observations(observations), turned.observations())
        assert np.array_equal(symmetry.masks(masks), turned.masks())
        assert np.array_equal(symmetry.inverse().observations(turned.observations()), observations)
        turned.step(symmetry.actions(actions))
        for position, action, reached in zip(batch, actions, turned, strict=True):
            after = position if action == -1 else position.play(action)
            assert after.transformed(number) == reached


@pytest.mark.parametrize("check", [check_observations, check_symmetries])
@pytest.mark.parametrize("size", range(4, 9))
def test_every_ply_of_a_game(check, size):
    batch = tc.Batch(1, tc.Rules(size=size, stock=size - 1), seed=size)
    positions = [batch[0]]
    while not positions[-1].is_over:
        batch.step(batch.random_actions())
        positions.append(batch[0])
    check(tc.Batch.from_positions(positions))


@settings(max_examples=60)
@given(boards.generators, boards.rules)
def test_crowded_positions(rng, rules):
    batch = tc.Batch.from_positions([boards.position_of(boards.crowded(rng, rules)[0])])
    check_observations(batch)
    check_symmetries(batch)


def test_counts_beyond_any_game_saturate():
    text = (
        tc.Position("standard")
        .text()
        .replace("points=0/3 subs=0/0", "points=65536/65534 subs=256/254")
    )
    counts = tc.Batch.from_positions([tc.Position.from_text(text)]).observations()[0, -1]
    assert counts[:2, 5:].tolist() == [[255, 255, 255], [254, 255, 254]]


def test_a_symmetry_takes_any_dtype_and_leading_axes():
    symmetry, rng = tc.Symmetry(5, tc.Rules(size=5)), np.random.default_rng(0)
    assert pickle.loads(pickle.dumps(symmetry)) == symmetry
    policy, planes = rng.random((2, 3, 1361)), rng.random((2, 3, 21, 8, 8))
    assert np.array_equal(symmetry.masks(policy).argmax(-1), symmetry.actions(policy.argmax(-1)))
    assert np.array_equal(symmetry.observations(planes)[1, 2], symmetry.observations(planes[1, 2]))
    assert symmetry.observations(planes[:0]).shape == (0, 3, 21, 8, 8)
    assert symmetry.actions(np.array([-1, 959, 1360], np.int16)).tolist() == [-1, 959, 1360]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: tc.Symmetry(8), tc.TilecodeError, "from 0 to 7"),
        (lambda: tc.Symmetry(1, 8), TypeError, "must be a Rules"),
        (lambda: tc.Symmetry(1).actions([1361]), tc.IllegalMoveError, "no action 1361"),
        (lambda: tc.Symmetry(1).actions([-2]), tc.IllegalMoveError, "no action -2"),
        (lambda: tc.Symmetry(1).actions([1.0]), TypeError, "integer dtype"),
        (lambda: tc.Symmetry(1).masks(np.zeros(1360)), tc.TilecodeError, "(..., 1361)"),
        (lambda: tc.Symmetry(1).observations(np.zeros((8, 8))), tc.TilecodeError, "21, 8, 8)"),
    ],
)
def test_a_symmetry_refuses(call, error, words):
    with pytest.raises(error, match=re.escape(words)):
        call()
