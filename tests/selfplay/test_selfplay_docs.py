"""docs/selfplay.md gives the real columns, and its examples of reading run."""

import re
from pathlib import Path

import pyarrow.parquet as pq
from selfplay_runs import TINY

import tilecode as tc
from tilecode._selfplay.bulk import play_to_folder
from tilecode._selfplay.settings import SelfPlay
from tilecode.dataset import TrainingBatch

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "selfplay.md").read_text(encoding="utf-8")


def section(heading):
    return PAGE.partition(f"# {heading}\n")[2].partition("\n## ")[0]


def names_in_table(text):
    return re.findall(r"`(\w+)`", "".join(re.findall(r"^\|[^|]*", text, re.MULTILINE)))


def test_the_reading_examples_run_and_the_tables_are_complete(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    play_to_folder(SelfPlay(("level:1", "level:1"), 0, TINY, search=True), 12, "games", workers=1)
    found = {}
    for source in re.findall(r"```python\n(.*?)```", section("Reading a folder"), re.DOTALL):
        exec(source, found)
    assert len(list(tc.read_games("close.tcg"))) == len(found["close"].fetchall()) > 0
    assert len(found["inputs"]) == 10 * 30
    assert names_in_table(section("Format 1")) == pq.read_table("games").column_names
    assert names_in_table(section("Reading a folder")) == list(TrainingBatch._fields)
