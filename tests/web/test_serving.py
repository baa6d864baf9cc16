"""Starting the server, its addresses, its database and its limits."""

import asyncio
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest
from served import Link, Server

import tilecode as tc
from tilecode._web import addresses, limits
from tilecode._web.addresses import Site, read_public_url
from tilecode._web.limits import RefusalError
from tilecode._web.lobby import Lobby
from tilecode._web.requests import read_plan
from tilecode._web.store import FILE_NAME, Store
from tilecode._web.thinking import Thinkers

SAMPLE = Path(__file__).parents[1] / "data" / "games1.sqlite3"


def test_a_busy_port_gets_a_clear_message(server, tmp_path):
    options = ["--no-browser", "--port", str(server.port), "--data", str(tmp_path)]
    command = [sys.executable, "-m", "tilecode", "play", *options]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 1
    assert f"port {server.port} is in use" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGINT to one process")
def test_ctrl_c_ends_the_server_with_a_page_connected(tmp_path):
    with Server(tmp_path / "data") as server, server.new_game("screen").follow():
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 130


def test_the_server_is_on_loopback_and_says_that_links_stay_there(server):
    described = server.http.get("server").json()
    assert (described["reach"], described["bases"]) == ("computer", [server.url])
    assert server.url.startswith("http://127.0.0.1:")


def test_links_use_the_networks_address_or_the_public_one(monkeypatch):
    monkeypatch.setattr(addresses, "network_addresses", lambda: ["192.0.2.7"])
    assert Site("0.0.0.0", "0.0.0.0", 81).reach() == ("network", ["http://192.0.2.7:81/"])
    site = Site("localhost", "127.0.0.1", 81, read_public_url("https://games.example/tile"))
    assert site.reach() == ("anyone", ["https://games.example/tile/"])
    assert all(map(site.is_own_host, ["games.example", "localhost:81", "[::1]:81", "192.0.2.7:81"]))
    assert not any(map(site.is_own_host, ["", "localhost.example", "[", "localhost:x"]))
    assert site.is_own_origin("https://games.example", "127.0.0.1:81")
    assert not site.is_own_origin("https://games.example:8", "127.0.0.1:81")


@pytest.mark.parametrize(
    "url", ["games.example", "ftp://games.example", "http://a:b", "http://a?b"]
)
def test_a_bad_public_url_is_refused(url):
    with pytest.raises(tc.TilecodeError, match="--public-url"):
        read_public_url(url)


def test_the_stored_sample_of_schema_1_can_be_resumed(tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(SAMPLE, tmp_path / "data" / FILE_NAME)
    with Server(tmp_path / "data") as server:
        unfinished, resigned = server.http.get("games", headers=server.as_host).json()["games"]
        assert (resigned["mode"], resigned["result"]) == ("machine", "B")
        game = Link(server, unfinished["link"])
        game.do("move", move="H2@d3")
        assert game.game.position.points == (5, 1)


@pytest.mark.parametrize(
    ("fault", "why"),
    [
        ("PRAGMA user_version = 2", "newer tilecode"),
        ("PRAGMA application_id = 0", "another program's"),
        (b"These are not saved games. " * 99, "not a database"),
        (SAMPLE.read_bytes()[:9000], "malformed|damaged"),
    ],
    ids=["newer", "foreign", "garbage", "cut short"],
)
def test_an_unusable_database_is_named_and_left_untouched(tmp_path, fault, why):
    path = tmp_path / FILE_NAME
    path.write_bytes(fault if isinstance(fault, bytes) else SAMPLE.read_bytes())
    if isinstance(fault, str):
        with closing(sqlite3.connect(path)) as database:
            database.execute(fault)
    before = path.read_bytes()
    with pytest.raises(tc.TilecodeError, match=f"{FILE_NAME}.*({why})"):
        Store(tmp_path)
    assert path.read_bytes() == before


def test_a_move_that_cannot_be_stored_is_not_made(tmp_path):
    async def scenario(lobby):
        saved = await lobby.create(read_plan({"mode": "screen"}), by_host=True)
        table, link = await lobby.find(saved.links[0])
        lobby.store._db.execute("PRAGMA query_only = ON")
        with pytest.raises(RefusalError, match="nothing has changed"):
            await table.move(link, 0, tc.Move("AQ@1.if"))
        assert table.game.moves == []

    with closing(Store(tmp_path)) as store:
        asyncio.run(scenario(Lobby(store)))


def test_two_servers_on_one_folder_never_overwrite_each_other(tmp_path):
    async def scenario(first, second):
        secret = (await first.create(read_plan({"mode": "screen"}), by_host=True)).links[0]
        (one, link), (other, _) = await first.find(secret), await second.find(secret)
        await one.move(link, 0, tc.Move("AQ@1.if"))
        with pytest.raises(RefusalError, match="another server"):
            await other.move(link, 0, tc.Move("AH@2.if"))
        assert other.game.moves == one.game.moves

    with closing(Store(tmp_path)) as one, closing(Store(tmp_path)) as other:
        asyncio.run(scenario(Lobby(one), Lobby(other)))


def test_visitors_cannot_use_up_the_hosts_games(tmp_path, monkeypatch):
    async def scenario(lobby):
        for by_host in (False, True):
            await lobby.create(read_plan({"mode": "screen"}), by_host=by_host)
            with pytest.raises(RefusalError, match="games already"):
                await lobby.create(read_plan({"mode": "screen"}), by_host=by_host)

    monkeypatch.setattr(limits, "GAMES_FOR_VISITORS", 1)
    monkeypatch.setattr(limits, "GAMES", 2)
    with closing(Store(tmp_path)) as store:
        asyncio.run(scenario(Lobby(store)))


def test_thinking_is_limited_in_time_and_in_threads(monkeypatch):
    release, cancelled = threading.Event(), threading.Event()

    def hang(cancel):
        cancel.wait()
        cancelled.set()
        release.wait()

    async def scenario(thinkers):
        with pytest.raises(RefusalError, match="no answer"):
            await thinkers.run(hang, 0.01)
        with pytest.raises(RefusalError, match="busy"):
            await thinkers.run(hang, 0.01)

    monkeypatch.setattr(limits, "THINKERS", 1)
    asyncio.run(scenario(Thinkers()))
    assert cancelled.wait(60)
    release.set()
