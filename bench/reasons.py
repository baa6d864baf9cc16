"""How often a review faults a pick, and how often a reason is only "a judgement".

    python bench/reasons.py

Each player meets level 3 from both seats on `even`, making its own picks.
"""

import argparse
import tempfile
from pathlib import Path

from command import run

import tilecode as tc


def share(some: int, total: int) -> str:
    return f"{some:,} of {total:,} ({some / max(1, total):.1%})"


def row(player: str, games: int, reviewer: tc.Machine) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "games.tcg")
        options = "--rules", "even", "--games", games, "--own-picks", "--out", file
        run("match", player, "level:3", *options)
        verdicts = [
            verdict
            for game in tc.read_games(file)
            for verdict in tc.review(game, reviewer).verdicts
            if game.tags[verdict.player.name] == player
        ]
    picks = [verdict for verdict in verdicts if verdict.position.is_writing]
    faulted = sum(verdict.reason is not None for verdict in picks)
    reasons = [verdict.reason.text for verdict in verdicts if verdict.reason]
    vague = sum("judgement" in text for text in reasons)
    return f"| `{player}` | {share(faulted, len(picks))} | {share(vague, len(reasons))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--games", type=int, default=100, help="for each player")
    parser.add_argument("--level", type=int, default=3, help="of the review")
    options = parser.parse_args()
    print("| player | picks faulted | reasons that are only a judgement |\n|---|--:|--:|")
    for player in ("random", "level:0", "level:1", "level:2"):
        print(row(player, options.games, tc.Machine(options.level)), flush=True)


if __name__ == "__main__":
    main()
