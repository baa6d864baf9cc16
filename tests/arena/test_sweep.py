"""What a sweep tells a designer: levels, the course of play, the ranking, pictures and reports."""

import pytest

import tilecode as tc
from machine_games import SAMPLE_WEIGHTS, lively
from tilecode.dataset import Dataset

RULES = "size=5 stock=4 event=3 patch=2"
QUIET = {"progress": False, "workers": 1}


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    out = tmp_path_factory.mktemp("sweep")
    axes = {"patch": [1, 2], "komi": [30, 1, 6], "level": [0, 2]}
    return out, tc.sweep(axes, games=16, rules=RULES, out=out, **QUIET)


def earned(game, player):
    fees = sum(f.op == "PATCH" and f.player != player for f in game.trace) * game.start.rules.patch
    return game.position.points[player] - game.start.points[player] - fees


def test_a_cell_has_its_level_and_what_its_games_show(grid):
    for cell in grid[1].as_dict()["cells"]:
        data = Dataset(cell["folder"])
        assert data.players == (f"level:{cell['level']}",) * 2
        games = list(data)
        nothing = sum(not all(earned(game, player) for player in tc.Player) for game in games)
        assert cell["earns_nothing"]["either"]["value"] == nothing / 16
        patched = sum(any(frame.op == "PATCH" for frame in game.trace) for game in games)
        assert cell["mechanisms"]["patch"]["games_share"]["value"] == patched / 16
        (figures,) = tc.report(data).as_dict()["folders"]
        assert all(cell[key] == figures[key] for key in ("mechanisms", "lead_changes", "repeats"))


def test_the_table_ranks_settings_by_their_worst_level(grid):
    cells, ranking = grid[1].cells.values(), grid[1].ranking
    worst = [
        max(abs(c.a_score.score - 0.5) for c in cells if c.rules == rules) for rules in ranking
    ]
    assert worst == sorted(worst)
    assert worst[0] < worst[-1] == 0.5
    rows = [row.split()[:3] for row in str(grid[1]).splitlines()[1:13]]
    assert rows == [[str(r.patch), str(r.komi), level] for r in ranking for level in "02"]


def test_three_axes_get_a_map_for_each_value_of_the_first(grid):
    assert [axes.get_title() for axes in grid[1].plot().axes[:-1]] == ["patch=1", "patch=2"]


def test_a_report_takes_the_sweeps_folder(grid, tmp_path):
    found = tc.report(grid[0], out=tmp_path / "page.html")
    scores = {str(cell.folder): cell.a_score.score for cell in grid[1].cells.values()}
    assert {each.source: each.a_score for each in found.balances} == scores
    page = (tmp_path / "page.html").read_text("utf-8")
    assert all(cell.folder.name in page for cell in grid[1].cells.values())


def test_the_level_keeps_a_players_weights(tmp_path):
    found = tc.sweep({"level": [2]}, f"level:0:{SAMPLE_WEIGHTS}", games=1, out=tmp_path, **QUIET)
    assert Dataset(found.cells[2,].folder).players[1] == f"level:2:{SAMPLE_WEIGHTS}"


def test_a_files_codes_are_played_at_every_point(tmp_path):
    tc.selfplay("random", games=2, rules=RULES, out=(book := tmp_path / "book.tcg"), **QUIET)
    found = tc.sweep({"komi": [0, 5]}, games=2, openings=book, out=tmp_path / "grid", **QUIET)
    for cell in found.cells.values():
        for game, other in zip(Dataset(cell.folder), tc.read_games(book), strict=True):
            assert (game.start.rules, game.moves[:24]) == (cell.rules, other.moves[:24])


def test_what_does_not_suit_is_refused_by_name_before_any_game(tmp_path):
    (book := tmp_path / "book.txt").write_text(lively(30, 0, RULES).text())
    for axes, options, cause in [
        ({"level": [1, 9]}, {}, "level must be from 0 to 8"),
        ({"level": [1]}, {"b": "random"}, "the axis level .* random has none"),
        ({"depth": [1]}, {}, "'depth'; there are .*, level"),
        ({"komi": [3, 4]}, {"openings": book}, "book.txt, opening 1, does not suit .*komi=4"),
    ]:
        with pytest.raises(tc.TilecodeError, match=cause):
            tc.sweep(axes, out=tmp_path / "grid", **options)
        assert not (tmp_path / "grid").exists()
