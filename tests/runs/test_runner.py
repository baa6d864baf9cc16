"""The runner and the store that every long command is built on."""

import math
import os
import sys
from contextlib import closing

import filelock
import pytest

import selfplay_runs as runs
import tilecode as tc
from tilecode._runs.pool import Pool
from tilecode._runs.runner import Call, Threads
from tilecode._runs.store import Store


def results(function, jobs, workers=1, kind=Pool):
    with closing(kind(Call(function), workers, bool, print)) as runner:
        yield from runner.results(jobs)


@pytest.mark.parametrize("kind", [Pool, Threads])
def test_jobs_are_taken_as_they_are_needed(kind):
    jobs = iter(range(1000))
    with closing(results(math.factorial, jobs, 2, kind)) as done:
        for _ in range(10):
            number, result = next(done)
            assert result == math.factorial(number)
    assert (next(jobs) <= 16, runs.workers_left()) == (True, [])


@pytest.mark.parametrize("kind", [Pool, Threads])
def test_an_error_ends_the_run_after_the_results_before_it(kind):
    done = results(tc.Rules.named, ["quick", "slow"], kind=kind)
    assert next(done) == ("quick", tc.Rules.named("quick"))
    with pytest.raises(tc.NotationError, match="no preset is named 'slow'"):
        next(done)


def test_a_job_that_always_loses_its_worker_has_a_cap():
    with pytest.raises(tc.TilecodeError, match="exited with status 3 at each try"):
        list(results(os._exit, [3]))


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows limits what one wait can cover")
def test_more_than_64_workers():
    assert sorted(result for _, result in results(abs, range(66), 66)) == list(range(66))


def test_a_write_is_whole_or_not_at_all(tmp_path):
    def pieces():
        yield b"half"
        raise OSError(28, "No space left on device")

    with Store(path := tmp_path / "games.tcg", "file", "match") as store:
        store.write(b"whole")
        with pytest.raises(tc.TilecodeError, match="No space left on device; nothing is lost"):
            store.write(pieces())
    assert runs.contents(tmp_path) == {path.name: b"whole"}


@runs.posix_only
def test_every_name_of_a_file_has_the_same_lock(tmp_path):
    (tmp_path / "link.tcg").symlink_to(path := tmp_path / "games.tcg")
    with (
        Store(path, "file", "match"),
        pytest.raises(tc.TilecodeError, match="another match run is writing"),
    ):
        Store(tmp_path / "link.tcg", "file", "match").__enter__()


def test_a_stale_soft_lock_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(filelock, "FileLock", filelock.SoftFileLock)
    (tmp_path / "_lock").write_text("1\nanother-computer\n")
    with pytest.raises(tc.TilecodeError, match="If there is none, remove") as refusal:
        tc.selfplay("random", out=tmp_path)
    assert str(refusal.value).endswith(str(tmp_path / "_lock"))
