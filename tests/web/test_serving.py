"""Starting the server, stopping it, its addresses and its limits."""

import asyncio
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest
from served import Server, next_update

import tilecode as tc
from played import random_game
from tilecode._table import limits
from tilecode._table.lobby import Lobby
from tilecode._table.refusals import RefusalError
from tilecode._table.requests import read_plan
from tilecode._web import addresses
from tilecode._web.addresses import Site, read_public_url
from tilecode._web.store import FILE_NAME, Store
from tilecode._web.thinking import Thinkers


def test_a_busy_port_gets_a_clear_message(server, tmp_path):
    options = ["--no-browser", "--port", str(server.port), "--data", str(tmp_path)]
    command = [sys.executable, "-m", "tilecode", "play", *options]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 1
    assert f"port {server.port} is in use" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGINT to one process")
def test_ctrl_c_ends_the_server_with_a_page_a_review_and_half_a_request(tmp_path):
    with Server(tmp_path / "data") as server, ThreadPoolExecutor() as pool:
        game = server.new_game("screen", record=random_game(rules="standard").record())
        slow = HTTPConnection("127.0.0.1", server.port)
        headers = {"Content-Type": "application/json", "Content-Length": "99"}
        with closing(slow), game.follow() as page:
            slow.request("POST", "/api/games", "{", headers)
            pool.submit(game.post, "review")
            while not next_update(page)["view"]["reviewed"]:
                pass
            server.process.send_signal(signal.SIGINT)
            assert server.process.wait(60) == 130


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX shell")
def test_a_background_job_without_standard_output_serves_until_ctrl_c(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["sh", "-c", 'trap "" INT; exec "$@" >&-', "sh", sys.executable, "-m", "tilecode"]
    command += ["play", "--no-browser", "--port", str(port), "--data", str(tmp_path)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            process.stderr.readline()
            assert httpx.get(f"http://127.0.0.1:{port}/", timeout=60, trust_env=False).is_success
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()


def test_games_are_kept_in_a_folder_with_any_name_in_an_ascii_locale(tmp_path, monkeypatch):
    for name, value in (("LC_ALL", "C"), ("PYTHONCOERCECLOCALE", "0"), ("PYTHONUTF8", "0")):
        monkeypatch.setenv(name, value)
    folder = tmp_path / "mes parties été #1 100%"
    with Server(folder) as server:
        assert server.new_game("screen", name="Zoë").game.tags == {"A": "Zoë"}
    assert (folder / FILE_NAME).stat().st_size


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


def test_visitors_cannot_use_up_the_hosts_games(tmp_path, monkeypatch):
    async def scenario(lobby):
        for by_host in (False, True):
            await lobby.create(read_plan({"mode": "screen"}), by_host=by_host)
            with pytest.raises(RefusalError, match="games already"):
                await lobby.create(read_plan({"mode": "screen"}), by_host=by_host)

    monkeypatch.setattr(limits, "GAMES_FOR_VISITORS", 1)
    monkeypatch.setattr(limits, "GAMES", 2)
    with closing(Store(tmp_path)) as store:
        asyncio.run(scenario(Lobby(store, Thinkers())))


def test_a_second_server_on_one_folder_is_refused(server):
    options = ["--no-browser", "--port", "0", "--data", str(server.folder)]
    command = [sys.executable, "-m", "tilecode", "play", *options]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert "another `tilecode play` is using it" in done.stderr
    server.new_game("screen").do("fill")


def test_a_public_url_with_a_path_and_a_non_ascii_name_is_served(tmp_path):
    name = "xn--strae-oqa.example"
    base = f"https://{name}/jeux/%C3%A9t%C3%A9/"
    with Server(tmp_path / "data", "--public-url", "HTTPS://Straße.example:443/jeux/été") as server:
        headers = {"Host": name, "Origin": f"https://{name}"}
        for prefix in ("", "jeux/été/"):
            described = server.http.get(f"{server.url}{prefix}api/server", headers=headers).json()
            assert described["bases"] == [base]
            assert "<title>" in server.http.get(f"{server.url}{prefix}", headers=headers).text
        assert server.http.get(f"{server.url}jeux/été").headers["location"] == base
