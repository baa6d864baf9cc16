"""What every command shares, tried on real processes: exit status, errors, pipes and locales."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import tilecode as tc
from tilecode._cli import app

SAMPLE = Path(__file__).parents[1] / "data" / "format1.tcg"
COMMAND = [sys.executable, "-m", "tilecode"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


def run(*args, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([*COMMAND, *map(str, args)], encoding="utf-8", timeout=120, **options)


def test_version():
    done = run("--version")
    assert (done.returncode, done.stdout) == (0, f"tilecode {tc.__version__}\n")


def test_bad_usage_exits_with_2():
    done = run("replay", "--no-such-flag")
    assert (done.returncode, done.stdout) == (2, "")
    assert "--no-such-flag" in done.stderr


def test_a_missing_file_is_one_line_even_in_an_ascii_locale():
    done = run("replay", "été\x1b.tcg", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("tilecode: \\xe9t\\xe9\\x1b.tcg: ")
    assert done.stderr.count("\n") == 1


def test_results_come_before_the_error_that_stops_them():
    text = SAMPLE.read_text(encoding="utf-8") + '[A "x"]\noops'
    done = run("replay", "-", input=text, stderr=subprocess.STDOUT)
    *results, error = done.stdout.splitlines()
    assert (done.returncode, len(results)) == (1, 4)
    assert error.startswith("tilecode: standard input, game 5, line 44: cannot read the move")


@posix_only
@pytest.mark.parametrize(
    "args", [["--version"], ["show", "quick"], ["replay", SAMPLE], ["replay", SAMPLE, "--trace"]]
)
def test_a_closed_pipe_ends_a_command_quietly(args):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        done = run(*args, stdout=pipe)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_a_failure():
    with Path("/dev/full").open("w") as full:
        done = run("replay", SAMPLE, stdout=full)
    assert (done.returncode, done.stderr) == (1, "tilecode: No space left on device\n")


@posix_only
def test_ctrl_c_exits_with_130():
    with subprocess.Popen(
        [*COMMAND, "replay", "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONUNBUFFERED": "1"},
        # A shell's background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(SAMPLE.read_bytes())
        process.stdin.flush()
        assert process.stdout.readline().startswith(b"size=8")
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert process.stderr.read() == b"tilecode: interrupted\n"


def test_no_command_imports_anything_heavy_until_it_runs():
    code = "import sys, tilecode._cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "typer" in loaded
    assert not {"starlette", "uvicorn", "sqlite3", "rich.progress"} & set(loaded)


def test_ctrl_c_that_an_import_has_wrapped_is_still_ctrl_c(monkeypatch):
    def load(*_):
        raise ImportError("initialization failed") from KeyboardInterrupt()

    monkeypatch.setattr("tilecode._cli.show.load", load)
    done = CliRunner().invoke(app, ["show", "quick"])
    assert (done.exit_code, done.stderr) == (130, "tilecode: interrupted\n")


@posix_only
def test_notes_stay_out_of_the_results_when_standard_error_is_closed():
    done = run("show", SAMPLE, "--json", preexec_fn=lambda: os.close(2))
    assert (done.returncode, json.loads(done.stdout)["ply"]) == (0, 80)
