"""`tilecode analyse --all`."""

import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

import tilecode as tc
from machine_games import worths
from tilecode._analysis.rows import COLUMNS
from tilecode._cli import app
from tilecode.dataset import Dataset

DATA = Path(__file__).parents[1] / "data"
SAMPLE, SHARDS = DATA / "format1.tcg", DATA / "shards1"
WEIGHTS = DATA / "version1.weights"


def analyse(source, out, *options, **given):
    args = ["analyse", source, "--all", "--out", out, "--level", 1, "--workers", 1, *options]
    return CliRunner().invoke(app, list(map(str, args)), **given)


def rows_of(folder):
    return sorted(
        pq.read_table(folder).to_pylist(), key=lambda r: (r["place"] or 0, r["game"], r["ply"])
    )


def assert_reviews(folder, games, machine=None):
    reviews = [tc.review(game, machine or tc.Machine(1)) for game in games]
    rows = rows_of(folder)
    assert [(r["game"], r["ply"], r["move"], r["grade"], r["reason"]) for r in rows] == [
        (number, v.position.ply, str(v.move), v.grade, v.reason and v.reason.text)
        for number, review in enumerate(reviews)
        for v in review.verdicts
    ]
    chances = [chance for review in reviews for chance in review.chances[1:]]
    assert [row["a_chance"] for row in rows] == pytest.approx(chances, abs=1e-6)


@pytest.mark.parametrize("where", [[], ["--workers", 2], ["--cluster", "local"]], ids=str)
def test_a_folders_rows_are_its_reviews_by_the_given_weights(tmp_path, where):
    done = analyse(SHARDS, tmp_path, "--weights", WEIGHTS, *where)
    assert done.exit_code == 0, done.output
    assert "4/4 games" in done.stderr
    assert_reviews(tmp_path, Dataset(SHARDS), tc.Machine(1, weights=WEIGHTS))
    assert "different settings: weights" in analyse(SHARDS, tmp_path).stderr


def test_one_game_or_position_is_analysed_with_the_given_weights():
    def printed(*options):
        args = ["analyse", SHARDS, "--number", 0, "--level", 1, "--json", *options]
        return json.loads(CliRunner().invoke(app, list(map(str, args))).stdout)

    game, machine = Dataset(SHARDS).game(0), tc.Machine(1, weights=WEIGHTS)
    chances = tc.review(game, machine).as_dict()["chances"]
    assert printed("--weights", WEIGHTS)["chances"] == chances != printed()["chances"]
    line = printed("--weights", WEIGHTS, "--ply", 25)["lines"][0]
    assert line["chance"] == round(machine.analyse(game.positions[25])[0].chance, 4)


@pytest.mark.parametrize("source", [SAMPLE, "-"], ids=["file", "pipe"])
def test_a_files_rows_are_its_reviews(tmp_path, source):
    assert analyse(source, tmp_path, input=SAMPLE.read_bytes()).exit_code == 0
    assert_reviews(tmp_path, tc.read_games(SAMPLE))
    first, *_, last = rows_of(tmp_path)
    assert (first["name"], first["kind"], first["result"]) == ("Zoë Müller", "PICK", "B")
    assert (last["place"], last["kind"], last["turn"]) == (4, "PLACE", 6)


def test_it_resumes_a_source_that_has_grown_and_refuses_any_other(tmp_path):
    records = [game.record() for game in Dataset(SHARDS)]
    file, out = tmp_path / "games.tcg", tmp_path / "out"
    for count, expected in [(1, (0, 1)), (4, (1, 3)), (4, (4, 0))]:
        file.write_text("".join(records[:count]))
        totals = json.loads(analyse(file, out, "--json").stdout)
        assert (totals["kept"], totals["games"]) == expected
    assert_reviews(out, Dataset(SHARDS))
    before = {path: path.read_bytes() for path in out.iterdir()}
    assert "different settings: --level 1, not 2" in analyse(file, out, "--level", 2).stderr
    for others in (records[:3], records[::-1]):
        file.write_text("".join(others))
        assert "or have changed" in analyse(file, out).stderr
    assert before == {path: path.read_bytes() for path in out.iterdir()}


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
@pytest.mark.parametrize("how", ["SIGKILL", "SIGTERM"])
def test_it_resumes_after_a_kill(tmp_path, how):
    (file := tmp_path / "games.tcg").write_text('[Format "1"] AF0@4.then BQ@7.if\n' * 5000)
    out, options = tmp_path / "out", ["--level", "1", "--nodes", "50000", "--workers", "2"]
    command = [sys.executable, "-m", "tilecode", "analyse", file, "--all", "--out", out, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while not list(out.glob("*.parquet")):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(getattr(signal, how))
        printed = process.stdout.read()
    held = {row["place"] for row in rows_of(out)}
    assert how == "SIGKILL" or (process.returncode, f"holds {len(held)} game" in printed) == (
        143,
        True,
    )
    file.write_text('[Format "1"] AF0@4.then BQ@7.if\n' * (games := max(held) + 3))
    assert json.loads(analyse(file, out, "--nodes", 50_000, "--json").stdout)["kept"] == len(held)
    assert [row["game"] for row in rows_of(out)] == sorted(2 * list(range(games)))


def test_a_damaged_part_is_named(tmp_path):
    analyse(SHARDS, tmp_path)
    part = min(tmp_path.iterdir())
    whole = part.read_bytes()
    for data in (whole[:-9], whole[:40] + bytes(200) + whole[240:]):
        part.write_bytes(data)
        assert f"{part.name} is damaged" in analyse(SHARDS, tmp_path).stderr
    part.unlink()
    assert analyse(SHARDS, tmp_path).exit_code == 0
    assert_reviews(tmp_path, Dataset(SHARDS))


def test_a_game_with_a_missed_ring_is_reviewed_as_far_as_it_fits(tmp_path):
    cases = map(json.loads, (DATA / "missed-ring1.jsonl").read_text().splitlines())
    misfit = next(case["record"] for case in cases if case["kind"] == "misfit")
    done = analyse("-", tmp_path, input=misfit + '[Format "1"] AF0@4.then')
    assert done.exit_code == 0
    assert {(row["place"], row["result"]) for row in rows_of(tmp_path)} == {(1, "*"), (2, "*")}


def test_mistakes_are_named_and_leave_nothing(tmp_path):
    shutil.copytree(SHARDS, shards := tmp_path / "shards")
    (bad := tmp_path / "bad.tcg").write_text('AF0@4.then [Format "1"] pass')
    (empty := tmp_path / "empty.tcg").touch()
    before, out = sorted(tmp_path.rglob("*")), tmp_path / "out"
    for args, status, cause in [
        ([bad, out], 1, "game 2, line 1: pass is illegal"),
        ([empty, out], 1, "no games"),
        ([tmp_path / "absent.tcg", out], 1, "No such file"),
        ([SAMPLE, shards], 1, "holds other files"),
        ([SAMPLE, WEIGHTS], 1, "is a file"),
        ([shards, shards / "reviews"], 1, "among the shards"),
        ([SAMPLE, out, "--nodes", 0], 1, "nodes must be from 1"),
        ([SAMPLE, out, "--weights", bad], 1, "bad.tcg"),
        ([SAMPLE, out, "--number", 0], 2, "cannot go with"),
        ([SAMPLE, "-"], 2, "needs --out"),
    ]:
        done = analyse(*args)
        assert (done.exit_code, done.stdout, cause in done.stderr) == (status, "", True), cause
    assert sorted(tmp_path.rglob("*")) == before


def test_each_row_has_the_second_best_move(tmp_path):
    analyse(SAMPLE, tmp_path)
    rows, solved = rows_of(tmp_path), 0
    for row in rows:
        position, best = tc.Position.from_text(row["position"]), row["chance"] + row["chance_lost"]
        assert (row["second_move"] is None) == (row["grade"] == "forced")
        if row["second_move"] is None:
            continue
        assert row["second_move"] != row["best_move"]
        assert position.is_legal(row["second_move"])
        least = 0 if row["move"] == row["best_move"] else row["chance"]
        assert least - 1e-6 <= row["second_chance"] <= best + 1e-6
        if position.ply == position.rules.plies - 1:
            second = sorted(worths(position).values())[-2]
            assert row["second_chance"] == (second > 0) + (second == 0) / 2
            solved += 1
    assert solved


def test_a_folder_of_format_1_opens_and_is_never_mixed_with_todays_reviews(tmp_path):
    shutil.copytree(DATA / "reviews1", out := tmp_path / "out")
    before = {path: path.read_bytes() for path in out.iterdir()}
    games = list(tc.read_games(SAMPLE))
    done = analyse(SAMPLE, out, "--json")
    assert (json.loads(done.stdout)["kept"], "format 1" in done.stderr) == (len(games), True)
    assert "--level 1, not 2" in analyse(SAMPLE, out, "--level", 2).stderr
    assert "another folder" in analyse(SAMPLE, out, "--weights", WEIGHTS).stderr
    assert (
        "in format 1"
        in analyse("-", out, input=SAMPLE.read_bytes() + b'[Format "1"]AQ@1.if').stderr
    )
    assert before == {path: path.read_bytes() for path in out.iterdir()}


def test_the_samples_have_todays_columns_and_the_manual_names_them():
    assert pq.read_table(DATA / "reviews1").column_names == list(COLUMNS)[:-2]
    assert pq.read_table(DATA / "reviews2").column_names == list(COLUMNS)
    page = (DATA.parents[1] / "docs" / "formats.md").read_text(encoding="utf-8")
    assert [name for name in COLUMNS if f"`{name}`" not in page] == []


def test_the_manuals_query_runs(tmp_path, monkeypatch):
    page = (DATA.parents[1] / "docs" / "analysis.md").read_text(encoding="utf-8")
    shutil.copytree(DATA / "reviews1", tmp_path / "reviews")
    monkeypatch.chdir(tmp_path)
    answer = duckdb.sql(page.partition("```sql")[2].partition("```")[0]).fetchall()
    assert sum(moves for _, _, moves, _ in answer) == 115
