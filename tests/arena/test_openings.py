"""Openings in self-play, matches and what reads their games; and runs under the old default."""

import json
import pickle

import numpy as np
import pytest

import tilecode as tc
from machine_games import DATA, lively
from selfplay_runs import BOTS, contents, rows_of
from tilecode._formats import openings
from tilecode.dataset import Dataset

RULES = "size=5 stock=4 event=4"
QUIET = {"progress": False, "workers": 1}
POSITIONS = [lively(ply, ply, RULES) for ply in (0, 7, 24, 29, 39)]


@pytest.fixture
def positions(tmp_path):
    path = tmp_path / "positions.txt"
    path.write_text("My openings\n\n" + "".join(f"{p.text()}  # {p.ply}\n" for p in POSITIONS))
    return path


@pytest.fixture
def records(tmp_path):
    """A finished game, and the first 27 moves of another."""
    tc.selfplay("random", games=2, rules=RULES, out=tmp_path / "whole.tcg", **QUIET)
    whole, other = tc.read_games(tmp_path / "whole.tcg")
    cut = tc.Game(other.start)
    for move in other.moves[:27]:
        cut.play(move)
    (tmp_path / "book.tcg").write_text(f"{whole.record()}\n{cut.record()}")
    return tmp_path / "book.tcg", [whole.moves[:24], cut.moves]


def test_random_codes_are_those_of_a_match_and_no_training_targets(tmp_path):
    data = tc.selfplay(games=4, rules=RULES, openings="random", search=True, out=tmp_path, **QUIET)
    dealt = list(tc.match(["random", "level:0"], 8, rules=RULES, **QUIET).replay())[::2]
    assert [game.moves[:24] for game in data] == [game.moves[:24] for game in dealt]
    (batch,) = data.batches()
    assert batch.plies.tolist() == 4 * list(range(24, 40))
    assert not np.isnan(batch.values).any()
    assert (batch.policies[np.arange(64), batch.actions] > 0).all()
    assert (data.openings, data.game(0).tags["Openings"]) == ("random", "random")


def test_a_finished_record_gives_its_code_and_another_all_its_moves(records, tmp_path):
    file, books = records
    data = tc.selfplay(games=4, openings=file, out=tmp_path / "games", **QUIET)
    assert data.rules == tc.Rules.from_text(RULES)
    for game, book in zip(data, 2 * books, strict=True):
        assert game.is_over
        assert game.moves[: len(book)] == book
    assert [row["opening"] for row in rows_of(data.path)] == [24, 27, 24, 27]
    assert len(next(data.batches()).actions) == 2 * (16 + 13)


@pytest.mark.parametrize("player", ["random", "level:1", BOTS + "Seeded", BOTS + "Uniform"])
def test_games_from_positions_are_stored_read_and_reported(player, positions, tmp_path):
    data = tc.selfplay(player, games=10, openings=positions, out=tmp_path / "games", **QUIET)
    tc.selfplay(player, games=10, openings=positions, out=tmp_path / "games.tcg", **QUIET)
    games = list(data)
    assert [game.start for game in games] == 2 * POSITIONS
    assert [g.record() for g in games] == [
        g.record() for g in tc.read_games(tmp_path / "games.tcg")
    ]
    played = [position for game in games for position in game.positions[:-1]]
    (batch,) = data.batches()
    assert (batch.observations == tc.Batch.from_positions(played).observations()).all()
    leads = [
        g.position.points[p.mover] - g.position.points[1 - p.mover]
        for g in games
        for p in g.positions[:-1]
    ]
    assert batch.leads.tolist() == leads
    (turned,) = data.batches(augment=True, seed=3)
    assert (turned.leads.tolist(), turned.plies.tolist()) == (leads, [p.ply for p in played])
    (figures,) = tc.report(data).as_dict()["folders"]
    assert figures["seats"]["a_wins"] == sum(game.result == "A" for game in games)


def test_a_pair_plays_one_opening_and_the_match_pickles(positions):
    match = tc.match(["level:1", "random"], 12, openings=positions, **QUIET)
    again = pickle.loads(pickle.dumps(match))
    assert [game.start for game in again.replay()] == [POSITIONS[k // 2 % 5] for k in range(12)]
    assert again.as_dict() == match.as_dict()
    assert match.openings.startswith("5 from a file")


@pytest.mark.parametrize("kind", ["selfplay", "match"])
def test_other_openings_are_refused_on_resume(kind, positions, tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()

    def run(games, openings):
        options = {"games": games, "openings": openings, "rules": RULES, **QUIET}
        if kind == "match":
            return tc.match(
                ["level:1", "random"], out=folder / "m.tcg", resume=True, **options
            ).games
        return len(tc.selfplay(out=folder, **options))

    run(2, positions)
    assert run(6, moved := positions.rename(tmp_path / "moved.txt")) == 6
    before = contents(folder)
    positions.write_text("".join(f"{each.text()}\n" for each in reversed(POSITIONS)))
    for other in ("own", "random", positions):
        with pytest.raises(tc.TilecodeError, match="--openings 5 from a file"):
            run(8, other)
    assert contents(folder) == before
    assert run(8, moved) == 8


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "cannot read the openings .*bad.txt"),
        ("# nothing\n", "bad.txt holds no openings"),
        (f"{POSITIONS[1].text()}\nsize=4 stock=3", "bad.txt, line 2"),
        (f"{POSITIONS[1].text()}\n{lively(40, 0, RULES).text()}", "opening 2: the game is over"),
        (f"{POSITIONS[1].text()}\n{lively(3).text()}", "opening 2, has the rules size=8"),
        ("AQ@1.if AQ@1.if", "bad.txt, game 1, line 1"),
        (f"{POSITIONS[1].text()}\n" * 4, "more than the limit of 3"),
    ],
)
def test_a_bad_file_is_refused_before_any_game(text, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(openings, "MAX_OPENINGS", 3)
    if text:
        (tmp_path / "bad.txt").write_text(text)
    with pytest.raises(tc.TilecodeError, match=cause):
        tc.selfplay(openings=tmp_path / "bad.txt", out=tmp_path / "games")
    assert not (tmp_path / "games").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_as_people_save_it(encoding, tmp_path):
    text = "# café\r\n" + "".join(f" {each.text().upper()} \r\n\r\n" for each in POSITIONS)
    (tmp_path / "saved.txt").write_bytes(text.encode(encoding))
    assert [each.start for each in openings.read_openings(tmp_path / "saved.txt")] == POSITIONS


def test_the_openings_are_not_replaced_by_the_games(records):
    with pytest.raises(tc.TilecodeError, match="holds the openings"):
        tc.selfplay(openings=records[0], out=records[0], overwrite=True)


def test_the_commands_take_openings(command, positions):
    status, out, _ = command(
        "match", "random", "level:0", "--games", 2, "--openings", positions, "--json"
    )
    assert (status, json.loads(out)["rules"]) == (0, tc.Rules.from_text(RULES).text())
    status, _, error = command("match", "random", "level:0", "--own-picks", "--openings", "random")
    assert (status, "choose one" in error) == (1, True)


def test_shards_of_format_3_open():
    data = Dataset(DATA / "shards3")
    assert [(game.start.ply, game.is_over) for game in data] == [(0, True), (29, True)]
    assert len(next(data.batches()).actions) == 16 + 11


@pytest.mark.parametrize(
    "run",
    [
        lambda out, **rules: tc.selfplay("random", games=2, out=out, **rules, **QUIET),
        lambda out, **rules: tc.match(["random"] * 2, 2, out=out, resume=True, **rules, **QUIET),
        lambda out, **rules: tc.sweep({"komi": [1]}, "random", games=2, out=out, **rules, **QUIET),
    ],
)
def test_a_run_under_the_old_default_is_refused_with_that_cause(run, tmp_path):
    run(tmp_path / "out", rules="standard")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(tc.TilecodeError, match="the default used to be standard"):
        run(tmp_path / "out")
    assert sorted(tmp_path.rglob("*")) == before
    run(tmp_path / "out", rules="standard")


def test_what_names_no_rules_is_fair_and_what_leaves_some_out_is_standard():
    fair, standard = tc.Rules.named("fair"), tc.Rules.named("standard")
    assert tc.Position().rules == tc.Game().start.rules == tc.Batch(1).rules == fair != standard
    assert tc.Rules() == tc.Rules.from_text("size=8") == standard
    assert next(tc.parse_games("AQ@1.if")).start.rules == standard
