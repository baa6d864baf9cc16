"""The built site plays the whole game, and the same game as the native build."""

import json
from pathlib import Path

import pytest
from visitor import TINY

import tilecode as tc
from played import random_game
from tilecode._table import guide

pytestmark = pytest.mark.slow

# Counts the workers that are thinking. A search is held back while `window.holds` is set, so that
# it is still running when the test cancels it, however fast the computer.
WATCH_THINKERS = """
const { postMessage, terminate } = Worker.prototype;
window.held = new Set();
Worker.prototype.postMessage = function (message) {
  if (window.holds && message.name === "think") {
    held.add(this);
    message.args = [ENDLESS];
  }
  postMessage.call(this, message);
};
Worker.prototype.terminate = function () {
  held.delete(this);
  terminate.call(this);
};
"""
# A pickle of eval("all(iter(lambda: 1, 0))").
ENDLESS = "cbuiltins\neval\n(Vall(iter(lambda: 1, 0))\ntR."


@pytest.mark.parametrize(
    ("levels", "settings"),
    [((0, 1), TINY), ((2, 4), TINY), ((5, 6), {"size": 6, "stock": 5}), ((7, 8), TINY)],
)
def test_each_level_plays_the_native_builds_game(host, me, levels, settings):
    me.open(host.url)
    me.new_game("machines", player=levels[0], opponent=levels[1], **settings)
    me.until(lambda: me.shows("#result"))
    seed = json.loads(me.saved_games()[0]["details"])["seed"]
    game = me.export()
    machines = [tc.Machine(level, seed + seat) for seat, level in enumerate(levels)]
    assert game.is_over
    assert game.moves == [machines[one.mover].choose(one) for one in game.positions[:-1]]


def test_a_whole_game_by_links_between_two_profiles(host, me, friend):
    me.open(host.url)
    me.new_game("code", **TINY)
    game = tc.Game(me.export().start)
    while not game.is_over:
        position = game.position
        mover = (me, friend)[position.mover]
        if game.moves and position.mover != game.positions[-2].mover:
            link = (friend, me)[position.mover].link_to_send()
            assert link.startswith(f"{host.url}#code=")
            # Some links open in a new tab, and some in the page that is there.
            (mover.open if position.ply in (1, 2, 25) else mover.driver.get)(link)
            mover.read("#log", next(one.text for one in reversed(game.trace) if one.move))
        game.play(tc.Machine(1).choose(position))
        mover.play(game.moves[-1], position.ply)
        mover.at_ply(position.ply + 1)
    friend.driver.get(me.link_to_send())
    for visitor in (me, friend):
        visitor.until(lambda visitor=visitor: visitor.shows("#result"))
        assert [saved["moves"].split() for saved in visitor.saved_games()] == [
            [str(move) for move in game.moves]
        ]


def test_the_guided_game_and_its_review(host, me):
    me.open(host.url)
    me.press("#new-guide")
    game = guide.new_game()
    while move := guide.scripted_move(game.position):
        if game.position.mover is tc.Player.A:
            me.play(move, game.position.ply)
        game.play(move)
    me.press("#to-review")
    me.until(lambda: me.shows("#review svg"))
    assert me.export().moves == game.moves


def test_hint_undo_debug_and_theme_at_one_screen(host, me):
    me.open(host.url)
    me.new_game("screen")
    me.press("#fill")
    me.at_ply(24)
    best = tc.Machine(7).analyse(me.export().position, lines=1)[0].moves[0]
    me.press("#hint")
    me.read("#message", str(best))
    me.press("#commit")
    me.at_ply(25)
    me.press("#debug")
    me.read("#stack", best.square)
    me.press("#undo")
    me.at_ply(24)
    theme = me.ask("html", "it.dataset.theme")
    me.press("#theme")
    assert me.ask("html", "it.dataset.theme") != theme


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_an_imported_file_is_reviewed_and_exported(host, me, tmp_path, encoding):
    games = (random_game(seed=seed, rules="size=4 stock=4 event=3 komi=0") for seed in range(20))
    game, mistake = next((each, bad) for each in games for bad in tc.review(each).mistakes)
    game.tags["A"] = "Zoë"
    (path := tmp_path / "game.tcg").write_text(game.record(), encoding)
    me.open(host.url)
    me.press("#new-import")
    me.driver.find_element("id", "import-file").send_keys(str(path))
    me.until(lambda: me.ask("#import-text", "it.value"))
    me.press("#import-open")
    me.press("#to-review")
    me.read("#review", str(mistake.move))
    assert me.export().record() == game.record()


def test_a_bad_code_or_record_is_refused_in_words(host, me):
    me.open(f"{host.url}#code=TC1-NONSENSE")
    me.read("#message", "code")
    me.press("#menu")
    me.press("#import")
    me.fill_in("#import-text", (Path(__file__).parent / "hosting.py").read_text())
    me.press("#import-open")
    me.read("#import-dialog-error", "ine 1")
    me.close_dialog()


@pytest.mark.parametrize("key", ["undo", "new game"])
def test_a_search_is_cancelled_and_the_next_one_runs(host, me, key):
    host.run_first(f"const ENDLESS = {json.dumps(ENDLESS)};{WATCH_THINKERS}")
    me.open(host.url)
    me.new_game("machine", opponent=2)
    me.run("window.holds = true")
    me.play("AQ@1.if", 0)
    me.until(lambda: me.run("return held.size"))
    me.run("window.holds = false")
    assert len(me.export().moves) == 1  # The search holds up no other request.
    if key == "undo":
        me.press("#undo")
    else:
        me.new_game("machine")
    me.until(lambda: me.run("return held.size === 0"))
    me.play("AH@1.if", 0)
    me.at_ply(2)
