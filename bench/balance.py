"""How fair some rules are between equal machines, how their games go, and how true the machine's
forecasts are in them.

    python bench/balance.py [RULES ...] [--levels 1:1000 5:400] [--weights FILE] [--seed S]
"""

import argparse
import tempfile
from pathlib import Path
from statistics import fmean

import numpy as np
from hardware import describe
from strength import percent

import tilecode as tc
from tilecode import _core
from tilecode.dataset import Dataset

CHECKED_LEVEL = 4
"""It also plays from random CODES, and has its mechanisms and forecasts checked."""
LEAST_SHARES = {"ring_event": 0.2, "sub": 0.2, "patch": 0.2, "write": 0.8}
LEAST_EARNING = 0.9


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def row(label: str, cell: tc.SweepCell, is_checked: bool = False) -> float:
    """Print it, and return A's score."""
    assert cell.a_score
    shares = [cell.mechanisms[name]["games_share"]["value"] for name in LEAST_SHARES]
    shares += [1 - cell.earns_nothing[seat]["value"] for seat in "ab"]
    marks = [
        f"{share:.0%}{'' if share >= least or not is_checked else ' MISSED'}"
        for share, least in zip(shares, [*LEAST_SHARES.values(), *[LEAST_EARNING] * 2], strict=True)
    ]
    fair = verdict(0.4 <= cell.a_score.score <= 0.6)
    print(
        f"| {label} | {cell.games} | {percent(cell.a_score)} | {fair} | {' | '.join(marks)} |",
        flush=True,
    )
    return cell.a_score.score


def forecasts(data: Dataset) -> None:
    """A's score after the forecasts in each tenth, over the turns."""
    rows = []
    for batch in data.batches():
        assert batch.values is not None
        for_a = np.where(batch.plies % 2, 0.5, -0.5) * [batch.values, batch.outcomes] + 0.5
        rows.append(for_a[:, batch.plies >= _core.PICKS])
    said, scored = np.hstack(rows)
    bands = np.minimum(10 * said, 9).astype(int)
    means = np.array([[each[bands == k].mean() for k in range(10)] for each in (said, scored)])
    print("A's score in each band:", *(f"{mean:.0%}" for mean in means[1]))
    gap = 100 * np.abs(means[0] - means[1]).max()
    print(f"The widest gap to a band's forecast is {gap:.1f} points (5: {verdict(gap <= 5)}).")


def measure(
    rules: tc.Rules, levels: dict[int, int], machine: tc.Machine, seed: int, out: Path
) -> None:
    def cell(level: int, openings: str) -> tc.SweepCell:
        found = tc.sweep(
            {"level": [level]},
            machine,
            games=levels[level],
            rules=rules,
            openings=openings,
            seed=seed,
            out=out / openings,
            progress=False,
        )
        return found.cells[level,]

    columns = ["level", "games", "A's score", "40% to 60%", *LEAST_SHARES, "A earns", "B earns"]
    print(f"\n{rules.text()}\n\n| {' | '.join(columns)} |\n{'|--:' * len(columns)}|")
    scores = {
        level: row(str(level), cell(level, "own"), level == CHECKED_LEVEL) for level in levels
    }
    if CHECKED_LEVEL in levels:
        row(f"{CHECKED_LEVEL}, random CODES", cell(CHECKED_LEVEL, "random"))
        mean = fmean(score for level, score in scores.items() if level >= CHECKED_LEVEL)
        print(f"\nFrom level 4, A scores {mean:.1%} (46% to 54%: {verdict(0.46 <= mean <= 0.54)}).")
        player, games = tc.Machine(CHECKED_LEVEL, weights=machine.weights), levels[CHECKED_LEVEL]
        folder = out / "searches"
        tc.selfplay(
            player, games=games, rules=rules, seed=seed, search=True, out=folder, progress=False
        )
        forecasts(Dataset(folder))


def main() -> None:
    usual = [*(f"{level}:1000" for level in range(1, 5)), "5:400", "6:400"]
    parser = argparse.ArgumentParser(description=__doc__.split("\n\n")[0])
    parser.add_argument("rules", nargs="*", default=list(_core.PRESETS))
    parser.add_argument("--levels", nargs="+", default=usual, metavar="LEVEL:GAMES")
    parser.add_argument("--weights")
    parser.add_argument("--seed", type=int, default=2026)
    options = parser.parse_args()
    levels = {int(level): int(games) for level, games in (x.split(":") for x in options.levels)}
    print(describe())
    for rules in map(tc.Rules.from_text, options.rules):
        with tempfile.TemporaryDirectory() as out:
            measure(rules, levels, tc.Machine(weights=options.weights), options.seed, Path(out))


if __name__ == "__main__":
    main()
