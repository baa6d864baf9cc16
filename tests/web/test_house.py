"""A designer plays their own rules against their own weights."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from served import Link, Server
from typer.testing import CliRunner

import tilecode as tc
from played import random_game
from tilecode._cli import app
from tilecode._table.house import House
from tilecode._web.store import FILE_NAME

WEIGHTS = Path(__file__).parents[1] / "data" / "version1.weights"
RULES = "size=4 stock=4 event=3"


def test_levels_hints_and_reviews_use_the_weights_and_a_game_keeps_to_them(tmp_path):
    weights = Path(shutil.copy(WEIGHTS, tmp_path / "mine.weights"))
    opening = random_game(24, rules=RULES)
    with Server(tmp_path / "data", "--weights", weights) as server:
        me = server.new_game("machine", opponent="4", seat="A", record=opening.record())
        me.do("advance")
        with closing(sqlite3.connect(server.folder / FILE_NAME)) as database:
            seed = json.loads(database.execute("SELECT details FROM games").fetchone()[0])["seed"]
        assert me.game.moves[-1] == tc.Machine(4, seed + 1, weights).choose(opening.position)
        own, shipped = (tc.Machine(7, 0, w).analyse(me.game.position, 1) for w in (weights, None))
        assert me.do("hint")["chance"] == own[0].chance != shipped[0].chance
        me.do("move", move=str(own[0].moves[0]))
        assert str(tmp_path) not in me.get("/record").text + server.http.get("server").text

        ended = server.new_game("screen", record=random_game(2, rules=RULES).record())
        ended.do("resign")
        review = tc.review(ended.game, tc.Machine(6, 0, weights))
        assert ended.do("review")["chances"] == list(review.chances)
    with Server(tmp_path / "data") as server:
        refused = Link(server, me.secret).post("advance").json()["error"]
        assert "needs --weights mine.weights" in refused
        record = Link(server, me.secret).get("/record").text
        server.new_game("machine", seat="A", record=record).do("advance")


def test_new_game_offers_the_hosts_rules_whatever_was_played_last(tmp_path, visit):
    with Server(tmp_path / "data", "--rules", "size=7 event=5", "--weights", WEIGHTS) as server:
        me = visit(server.url)
        me.see("#new-weights").to_contain_text(WEIGHTS.name)
        me.page.check("[value=quick]")
        me.press("#start")
        me.at_ply(0)
        me.page.reload()
        me.press("#new")
        me.see("[value=house]").to_be_checked()
        me.press("#start")
        me.see("#board button").to_have_count(49)
        assert me.link(server).game.start.rules == tc.Rules(size=7, event=5)
        me.page.close()


def test_a_preset_keeps_its_name():
    assert list(House(tc.Rules.named("quick")).presets) == ["quick", "fair", "standard", "even"]


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [("--rules", "size=9", "size"), ("--weights", __file__, "weights")],
)
def test_a_bad_option_is_refused_before_anything_is_made(tmp_path, option, value, cause):
    done = CliRunner().invoke(app, ["play", "--data", str(tmp_path / "data"), option, value])
    assert (done.exit_code, cause in done.stderr, list(tmp_path.iterdir())) == (1, True, [])
