"""The `engine:COMMAND` PLAYER."""

import json
import os
import shlex
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import tilecode as tc
from tilecode._players.entrant import Entrant
from tilecode._players.protocol import client

pytestmark = pytest.mark.skipif(os.name != "posix", reason="quotes and signals as POSIX does")

START = tc.Position("standard")
FIRST = str(START.legal_moves()[0])
BOT = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("faulty_bot.py"))])


def load_player(text, seed=0, **options):
    return Entrant.from_text(text).load(seed, **options)


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def bot_is_running():
    try:
        os.kill(int(Path("pid").read_text()), 0)
    except ProcessLookupError:
        return False
    return True


def test_the_engine_plays_as_the_machine_does():
    command = shlex.join([sys.executable, "-m", "tilecode", "engine", "--level", "2"])
    position, machine = tc.Position(tc.Rules.named("quick")), tc.Machine(2, 7)
    with closing(load_player(f"engine:{command}", 7)) as player:
        while not position.is_over:
            move = player.choose(position)
            assert move == str(machine.choose(position))
            position = position.play(move)


def test_what_a_bot_is_asked():
    assert [Entrant.from_text(f"{kind}:x").seconds for kind in ("engine@.5", "engine")] == [
        0.5,
        None,
    ]
    with closing(load_player(f"Engine@0.5:{BOT}", 2**63 + 9)) as player:
        assert player.choose(START) == FIRST
    assert json.loads(Path("request").read_text()) == {
        "id": 2,
        "command": "choose",
        "position": START.text(),
        "among": [str(move) for move in START.legal_moves()],
        "seed": 9,
        "seconds": 0.5,
    }


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("exit", "exited with status 3 before it replied"),
        ("orphan", "exited with status 3 before it replied"),
        ("hang", "no reply to choose in 0.2 s"),
        ("half a line", "no reply"),
        ("babble", "no reply"),
        ("endless line", "longer than"),
        ("log", r"wrote 'thinking\\x1b...', but the line is not JSON"),
        ("error", "replied: out of ideas"),
        ("wrong id", "id, 2, not 0"),
    ],
)
def test_a_fault_is_named_and_the_next_move_starts_afresh(fault, cause, monkeypatch):
    monkeypatch.setattr(client, "_EXIT_SECONDS", 0.5 if fault == "orphan" else 60)
    with closing(load_player(f"engine:{BOT}")) as player:
        Path("fault").write_text(fault)
        with monkeypatch.context() as patch:
            if "no reply" in cause:
                patch.setattr(player, "_move_timeout", 0.2)
            with pytest.raises(tc.TilecodeError, match=cause):
                player.choose(START)
        assert not bot_is_running()
        Path("fault").unlink()
        assert player.choose(START) == FIRST
    assert Path("goodbye").exists()


def test_a_reply_must_hold_a_move():
    Path("fault").write_text("no move")
    with pytest.raises(tc.TilecodeError, match="move must be text or an action number, not null"):
        load_player(f"engine:{BOT}").choose(START)


def test_the_greeting_has_a_deadline_and_a_version():
    Path("fault").write_text("newer")
    with pytest.raises(tc.TilecodeError, match="protocol must be 1, not 2"):
        load_player(f"engine:{BOT}")
    assert not bot_is_running()
    Path("fault").write_text("mute")
    with pytest.raises(tc.TilecodeError, match=r"no reply to version in 0\.2 s"):
        load_player(f"engine:{BOT}", timeout=0.2)


def test_a_dropped_player_ends_even_a_bot_that_lingers():
    Path("fault").write_text("linger")
    player = load_player(f"engine:{BOT}")
    assert bot_is_running()
    del player
    assert not bot_is_running()


OWNER = """
import os, signal, sys, threading, time
from pathlib import Path
import tilecode as tc
from tilecode._players.entrant import Entrant

def end():
    while "choose" not in Path("request").read_text():
        time.sleep(0.01)
    {ending}

signal.signal(signal.SIGINT, signal.default_int_handler)
player = Entrant.from_text(sys.argv[1]).load()
threading.Thread(target=end).start()
player.choose(tc.Position("standard"))
"""


@pytest.mark.parametrize(
    "ending",
    ["player.close()", *(f"os.kill(os.getpid(), signal.{n})" for n in ("SIGINT", "SIGKILL"))],
)
def test_a_hung_bot_behind_a_wrapper_never_outlives_its_owner(ending):
    Path("fault").write_text("hang")
    wrapped = "engine:" + shlex.join(["sh", "-c", f"{BOT}; true"])
    command = [sys.executable, "-c", OWNER.format(ending=ending), wrapped]
    try:
        # The bot shares this pipe, which so ends only when the bot has.
        done = subprocess.run(command, stderr=subprocess.PIPE, timeout=60)
    except subprocess.TimeoutExpired:
        os.kill(int(Path("pid").read_text()), signal.SIGKILL)
        raise
    assert done.returncode != 0
    assert "choose" in Path("request").read_text()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_copy_starts_its_own_bot_and_spares_the_first():
    with closing(load_player(f"engine:{BOT}")) as player:
        first = Path("pid").read_text()
        if not (child := os.fork()):
            try:
                Path("answer").write_text(player.choose(START))
                player.close()
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        assert (Path("answer").read_text(), Path("pid").read_text() != first) == (FIRST, True)
        Path("pid").unlink()
        assert player.choose(START) == FIRST
        assert not Path("pid").exists()


def test_a_bots_illegal_move_forfeits_its_games():
    Path("fault").write_text("illegal")
    command = [sys.executable, "-m", "tilecode", "match", f"engine:{BOT}", "random", "--games", "2"]
    subprocess.run([*command, "--workers", "1", "--out", "games.tcg"], check=True, timeout=300)
    first, second = tc.read_games("games.tcg")
    for game in (first, second):
        assert (game.termination, game.tags[game.result]) == ("forfeit", "random")
        assert "pass is illegal" in game.tags["Reason"]
