"""The static site in Chromium: the time to the first move, and the search beside the native one.

Run release/site first.
"""

import pickle
import shutil
import statistics
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

import tilecode as tc
from tilecode import _core

SITE = Path(__file__).parents[1] / "dist" / "site"
RUNS = 2
NODES = 300_000

# A function that takes a cancel and gives the seconds for some searches, here or in the browser.
SEARCHES = """lambda _, tc=__import__("tilecode"), clock=__import__("time").perf_counter: str(sum(
    -clock() + (tc.Machine().choose(tc.Position.from_text(text), nodes={nodes}) is None) + clock()
    for text in {positions!r}))"""

START_WORKER = """async () => {
  const check = document.querySelector("script[src$='check.js']").src;
  const { download, Python } = await import(check.replace("check.js", "runtime.js"));
  window.python = new Python(download(JSON.parse(build.textContent), () => {}), {});
}"""


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def visit(page: Page, url: str) -> list[float]:
    """Seconds until the page is drawn, the engine is ready, and the machine has made a move."""
    page.goto("about:blank")
    began = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.wait_for_selector("#board button", state="attached")
    drawn = time.perf_counter()
    if page.evaluate("Boolean(localStorage['tilecode.lastGame'])"):
        page.click("#new")
    page.click("[name=seat][value=B]")
    page.click("#start")
    page.wait_for_selector("#new-dialog", state="hidden")
    ready = time.perf_counter()
    page.wait_for_selector("#display[data-ply='1']")
    return [moment - began for moment in (drawn, ready, time.perf_counter())]


def start_up(browser: Browser, url: str) -> None:
    times: dict[str, list[list[float]]] = {"first visit": [], "later visit": []}
    for _ in range(RUNS):
        with browser.new_context() as context:
            page = context.new_page()
            for runs in times.values():
                runs.append(visit(page, url))
                page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    for name, runs in times.items():
        drawn, ready, moved = map(statistics.median, zip(*runs, strict=True))
        print(
            f"{name}: drawn {drawn:.1f} s, a game {ready:.1f} s, the machine's move {moved:.1f} s"
        )


def search(browser: Browser, url: str) -> None:
    game = tc.Game(tc.Position("standard"))
    while not game.is_over:
        game.play(tc.Machine(level=3).choose(game.position))
    positions = [position.text() for position in game.positions[24:64:5]]
    source = SEARCHES.format(nodes=NODES, positions=positions)
    job = f"cbuiltins\neval\n(V{' '.join(source.split())}\ntR."  # A pickle of eval(source).
    page = browser.new_page()
    page.goto(url)
    page.evaluate(START_WORKER)
    native, site = [], []
    for _ in range(RUNS + 1):  # The first run lets the browser optimise.
        pickled = page.evaluate("(job) => python.call('think', job)", job)["answer"]
        site.append(float(pickle.loads(pickled.encode("latin-1"))))
        native.append(float(eval(source)(None)))
    here, there = (NODES * len(positions) / statistics.median(runs[1:]) for runs in (native, site))
    print(f"native ({_core.ISAS[-1]}): {here / 1e6:.2f} M nodes/s")
    print(f"site: {there / 1e6:.2f} M nodes/s, {there / here:.2f} of native")


def main() -> None:
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(SITE))) as server,
        sync_playwright() as playwright,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(f"Chromium {browser.version}")
        for measure in (start_up, search):
            measure(browser, f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()


if __name__ == "__main__":
    main()
