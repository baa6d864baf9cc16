"""The package that release/npm packs, installed outside the checkout: in Node, and in a page."""

import json
import os
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import tilecode as tc

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"


def run(folder, *command):
    environment = os.environ | {"DATA": str(DATA)}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def packed():
    (file,) = (ROOT / "dist" / "npm").glob("*.tgz")
    return file


@pytest.fixture(scope="module")
def project(packed, tmp_path_factory):
    folder = shutil.copytree(ROOT / "examples/embed/page", tmp_path_factory.mktemp("npm") / "page")
    run(folder, "npm", "install", "--no-audit", "--no-fund", packed)
    return folder


def python_game(rules, level, seed, weights=None):
    game, steps = tc.Game(tc.Position(rules)), []
    machine = tc.Machine(level, seed, weights and DATA / weights)
    while not game.is_over:
        batch, earlier = tc.Batch.from_positions([game.position]), len(game.trace)
        game.play(machine.choose(game.position))
        frames = game.trace[earlier:]
        parts = [part for frame in frames for part in frame.removals or frame.copies or [frame]]
        steps.append(
            {
                "observation": batch.observations().tobytes().hex(),
                "mask": batch.masks().tobytes().hex(),
                "move": str(game.moves[-1]),
                "squares": sorted(square for part in parts for square in part.squares),
                "board": {
                    at: f"{tile.colour}{tile.face}" for at, tile in game.position.board.items()
                },
            }
        )
    playouts = tc.playouts(game.start, 5, seed=1).points.ravel().tolist()
    settings = {"rules": rules, "level": level, "seed": str(seed), "weights": weights}
    return settings | {"steps": steps, "playouts": playouts}


def test_it_is_small(packed):
    assert packed.stat().st_size < 1_000_000


def test_in_node(project):
    games = [python_game(r, level, 2**63 + level) for r in (None, "even") for level in range(4)]
    games.append(python_game("quick", 2, 1, "version2.weights"))
    (project / "python.json").write_text(json.dumps(games))
    run(
        project, "node", "--expose-gc", shutil.copy(Path(__file__).with_name("checks.mjs"), project)
    )


def test_its_types_check_the_example(project):
    options = ["--allowJs", "--checkJs", "--noEmit", "--strict", "--module", "nodenext"]
    run(project, ROOT / "node_modules/.bin/tsc", *options, "--lib", "es2023,dom", "main.js")


def test_the_page_that_vite_builds_plays_a_game(project):
    from playwright.sync_api import expect, sync_playwright

    run(project, "npm", "run", "build")
    handler = partial(SimpleHTTPRequestHandler, directory=project / "dist")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page, errors = (
            playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(),
            [],
        )
        page.on("pageerror", errors.append)
        page.goto(f"http://127.0.0.1:{server.server_port}")
        page.get_by_title("3.then").click()
        expect(page.locator("#events li").first).to_have_text("A pick AQ0 LINE 3")
        while "square" not in page.inner_text("#status"):
            page.click("#help")
        page.locator("#tiles button[title*='of A']:not([title^='0'])").first.click()
        page.locator("#board button:enabled").first.click()
        expect(page.locator("#events li").first).to_contain_text("A place")
        while page.is_enabled("#help"):
            page.click("#help")
        page.screenshot(path=project / "page.png")
        assert page.inner_text("#status").endswith(("You win.", "B wins.", "A draw."))
        assert not errors
        server.shutdown()
