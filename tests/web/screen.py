"""One person's page, worked as they would work it."""

import re

from playwright.sync_api import expect
from served import Link

import tilecode as tc

LAPTOP = {"width": 1366, "height": 650}  # What a 1366 x 768 screen leaves to the page.
PHONE = {"width": 390, "height": 780}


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
