"""One person's page, worked as they would work it."""

import re

from playwright.sync_api import expect
from served import Link

import tilecode as tc

LAPTOP = {"width": 1366, "height": 650}  # What a 1366 x 768 screen leaves to the page.
PHONE = {"width": 390, "height": 720}
TOUCH = {"has_touch": True, "is_mobile": True}
OUTAGE = "WebSocket connection to .* failed|ERR_CONNECTION_"


class Screen:
    def __init__(self, browser, url, speed="0", viewport=LAPTOP, **options):
        context = browser.new_context(viewport=viewport, **options)
        context.set_default_timeout(60_000)
        context.add_init_script(f"localStorage['tilecode.speed'] ??= '{speed}'")
        self.page = page = context.new_page()
        self.press = page.tap if options.get("has_touch") else page.click
        self.errors = []
        page.on("console", self._log)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.goto(url)
        page.wait_for_selector("#board button", state="attached")

    def _log(self, message):
        if message.type in ("error", "warning"):
            self.errors.append(message.text)

    def forgive(self, pattern):
        """Chromium itself logs each failed request. Forget those that a test has caused."""
        self.errors[:] = [error for error in self.errors if not re.search(pattern, error)]

    def see(self, selector):
        return expect(self.page.locator(selector))

    def link(self, server):
        self.page.wait_for_url(re.compile("#game="))
        return Link(server, self.page.url.partition("#game=")[2])

    def at_ply(self, ply):
        self.see("#display").to_have_attribute("data-ply", str(ply))

    def holds(self, seat):
        self.see(f"#player-{seat} .name").to_have_text(re.compile(r"^You$|\(you\)$"))

    def start(self, **settings):
        for name, value in settings.items():
            self.page.fill(f"[name={name}]", str(value))
        self.press("#start")

    def code_link(self, ply):
        """What SEND THIS TO YOUR FRIEND gives once the game has reached this ply."""
        self.at_ply(ply)
        self.press("#send")
        self.see("#code-link").to_have_value(re.compile("#code=TC1-"))
        link = self.page.input_value("#code-link")
        self.page.keyboard.press("Escape")
        return link

    def paste(self, code):
        self.press("#send")
        self.page.fill("#reply", code)
        self.press("#reply-form button")
        self.see("#send-dialog").to_be_hidden()

    def double_click(self, selector, between=lambda: None):
        """`between` waits for the first click to act, as it has in a person's double click."""
        self.page.hover(selector)
        for count, pause in ((1, between), (2, lambda: None)):
            self.page.mouse.down(click_count=count)
            self.page.mouse.up(click_count=count)
            pause()

    def draft(self, move):
        move = tc.Move(move)
        self.press(f"[data-shape={move.face[0]}][aria-pressed]")
        self.press(f"[data-turn='{move.face[1]}']")
        if move.square:
            self.press(f"[data-square={move.square}]")
            return
        if self.page.is_visible("#patch"):
            self.press("#patch")
        self.press(f"[data-colour={move.colour}]")
        self.press(f"[data-slot='{move.line}.{move.slot}']")

    def play(self, move, ply):
        self.at_ply(ply)
        self.draft(move)
        if ply >= 24:
            self.press("#commit")

    @property
    def board(self):
        squares = "all => Object.fromEntries(all.map((b) => [b.dataset.square, b.dataset.tile]))"
        return self.page.eval_on_selector_all("#board [data-tile]", squares)


def board_of(state):
    return {square: str(tile) for square, tile in state.board.items()}
