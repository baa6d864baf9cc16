"""Games that b5203c3 stored after missing a ring round the opponent's F."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import tilecode as tc
from tilecode._cli import app
from tilecode._formats import gamecode

# That release wrote each record and code. In a "misfit", a later move needs the unburned tiles.
SAMPLES = (Path(__file__).parents[1] / "data" / "missed-ring1.jsonl").read_text().splitlines()
FITS = [case for case in map(json.loads, SAMPLES) if case["kind"] != "misfit"]
MISFITS = [case for case in map(json.loads, SAMPLES) if case["kind"] == "misfit"]
CAUSE = "ring round the opponent's F"


@pytest.mark.parametrize("case", FITS)
def test_a_game_opens_with_the_corrected_result(case):
    (game,) = tc.parse_games(case["record"])
    assert game.is_over
    assert sum(game.positions[1].points) >= sum(game.start.points) + 8
    assert (f'[Result "{game.result}"]' in case["record"]) == (case["kind"] == "same")
    for code in (case["code"], gamecode.encode(game)):
        assert gamecode.decode(code).game.moves == game.moves


def test_a_record_that_is_cut_short_is_still_refused():
    with pytest.raises(tc.NotationError, match="cut short"):
        list(tc.parse_games(FITS[0]["record"].rpartition(" ")[0]))


@pytest.mark.parametrize("case", MISFITS)
def test_a_game_opens_up_to_the_move_that_no_longer_fits_and_keeps_the_rest(case):
    tags, _, text = case["record"].partition("\n\n")
    stored = [word for word in text.split() if "@" in word]
    game, following = tc.parse_games(case["record"] + "# mine\n\n" + FITS[0]["record"])
    count = len(game.moves)
    assert 0 < count < len(stored)
    assert (list(map(str, game.moves)), game.result) == (stored[:count], "*")
    assert not game.position.is_legal(stored[count])
    own, note = game.comments[count].split("\n")
    rest = " ".join(stored[count:])
    assert (own, CAUSE in note, following.is_over) == ("mine", True, True)
    assert note.endswith(f"It went on {rest}, with the result {tags[-3]}.")
    (again,) = tc.parse_games(game.record())
    assert (again.moves, again.comments) == (game.moves, game.comments)
    coded = gamecode.decode(case["code"]).game
    assert (coded.moves, coded.comments[count].endswith(f"{rest}.")) == (game.moves, True)
    assert gamecode.decode(gamecode.encode(coded)).game.moves == game.moves


@pytest.mark.parametrize("command", ["replay", "show"])
def test_a_command_says_why_the_game_stops(command, tmp_path):
    (path := tmp_path / "games.tcg").write_text(MISFITS[0]["record"])
    done = CliRunner().invoke(app, [command, str(path)])
    assert (done.exit_code, CAUSE in done.stderr) == (0, True)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (FITS[0]["record"].replace("X1@f8", "X1@a7"), "X1@a7 is illegal"),
        (MISFITS[1]["record"].replace("H1@f7", "H1@"), "cannot read"),
        (MISFITS[1]["record"] + "Q0@a1", "the game is over"),
    ],
    ids=["never legal", "mistyped", "too long"],
)
def test_such_a_ring_excuses_no_other_fault(record, cause):
    with pytest.raises(tc.TilecodeError, match=cause):
        list(tc.parse_games(record))
