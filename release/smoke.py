"""Uses an installed wheel as its users would. It needs nothing but the wheel's dependencies."""

import json
import re
import subprocess
import sysconfig
import tempfile
import urllib.request
from pathlib import Path

import tilecode as tc
from tilecode import _core

COMMAND = str(Path(sysconfig.get_path("scripts")) / "tilecode")
PACKAGE = Path(tc.__file__).parent


def run(*arguments: object, text: str = "") -> str:
    command = [COMMAND, *map(str, arguments)]
    return subprocess.check_output(command, input=text, text=True, timeout=300)


def holds_its_files() -> None:
    for name in ("py.typed", "_core.pyi", "include/tilecode/tilecode.hpp"):
        assert (PACKAGE / name).is_file(), name
    assert (Path(run("--cmake-dir").strip()) / "tilecodeConfig.cmake").is_file()


def plays_a_game() -> None:
    assert len(_core.ISAS) > 1, "this wheel has no vector kernels"
    game, machine = tc.Game(tc.Position("standard")), tc.Machine(level=3)
    while not game.is_over:
        game.play(machine.choose(game.position))
    assert game.trace[-1].op == "END"


def serves_the_page(folder: Path) -> None:
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    command = [COMMAND, "play", "--no-browser", "--port", "0", "--data", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            url = server.stdout.readline().partition("#")[0]
            page = fetch(url, timeout=60).read().decode()
            scripts = re.findall(r'src="([^"]+\.js)"', page)
            assert scripts
            for name in scripts:  # A browser refuses a module of any other type.
                assert "javascript" in fetch(url + name, timeout=60).headers["Content-Type"], name
            for name in re.findall(r'href="([^"]+\.css)"', page):
                assert fetch(url + name, timeout=60).read(), name
        finally:
            server.terminate()


def runs_selfplay(folder: Path) -> None:
    out = folder / "games.tcg"
    run("selfplay", "--games", 4, "--a", "level:1", "--b", "random", "--workers", 2, "--out", out)
    assert [(game.is_over, game.termination) for game in tc.read_games(out)] == [(True, None)] * 4


def answers_requests() -> None:
    reply = json.loads(run("engine", text='{"id": 1, "command": "legal"}\n'))
    assert reply["actions"] == tc.Position("standard").legal_actions().tolist()


if __name__ == "__main__":
    # Windows may still be holding the stopped server's files.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        holds_its_files()
        plays_a_game()
        serves_the_page(Path(scratch))
        runs_selfplay(Path(scratch))
        answers_requests()
    print(f"tilecode {tc.__version__} works in {PACKAGE}")
