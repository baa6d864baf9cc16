"""`tc.search` does the paper's arithmetic, plays to win, and refuses a network's bad answers."""

import os
import subprocess
import sys

import numpy as np
import pytest

import slow_search
import tilecode as tc
from slow_search import CRAMPED, QUICK, TINY, arbitrary, blank, played, result, softmax
from tilecode import _core

PASS = 1360


def same(first, second):
    return all(np.array_equal(a, b) for a, b in zip(first, second, strict=True))


@pytest.mark.parametrize(
    ("simulations", "spread", "noise", "options"),
    [
        (1, 1, 1, {}),
        (7, 1, 1, {}),
        (32, 0.3, 1, {}),
        (32, 4, 0, {}),
        (45, 3, 0.5, {"considered": 5, "value_scale": 1}),
        (30, 2, 1, {"considered": 1}),
        (128, 2, 1, {}),
    ],
)
def test_it_agrees_with_the_slow_version(simulations, spread, noise, options):
    network = arbitrary(spread)
    for batch in slow_search.samples():
        found = tc.search(batch, network, simulations, seed=9, noise=noise, **options)
        for slot, position in enumerate(batch):
            gumbels = noise * slow_search.gumbels(position, 9, slot)
            action, policy, value = slow_search.search(
                network, position, simulations, gumbels, **options
            )
            assert found.actions[slot] == action
            np.testing.assert_allclose(found.policies[slot], policy, rtol=1e-4, atol=1e-30)
            assert found.values[slot] == pytest.approx(value, abs=1e-6)


def test_with_one_simulation_the_noise_samples_the_networks_policy():
    logits = np.full(1361, -np.inf)
    logits[960:1000] = np.linspace(0, 4, 40)
    found = tc.search(
        tc.Batch(8000), lambda _, masks: (np.tile(logits, (len(masks), 1)), np.zeros(len(masks))), 1
    )
    expected = 8000 * softmax(logits)[960:1000]
    counts = np.bincount(found.actions, minlength=1361)[960:1000]
    assert counts.sum() == 8000
    assert ((counts - expected) ** 2 / expected).sum() < 72  # Chi-squared, 39 degrees, p = 0.001.


def outcomes(position):
    return {a: result(position.play(a), position.mover) for a in position.legal_actions().tolist()}


@pytest.fixture(scope="module")
def open_endings():
    """Last moves of which about half win."""
    endings = {position: outcomes(position) for position in played(5000, TINY, 29)}
    shares = {key: np.mean(np.equal(list(each.values()), 1)) for key, each in endings.items()}
    return {key: each for key, each in endings.items() if 0.3 < shares[key] < 0.7}


@pytest.mark.parametrize("noise", [True, False])
def test_a_blank_network_finds_a_winning_last_move(open_endings, noise):
    assert len(open_endings) > 100
    found = tc.search(tc.Batch.from_positions(open_endings), blank, 64, noise=noise)
    chosen = [each[a] for each, a in zip(open_endings.values(), found.actions, strict=True)]
    assert np.mean(np.equal(chosen, 1)) > 0.97
    assert found.values.mean() > 0.3


@pytest.mark.parametrize("plies", [0, 1, 22, 23, 24, 25, 40])
def test_values_change_sign_by_who_is_to_move(plies):
    def a_is_ahead(observations, masks):
        seats = observations[:, tc.Batch.PLANES["counts"].start, 2, 2]
        return arbitrary(8)(observations, masks)[0], np.where(seats == 0, 0.5, -0.5)

    batch = played(4, QUICK, plies)
    found = tc.search(batch, a_is_ahead, 24, considered=2)
    assert found.values.tolist() == [0.5 if batch[0].mover == tc.Player.A else -0.5] * 4


@pytest.mark.parametrize(("plies", "sign"), [(28, 1), (29, -1)])
def test_finished_games_count_by_their_result(plies, sign):
    batch = played(4, tc.Rules(size=4, stock=3, komi=99), plies)  # B wins, whatever is played.
    found = tc.search(batch, arbitrary(30), 64, considered=1)
    assert (sign * found.values > 0.9).all()


def test_a_player_with_no_move_passes():
    games = played(64, CRAMPED, 110)
    batch = games.take(games.masks()[:, PASS])
    found = tc.search(batch, blank, 80)
    assert set(found.actions) == {PASS}
    assert np.array_equal(found.policies, batch.masks())


def test_the_network_sees_only_games_that_are_not_over_once_a_simulation():
    over, last, early = (played(1, QUICK, plies)[0] for plies in (60, 59, 30))
    batch, calls = tc.Batch.from_positions([over, early, last, over, early]), []

    def network(observations, masks):
        calls.append((observations, masks))
        return blank(observations, masks)

    found = tc.search(batch, network, 10)
    assert [len(masks) for _, masks in calls] == [3] + [2] * 10
    playing = batch.take([1, 2, 4])
    assert same(calls[0], (playing.observations(), playing.masks()))
    assert [each.dtype for each in (*calls[0], *found)] == ["u1", "?", "i4", "f4", "f4"]
    assert found.actions[[0, 3]].tolist() == [-1, -1]
    assert found.values[[0, 3]].tolist() == [0, 0]
    assert found.policies.sum(axis=1) == pytest.approx([0, 1, 1, 0, 1])
    assert not found.policies[~batch.masks()].any()
    assert list(batch) == [over, early, last, over, early]

    calls.clear()
    assert tc.search(batch.take([0]), network).actions.tolist() == [-1]
    assert not calls
    batch.step(found.actions)


def test_the_result_depends_on_the_seed_and_not_on_threads():
    positions, network = list(played(520, QUICK, 57)), arbitrary(1)

    def searched(threads, seed, noise=1):
        batch = tc.Batch.from_positions(positions, threads=threads, seed=threads)
        return tc.search(batch, network, 4, seed, noise=noise, considered=2)

    first = searched(1, seed=3)
    assert same(first, searched(4, seed=3))
    assert np.mean(first.actions == searched(1, seed=4).actions) < 0.2
    assert same(searched(1, seed=3, noise=False), searched(2, seed=4, noise=0))


def test_every_instruction_set_gives_the_same_bits(monkeypatch):
    def searched(isa):
        monkeypatch.setenv("TILECODE_ISA", isa)
        return tc.search(played(6, QUICK, 30), arbitrary(2), 40)

    first, *others = map(searched, _core.ISAS)
    assert all(same(first, other) for other in others)


def test_without_noise_equal_positions_get_equal_answers():
    found = tc.search(played(1, QUICK, 30).take([0] * 5), blank, noise=False)
    assert len(set(found.actions)) == 1
    tried = tc.search(tc.Batch(50, QUICK), blank).actions
    assert len(set(tried)) > 40


class Tensor:
    """As PyTorch's with a gradient, NumPy can read it only once it is detached."""

    def __init__(self, array, is_attached=True):
        self.array, self.is_attached = array, is_attached

    def detach(self):
        return Tensor(self.array, is_attached=False)

    def cpu(self):
        return self

    float = cpu

    def __array__(self, dtype=None, copy=None):
        assert not self.is_attached
        return self.array


@pytest.mark.parametrize(
    "dress",
    [
        lambda logits, values, masks: (logits.astype(float), values.astype(float)),
        lambda logits, values, masks: [logits.tolist(), values.tolist()],
        lambda logits, values, masks: (np.asfortranarray(logits), values.repeat(2)[::2]),
        lambda logits, values, masks: (Tensor(logits), Tensor(values)),
        lambda logits, values, masks: (np.where(masks, logits, -np.inf), values),
        lambda logits, values, masks: (np.where(masks, logits, np.inf), values),
        lambda logits, values, masks: (np.where(masks, logits.astype(float), -1e300), values),
        lambda logits, values, masks: (masks.fill(True), (logits, values))[1],
    ],
)
@pytest.mark.filterwarnings("error")
def test_the_form_of_an_answer_makes_no_difference(dress):
    batch, network = played(3, QUICK, 30), arbitrary(2)
    dressed = tc.search(batch, lambda seen, masks: dress(*network(seen, masks), masks), 20)
    assert same(dressed, tc.search(batch, network, 20))


def test_a_network_may_reuse_its_arrays_and_play_on_in_the_batch():
    batch, network, kept = played(3, QUICK, 30), arbitrary(2), np.empty((3, 1361), np.float32)
    expected = tc.search(batch, network, 20)

    def meddling(observations, masks):
        kept[:], values = network(observations, masks)
        batch.reset()
        return kept, values

    assert same(tc.search(batch, meddling, 20), expected)


@pytest.mark.parametrize("size", [1e4, 3e38])
def test_extreme_logits_still_give_a_legal_move_and_a_policy(size):
    def network(observations, masks):
        logits, values = arbitrary(1)(observations, masks)
        return np.where(logits > 2.5, size, -size), values

    batch = played(8, QUICK, 40)
    found = tc.search(batch, network, 64, value_scale=1000)
    assert found.policies.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert np.isfinite(found.values).all()
    batch.step(found.actions)


def with_one(array, value):
    array = array.copy()
    array[1, ...] = value
    return array


@pytest.mark.parametrize("good_calls", [0, 5, 8])
@pytest.mark.parametrize(
    ("spoil", "error", "message"),
    [
        (lambda p, v: 1 / 0, ZeroDivisionError, "division"),
        (lambda p, v: p, TypeError, r"must return \(logits, values\), not ndarray"),
        (lambda p, v: (p, v, v), TypeError, "not 3 items"),
        (lambda p, v: (p, None), TypeError, "values must be real numbers, not object"),
        (lambda p, v: (p + 1j, v), TypeError, "logits must be real numbers, not complex"),
        (lambda p, v: (v, p), tc.TilecodeError, r"logits must have shape \(3, 1361\), not \(3,\)"),
        (lambda p, v: (p, v[:, None]), tc.TilecodeError, r"shape \(3,\), not \(3, 1\)"),
        (lambda p, v: (p, with_one(v, np.nan)), tc.TilecodeError, "value of NaN, in row 1 .*ply="),
        (lambda p, v: (p, with_one(v, -1.5)), tc.TilecodeError, "not from -1 to 1, in row 1"),
        (lambda p, v: (with_one(p, np.inf), v), tc.TilecodeError, r"\+inf to a legal action"),
        (lambda p, v: (with_one(p, -np.inf), v), tc.TilecodeError, "-inf to every legal action"),
        (
            lambda p, v: (np.where(np.arange(1361) == PASS, np.nan, p), v),
            tc.TilecodeError,
            "NaN among its logits, in row 0",
        ),
    ],
)
def test_a_bad_answer_is_named_and_leaves_the_batch_alone(spoil, error, message, good_calls):
    batch, untouched, calls = played(3, QUICK, 30), played(3, QUICK, 30), iter(range(99))

    def network(observations, masks):
        answer = blank(observations, masks)
        return answer if next(calls) < good_calls else spoil(*answer)

    with pytest.raises(error, match=message):
        tc.search(batch, network, 8)
    assert list(batch) == list(untouched)
    assert np.array_equal(batch.random_actions(), untouched.random_actions())


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"batch": [tc.Position("standard")]}, TypeError, "batch must be a Batch"),
        ({"network": "mine"}, TypeError, "network must be a function"),
        ({"simulations": 0}, tc.TilecodeError, "simulations must be from 1"),
        ({"simulations": 2**23 + 1}, tc.TilecodeError, "at most 16777216, not 2 x 8388609"),
        ({"seed": -1}, tc.TilecodeError, "seed must be from 0"),
        ({"considered": 0}, tc.TilecodeError, "considered must be from 1 to 1361"),
        ({"noise": "off"}, TypeError, "noise must be a number"),
        ({"noise": float("nan")}, tc.TilecodeError, "noise must be from 0 to 1000"),
        ({"value_scale": -1}, tc.TilecodeError, "value_scale must be from 0 to 1000"),
    ],
)
def test_bad_arguments_are_named(arguments, error, message):
    with pytest.raises(error, match=message):
        tc.search(**{"batch": tc.Batch(2), "network": blank} | arguments)


def python(script):
    prelude = "import numpy as np, tilecode as tc\n"
    done = subprocess.run([sys.executable, "-c", prelude + script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_ctrl_c_stops_a_search_that_has_no_more_need_of_the_network():
    # Every simulation of a last move ends the game, so they all run in one native call.
    script = """
import signal, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
batch = tc.Batch(1, tc.Rules.named("quick"))
for _ in range(59):
    batch.step(batch.random_actions())
before = batch[0]

def interrupt():
    global sent
    sent = time.process_time()
    signal.raise_signal(signal.SIGINT)

def network(observations, masks):
    threading.Timer(0.3, interrupt).start()
    return np.zeros(masks.shape), np.zeros(1)

try:
    tc.search(batch, network, 2**23, considered=1361)
except KeyboardInterrupt:
    print(batch[0] == before, time.process_time() - sent < 2)
"""
    assert python(script) == "True True\n"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems count memory in other units")
@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer keeps freed memory")
def test_memory_is_as_the_manual_says():
    script = """
def peak():
    return int(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]) * 1024

answer = np.zeros((64, 1361), np.float32), np.zeros(64, np.float32)
before = peak()
tc.search(tc.Batch(64), lambda *_: answer, 1000)
print((peak() - before) // (64 * 1000))
"""
    assert 100 < int(python(script)) <= 640
