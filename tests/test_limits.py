"""Past a limit the refusal is quick and clear, even in a process with little memory and time."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")

# The caps come after the imports, whose size differs from one computer to another.
CAPPED = """
import resource, sys, time
import tilecode as tc
from tilecode._cli import main

with open("/proc/self/statm") as sizes:
    memory = int(sizes.read().split()[0]) * resource.getpagesize() + 200 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
seconds = round(time.process_time()) + 10
resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
"""

REFUSALS = {
    "tc.perft(p, 10**6)": "depth must be from 0 to 1000",
    "tc.playouts(p, 10**12)": "games must be from 0 to 1000000000",
    "tc.playouts(p, 10**9)": "MemoryError",
    "tc.playouts(p, threads=10**6)": "threads must be from 1 to",
    "tc.Batch(10**9)": "must be from 1 to",
    "tc.Rules(stock=10**10**4)": "not a number so large",
    "tc.Rules.from_text('size=' + '9' * 10**6)": "size must be a whole number",
    "tc.Move('L' * 10**7)": "cannot read the move",
    "tc.Position.from_text('size=' + '9' * 10**7)": "cannot read the position",
    "tc.Machine().choose(p, seconds=float('inf'))": "seconds must be from 0 to",
    "tc.Machine().choose(p, nodes=10**30)": "nodes must be from 1 to",
    "tc.Machine().analyse(p, lines=10**9)": "lines must be from 1 to",
    "list(tc.read_games('/dev/zero'))": "the limit of 1,000,000 characters",
    "list(tc.parse_games('[A \"' + '\" ' * 499_000))": "expected a whole tag",
    "list(tc.parse_games('[A \"' + 'x' * 999_000 + '\"]'))": "the limit of 10,000 characters",
    "list(tc.parse_games('[' * 999_000))": "expected a whole tag",
    "list(tc.parse_games('1.' * 499_000))": "expected a record's tags or moves",
    "list(tc.parse_games(('#' * 999_000 + '\\n') * 11))": "limit of 10,000,000 characters",
    "list(tc.parse_games('prose\\n' * 10**6))": "expected a record's tags or moves",
}


def capped(code, *args):
    return subprocess.run(
        [sys.executable, "-c", CAPPED + code, *args],
        capture_output=True,
        text=True,
        timeout=120,
        env=os.environ | {"MALLOC_ARENA_MAX": "1"},
    )


def test_calls_are_refused_in_one_short_line():
    code = """
p = tc.Position("standard")
for call in sys.argv[1:]:
    try:
        eval(call)
        print("accepted")
    except (tc.TilecodeError, MemoryError) as error:
        print("MemoryError" if isinstance(error, MemoryError) else error)
"""
    done = capped(code, *REFUSALS)
    assert done.returncode == 0, done.stderr
    for (call, cause), line in zip(REFUSALS.items(), done.stdout.splitlines(), strict=True):
        assert cause in line, call
        assert len(line) < 300, call


@pytest.mark.parametrize("command", ["replay", "show", "analyse"])
def test_a_command_refuses_an_endless_file(command):
    done = capped("main()", command, "/dev/zero")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == (
        "tilecode: /dev/zero, game 1, line 1: "
        "the line is longer than the limit of 1,000,000 characters\n"
    )
