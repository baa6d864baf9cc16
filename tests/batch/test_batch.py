"""A Batch plays the games that Positions play, and refuses bad input without changing any."""

import copy
import itertools
import multiprocessing
import pickle
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tilecode as tc
from tilecode import _core

QUICK = tc.Rules.named("quick")
TINY = tc.Rules(size=4, stock=3, event=3, komi=0)
CRAMPED = tc.Rules(size=4, stock=12, event=16)  # The BOARD fills, so players have to PASS.
ARRAYS = ["observations", "masks", "movers", "points", "random_actions"]


def played(batch, steps):
    for _ in range(steps):
        batch.step(batch.random_actions())
    return batch


def rewards_of(position):
    return [0, 0] if position.winner is None else [[1, -1], [-1, 1]][position.winner]


@pytest.mark.parametrize("isa", _core.ISAS[:2])
@pytest.mark.parametrize("rules", [tc.Rules(), QUICK, TINY, CRAMPED], ids=tc.Rules.text)
def test_every_array_agrees_with_positions(rules, isa, monkeypatch):
    monkeypatch.setenv("TILECODE_ISA", isa)
    batch, positions = tc.Batch(24, rules, seed=5), [tc.Position(rules)] * 24
    while True:
        assert list(batch) == positions
        assert batch.movers().tolist() == [-1 if p.is_over else p.mover for p in positions]
        assert batch.points().tolist() == [list(p.points) for p in positions]
        for mask, position in zip(batch.masks().view(np.uint8), positions, strict=True):
            assert np.array_equal(np.flatnonzero(mask == 1), position.legal_actions())
            assert mask.max() <= 1
        if positions[0].is_over:
            break
        actions = batch.random_actions()
        rewards, done = batch.step(actions)
        positions = [p.play(action) for p, action in zip(positions, actions, strict=True)]
        assert rewards.tolist() == [rewards_of(p) for p in positions]
        assert done.tolist() == [p.is_over for p in positions]


def test_step_takes_exactly_the_legal_actions():
    positions = [played(tc.Batch(1, QUICK, seed=ply), ply)[0] for ply in (0, 20, 24, 50, 60)]
    cramped = played(tc.Batch(64, CRAMPED), 110)
    positions.append(cramped[int(np.flatnonzero(cramped.masks()[:, -1])[0])])
    positions.append(cramped[int(np.flatnonzero(cramped.masks()[:, 960])[0])])
    for position in positions:
        batch, taken = tc.Batch(1, position.rules), []
        for action in range(tc.Batch.ACTIONS):
            batch[0] = position
            try:
                batch.step(np.array([action]))
            except tc.IllegalMoveError:
                continue
            taken.append(action)
        assert taken == position.legal_actions().tolist()


@pytest.mark.parametrize("ply", [0, 22, 24, 52])
def test_random_actions_are_uniform(ply):
    some = played(tc.Batch(32, QUICK, seed=2), ply)
    position = some[int(some.masks()[:, 960:].sum(axis=1).argmax())]  # With PATCHES, if any has.
    batch = tc.Batch.from_positions([position] * 2000)
    draws = np.concatenate([batch.random_actions() for _ in range(50)])
    actions, counts = np.unique(draws, return_counts=True)
    assert np.array_equal(actions, position.legal_actions())
    chi_squared = ((counts - counts.mean()) ** 2 / counts.mean()).sum()
    assert abs(chi_squared - len(actions)) < 5 * (2 * len(actions)) ** 0.5


def test_results_depend_on_the_seed_alone():
    def run(n, seed, threads):
        batch = tc.Batch(n, TINY, seed, threads, auto_reset=True)
        steps = [batch.step(batch.random_actions()) for _ in range(58)]
        return [*steps[29], *(getattr(batch, name)() for name in ARRAYS)]

    alone = run(5000, 7, 1)
    for other in (run(5000, 7, 2), run(5000, 7, 256), run(10, 7, 1)):
        for ours, theirs in zip(alone, other, strict=True):
            assert np.array_equal(ours[: len(theirs)], theirs)
    assert not np.array_equal(alone[-1][:10], run(10, 8, 1)[-1])


def test_results_are_the_same_with_every_instruction_set(monkeypatch):
    def run(isa):
        monkeypatch.setenv("TILECODE_ISA", isa)
        batch = played(tc.Batch(500, seed=1), 70)
        return [getattr(batch, name)().tobytes() for name in ARRAYS]

    assert all(run(isa) == run("portable") for isa in _core.ISAS)


def test_a_finished_game_waits_and_pays_once():
    batch = played(tc.Batch(8, TINY), 30)
    finals = list(batch)
    assert batch.random_actions().tolist() == [-1] * 8
    rewards, done = batch.step([-1] * 8)
    assert done.all()
    assert not rewards.any()
    with pytest.raises(tc.IllegalMoveError, match=r"slot 1: the game is over.* must be -1"):
        batch.step([-1, 0, *[-1] * 6])
    assert list(batch) == list(batch.before_reset()) == finals


def test_auto_reset_drops_no_action_and_keeps_the_final_position():
    start = tc.Position(TINY)
    positions = [played(tc.Batch(1, TINY, seed=ply), ply)[0] for ply in range(30)]
    batch = tc.Batch.from_positions(positions, auto_reset=True)
    for _ in range(65):
        actions = batch.random_actions()
        rewards, done = batch.step(actions)
        reached = [p.play(action) for p, action in zip(positions, actions, strict=True)]
        positions = [start if p.is_over else p for p in reached]
        assert done.tolist() == [p.is_over for p in reached]
        assert done.sum() == 1
        assert rewards.tolist() == [rewards_of(p) for p in reached]
        assert (list(batch), list(batch.before_reset())) == (positions, reached)


@pytest.mark.parametrize(
    ("slots", "chosen"),
    [
        (None, [0, 1, 2, 3]),
        ([], []),
        (2, [2]),
        ([0, -1], [0, 3]),
        (np.array([1], np.uint8), [1]),
        (np.array([False, True, True, False]), [1, 2]),
        (np.array([[True, False]] * 3 + [[False, True]])[:, 1], [3]),
    ],
)
def test_reset(slots, chosen):
    batch = played(tc.Batch(4), 3)
    batch.reset(slots)
    assert [slot for slot, p in enumerate(batch) if p == tc.Position()] == chosen


@pytest.mark.parametrize("name", ARRAYS)
def test_out_is_filled_and_a_new_array_is_never_reused(name):
    batch = played(tc.Batch(5, QUICK), 40)
    first = getattr(copy.copy(batch), name)()
    kept = first.copy()
    raw = np.full(first.nbytes + 65, 7, np.uint8)
    outs = [
        np.ones_like(first),
        np.ones_like(first, order="F"),
        np.ones((5, 2, *first.shape[1:]), first.dtype)[:, 1],
        raw[1:-64].view(first.dtype).reshape(first.shape),  # Unaligned, and with a guard.
    ]
    for out in outs:
        assert getattr(copy.copy(batch), name)(out=out) is out
        assert np.array_equal(out, first)
    assert raw[0] == 7
    assert (raw[-64:] == 7).all()
    own = getattr(batch, name)()
    getattr(played(batch, 5), name)()
    assert np.array_equal(own, kept)


def test_step_fills_out():
    batch = played(tc.Batch(6, TINY), 29)
    actions = batch.random_actions()
    expected = copy.copy(batch).step(actions)
    out = np.full((2, 6), 9, np.float32).T, np.zeros(6, bool)
    step = batch.step(actions, out=out)
    assert step.rewards is out[0]
    assert step.done is out[1]
    assert all(map(np.array_equal, step, expected))
    assert batch.step([-1] * 6, out=step).done is out[1]


@pytest.mark.parametrize("dtype", ["i2", "i4", "i8", "u2", "u8", ">i4"])
def test_actions_of_any_integer_dtype(dtype):
    batch = tc.Batch(3)
    batch.step(np.array([960, 0, 961, 0, 1359], dtype)[::2])
    assert list(batch) == [tc.Position().play(action) for action in (960, 961, 1359)]


def test_actions_as_a_list_of_moves():
    batch = tc.Batch(3)
    batch.step([960, tc.Move(960), "AQ@1.if"])
    assert list(batch) == [tc.Position().play(960)] * 3


def frozen(array):
    array.flags.writeable = False
    return array


GOOD = np.full(3, 1000)
REWARDS, DONE = np.zeros((3, 2), np.float32), np.zeros(3, bool)
BAD_CALLS = [
    (lambda b: b.step([1000, 1000, 5]), tc.IllegalMoveError, "slot 2: H1@a1 (action 5) is illegal"),
    (lambda b: b.step(np.array([1000, -1, 5])), tc.IllegalMoveError, "slot 1: there is no action"),
    (lambda b: b.step(GOOD + np.array([0, 2**32, 0])), tc.IllegalMoveError, "slot 1: there is no"),
    (lambda b: b.step(np.array([1000, 1361, 0])), tc.IllegalMoveError, "slot 1: there is no"),
    (lambda b: b.step(np.array([1000, 1000, 2**64 - 1], "u8")), tc.IllegalMoveError, "slot 2"),
    (lambda b: b.step([1000, 10**30, 1000]), tc.IllegalMoveError, "slot 1: there is no action"),
    (lambda b: b.step([1000, "nonsense", 1000]), tc.NotationError, "slot 1: "),
    (lambda b: b.step([1000, 1000.0, 1000]), TypeError, "slot 1: "),
    (lambda b: b.step([1000, 1000, True]), TypeError, "slot 2: "),
    (lambda b: b.step(GOOD.astype(float)), TypeError, "integer dtype, not float64"),
    (lambda b: b.step(DONE), TypeError, "integer dtype, not bool"),
    (lambda b: b.step(None), TypeError, "integer dtype"),
    (lambda b: b.step(1000), tc.TilecodeError, "shape (3,), one for each slot, not ()"),
    (lambda b: b.step(GOOD[:2]), tc.TilecodeError, "not (2,)"),
    (lambda b: b.step(GOOD[:, None]), tc.TilecodeError, "not (3, 1)"),
    (lambda b: b.step(GOOD, out=REWARDS), TypeError, "a pair of arrays"),
    (lambda b: b.step(GOOD, out=(DONE, REWARDS)), TypeError, "dtype float32, not bool"),
    (lambda b: b.step(GOOD, out=(REWARDS, DONE[:2])), tc.TilecodeError, "done in out must have"),
    (lambda b: b.step(GOOD, out=(REWARDS, frozen(DONE.copy()))), tc.TilecodeError, "read-only"),
    (lambda b: b.masks(out=np.zeros((3, 1361), np.uint8)), TypeError, "dtype bool, not uint8"),
    (lambda b: b.masks(out=np.zeros((1361, 3), bool)), tc.TilecodeError, "shape (3, 1361)"),
    (lambda b: b.random_actions(out=np.zeros(3, ">i4")), TypeError, "dtype int32"),
    (lambda b: b.observations(out=[]), TypeError, "a NumPy array, not list"),
    (lambda b: b.observations(player=2), tc.TilecodeError, "player must be from A to B"),
    (lambda b: b.reset([0, 3]), IndexError, "no slot 3 in a batch of 3"),
    (lambda b: b.reset(np.array([0, 0, 1])), TypeError, "flags must have dtype bool, not int"),
    (lambda b: b.reset([1, 1, 1]), TypeError, "flags must have dtype bool, not int"),
    (lambda b: b.reset([0.0]), TypeError, "integer dtype"),
    (lambda b: b.reset(DONE[:2]), tc.TilecodeError, "shape (3,)"),
    (lambda b: b[-4], IndexError, "no slot -4"),
    (lambda b: b[0:2], TypeError, "integer"),
    (lambda b: b.__setitem__(1, "text"), TypeError, "slot 1: the position must be a Position"),
    (lambda b: b.__setitem__(-1, tc.Position(QUICK)), tc.TilecodeError, "slot 2: the position has"),
    (lambda b: tc.Batch(0), tc.TilecodeError, "from 1 to 262144, not 0"),
    (lambda b: tc.Batch(10**12), tc.TilecodeError, "from 1 to 262144"),
    (lambda b: tc.Batch(1, 8), TypeError, "rules must be a Rules"),
    (lambda b: tc.Batch(1, seed=-1), tc.TilecodeError, "seed must be"),
    (lambda b: tc.Batch(1, threads=0), tc.TilecodeError, "threads must be"),
    (lambda b: tc.Batch.from_positions(itertools.cycle(b)), tc.TilecodeError, "at most 262144"),
    (lambda b: tc.Batch.from_positions([]), tc.TilecodeError, "not 0"),
    (lambda b: tc.Batch.from_positions([*b, tc.Position(QUICK)]), tc.TilecodeError, "slot 3"),
]


@pytest.mark.parametrize(("call", "error", "words"), BAD_CALLS)
def test_a_bad_call_names_the_cause_and_changes_nothing(call, error, words):
    batch = tc.Batch(3, auto_reset=True)
    batch.step([1100, 1200, 1300])
    before = pickle.dumps(batch)
    with pytest.raises(error, match=re.escape(words)):
        call(batch)
    assert pickle.dumps(batch) == before


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))]
)
def test_a_copy_is_independent_and_plays_on_alike(duplicate):
    batch = played(tc.Batch(6, TINY, seed=3, threads=2, auto_reset=True), 10)
    batch.reset([1, 4])
    twin = duplicate(played(batch, 20))
    assert repr(twin) == repr(batch) == f"Batch(6, {TINY!r}, seed=3, threads=2, auto_reset=True)"
    assert list(twin.before_reset()) == list(batch.before_reset()) != list(batch)
    played(twin, 40)
    assert list(twin) != list(batch)
    assert list(twin) == list(played(batch, 40))


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize(
    "method", sorted({*multiprocessing.get_all_start_methods()} - {"forkserver"})
)
def test_a_batch_that_used_threads_works_in_a_child_process(method):
    batch = played(tc.Batch(4096, TINY, threads=2), 3)
    with multiprocessing.get_context(method).Pool(1) as pool:
        masks = pool.apply_async(tc.Batch.masks, (batch,)).get(60)
    assert np.array_equal(masks, batch.masks())


def test_python_threads_can_share_a_batch():
    batch = tc.Batch(4096, TINY, threads=2, auto_reset=True)

    def look(_):
        picks_left = batch.observations()[:, tc.Batch.PLANES["counts"], 2, 0]
        return picks_left.min() == picks_left.max()  # Never half of a step.

    with ThreadPoolExecutor(3) as pool:
        looks = pool.map(look, range(20))
        played(batch, 100)
        assert all(looks)
    assert list(batch) == list(played(tc.Batch(4096, TINY, auto_reset=True), 100))


@pytest.fixture
def busy():
    """A batch that another thread keeps stepping."""
    batch, done = tc.Batch(4096, TINY, auto_reset=True), threading.Event()

    def keep_playing():
        while not done.is_set():
            played(batch, 1)

    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(keep_playing)
        yield batch
        done.set()
    playing.result()


def test_a_copy_or_a_loop_never_sees_half_of_a_step(busy):
    for positions in [busy, copy.copy(busy)] * 5:
        assert len({position.ply for position in positions}) == 1


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_during_another_threads_call_gets_a_whole_batch(busy):
    def play_on():
        assert len({position.ply for position in played(busy, 2)}) == 1

    for _ in range(5):
        child = multiprocessing.get_context("fork").Process(target=play_on)
        child.start()
        child.join(30)
        child.kill()
        assert child.exitcode == 0


def test_a_call_releases_the_gil():
    batch = tc.Batch(20_000)
    out, seen_half_filled = batch.observations(), threading.Event()
    seats = out[:, tc.Batch.PLANES["counts"], 2, 2]

    def watch():
        while not seen_half_filled.is_set() and time.monotonic() < deadline:
            # One expression with no jump in it, so the interpreter keeps the GIL throughout.
            if seats[0, 0] != seats[-1, 0]:
                seen_half_filled.set()

    deadline = time.monotonic() + 60
    watcher = threading.Thread(target=watch)
    watcher.start()
    while watcher.is_alive():
        for player in tc.Player:
            batch.observations(out=out, player=player)
    assert seen_half_filled.is_set()


def test_take_copies_slots_by_number_or_by_flag():
    batch = played(tc.Batch(5, QUICK, seed=2, auto_reset=True), 59)
    before, taken = list(batch), batch.take([3, 3, 0, -1])
    assert list(taken) == [before[3], before[3], before[0], before[4]]
    assert np.array_equal(taken.masks(), batch.masks()[[3, 3, 0, 4]])
    assert list(batch.take(np.arange(5) % 2 == 1)) == [before[1], before[3]]
    assert taken.step(taken.random_actions()).done.all()
    assert list(taken) == [tc.Position(QUICK)] * 4
    assert all(position.is_over for position in taken.before_reset())
    assert list(batch) == before


def test_a_taken_batch_draws_other_actions_only_with_a_new_seed():
    batch, every = played(tc.Batch(9, QUICK), 30), range(9)
    same, other = batch.take(every).random_actions(), batch.take(every, seed=1).random_actions()
    assert same.tolist() == batch.random_actions().tolist() != other.tolist()


def test_put_copies_games_back():
    batch = played(tc.Batch(4, QUICK), 30)
    before, moved = list(batch), played(batch.take([2, 0]), 3)
    batch.put([2, 0], moved)
    assert list(batch) == [moved[1], before[1], moved[0], before[3]]
    assert np.array_equal(batch.masks()[[2, 0]], moved.masks())
    batch.put([3, 2, 1, 0], batch)
    assert list(batch) == [before[3], moved[0], before[1], moved[1]]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda batch: batch.take([0, 3]), IndexError, "no slot 3 in a batch of 3"),
        (lambda batch: batch.take([]), tc.TilecodeError, "number of slots must be from 1"),
        (lambda batch: batch.take([0] * 262_145), tc.TilecodeError, "to 262144, not 262145"),
        (lambda batch: batch.take([0.5]), TypeError, "integer dtype"),
        (lambda batch: batch.take([True]), tc.TilecodeError, r"flags must have shape \(3,\)"),
        (lambda batch: batch.put([0, 3], tc.Batch(2, QUICK)), IndexError, "no slot 3"),
        (lambda batch: batch.put([0], batch), tc.TilecodeError, "3 games cannot go into 1 slots"),
        (lambda batch: batch.put([0], tc.Batch(1)), tc.TilecodeError, "different rules"),
        (lambda batch: batch.put([0], [batch[0]]), TypeError, "source must be a Batch"),
    ],
)
def test_take_and_put_refuse_bad_slots(call, error, message):
    batch = played(tc.Batch(3, QUICK), 5)
    before = list(batch)
    with pytest.raises(error, match=message):
        call(batch)
    assert list(batch) == before
