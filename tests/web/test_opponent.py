"""`tilecode play --opponent`: another program, or a user's own object, as the opponent."""

import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from served import Server

import tilecode as tc
from tilecode._table import limits
from tilecode._table.refusals import RefusalError
from tilecode._web.thinking import Bot

# Files beside it make it misbehave. It notes each start, and does not exit when its input closes.
ENGINE = """
import json, os, pathlib, sys, time

here = pathlib.Path(__file__).parent
with (here / "started").open("a") as started:
    print(os.getpid(), file=started)
for line in sys.stdin:
    request = json.loads(line)
    reply = {"id": request["id"], "protocol": 1}
    if request["command"] == "choose":
        if (here / "crash").exists():
            sys.exit(3)
        if (here / "hang").exists():
            (here / "thinking").touch()
            break
        reply["move"] = request["among"][0]
    print(json.dumps(reply), flush=True)
while here.joinpath("engine.py").exists():
    time.sleep(0.05)
"""


@pytest.fixture
def engine(tmp_path):
    """The engine's PLAYER."""
    script = tmp_path / "engine.py"
    script.write_text(ENGINE)
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    yield "engine:" + join([sys.executable, str(script)])
    script.unlink()  # So that it ends, whatever became of the server.


def starts(folder):
    return [int(pid) for pid in (folder / "started").read_text().split()]


def test_an_engine_plays_in_the_browser_and_is_asked_again_after_a_crash(engine, tmp_path, visit):
    with Server(tmp_path / "data", "--opponent", engine) as server:
        me = visit(server.host_url)
        me.press("#start")
        me.play("AQ@1.if", 0)
        me.at_ply(2)
        me.see("#player-B .name").to_contain_text("engine:")
        (tmp_path / "crash").touch()
        me.play("AQ@8.if", 2)
        me.see("#message").to_contain_text("exited with status 3")
        (tmp_path / "crash").unlink()
        me.press("#retry")
        me.at_ply(4)
        game = me.link(server).game
        assert game.moves[1::2] == [position.legal_moves()[0] for position in game.positions[1::2]]
        assert len(starts(tmp_path)) == 2
        me.forgive("status of 502")
        me.page.close()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these to one process")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=["ctrl-c", "terminated"])
def test_stopping_the_server_ends_an_engine_that_is_thinking(engine, tmp_path, stop):
    (tmp_path / "hang").touch()
    with Server(tmp_path / "data", "--opponent", engine) as server, ThreadPoolExecutor() as pool:
        game = server.new_game("machine", opponent="bot", seat="B")
        asked = pool.submit(game.post, "advance")
        while not (tmp_path / "thinking").exists() and not asked.done():
            time.sleep(0.01)
        server.process.send_signal(stop)
        server.process.wait(60)
    (pid,) = starts(tmp_path)
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


STUCK = """
import concurrent.futures, pathlib, time

class Stuck:
    def choose(self, position):
        waiting = concurrent.futures.ThreadPoolExecutor().submit(time.sleep, 600)
        pathlib.Path("thinking").touch()
        waiting.result()

    def close(self):
        time.sleep(600)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGINT to one process")
def test_ctrl_c_waits_for_no_thread_or_close_of_a_python_bot(tmp_path):
    (tmp_path / "bots.py").write_text(STUCK)
    options = "--opponent", "python:bots:Stuck"
    with ThreadPoolExecutor() as pool, Server(tmp_path / "data", *options, cwd=tmp_path) as server:
        asked = pool.submit(server.new_game("machine", opponent="bot", seat="B").post, "advance")
        while not (tmp_path / "thinking").exists() and not asked.done():
            time.sleep(0.01)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 130


def test_a_silent_engine_is_ended_in_time_and_started_afresh(engine, tmp_path, monkeypatch):
    (tmp_path / "hang").touch()
    with closing(Bot(engine)) as bot:
        with monkeypatch.context() as patch:  # Only this move, so that a slow start cannot fail.
            patch.setattr(bot._player, "_move_timeout", 0.2)
            with pytest.raises(RefusalError, match="gave no reply"):
                bot.choose(tc.Position("standard"), threading.Event())
        (tmp_path / "hang").unlink()
        assert (
            bot.choose(tc.Position("standard"), threading.Event())
            == tc.Position("standard").legal_moves()[0]
        )
    assert len(starts(tmp_path)) == 2


def test_a_closed_bot_does_not_start_its_engine_again(engine, tmp_path):
    with closing(Bot(engine)) as bot:
        assert (
            bot.choose(tc.Position("standard"), threading.Event())
            == tc.Position("standard").legal_moves()[0]
        )
    with pytest.raises(RefusalError, match="stopping"):
        bot.choose(tc.Position("standard"), threading.Event())
    assert len(starts(tmp_path)) == 1


@pytest.mark.parametrize("player", ["level:8@{}", "engine@{}:never-started"])
def test_an_opponent_that_would_always_run_out_of_time_is_refused(player):
    with pytest.raises(tc.TilecodeError, match="at most 28 seconds"):
        Bot(player.format(limits.MOVE_SECONDS))
