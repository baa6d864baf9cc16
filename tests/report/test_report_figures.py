"""Each figure of the report equals one worked out slowly from the games' traces."""

import json
import math
import statistics
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from report_folders import TINY, random_actions, write_folder

import cases
import tilecode as tc
from tilecode import _core
from tilecode._report.estimates import Estimator, combined
from tilecode._report.summary import level_komi

DATA = Path(__file__).parents[1] / "data"
RULES = tc.Rules(size=4, stock=7, event=5, patch=1, komi=2)


def played(rules, actions):
    game, positions = tc.Game(tc.Position(rules)), []
    for action in actions:
        positions.append(game.position)
        game.play(action)
    return game, [*positions, game.position]


score, slope = Estimator().score, Estimator().slope


def a_score(position):
    return {tc.Player.A: 1, tc.Player.B: 0, None: 0.5}[position.winner]


@pytest.fixture(scope="module")
def chosen():
    """Random games, and among them those with the most of each rare thing."""
    actions, _, winners, tallies = _core.random_games(tc.Position(RULES), 1, 0, 6000, 0)
    rare = np.argsort(tallies.reshape(len(tallies), -1), axis=0, kind="stable")[-3:]
    rows = {*range(30), *rare.flat, *np.flatnonzero(winners == -1)[:3]}
    return actions[sorted(rows)].tolist()


@pytest.fixture(scope="module")
def games(chosen):
    return [played(RULES, actions) for actions in chosen]


@pytest.fixture(scope="module")
def folder(chosen, tmp_path_factory):
    forfeited = [chosen[0][:30], []]
    path = tmp_path_factory.mktemp("figures") / "games"
    return write_folder(path, RULES, [*chosen[:9], *forfeited, *chosen[9:]], shard_size=16)


@pytest.fixture(scope="module")
def report(folder, figures):
    return figures(folder)[0]


def test_results_and_margins(report, games):
    ends = [game.position for game, _ in games]
    seats, winners = report["seats"], Counter(end.winner for end in ends)
    assert (report["games"], report["forfeits"]) == (len(games), 2)
    assert [seats["a_wins"], seats["b_wins"], seats["draws"]] == [winners[k] for k in (0, 1, None)]
    assert seats["draw_share"]["value"] == winners[None] / len(games) > 0
    assert seats["a_score"]["value"] == pytest.approx(statistics.mean(map(a_score, ends)))
    assert seats["mean_points"] == pytest.approx(np.mean([end.points for end in ends], axis=0))
    margins, found = [end.points[0] - end.points[1] for end in ends], report["margins"]
    assert seats["won_on_tiles"] == margins.count(0) - winners[None]
    assert Counter(dict(zip(found["values"], found["games"], strict=True))) == Counter(margins)
    assert found["mean"] == pytest.approx(statistics.mean(margins))
    assert found["deviation"] == pytest.approx(statistics.pstdev(margins))
    assert found["median"] == statistics.median_low(margins)


def test_the_komi_curve_is_what_playing_with_that_komi_gives(report, chosen):
    curve = {point["komi"]: point["a_score"]["value"] for point in report["komi"]["curve"]}
    for komi in range(6):
        scores = []
        for actions in chosen:
            position = tc.Position(replace(RULES, komi=komi))
            for action in actions:
                position = position.play(action)
            scores.append(a_score(position))
        assert curve[komi] == pytest.approx(statistics.mean(scores))
    assert abs(curve[report["komi"]["level"]] - 0.5) == min(abs(s - 0.5) for s in curve.values())


def test_the_level_komi_of_known_margins():
    endings = {(4, 0): 30, (5, 0): 20, (5, 1): 20, (6, 1): 30}
    found = level_komi(endings, 3, Estimator())
    assert (found["level"], found["allowed"], found["crossing"]["value"]) == (8, True, 8)
    assert 7 < found["crossing"]["low"] < 8 < found["crossing"]["high"] < 9
    found = level_komi({(-5, 2): 1}, 3, Estimator())
    assert (found["level"], found["allowed"], found["crossing"]["low"]) == (-2, False, None)


def test_the_lead(report, games):
    changes, led, held = Counter(), Counter(), Counter()
    for game, positions in games:
        leads = [position.points[0] - position.points[1] for position in positions[24::2]]
        changes[sum(a * b < 0 for a, b in pairwise(lead for lead in leads if lead))] += 1
        for turn, lead in enumerate(leads[1:]):
            led[turn] += lead != 0
            held[turn] += lead != 0 and game.position.winner == (lead < 0)
    found = report["lead_changes"]
    assert Counter(dict(zip(found["values"], found["games"], strict=True))) == changes
    assert report["leader_wins"] == [held[turn] / led[turn] for turn in range(RULES.turns)]


def test_branching(report, games):
    widths = np.array([[len(p.legal_actions()) for p in positions[:-1]] for _, positions in games])
    found = report["branching"]
    assert found["mean_by_ply"] == pytest.approx(widths.mean(axis=0))
    assert found["p90_by_ply"] == np.quantile(widths, 0.9, axis=0, method="inverted_cdf").tolist()
    assert found["picks"] == pytest.approx(widths[:, :24].mean())
    assert found["moves"] == pytest.approx(widths[:, 24:].mean())
    assert found["log10_tree"] == pytest.approx(np.log10(widths).sum(axis=1).mean())


def firings(frame):
    for removal in frame.removals:
        yield f"{removal.by}_{frame.op.lower()}", removal.owner
    for copy in frame.copies:
        yield "sub", copy.owner
    if frame.op in ("PATCH", "PASS"):
        yield frame.op.lower(), frame.player
    if frame.op == "LINE" and frame.squares:
        yield "write", frame.code[frame.line - 1].then.colour


def test_mechanisms(report, games):
    counts = defaultdict(lambda: np.zeros((len(games), RULES.turns, 2)))
    for index, (game, _) in enumerate(games):
        for frame in game.trace:
            for name, player in firings(frame):
                counts[name][index, (frame.ply - 24) // 2, player] += 1
    assert set(counts) == set(report["mechanisms"])  # So these games show every one.
    for name, found in report["mechanisms"].items():
        assert found["per_game"] == pytest.approx(counts[name].sum() / len(games))
        assert found["per_game_by_seat"] == pytest.approx(counts[name].sum(axis=1).mean(axis=0))
        assert found["per_game_by_turn"] == pytest.approx(counts[name].sum(axis=2).mean(axis=0))
        firsts = [turns.argmax() + 1 for turns in counts[name].any(axis=2) if turns.any()]
        assert found["games_share"]["value"] == len(firsts) / len(games)
        assert found["median_first_turn"] == statistics.median_low(firsts)


def test_squares(report, games):
    ops = {
        "PLACE": "placed",
        "LINE": "overwritten",
        "EVENT": "burned",
        "HACK": "hacked",
        "SUB": "subbed",
    }
    counts = defaultdict(Counter)
    for game, _ in games:
        counts["left"].update(list(game.position.board))
        for frame in game.trace:
            counts[ops.get(frame.op)].update(frame.squares)
    for name, ranks in report["squares"].items():
        assert counts[name]
        assert ranks == [[counts[name][f + r] / len(games) for f in "abcd"] for r in "1234"]


def kinds(line):
    """Where the report has this LINE."""
    owner = line.then.colour
    if line.this.colour == owner:
        family = "renew" if line.this.shape == line.then.shape else "reshape"
    else:
        family = "capture" if line.if_.colour == owner else "defect"
    yield (family,)
    for slot, tile in zip(("if", "this", "then"), line, strict=True):
        yield family, "by_slot", slot, tile.shape
    yield family, "by_line", ",".join("AB"[tile.colour != owner] + tile.shape for tile in line)


def test_kinds_of_line(report, games):
    surplus = defaultdict(lambda: np.zeros(len(games)))
    for index, (_, positions) in enumerate(games):
        for line in positions[24].code:
            for kind in kinds(line):
                surplus[kind][index] += 1 - 2 * line.then.colour
    scores = [a_score(game.position) for game, _ in games]
    assert len(surplus) > 200
    for kind, counts in surplus.items():
        if counts.any():
            found = report["lines"]
            for key in kind:
                found = found[key]
            assert found["games"] == np.count_nonzero(counts)
            expected = np.polyfit(np.sign(counts), scores, 1)[0]
            assert found["edge"]["value"] == pytest.approx(expected, abs=1e-9)


def test_intervals_are_wilsons():
    for wins, games in [(81, 263), (1, 29), (500_000, 10**6)]:
        found = score(wins, games - wins)
        for limit in (found["low"], found["high"]):
            z = abs(wins / games - limit) / math.sqrt(limit * (1 - limit) / games)
            assert statistics.NormalDist().cdf(z) == pytest.approx(0.975)
    assert (score(0, 20)["low"], score(20, 0)["high"]) == (0, 1)


def test_intervals_of_differences_and_slopes_cover_the_truth_19_times_in_20():
    rng, differences, slopes = np.random.default_rng(0), 0, 0
    sizes = {1: 200, 0: 80, -1: 15}
    for _ in range(2000):
        wins = {x: rng.binomial(size, 0.6 + 0.1 * x) for x, size in sizes.items()}
        results = {x: (wins[x], size - wins[x], 0) for x, size in sizes.items()}
        found = slope(results)
        slopes += found["low"] < 0.1 < found["high"]
        found = combined((1, score(*results[1])), (-1, score(*results[0])))
        differences += found["low"] < 0.1 < found["high"]
    assert 1860 < slopes < 1940
    assert 1860 < differences < 1940
    assert slope({1: (3, 4, 0), 0: (0, 0, 0)}) is None


def test_folders_are_studied_apart_and_compared_with_the_first(report, folder, figures, tmp_path):
    other = write_folder(tmp_path / "other", TINY, random_actions(TINY, 30))
    first, second = figures(other, folder)
    change = second["seats"].pop("a_score_change")
    assert second | {"seats": second["seats"] | {"a_score_change": None}} == report
    assert (
        change["value"] == second["seats"]["a_score"]["value"] - first["seats"]["a_score"]["value"]
    )


def test_neither_threads_nor_shards_change_a_figure(report, folder, run, chosen, figures, tmp_path):
    for workers in (1, 5):
        assert json.loads(run(folder, "--json", "--workers", workers).stdout)["folders"] == [report]
    whole = figures(write_folder(tmp_path / "whole", RULES, chosen))[0]
    assert whole | {"folder": str(folder), "forfeits": 2} == report


def flattened(value, path=()):
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from flattened(each, (*path, key))
    else:
        yield path, value


def sample_games():
    """The rules and the actions of four stored games."""
    quick = tc.Rules.named("quick")
    stored = [case for case in cases.load("games") if case["start"] == tc.Position(quick).text()]
    return quick, [
        [tc.Move.from_text(m).action for m in case["moves"].split()] for case in stored[:4]
    ]


def test_format_1_keeps_every_figure_of_its_sample(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_folder(tmp_path / "sample", *sample_games())
    sample = dict(flattened(json.loads((DATA / "report1.json").read_text(encoding="utf-8"))))
    found = dict(flattened(json.loads(run("sample", "--json").stdout)))
    del sample["version",]
    assert {path: found[path] for path in sample} == pytest.approx(sample)
