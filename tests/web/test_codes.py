"""Which saved game a code belongs to, and whose seat it leads to."""

import base64

import pytest
from served import Link

import tilecode as tc
from played import random_game
from tilecode._formats import gamecode
from tilecode._table import codes


class Person:
    """A browser that holds its own links, on a server that it shares with others."""

    def __init__(self, server, name=""):
        self.server, self.name, self.held = server, name, []

    def start(self, mode, **plan):
        link = self.server.new_game(mode, name=self.name, **plan)
        self.held.append(link.secret)
        return link

    def open(self, code, headers=None):
        plan = {"mode": "code", "code": code, "name": self.name, "held": " ".join(self.held)}
        answer = self.server.http.post("games", json=plan, headers=headers).json()
        self.held.append(answer["link"])
        self.note = answer["note"]
        return Link(self.server, answer["link"])


@pytest.fixture
def ada(server):
    return Person(server, "Ada")


@pytest.fixture
def bo(server):
    return Person(server, "Bo")


def code_of(link):
    return link.get("/code").json()["code"]


def move(link, choice=0):
    link.do("move", move=str(link.game.position.legal_moves()[choice]))
    return code_of(link)


def test_two_games_that_begin_alike_stay_apart(ada, bo):
    games = [ada.start("code", seat="B") for _ in range(2)]
    invitations = list(map(code_of, games))
    replies = [move(bo.open(code)) for code in invitations]
    assert [ada.open(code).secret for code in replies] == [game.secret for game in games]
    assert ada.open(invitations[0]).secret == games[0].secret
    assert ada.note == "That code is an older one. You are B, and it is your move."


def test_a_code_sent_before_moving_does_not_give_away_the_senders_side(ada, bo):
    assert bo.open(code_of(ada.start("code", seat="A"))).view["seats"] == ["B"]
    assert "it is A's move" in bo.note


def test_a_code_leads_to_no_seat_that_the_asker_does_not_hold(server, ada, bo):
    mine = ada.start("code", seat="A")
    code = move(mine)
    for theirs in (bo.open(code), Person(server).open(code, server.as_host)):
        assert theirs.secret != mine.secret
        assert theirs.view["seats"] == ["B"]


def test_the_host_finds_their_game_from_any_browser(server):
    first = Person(server).open(gamecode.encode(random_game(30, seed=7)), server.as_host)
    assert Person(server).open(move(first), server.as_host).secret == first.secret


def test_codes_with_no_label_are_matched_by_their_moves(ada):
    first = ada.open(gamecode.encode(random_game(30)))
    for plies in (32, 31, 4):
        assert ada.open(gamecode.encode(random_game(plies))).secret == first.secret
    assert (first.view["ply"], first.view["seats"]) == (32, ["B"])
    for other in (random_game(0), random_game(32, seed=1)):
        assert ada.open(gamecode.encode(other)).secret != first.secret


@pytest.mark.parametrize(("mode", "becomes"), [("screen", "code"), ("friend", "friend")])
def test_a_reply_continues_the_game_that_was_sent(ada, bo, mode, becomes):
    mine = ada.start(mode, seat="A")
    assert ada.open(move(bo.open(move(mine)))).secret == mine.secret
    assert [mine.view[key] for key in ("mode", "seats", "ply")] == [becomes, ["A"], 2]
    assert mine.game.tags == {"A": "Ada", "B": "Bo"}


def test_a_guest_cannot_move_for_the_other_side_with_a_code(ada, bo):
    mine = ada.start("friend", seat="A")
    bo.held.append(mine.other("friend").secret)
    forged = codes.read(code_of(mine))
    forged.game.play("AQ@1.if")
    label = gamecode.decode_labelled(code_of(mine))[1]
    bo.open(gamecode.encode(forged.game, {}, label))
    assert mine.view["ply"] == 0


def test_a_reply_leaves_a_game_against_the_machine_as_it_is(ada, bo):
    mine = ada.start("machine", seat="A")
    assert ada.open(code_of(mine)).secret == mine.secret
    assert ada.open(move(bo.open(code_of(mine)))).secret != mine.secret
    assert mine.view["ply"] == 0


def test_a_second_reply_to_one_move_opens_beside_the_first(server, ada, bo):
    mine = ada.start("code", seat="A")
    sent = move(mine)
    ada.open(move(bo.open(sent)))
    second = ada.open(move(Person(server).open(sent), choice=1))
    assert second.secret != mine.secret
    assert "differs from your saved game" in ada.note
    assert second.view["seats"] == ["A"]


def test_a_resignation_that_crossed_a_move_counts_and_both_make_the_same_rematch(server, ada, bo):
    mine = ada.start("code", seat="A")
    theirs = bo.open(move(mine))
    ada.open(move(theirs))
    move(mine)
    theirs.do("resign")
    assert ada.open(code_of(theirs)).view["result"]["why"] == "B resigns. A wins."
    as_b, as_a = (Link(server, one.do("rematch")["link"]) for one in (mine, theirs))
    ada.held.append(as_b.secret)
    assert ada.open(move(as_a)).secret == as_b.secret


def test_a_rematch_that_came_by_code_is_not_made_again(server, ada, bo):
    mine = ada.start("code", seat="A")
    theirs = bo.open(move(mine))
    theirs.do("resign")
    ada.open(code_of(theirs))
    begun = ada.open(move(Link(server, theirs.do("rematch")["link"])))
    assert mine.do("rematch", held=" ".join(ada.held))["link"] == begun.secret


@pytest.mark.parametrize("has_label", [True, False])
def test_a_finished_games_code_is_one_saved_game(ada, bo, has_label):
    game = random_game(seed=11)
    code = (
        code_of(ada.start("screen", record=game.record())) if has_label else gamecode.encode(game)
    )
    assert bo.open(code).secret == bo.open(code).secret


def test_a_label_survives_a_chat_and_its_damage_is_noticed(ada):
    code = move(ada.start("code", seat="A"))
    for text in (code.lower().replace("-", "\n"), code.replace("-", ""), f"({code}). You, Q1?"):
        assert codes.read(text).game.tags == {"A": "Ada"}
    for damaged in (code[:-3], code[:-1] + "TV"[code[-1] == "T"]):
        with pytest.raises(tc.NotationError, match="damaged"):
            codes.read(damaged)


def test_the_stored_sample_of_a_label_is_read():
    letter = codes.read("TC1-000GG206081Z-C85270-UQ1-0W000001B9QW-7ARAX8SA1B0")
    assert (letter.game_id, letter.sender, letter.game.tags) == (7, tc.Player.A, {"A": "Zoë"})
    assert list(map(str, letter.game.moves)) == ["AQ@1.if"]


def test_a_group_that_ends_as_a_code_begins_is_not_a_second_code():
    label = base64.b32decode("AAAAAAAAA2MF" + "A" * 20)
    code = gamecode.encode(tc.Game(tc.Position("standard")), {}, label)
    assert "TC5-000000000000" in code
    assert gamecode.decode_labelled(code)[1] == label
