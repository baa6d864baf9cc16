"""`tc.train` and `tilecode train`: what they write, and what a stop leaves."""

import json
import pickle
import shutil
import signal
import subprocess
import sys
import time

import pytest

import tilecode as tc
from machine_games import DATA, SAMPLE_WEIGHTS
from tilecode._machine.weights import Weights, shipped
from tilecode._training import run
from tilecode._training.checkpoint import Checkpoint

RULES = "size=4 stock=4 event=4 patch=1 komi=2"
TRAIN = [sys.executable, "-m", "tilecode", "train", "--rules", RULES, "--workers", "1"]
QUICKLY = {"rules": RULES, "minutes": 0.02, "workers": 1, "progress": False}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "mine.weights"


@pytest.fixture
def script(monkeypatch):
    """Matches get the scores that are put in this list, where None is Ctrl-C. The run's clock moves
    on a hundredth of a second with each look at it."""
    scores, played = [], []

    def play(self, weights, level, games):
        played.append(weights)
        if (score := scores.pop(0)) is None:
            return None
        return {"games": games, "nodes": 1, "score": score, "low": score - 0.1, "high": score + 0.1}

    def elapsed(self):
        self._earlier += 0.01
        return self._earlier

    monkeypatch.setattr(run._Training, "_play", play)
    monkeypatch.setattr(run._Training, "elapsed", property(elapsed))
    return scores, played


def networks(weights):
    """Without the calibrations, which come last."""
    return weights.networks[:-400]


def test_the_command_writes_weights_and_measures_them(out):
    zeros = out.with_name("zeros.weights")
    zeros.write_bytes(Weights(bytes(len(shipped().networks))).to_bytes())
    arguments = ["--minutes", "0.1", "--out", out, "--weights", zeros, "--json"]
    done = subprocess.run([*TRAIN, *arguments], capture_output=True, text=True, check=True)
    found = json.loads(done.stdout)
    assert found["games"] > 0
    assert found["is_changed"] == (out.read_bytes() != zeros.read_bytes())
    if match := found["match"]:
        assert match["low"] <= match["score"] <= match["high"]
        assert match["nodes"] == 5000
    assert bool(match) == found["is_changed"]
    assert "seconds" in done.stderr
    assert sorted(out.parent.iterdir()) == [out, zeros]
    assert tc.Position().is_legal(tc.Machine(2, weights=out).choose(tc.Position()))


def test_a_cluster_can_play_the_games(out):
    pytest.importorskip("distributed")
    summary = tc.train(**QUICKLY, out=out, cluster="local")
    assert summary.games > 0
    assert pickle.loads(pickle.dumps(summary)) == summary
    assert json.loads(json.dumps(summary.as_dict()))["out"] == str(out)


def test_a_trial_that_is_lost_or_clearly_worse_does_not_replace_the_best(out, script):
    scores, played = script
    scores += [0.45, 0.8, 0.6, 0.75]
    summary = tc.train(**QUICKLY, out=out)
    assert networks(Weights.load(out)) == networks(played[1]) != networks(played[2])
    assert (summary.match["score"], summary.is_changed) == (0.75, True)
    assert "it scores 75.0%" in str(summary)


def test_force_keeps_the_old_file_until_a_trial_is_passed_and_a_stopped_run_goes_on(out, script):
    scores, played = script
    shutil.copy(SAMPLE_WEIGHTS, out)
    scores += [None, 0.7, None]
    with pytest.raises(tc.Interrupted) as first:
        tc.train(**QUICKLY, out=out, force=True)
    assert out.read_bytes() == SAMPLE_WEIGHTS.read_bytes()
    assert "as it was" in str(first.value.result)
    with pytest.raises(tc.TilecodeError, match="already exists"):
        tc.train(**QUICKLY, out=out)
    with pytest.raises(tc.Interrupted) as second:
        tc.train(**QUICKLY, out=out, force=True)
    assert networks(Weights.load(out)) == networks(played[1])

    files = {path: path.read_bytes() for path in out.parent.iterdir()}
    for change in ({"seed": 1}, {"minutes": 1}, {"rules": "quick"}, {"weights": SAMPLE_WEIGHTS}):
        with pytest.raises(tc.TilecodeError, match=f"different settings: --{next(iter(change))}"):
            tc.train(**QUICKLY | change, out=out)
    assert {path: path.read_bytes() for path in out.parent.iterdir()} == files

    scores += [0.4] * 3
    last = tc.train(**QUICKLY, out=out)
    assert first.value.result.games < second.value.result.games <= last.games
    assert networks(Weights.load(out)) == networks(played[1])
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_best_weights_so_far(out, number):
    with subprocess.Popen([*TRAIN, "--out", out], stdout=subprocess.PIPE, text=True) as process:
        while not out.exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(number)
        printed, _ = process.communicate(timeout=60)
    assert process.returncode == 128 + number
    assert f"Wrote {out}" in printed
    assert "The same command goes on" in printed
    assert Weights.load(out) == shipped()


def test_a_checkpoint_of_version_1_is_read_and_written_as_it_was():
    stored = (DATA / "version1.weights.unfinished").read_bytes()
    checkpoint = Checkpoint.from_bytes(stored, "file")
    assert (checkpoint.games, checkpoint.seconds, checkpoint.to_bytes()) == (1200, 61.5, stored)
    for bad in (b"", stored.replace(b"61.5", b"NaN"), stored.replace(b": 1,", b": 2,", 1)):
        with pytest.raises(tc.TilecodeError, match="file is not a stopped training run"):
            Checkpoint.from_bytes(bad, "file")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"minutes": 0}, "minutes must be above 0"),
        ({"minutes": float("nan")}, "minutes must be above 0"),
        ({"minutes": "5"}, "minutes must be a number"),
        ({"weights": "taken"}, "taken is not a weights file"),
        ({"out": "taken"}, "taken already exists"),
        ({"out": ".", "force": True}, "is not a file"),
        ({"out": "nowhere/mine.weights"}, "nowhere"),
        ({"out": None}, "out must be a path"),
        ({"rules": "size=9"}, "size must be from 4 to 8"),
        ({"workers": 0}, "workers must be from 1"),
    ],
)
def test_bad_input_is_refused_before_any_training(tmp_path, monkeypatch, change, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").write_text("notes")
    with pytest.raises((tc.TilecodeError, TypeError), match=cause):
        tc.train(**QUICKLY | {"out": "mine.weights"} | change)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["notes"]
