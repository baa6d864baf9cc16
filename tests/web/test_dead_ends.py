"""The page asks for nothing impossible, overrules no choice, and shows when it waits."""

import pytest

import tilecode as tc
from played import guided_game, random_game
from tilecode._table import limits


def hold(me, request):
    """Keeps the next such request from the server. Gives the function that lets it go."""
    held = []
    me.page.route(f"**/{request}", lambda route: held.append(route), times=1)

    def release():
        while not held:
            me.page.wait_for_timeout(20)
        held[0].continue_()

    return release


def test_a_slow_commit_shows_that_it_waits_and_a_late_hint_leaves_the_draft(lesson):
    me = lesson(4)
    release = hold(me, "hint")
    me.press("#hint")
    me.draft("Q0@f3")
    release()
    me.see("#message").to_contain_text("Your own choice stays")
    me.see("[data-square=f3]").to_have_attribute("data-draft", "legal")
    release = hold(me, "move")
    me.press("#commit")
    me.see("#message").to_have_text("Waiting for an answer…")
    me.see("#commit").to_have_attribute("aria-busy", "true")
    release()
    me.at_ply(32)


def test_a_patch_keeps_its_colour_through_place(lesson):
    me = lesson(13)
    me.draft("BH@1.this")
    me.press("#place")
    me.see("[data-colour=A]").to_have_attribute("aria-pressed", "true")
    me.press("#patch")
    me.see("[data-slot='1.this']").to_have_attribute("data-draft", "legal")
    me.see("[data-colour=B]").to_have_attribute("aria-pressed", "true")
    me.see("#facts").to_contain_text("This is the last move. A wins by 17 points to 3.")


def test_only_a_possible_kind_of_move_is_asked_for(server, lesson):
    me = lesson(1)
    me.page.keyboard.press("p")
    me.see("#message").to_have_text("A PATCH needs an AGENT or a SUB.")
    me.see("#place").to_have_attribute("aria-pressed", "true")

    games = (random_game(seed=seed, rules="size=4 stock=8 event=16") for seed in range(50))
    positions = (position for game in games for position in game.positions[:-1])
    full = next(one for one in positions if len(one.board) == 16 and not one.is_legal("pass"))
    me.page.goto(server.new_game("screen", record=tc.Game(full).record()).url)
    me.see("#message").to_contain_text("The BOARD is full. Choose a shape and a colour")
    me.see("#place").to_be_disabled()
    me.page.keyboard.press("p")
    me.see("#patch").to_have_attribute("aria-pressed", "true")


def test_a_reload_keeps_the_review_and_a_double_click_only_rematches(server, visit):
    link = server.new_game("screen", record=random_game(rules="size=4 stock=3").record())
    me = visit(link.url)
    me.press("#to-review")
    me.see("#graph").to_be_visible()
    me.page.reload()
    me.see("#graph").to_be_visible()

    def put_fill_under_the_pointer():
        me.at_ply(0)
        me.page.eval_on_selector("#fill", "it => it.style.cssText = 'position: fixed; inset: 0'")

    me.double_click("#rematch", between=put_fill_under_the_pointer)
    me.page.eval_on_selector("#fill", "it => it.style.cssText = ''")
    me.play("AQ@1.if", 0)
    me.at_ply(1)


def test_step_mode_executes_nothing_that_was_asked_for_before_it(server, visit):
    me = visit(server.new_game("machine", seat="A").url)
    release = hold(me, "advance")
    me.play("AQ@1.if", 0)
    me.see("#message").to_have_text("The machine is thinking…")
    me.page.keyboard.press("s")
    release()
    me.see("#whose").to_have_text("PRESS ▶")
    me.see("#step-forward").to_be_enabled()
    me.page.wait_for_timeout(300)
    me.see("#stack li").to_have_count(1)


def test_a_guest_has_their_name_and_a_watcher_hears_of_a_pause(server, visit):
    me = visit(server.new_game("machines").other("watch").url)
    me.see("#message").to_contain_text("paused until whoever started it")
    me.page.evaluate("localStorage['tilecode.name'] = 'Bo'")
    inviter = server.new_game("friend", seat="A", name="Ada")
    me.page.goto(inviter.other("friend").url)
    me.see("#player-B .name").to_have_text("Bo (you)")
    assert inviter.game.tags == {"A": "Ada", "B": "Bo"}


@pytest.mark.parametrize("extra", [0, 1])
def test_a_file_is_measured_as_it_is_on_disk(server, visit, tmp_path, extra):
    text = guided_game(4).record() + ("\n" * 40 + '# "€"' + "€" * 50) * 3000
    data = text.encode("cp1252")[: limits.IMPORT_BYTES + extra]
    (path := tmp_path / "game.tcg").write_bytes(data)
    me = visit(server.url)
    me.press("#new-import")
    me.page.set_input_files("#import-file", path)
    if extra:
        me.see("#import-dialog-error").to_contain_text("over 256 KB")
    else:
        me.page.wait_for_function("() => document.getElementById('import-text').value")
        me.press("#import-open")
        me.at_ply(31)


def test_the_host_exports_every_game(server, visit):
    server.new_game("screen", name="Zoë")
    assert server.http.post("records", json={}).status_code == 403
    me = visit(server.host_url)
    with me.page.expect_download() as download:
        me.press("#saved-export")
    games = list(tc.read_games(download.value.path()))
    assert len(games) == me.page.locator("#saved-list li").count()
    assert games[0].tags == {"A": "Zoë"}
