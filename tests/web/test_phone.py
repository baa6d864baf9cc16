"""A phone needs no scrolling to play, and the guided game can be followed word for word."""

import re

import pytest
from screen import LAPTOP, PHONE, TOUCH

from played import random_game
from tilecode._table import guide

NARROW = {"width": 320, "height": 568}
SLOW = pytest.mark.slow
SIZES = [PHONE, NARROW, {"width": 720, "height": 390}]
SIZES += [pytest.param({"width": w, "height": h}, marks=SLOW) for w, h in ((568, 320), (844, 390))]
PLAYING = ["#board", "#message", "#turns", "[data-holds] .stock", "#commit", "#show-code"]

# The parts that are off the screen, under something else, or too small for their text.
UNSEEN = """async (selectors) => {
  await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  const { scrollWidth, scrollHeight } = document.body;
  const scrolls = scrollX || scrollY || scrollWidth > innerWidth || scrollHeight > innerHeight;
  return [...(scrolls ? ["the page"] : []), ...selectors.filter((selector) => {
    const part = document.querySelector(selector);
    const { left, top, width, height } = part.getBoundingClientRect();
    const isOnTop = [0.1, 0.5, 0.9].every((share) =>
      part.contains(document.elementFromPoint(left + share * width, top + share * height)));
    const isInside = top >= 0 && top + height <= innerHeight && left + width <= innerWidth;
    return !isOnTop || !isInside || (part.matches("p") && part.scrollHeight > height + 2);
  })];
}"""
BADGE_PIXELS = """(text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a"""


def unseen(screen, *parts):
    return screen.page.evaluate(UNSEEN, parts)


@pytest.mark.parametrize("size", SIZES, ids=lambda size: f"{size['width']}x{size['height']}")
def test_all_that_a_move_needs_is_on_screen_together(server, visit, size):
    link = server.new_game("screen", rules="standard")
    me = visit(link.url, viewport=size, **TOUCH)
    me.play("AQ@1.if", 0)
    me.at_ply(1)
    me.press("[data-slot='1.if']")
    me.see("#message").to_contain_text("already filled")
    assert unseen(me, "#message", "#code", "#turns", "#colours", "#fill") == []
    me.press("#fill")
    me.at_ply(24)
    assert unseen(me, *PLAYING) == []

    games = (random_game(61, seed, "standard") for seed in range(100))
    game = next(game for game in games if game.position.may_patch(game.position.mover))
    me.page.goto(server.new_game("screen", record=game.record()).url)
    me.at_ply(61)
    me.draft(next(move for move in game.position.legal_moves() if move.square))
    me.see("#message").to_contain_text("Draft:")
    assert unseen(me, *PLAYING) == []
    assert me.page.locator("#board button").first.bounding_box()["width"] >= 28
    assert me.page.locator("#marks .badge text").first.evaluate(BADGE_PIXELS) >= 11.5
    if not me.page.is_visible("#code"):
        me.press("#show-code")
    assert unseen(me, "#code", *PLAYING) == []
    me.press("#debug")
    me.press("#step-back")
    steps = "#step-back", "#step-forward", "#step-live", "#step-mode", "#back-to-live"
    assert unseen(me, *steps, *PLAYING) == []


def obey(me, words):
    """Does one clause of a lesson's task, by what the page shows and nothing else."""
    if found := re.fullmatch(r"choose the (\w)( from your TILES)?", words):
        me.press(f"[data-holds] [aria-label^='{found[1]},']")
    elif found := re.fullmatch(r"choose (\w's colour)", words):
        me.press(f'[aria-label="{found[1]}"]')
    elif found := re.fullmatch(r"turn it (bright|dark) at the (.+)", words):
        corners = ["top left", "top right", "bottom left", "bottom right"]
        bright = [one for one in corners if one.startswith(found[2]) == (found[1] == "bright")]
        me.press(f"#turns [aria-label$='bright at {', '.join(bright)}'] >> visible=true")
    elif found := re.fullmatch(r"click ([a-h]\d|LINE \d's \w+)", words):
        me.press(f"""[aria-label^="{found[1].replace("'s", "")},"]""")
    elif found := re.fullmatch(r"(?:press )?(COMMIT|NEW GAME)", words):
        me.press(f"main button:text-is('{found[1]}')")
    elif words == "try level 1":
        me.see("[name=opponent]").to_have_value("1")
        me.press("#start")
    else:
        assert words == "watch LINE 1 run"
        me.see("#log").to_contain_text("LINE 1 finds")


@pytest.mark.parametrize(
    "options", [{"viewport": NARROW, **TOUCH}, pytest.param({"viewport": LAPTOP}, marks=SLOW)]
)
def test_every_lesson_can_be_done_as_it_is_written(server, visit, options):
    me = visit(server.url, **options)
    me.press("#new-guide")
    for number, lesson in enumerate(guide.LESSONS, 1):
        me.see("#coach h2").to_have_text(f"{lesson.title}{number}/{len(guide.LESSONS)}")
        if number == 2:
            me.draft("F0@f6")
            me.see("#message").to_contain_text("not the one that this lesson asks for")
            me.see("#commit").to_be_disabled()
        assert unseen(me, "#coach .task", "#message", "#board") == []
        if lesson.move is None:
            me.see("#headline").to_have_text("YOU WIN")
            for told in ("AGENT reaches 5", "closes a ring", "B is hacked", "a SUB", "A patches"):
                me.see("#log").to_contain_text(told)
        for clause in re.split(r", and |, |\. ", me.page.inner_text("#coach .task").rstrip(".")):
            obey(me, clause if clause.isupper() else clause[0].lower() + clause[1:])
    me.see("#player-B .name").to_have_text("Machine, level 1")
