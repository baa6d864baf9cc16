"""Ratings on the scale of one fixed player."""

import json
import pickle

import pytest

import tilecode as tc
from tilecode._arena.matches.anchor import ratings
from tilecode._arena.ratings import estimate


def with_lead(elo, games):
    wins = round(games / (1 + 10 ** (-elo / 400)))
    return estimate({1.0: wins, 0.0: games - wins}, games)


def test_known_ratings_are_found_even_through_another_player():
    truth = {"a": 1500, "b": 1650, "c": 1900, "d": 9000}
    pairings = {(x, y): with_lead(truth[x] - truth[y], 10_000) for x, y in ("ab", "cb", "dc")}
    found = ratings(("a", 1500), pairings)
    assert {name: each.elo for name, each in found.items()} == pytest.approx(
        {name: truth[name] for name in "abc"}, abs=1
    )
    widths = [found[name].high - found[name].low for name in "abc"]
    assert 0 == widths[0] < widths[1] < widths[2]


def test_two_players_differ_by_the_matchs_elo(command):
    options = "--games", 40, "--workers", 1, "--anchor", "LEVEL:1=1000"
    found = json.loads(command("match", "level:2", "level:1", *options, "--json")[1])
    assert found["ratings"]["level:2"]["elo"] == pytest.approx(1000 + found["players"][0]["elo"])
    match = tc.match(["level:2", "level:1"], 40, anchor=(1, 1000), workers=1, progress=False)
    assert pickle.loads(pickle.dumps(match)).as_dict()["ratings"] == found["ratings"]
    assert "Elo, with level:1 fixed" in str(match)


@pytest.mark.parametrize(
    "anchor", ["level:3=0", "level:1", "level:1=nan", ("level:1", "x"), (2, 0)]
)
def test_a_bad_anchor_is_refused(anchor):
    with pytest.raises(tc.TilecodeError, match="anchor"):
        tc.match(["level:2", "level:1"], anchor=anchor)
