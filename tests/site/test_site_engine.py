"""site/engine.py on this Python, with a stand-in for the page. The other files need a browser."""

import asyncio
import json
import runpy
import subprocess
import sys
from pathlib import Path

import tilecode as tc
from played import random_game
from tilecode._table import limits

ENGINE = Path(__file__).parents[2] / "site" / "engine.py"
SAMPLE = Path(__file__).parents[1] / "data" / "site1.json"
connect = runpy.run_path(str(ENGINE))["connect"]


class Page:
    def __init__(self, *games):
        self.games = {game["id"]: game for game in games}
        self.updates = []
        self.table = connect(lambda name, args: self._serve(name, *json.loads(args)))

    async def _serve(self, name, *args):
        answer = None
        if name == "put":
            answer = self.games[args[0]["id"]] = args[0]
        elif name == "find":
            answer = next((one for one in self.games.values() if args[0] in one["links"]), None)
        elif name in ("all", "count"):
            answer = list(self.games.values()) if name == "all" else len(self.games)
        elif name == "update":
            self.updates.append(args[1])
        elif name == "think":
            thinker = connect(
                lambda _, report: self.call("report", args[0], *json.loads(report), raw=True)
            )
            return await thinker("think", json.dumps(args[1:]))
        return json.dumps(answer)

    async def call(self, name, *args, raw=False):
        answer = await self.table(name, json.dumps(args))
        return answer if raw else json.loads(answer)

    async def ask(self, name, link=None, **body):
        return (await self.call("request", name, link, json.dumps(body)))["answer"]


def test_the_machines_move_comes_from_another_engine_and_is_stored():
    async def scenario():
        link = (await page.ask("start", mode="machine", opponent="3", seat="B"))["link"]
        await page.ask("advance", link, ply=0)

    page = Page()
    asyncio.run(scenario())
    (stored,) = page.games.values()
    machine = tc.Machine(3, json.loads(stored["details"])["seed"])
    assert stored["moves"] == str(machine.choose(tc.Position()))


def test_a_review_reports_its_progress_from_the_other_engine():
    async def scenario():
        link = (await page.ask("start", mode="screen", record=game.record()))["link"]
        await page.call("follow", 1, link)
        review = await page.ask("review", link)
        assert review["chances"] == list(tc.review(game).chances)

    page, game = Page(), random_game(rules="size=4 stock=3 event=3")
    asyncio.run(scenario())
    assert any(0 < update["view"]["reviewed"] < 1 for update in page.updates)


def test_refusals_come_back_as_answers():
    def refusal(name, data):
        return asyncio.run(Page().call("request", name, None, data))["refused"]

    assert "nonsense" in refusal("start", json.dumps({"mode": "screen", "record": "nonsense"}))
    assert "at most" in refusal("file", "x" * (limits.REQUEST_BYTES + 1))
    assert "over 256 KB" in refusal("file", "x" * (limits.IMPORT_BYTES + 1))


def test_version_1_opens():
    stored = json.loads(SAMPLE.read_bytes())
    record = asyncio.run(Page(stored).ask("record", stored["id"]))
    (game,) = tc.parse_games(record)
    assert " ".join(map(str, game.moves)) == stored["moves"] != ""


def test_the_engine_plays_and_reviews_without_what_a_browser_lacks():
    program = f"""
import runpy, sys
sys.modules.update(dict.fromkeys(["numpy", "sqlite3", "starlette", "rich", "filelock", "idna"]))
runpy.run_path({str(ENGINE)!r})
import tilecode as tc
game = tc.Game(tc.Position(tc.Rules(size=4, stock=3)))
while not game.is_over:
    game.play(tc.Machine(2).choose(game.position))
tc.review(game, tc.Machine(2))
print(*{{name.split(".")[1] for name in sys.modules if name.startswith("tilecode.")}})
"""
    parts = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    folders = {part for part in parts if (Path(tc.__file__).parent / part).is_dir()}
    assert folders == set(runpy.run_path(str(ENGINE.parent / "packing" / "archives.py"))["PARTS"])
