"""`tc.report`, and reports on record files."""

import json
import pickle
import re
import sys
from pathlib import Path

import pytest
from report_folders import TINY, random_actions, write_folder

import tilecode as tc
from tilecode.dataset import Dataset

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_folder(
        tmp_path_factory.mktemp("r") / "games", TINY, [*random_actions(TINY, 60), [960]]
    )


def test_it_gives_what_the_command_prints(folder, run):
    found = tc.report(folder, Dataset(folder), progress=False)
    assert found.as_dict() == json.loads(run(folder, folder, "--json").stdout)
    assert found.as_dict() == tc.report([str(folder), folder]).as_dict()
    assert pickle.loads(pickle.dumps(found)).balances == found.balances
    balance, seats = found.balances[0], found.as_dict()["folders"][0]["seats"]
    assert (balance.rules, balance.games) == (TINY, 60)
    assert balance.a_score == (seats["a_wins"] + seats["draws"] / 2) / 60
    assert balance.interval[0] < balance.a_score < balance.interval[1]


def test_a_record_file_gives_the_figures_of_its_folder(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("tilecode._report.sources._GAMES_AT_A_TIME", 25)
    Dataset(folder).export(tmp_path / "games.tcg")
    ours, theirs = (
        tc.report(each).as_dict()["folders"][0] for each in (tmp_path / "games.tcg", folder)
    )
    assert ours | {"folder": "", "openings": "own"} == theirs | {"folder": ""}


def test_a_file_of_all_sorts_of_games(folder, tmp_path):
    sample = (DATA / "format1.tcg").read_text(encoding="utf-8")
    (file := tmp_path / "club.tcg").write_text(sample + sample.replace("Zoë", "Al"), "utf-8")
    (found,) = tc.report(file).as_dict()["folders"]
    assert (found["games"], found["forfeits"], found["partial"]) == (2, 2, 4)
    assert (found["a"], found["b"], found["seed"]) == ("various", "random", None)
    for text, cause in [
        (sample + Dataset(folder).game(0).record(), r"different rules: .*--game 5"),
        ("AF0@4.then", "holds no game that was played"),
    ]:
        file.write_text(text, "utf-8")
        with pytest.raises(tc.TilecodeError, match=cause):
            tc.report(file)
    with pytest.raises(tc.TilecodeError, match="holds the games"):
        tc.report(file, out=file, force=True)


def test_a_notebook_gets_tables_and_plots_or_else_sentences(monkeypatch):
    found = tc.Report(json.loads((DATA / "report1.json").read_bytes()))
    shown = found._repr_html_()
    assert all(part in shown for part in ("<table", "<img", "<style>.tilecode-report {"))
    assert not re.search("<html|:root|&", shown.partition("</style>")[0])
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert found._repr_html_() is None
    assert "A scores" in repr(found)


@pytest.mark.parametrize(
    ("sources", "error"), [((), tc.TilecodeError), ((3,), TypeError), (([b"x"],), TypeError)]
)
def test_what_is_no_source_is_refused(sources, error):
    with pytest.raises(error, match=r"source|needs a self-play folder"):
        tc.report(*sources)
