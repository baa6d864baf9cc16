"""The server as a page meets it."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from served import Link, Server, next_update
from websockets.exceptions import ConnectionClosed, InvalidStatus

import tilecode as tc
from played import guided_game, random_game
from tilecode._formats.gamecode import encode
from tilecode._table import limits
from tilecode._web.server import SOCKET_MESSAGE_BYTES

PICK = "AF0@4.then"

BOTS = """
import pathlib, time

class First:
    def choose(self, position):
        while pathlib.Path("wait").exists():
            pathlib.Path("thinking").touch()
            time.sleep(0.01)
        if pathlib.Path("crash").exists():
            raise RuntimeError("out of ideas")
        return "pass" if pathlib.Path("cheat").exists() else position.legal_moves()[0]
"""


def refusal(response):
    return response.status_code, response.json()["error"]


def test_only_a_seats_link_moves_for_it(server):
    a = server.new_game("friend", seat="A")
    b, watcher = a.other("friend"), a.other("watch")
    assert b.post("move", move=PICK).status_code == 403
    for action in ("move", "draft", "resign", "name", "advance", "hint"):
        assert watcher.post(action, move=PICK, name="x").status_code == 403
    for action in ("fill", "undo", "rematch"):
        assert watcher.post(action).status_code == 409
    assert Link(server, "0" * 32).post("move", ply=0, move=PICK).status_code == 404
    assert a.view["version"] == 1
    assert a.secret not in b.get().text + watcher.get().text
    assert b.secret not in watcher.get().text


def test_a_repeated_move_is_harmless_and_a_stale_one_is_refused(server):
    a = server.new_game("friend", seat="A")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: a.do("move", ply=0, move=PICK), range(8)))
    a.other("friend").do("move", move="BQ@1.if")
    a.do("move", ply=0, move=PICK)
    assert a.post("move", ply=0, move="AQ@2.if").status_code == 409
    assert list(map(str, a.game.moves)) == [PICK, "BQ@1.if"]


def test_an_illegal_move_is_refused_with_its_rule(server):
    status, why = refusal(server.new_game("screen").post("move", move="F0@a1"))
    assert status == 422
    assert "until the CODE is written" in why


def test_filling_at_random_makes_only_a_friends_own_picks(server):
    a = server.new_game("friend", seat="A")
    b = a.other("friend")
    a.do("fill")
    assert a.view["ply"] == 1
    b.do("move", move=str(a.game.position.legal_moves()[0]))
    assert a.view["ply"] == 3
    b.do("fill")
    assert a.view["ply"] == 24


def test_random_picks_travel_in_a_game_code(server):
    a = server.new_game("friend", seat="A")
    a.do("fill")
    b = server.new_game("code", code=a.get("/code").json()["code"])
    b.do("fill")
    assert (b.view["seats"], b.view["ply"]) == (["B"], 24)


def test_a_reply_continues_only_the_game_that_it_extends(server):
    mine = server.new_game("code", code=encode(random_game(30)))
    assert mine.post("reply", code=encode(random_game(30))).status_code == 409
    assert not mine.do("reply", code=encode(random_game(32, seed=1)))["continued"]
    assert mine.do("reply", code=encode(random_game(32)))["continued"]
    live = server.new_game("friend", code=encode(random_game(30)))
    assert not live.do("reply", code=encode(random_game(32)))["continued"]
    assert (mine.view["ply"], live.view["ply"]) == (32, 30)


def test_undo_takes_back_the_machines_reply_too(server):
    me = server.new_game("machine", seat="A")
    assert me.post("undo").status_code == 409
    assert me.post("advance").status_code == 409
    me.do("move", move=PICK)
    me.do("advance")
    with me.follow() as socket:
        assert len(next_update(socket)["frames"]) == 2
        me.do("undo")
        update = next_update(socket)
    assert (update["kept"], update["frames"], update["view"]["ply"]) == (0, [], 0)


def test_undo_takes_back_a_whole_fill(server):
    me = server.new_game("machine", seat="A", record=random_game(4).record())
    me.do("fill")
    me.do("undo")
    assert (me.game.moves, me.view["may"]["fill"]) == (random_game(4).moves, True)


def test_a_live_friend_game_has_no_undo_hint_or_review(server):
    a = server.new_game("friend", seat="A", record=random_game(2).record())
    assert [a.post(name).status_code for name in ("undo", "hint", "review")] == [409, 403, 409]


def test_both_friends_reach_one_rematch_with_their_seats_swapped(server):
    a = server.new_game("friend", seat="A", name="Ada")
    b = a.other("friend")
    b.do("resign")
    assert a.view["result"] == {"winner": "A", "why": "B resigns. A wins."}
    was_b, was_a = (Link(server, one.do("rematch")["link"]).view for one in (b, a))
    assert (was_a["seats"], was_b["seats"], was_a["players"]["B"]["name"]) == (["B"], ["A"], "Ada")
    assert was_a["links"]["watch"] == was_b["links"]["watch"] == a.other("watch").view["rematch"]


def test_the_guide_keeps_to_its_script(server):
    me = server.new_game("guide")
    assert "lesson" in refusal(me.post("move", move="BH@1.this"))[1]


def test_only_the_host_lists_and_deletes_games(server):
    game = server.new_game("screen")
    path = f"games/{game.secret}"
    for headers in ({}, {"X-Host-Key": "0" * 32}):
        assert server.http.get("games", headers=headers).status_code == 403
        assert server.http.delete(path, headers=headers).status_code == 403
    assert (
        server.http.get("games", headers=server.as_host).json()["games"][0]["link"] == game.secret
    )
    with game.follow() as socket:
        next_update(socket)
        server.http.delete(path, headers=server.as_host)
        with pytest.raises(ConnectionClosed, match="deleted"):
            next_update(socket)
    assert game.get().status_code == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_another_sites_page_is_refused(server, headers):
    assert server.http.post("games", json={"mode": "screen"}, headers=headers).status_code == 403
    if "Origin" in headers:
        with pytest.raises(InvalidStatus, match="403"):
            server.new_game("screen").follow(origin=headers["Origin"])


@pytest.mark.parametrize(
    "player", ["python:os:getcwd", "engine:true", "level:8@999", "9", 1, "bot"]
)
def test_a_request_cannot_name_a_player(server, player):
    for plan in ({"mode": "machine", "opponent": player}, {"mode": "machines", "player": player}):
        assert server.http.post("games", json=plan).status_code in (400, 409)


def test_a_records_tags_are_only_names(server):
    game = server.new_game("screen", record=f'[A "python:os:getcwd"]\n{PICK}', seat="B")
    assert game.view["players"]["A"]["isPerson"]
    game.do("name", name="  \x1b[31m\u202e" + "n\u200cm\n\x00x")
    assert game.game.tags["B"] == game.view["players"]["B"]["name"] == "[31mn\u200cm x"
    assert refusal(game.post("name", name="n" * 41)) == (422, "a name has at most 40 characters")


def test_an_imported_name_is_shown_tidily_and_exported_as_it_came(server):
    original = random_game(2)
    original.tags.update(A="\u202e\x1b" + "n" * 99, B="level:3")
    original.comments[1] = "Bold."
    game = server.new_game("screen", record=original.record())
    names = [player["name"] for player in game.view["players"].values()]
    assert names == ["n" * (limits.NAME_LENGTH - 1) + "…", "level:3"]
    assert game.game.record() == original.record()


def imported(server, data):
    """Opens a file as the page does."""
    raw = {"Content-Type": "application/octet-stream"}
    text = server.http.post("file", content=data, headers=raw).json()["text"]
    if server.http.post("kind", json={"text": text}).json()["isCode"]:
        return server.http.post("games", json={"mode": "code", "code": text})
    return server.http.post("games", json={"mode": "screen", "record": text})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_a_file_gives_the_same_game_however_it_was_saved(server, encoding):
    game = random_game(30)
    game.tags.update(A="Zoë O\u2019Š", Code=encode(random_game(2)))
    record = game.record().replace('"Z', "\u201cZ").replace('Š"', "Š\u201d").replace("\n", "\r")
    chat = f"[12:03] Zoë: @ada after L2@d4,\r\n{encode(game).lower()}\u00a0your move"
    for text, tags in ((f"Our first game\r{record}", game.tags), (chat, {})):
        read = Link(server, imported(server, text.encode(encoding)).json()["link"]).game
        assert (read.moves, read.tags) == (game.moves, tags)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (encode(random_game(30))[2:], "damaged"),
        ("From games.tcg\nAF0@4.then BQ@9.if", "line 2"),
        ('[Event "TC1"]\nAF0@4.then BQ@9.if', "line 2"),
        ('[Format "3"]', "newer"),
        ("", "has 0 games"),
    ],
)
def test_a_bad_file_is_refused_as_what_it_was_meant_to_be(server, text, why):
    assert why in refusal(imported(server, text.encode()))[1]


@pytest.mark.parametrize(
    ("body", "status", "why"),
    [
        ("{", 400, "not JSON"),
        ("[" * 100_000, 400, "nothing nested"),
        ("[]", 400, "object"),
        (" " * (limits.REQUEST_BYTES + 1), 413, "at most"),
        ('{"mode": []}', 400, "nothing nested"),
        ('{"mode": 1}', 400, "mode must be"),
        ('{"mode": "screen", "rules": "size=9"}', 422, "size must be"),
        ('{"mode": "screen", "rules": "\\ud800"}', 422, "no preset"),
        ('{"mode": "screen", "record": "AF0@4.then AF0@4.then"}', 422, "already filled"),
        ('{"mode": "screen", "record": "AF0@4.then", "number": 2}', 422, "1 game, and no number 2"),
        ('{"mode": "code", "code": "TC1-000000000"}', 422, "damaged"),
    ],
    ids=range(11),
)
def test_a_bad_request_is_refused_with_its_cause(server, body, status, why):
    response = server.http.post("games", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == status
    assert why in response.json()["error"]


def test_a_form_cannot_post(server):
    for path in ("games", "file"):
        assert server.http.post(path, data={"mode": "screen"}).status_code == 415


def test_a_long_message_ends_only_its_own_connection(server):
    game = server.new_game("screen")
    with game.follow() as socket:
        next_update(socket)
        socket.send("x" * (SOCKET_MESSAGE_BYTES + 1))
        with pytest.raises(ConnectionClosed, match="too big"):
            next_update(socket)
    game.do("move", move=PICK)


def test_an_acknowledged_move_survives_a_kill(tmp_path):
    with Server(tmp_path / "data") as server:
        game, key = server.new_game("screen", record=guided_game(4).record()), server.host_key
        game.do("move", move="H2@d3")
        server.kill()
        server.start()
        assert (game.game.moves[-1], server.host_key) == (tc.Move("H2@d3"), key)


def test_the_hosts_bot_plays_fails_harmlessly_and_blocks_no_other_game(tmp_path):
    (tmp_path / "bots.py").write_text(BOTS)
    with Server(tmp_path / "data", "--opponent", "python:bots:First", cwd=tmp_path) as server:
        me = server.new_game("machine", opponent="bot", seat="B")
        for fault, why in (("crash", "out of ideas"), ("cheat", "pass is illegal")):
            (tmp_path / fault).touch()
            assert why in refusal(me.post("advance"))[1]
            (tmp_path / fault).unlink()
        (tmp_path / "wait").touch()
        with ThreadPoolExecutor(1) as pool:
            slow = pool.submit(me.do, "advance")
            while not (tmp_path / "thinking").exists() and not slow.done():
                server.http.get("server")
            server.new_game("machine", seat="B").do("advance")
            assert not slow.done()
            (tmp_path / "wait").unlink()
            slow.result()
        assert me.game.moves == tc.Position(me.game.start.rules).legal_moves()[:1]
    with Server(tmp_path / "data") as plain:
        again = Link(plain, me.secret)
        again.do("move", move=PICK)
        assert "--opponent" in refusal(again.post("advance"))[1]


def test_level_0_plays_and_is_still_the_opponent_after_a_restart(tmp_path):
    with Server(tmp_path / "data") as server:
        me = server.new_game("machine", opponent="0", seat="B")
        server.kill()
        server.start()
        me.do("advance")
        assert (me.game.tags["A"], len(me.game.moves)) == ("level:0", 1)
