"""Turns a folder's census into the report's figures. docs/report.md defines each of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from tilecode import _core
from tilecode._game.pieces import SHAPES, SLOTS
from tilecode._report.census import FAMILIES, LEVEL, MECHANISMS, SQUARE_MAPS, Census
from tilecode._report.estimates import Estimator, Figures, compared
from tilecode._report.sources import Counted
from tilecode._text import as_typed

if TYPE_CHECKING:
    from numpy.typing import NDArray

FORMAT = 1

# The colours of IF and THIS in each family's LINES, where THEN is A's.
_COLOURS = {"capture": ("A", "B"), "defect": ("B", "B"), "reshape": ("B", "A"), "renew": ("B", "A")}


def summarise(counted: Sequence[Counted]) -> Figures:
    folders = compared(list(map(_folder, counted)))
    return {"format": FORMAT, "version": _core.VERSION, "folders": folders}


def _folder(folder: Counted) -> Figures:
    census = folder.census
    games, sums, size = census.games, census.sums, folder.rules.size
    a_wins, b_wins, draws = results_of(census.endings)
    estimator = Estimator(1 - census.repeats.count / games)
    margins: Counter[int] = Counter()
    for (margin, _), number in census.endings.items():
        margins[margin] += number
    return {
        "folder": as_typed(folder.path),
        "rules": asdict(folder.rules),
        "a": folder.players[0],
        "b": folder.players[1],
        "seed": folder.seed,
        "openings": folder.openings,
        "games": games,
        "forfeits": census.forfeits,
        "partial": census.partial,
        "repeats": census.repeats.count,
        "seats": {
            "a_wins": a_wins,
            "b_wins": b_wins,
            "draws": draws,
            "a_share": estimator.share(a_wins, games),
            "b_share": estimator.share(b_wins, games),
            "draw_share": estimator.share(draws, games),
            "a_score": estimator.score(a_wins, b_wins, draws),
            "won_on_tiles": margins[0] - draws,
            "mean_points": (sums["points"] / games).tolist(),
        },
        "margins": _distribution(margins),
        "komi": level_komi(census.endings, folder.rules.komi, estimator),
        **course_of_play(census),
        "leader_wins": [_leader_wins(table) for table in sums["standings"].tolist()],
        "branching": _branching(sums["branching"], games),
        "squares": dict(
            zip(SQUARE_MAPS, (sums["squares"][:, :size, :size] / games).tolist(), strict=True)
        ),
        "lines": _lines(sums, (a_wins, b_wins, draws), estimator),
    }


def course_of_play(census: Census) -> Figures:
    """What happens in the games, apart from who wins. A sweep's cells have these too."""
    games, sums = census.games, census.sums
    estimator = Estimator(1 - census.repeats.count / games)
    nothing = zip(("a", "b", "either"), sums["earns_nothing"].tolist(), strict=True)
    return {
        "lead_changes": _distribution(census.lead_changes),
        "earns_nothing": {who: estimator.share(count, games) for who, count in nothing},
        "mechanisms": {
            name: _mechanism(sums["fired"][:, index], sums["first"][:, index], games, estimator)
            for index, name in enumerate(MECHANISMS)
        },
    }


def results_of(endings: Mapping[tuple[int, int], int], extra_komi: int = 0) -> list[int]:
    """A's wins, B's wins and draws."""
    results = [0, 0, 0]
    for (margin, tiles), games in endings.items():
        results[tiles if margin == extra_komi else int(margin < extra_komi)] += games
    return results


def level_komi(endings: Mapping[tuple[int, int], int], komi: int, estimator: Estimator) -> Figures:
    """Score the same games again at each komi, from where A wins them all to where B does."""
    margins = [0, *(margin for margin, _ in endings)]
    curve = {
        komi + extra: estimator.score(*results_of(endings, extra))
        for extra in range(min(margins) - 1, max(margins) + 2)
    }

    def unevenness(other: int) -> tuple[float, int]:
        return round(abs(curve[other]["value"] - 0.5), 12), abs(other - komi)

    best = min(curve, key=unevenness)
    least, most = _core.SETTINGS["komi"]
    return {
        "level": best,
        "a_score": curve[best],
        "allowed": least <= best <= most,
        "crossing": {
            part: _crossing({other: each[part] for other, each in curve.items()})
            for part in ("value", "low", "high")
        },
        "curve": [{"komi": other, "a_score": each} for other, each in curve.items()],
    }


def _crossing(falling: Mapping[int, float]) -> float | None:
    """Where a falling curve passes one half, or the middle of where it rests there."""
    if resting := [x for x, y in falling.items() if y == 0.5]:
        return (resting[0] + resting[-1]) / 2
    for (x, before), (_, after) in pairwise(falling.items()):
        if before > 0.5 > after:
            return x + (before - 0.5) / (before - after)
    return None


def _quantile(counts: NDArray[np.int64], level: float) -> Any:
    """Along the last axis, the least index at which this share of the counts is reached."""
    running = counts.cumsum(axis=-1)
    return (running < level * running[..., -1:]).sum(axis=-1).tolist()


def _distribution(games: Mapping[int, int]) -> Figures:
    values = np.arange(min(games), max(games) + 1)
    counts = np.array([games.get(value, 0) for value in values.tolist()])
    mean = np.average(values, weights=counts)
    return {
        "mean": float(mean),
        "deviation": float(np.sqrt(np.average((values - mean) ** 2, weights=counts))),
        "median": int(values[_quantile(counts, 0.5)]),
        "values": values.tolist(),
        "games": counts.tolist(),
    }


def _leader_wins(standings: list[list[int]]) -> float | None:
    led = sum(map(sum, standings[:LEVEL]))
    return (standings[0][0] + standings[1][1]) / led if led else None


def _branching(positions: NDArray[np.int64], games: int) -> Figures:
    widths = np.arange(positions.shape[1])
    means = (positions * widths).sum(axis=1) / np.maximum(1, positions.sum(axis=1))
    return {
        "picks": float(means[: _core.PICKS].mean()),
        "moves": float(means[_core.PICKS :].mean()),
        "log10_tree": float((positions[:, 1:] * np.log10(widths[1:])).sum() / games),
        "mean_by_ply": means.tolist(),
        "p10_by_ply": _quantile(positions, 0.1),
        "p90_by_ply": _quantile(positions, 0.9),
    }


def _mechanism(
    fired: NDArray[np.int64], first: NDArray[np.int64], games: int, estimator: Estimator
) -> Figures:
    return {
        "per_game": int(fired.sum()) / games,
        "per_game_by_seat": (fired.sum(axis=0) / games).tolist(),
        "per_game_by_turn": (fired.sum(axis=1) / games).tolist(),
        "games_share": estimator.share(int(first.sum()), games),
        "median_first_turn": _quantile(first, 0.5) + 1 if first.any() else None,
    }


def _lines(
    sums: Mapping[str, NDArray[np.int64]], results: Sequence[int], estimator: Estimator
) -> Figures:
    def kind(holders: NDArray[np.int64]) -> Figures:
        a_has_more, b_has_more = holders.tolist()
        neither = (np.array(results) - holders.sum(axis=0)).tolist()
        return {
            "games": int(holders.sum()),
            "edge": estimator.slope({1: a_has_more, 0: neither, -1: b_has_more}),
        }

    found: Figures = {}
    for index, family in enumerate(FAMILIES):
        if_, this = _COLOURS[family]
        lines = sums["lines"][index]
        found[family] = kind(sums["families"][index]) | {
            "by_slot": {
                slot: dict(zip(SHAPES, map(kind, shapes), strict=True))
                for slot, shapes in zip(SLOTS, sums["slots"][index], strict=True)
            },
            "by_line": {
                f"{if_}{SHAPES[i]},{this}{SHAPES[j]},A{SHAPES[k]}": kind(lines[i, j, k])
                for i, j, k in np.argwhere(lines.any(axis=(-1, -2))).tolist()
            },
        }
    return found
