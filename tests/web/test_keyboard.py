"""The keyboard, DEBUG, screen readers, and the page as a function of its connection."""

import pytest

from played import guided_game


def keys(me, *pressed):
    for key in pressed:
        me.page.keyboard.press(key)


def test_space_scrolls_help_and_the_focus_returns_from_each_dialog(lesson):
    me = lesson(4)
    me.press("#help")
    keys(me, "Space")
    scroller = me.page.locator("#help-dialog > :last-child")
    while not scroller.evaluate("(text) => text.scrollTop"):
        me.see("#help-dialog").to_be_visible()
    keys(me, "Escape")
    me.see("#help").to_be_focused()
    me.press("#menu")
    me.press("#import")
    me.press("#import-dialog [data-close]")
    me.see("#menu").to_be_focused()
    me.press("#send")
    me.page.mouse.click(3, 3)
    me.see("#send").to_be_focused()
    me.at_ply(31)


def test_s_p_and_the_speed_control_leave_the_focus_where_the_next_key_works(lesson):
    me = lesson(4)
    me.page.focus("#speed")
    keys(me, "ArrowUp", "2", "f", "p", "p", "ArrowRight", "Enter")
    me.see("#speed").to_have_value("0.4")
    me.see("[data-slot='1.this']").to_have_attribute("data-draft", "legal")
    keys(me, "p", "r", "r", "ArrowRight", "Enter")
    me.see("[data-square=d3]").to_have_attribute("data-draft", "legal")
    keys(me, "s", "c")
    me.see("#stack li >> nth=-1").to_contain_text("A places H2 on d3")
    me.see("#undo").to_be_enabled()
    keys(me, "Enter")
    me.see("#stack li >> nth=-1").to_contain_text("A scores 5")


def test_undo_is_off_while_looking_back_and_a_resignation_shows_in_step_mode(server, lesson):
    me = lesson(4)
    keys(me, "s", ",")
    me.see("#undo").to_be_disabled()
    keys(me, "u", "End")
    me.press("#resign")
    me.press("#really-resign")
    me.see("#why").to_have_text("A resigns. B wins.")
    me.see("#board :focus").to_have_count(1)
    assert me.link(server).view["ply"] == 31


def test_new_game_offers_fair_first_and_names_a_bad_setting_beside_it(server, visit):
    me = visit(server.url)
    me.see("#new-presets label").to_have_text(["Fair", "Standard", "Quick", "Even", "Custom"])
    me.see("[name=preset][value=fair]").to_be_checked()
    for name, value, limits in (("size", "9", "4 to 8"), ("komi", "", "0 to 99")):
        me.page.get_by_label("Quick").check()
        me.page.fill(f"[name={name}]", value)
        me.press("#start")
        me.see("[aria-invalid=true]").to_be_focused()
        why = f"{name} must be a whole number from {limits}."
        me.see(f"[name={name}]").to_have_accessible_description(why)
        me.see(f"#{name}-error").to_be_in_viewport()


@pytest.mark.parametrize("speed", ["0", "0.4"])
def test_announcements_come_once_and_in_order(lesson, speed):
    me = lesson(4, speed=speed)
    me.draft("H2@d3")
    me.see("#announcer").to_contain_text("Draft H2@d3.")
    before = me.page.locator("#announcer p").all_text_contents()
    me.press("#commit")
    me.at_ply(32)
    me.press("[data-square=a6]")
    me.see("#commit").to_be_disabled()
    refusal = me.page.inner_text("[data-tone=error] #message")
    keys(me, "Escape", "Home")
    game = guided_game(4)
    known = len(game.trace)
    game.play("H2@d3")
    told = [frame.text for frame in game.trace[known:] if frame.squares]
    after = [*told, "B'S MOVE. TURN 5.", refusal, "The start of the game."]
    me.see("#announcer p").to_have_text(before + after)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_first_theme_follows_the_system(lesson, scheme):
    lesson(1, color_scheme=scheme).see("html").to_have_attribute("data-theme", scheme)


OTHER_ENTRY = """
import { mount } from "./page.js";
const page = await mount(document.body, {
  request: async (path) => (path === "server" ? {...SERVER, reach: "none"} : { code: "TC1" }),
  follow: (link, on) => (queueMicrotask(() => on.update(UPDATE)), () => {}),
});
page.showBanner("Another connection");
"""


def test_the_page_asks_for_nothing_but_through_its_connection(server, lesson):
    me = lesson(4)
    entry = OTHER_ENTRY.replace("SERVER", server.http.get("server").text)
    entry = entry.replace("UPDATE", me.link(server).get().text)
    asked = []
    me.page.route("**/main.js", lambda it: it.fulfill(body=entry, content_type="text/javascript"))
    for event in ("request", "websocket"):
        me.page.on(event, lambda it: asked.append(it.url))
    me.page.reload()
    me.see("#banner").to_have_text("Another connection")
    me.at_ply(31)
    me.press("#send")
    me.see("#code-link").to_have_value(f"{server.url}#code=TC1")
    me.see("#send-live").to_be_hidden()
    assert [url for url in asked if "/api/" in url] == []
