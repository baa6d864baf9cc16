"""The manual gives the real columns and limits, and its examples of reading run."""

import re
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import tilecode as tc
from tilecode._arena import ratings, referee, selfplay
from tilecode._arena.matches import anchor
from tilecode._arena.matches import run as match
from tilecode._formats.openings import MAX_OPENINGS
from tilecode._game import bulk
from tilecode._players import entrant
from tilecode._report.census import MAX_THREADS
from tilecode._report.report import MAX_FOLDERS
from tilecode._runs import run
from tilecode._shards import numbers, repeats
from tilecode._sweep import run as sweep

DOCS = Path(__file__).parents[2] / "docs"
LIMITS = {
    "runs": [
        bulk.MAX_GAMES,
        run.MAX_WORKERS,
        selfplay.MAX_SHARD_SIZE,
        referee.MAX_BATCH_SIZE,
        MAX_OPENINGS,
        sweep.MAX_CELLS,
        entrant.MAX_LENGTH,
        entrant.MAX_SECONDS,
        match.MAX_PLAYERS,
        anchor.MAX_ELO,
        ratings.MAX_ELO,
        repeats.MAX_REMEMBERED,
        numbers.MAX_REPEATS,
    ],
    "report": [MAX_FOLDERS, MAX_THREADS],
}


def text_of(page):
    return (DOCS / f"{page}.md").read_text(encoding="utf-8")


def section(page, heading):
    return text_of(page).partition(f"# {heading}\n")[2].partition("\n## ")[0]


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = {"__name__": "__main__"}
    for source in re.findall(r"```python\n(.*?)```", text_of("runs"), re.DOTALL):
        exec(source, found)
    assert (len(found["data"]), pq.read_table("greedy-games")["forfeit"].null_count) == (10, 10)
    assert len(list(tc.read_games("won.tcg"))) == len(found["won"]) > 0


def test_the_formats_page_names_every_column():
    page = section("formats", "Self-play shards")
    columns = pq.read_table(DOCS.parent / "tests" / "data" / "shards2").column_names
    assert [name for name in columns if f"`{name.removesuffix('_b')}" not in page] == []


@pytest.mark.parametrize("page", LIMITS)
def test_the_limits(page):
    figures = re.findall(r"\b\d+(?:,\d{3})*", section(page, "Limits"))
    assert figures == [f"{limit:,}" for limit in LIMITS[page]]
