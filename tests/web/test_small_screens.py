"""Whole games of each mode on small screens, with no key or message covered at any move."""

import pytest
from screen import TOUCH

import tilecode as tc
from played import random_game
from tilecode._table import guide
from tilecode._table.puzzles import to_token

SLOW = pytest.mark.slow
TINY = "size=4 stock=3 event=3"

# The keys and messages that are shown, but are off the screen or under something else.
COVERED = """async () => {
  await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  const parts = "#top .key, main .key, #hand button, .stock button, #message, #why, #headline";
  return [...document.querySelectorAll(parts)].filter((part) => {
    if (!part.checkVisibility()) return false;
    const { left, top, width, height } = part.getBoundingClientRect();
    const isOnTop = [0.15, 0.5, 0.85].every((share) =>
      part.contains(document.elementFromPoint(left + share * width, top + share * height)));
    return !isOnTop || (part.matches("p") && part.scrollHeight > height + 2);
  }).map((part) => part.id || part.ariaLabel);
}"""


@pytest.fixture(
    params=[(390, 664), *(pytest.param(size, marks=SLOW) for size in ((844, 390), (1366, 657)))],
    ids=lambda size: f"{size[0]}x{size[1]}",
)
def open_small(request, visit):
    width, height = request.param
    options = TOUCH if width < 900 else {}
    return lambda url: visit(url, viewport={"width": width, "height": height}, **options)


def assert_clear(*screens):
    for screen in screens:
        assert screen.page.evaluate(COVERED) == []


def move(me, link):
    position = link.game.position
    me.at_ply(position.ply)
    me.draft(tc.Machine(2).choose(position))
    me.see("#facts li >> nth=0").to_be_attached()
    assert_clear(me)
    me.press("#commit")
    me.see("#display").not_to_have_attribute("data-ply", str(position.ply))


def assert_ends_in_the_clear(*screens):
    for screen in screens:
        screen.see("#result").to_be_visible()
    assert_clear(*screens)


def test_by_game_code_and_the_last_move_is_sent(server, open_small):
    opening = random_game(23, rules=TINY).record()
    link = server.new_game("code", seat="B", record=opening)
    me, friend = open_small(link.url), open_small(server.url)
    me.press("#fill")
    for ply in range(24, 30):
        move(me, me.link(server))
        me.at_ply(ply + 1)
        assert_clear(me)
        if ply == 29:
            me.see("#message").to_contain_text("SEND THE GAME")
            assert_ends_in_the_clear(me)
        me.press("#send-move")
        me.see("#code-link").not_to_have_value("")
        friend.page.goto(me.page.input_value("#code-link"))
        me.page.keyboard.press("Escape")
        me, friend = friend, me
        me.at_ply(ply + 1)
    assert_ends_in_the_clear(me)
    me.see("#send-move").to_be_hidden()


@SLOW
@pytest.mark.parametrize("mode", ["machine", "screen", "friend", "machines"])
def test_a_game_and_its_review(server, open_small, mode):
    link = server.new_game(mode, rules=TINY, seat="A")
    me = other = open_small(link.url)
    if mode == "friend":
        other = open_small(link.other("friend").url)
    if mode != "machines":
        for screen in {me, other}:
            screen.see("#fill").to_be_visible()
            assert_clear(screen)
            screen.press("#fill")
        for ply in range(25, 30, 2) if mode == "machine" else range(24, 30):
            mover = me if ply % 2 else other
            mover.at_ply(ply)
            move(mover, link)
            assert_clear(me, other)
    assert_ends_in_the_clear(me, other)
    me.press("#to-review")
    me.see("#graph").to_be_visible()
    assert_clear(me)
    if me.page.locator("#mistakes button").count():
        me.press("#mistakes button >> nth=0")
        assert_clear(me)


@SLOW
def test_the_guide(server, open_small):
    me = open_small(server.url)
    me.press("#new-guide")
    for turn, lesson in enumerate(guide.LESSONS[:-1]):
        me.at_ply(22 if turn == 0 else 23 + 2 * turn)
        assert_clear(me)
        me.play(lesson.move, 22 if turn == 0 else 23 + 2 * turn)
    assert_ends_in_the_clear(me)


def test_an_analysis_board_and_a_puzzle(server, open_small):
    me = open_small(server.new_game("analysis", record=random_game(26, rules=TINY).record()).url)
    me.press("#tree button >> nth=-1")
    for ply in range(26, 30):
        me.at_ply(ply)
        me.see("#lines button >> nth=0").to_be_visible()
        assert_clear(me)
        me.press("#lines button >> nth=0")
    assert_ends_in_the_clear(me)
    puzzle = next(each for each in tc.read_puzzles() if each.solution[0].square)
    me.page.goto(f"{server.url}#puzzle={to_token(puzzle)}")
    wrong = next(m for m in puzzle.position.legal_moves() if m not in puzzle.accepted)
    for answer in (wrong, puzzle.solution[0]):
        me.see("#whose").to_contain_text("PUZZLE")
        assert_clear(me)
        me.play(answer, puzzle.position.ply)
        assert_ends_in_the_clear(me)
        me.press("#result .key:visible >> nth=0")


def test_a_drawer_leaves_a_short_phone_its_board_and_the_level_is_seen(server, visit):
    link = server.new_game("machine", opponent="8", record=random_game(61, 3, "even").record())
    me = visit(link.url, viewport={"width": 375, "height": 553}, **TOUCH)
    me.at_ply(61)
    for key in ("#show-code", "#show-side", "#debug"):
        me.press(key)
        assert_clear(me)
        assert me.page.locator("#board button").first.bounding_box()["width"] >= 25
    assert me.page.eval_on_selector("#player-B bdi", "it => it.scrollWidth <= it.clientWidth")
