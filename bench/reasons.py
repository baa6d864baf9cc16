"""What reviews say of each level: its accuracy, its faulted picks, and how many reasons are vague.

    python bench/reasons.py

Each player meets level 3 from both seats on `even`, making its own picks.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from command import run

import tilecode as tc

PLAYERS = ("random", "level:0", "level:1", "level:2", "level:4", "level:5")


def mean(scores: list[float]) -> str:
    """With its 95% interval."""
    error = 1.96 * statistics.stdev(scores) / len(scores) ** 0.5
    return f"{statistics.mean(scores):.1f} ± {error:.1f}"


def row(player: str, games: int, reviewer: tc.Machine) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "games.tcg")
        options = "--rules", "even", "--games", games, "--own-picks", "--workers", 1, "--out", file
        run("match", player, "level:3", *options)
        reviews = [
            (tc.review(game, reviewer), tc.Player.A if game.tags["A"] == player else tc.Player.B)
            for game in tc.read_games(file)
        ]
    verdicts = [one for review, seat in reviews for one in review.verdicts if one.player is seat]
    picks = [verdict.reason is not None for verdict in verdicts if verdict.position.is_writing]
    vague = ["judgement" in verdict.reason.text for verdict in verdicts if verdict.reason]
    cells = [
        mean([review.accuracy(seat, "picks") for review, seat in reviews]),
        mean([review.accuracy(seat, "turns") for review, seat in reviews]),
        f"{statistics.mean(picks):.1%}",
        f"{sum(vague)} of {len(vague)}",
    ]
    return f"| `{player}` | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("players", nargs="*", default=PLAYERS)
    parser.add_argument("--games", type=int, default=20, help="for each player")
    parser.add_argument("--level", type=int, default=4, help="of the review")
    options = parser.parse_args()
    print("| player | accuracy in picks | in turns | picks faulted | reasons that only judge |")
    print("|---|--:|--:|--:|--:|")
    for player in options.players:
        print(row(player, options.games, tc.Machine(options.level)), flush=True)


if __name__ == "__main__":
    main()
