"""The fitter, on a schedule that takes seconds."""

import subprocess
import sys

import numpy as np
import pytest

from tilecode._machine.evaluator import SHIPPED
from tilecode._machine.fit import experience, generations
from tilecode._machine.fit.generations import Generation, fit


def test_a_seed_gives_the_same_weights_however_the_games_are_shared_out(monkeypatch):
    def weights(seed):
        return list(fit(seed, [Generation(4, 1, 1.0, 1), Generation(3, 2000, 0.5, 2)], calibration))

    calibration = Generation(4, 1, 0, 1)
    first = weights(5)
    monkeypatch.setattr(generations, "CHUNK", 1)
    assert weights(5) == first
    assert len({each.weights for each in first + weights(6)}) == 4


def test_the_spread_that_made_the_results_is_found_again():
    dice = np.random.RandomState(1)
    left, lead = dice.randint(3, 57, 5000), dice.normal(0, 4, 5000)
    scale = 0.5 + 0.3 * np.sqrt(left)
    wins = dice.random_sample(5000) < 1 / (1 + np.exp(-lead / scale))
    a, b, c = generations._likeliest_spread(np.stack([left, lead, wins], axis=1))
    assert a + b * np.sqrt(left) + c * left == pytest.approx(scale, rel=0.25)


def test_targets_are_for_a_and_leave_out_the_lead(monkeypatch):
    # After A's last move nothing is unknown, so its target is the result less the lead before it.
    for name in ("EXPLORED_MOVES", "STRAYS"):
        monkeypatch.setattr(experience, name, 0)
    evaluator = generations.Evaluator.load(SHIPPED)
    valued = experience._explore(evaluator, 1, experience.random.Random(3))
    last, value = valued[0]
    ends = [last.play(move).points for move in last.legal_moves()]
    assert abs(value / 256 - max(a - b for a, b in ends)) <= 0.5
    target = experience.samples(evaluator, 1, range(3, 4)).targets[0]
    assert target == value - 256 * (last.points[0] - last.points[1])


@pytest.mark.slow
def test_the_command_gives_the_shipped_weights(tmp_path):
    out = tmp_path / "weights.bin"
    subprocess.run([sys.executable, "-m", "tilecode._machine.fit", out], check=True)
    assert out.read_bytes() == SHIPPED.read_bytes()
