"""Makes the shipped puzzles, from the machine's games against itself.

    python release/make_puzzles.py

The games and all their puzzles stay in build/puzzles, so the same command resumes. Remove that
folder after a change to the weights or the search.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import tilecode as tc
from tilecode._analysis.puzzles.puzzle import SHIPPED, identity

WANTED = 300
# Rings need room to close before an AGENT burns by its size, so the last two have a large `event`.
SOURCES = {
    "fair": 400,
    "even": 140,
    "quick": 600,
    "standard": 80,
    "size=6 stock=6 event=12 komi=1": 140,
    "size=5 stock=5 event=9 komi=1": 80,
}
"""Rules, and how many games."""


def pool(folder: Path, workers: int | None) -> list[tc.Puzzle]:
    found: list[tc.Puzzle] = []
    for seed, (rules, games) in enumerate(SOURCES.items()):
        source = folder / f"games-{seed}"
        tc.selfplay("level:2", games=games, out=source, rules=rules, seed=seed, workers=workers)
        some = tc.puzzles(source, folder / f"puzzles-{seed}.jsonl", workers=workers)
        print(f"{rules}: {some}", flush=True)
        found += some
    return list({identity(puzzle.position): puzzle for puzzle in found}.values())


def traits(puzzle: tc.Puzzle) -> list[object]:
    return [*puzzle.themes, puzzle.difficulty]


def thinned(puzzles: list[tc.Puzzle]) -> list[tc.Puzzle]:
    """Drop one at a time the puzzle whose rarest theme or difficulty is the most common."""
    while len(puzzles) > WANTED:
        counts = Counter(trait for puzzle in puzzles for trait in traits(puzzle))
        puzzles.remove(max(puzzles, key=lambda one: sorted(map(counts.__getitem__, traits(one)))))
    return puzzles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--workers", type=int)
    folder = Path(__file__).parents[1] / "build" / "puzzles"
    folder.mkdir(parents=True, exist_ok=True)
    chosen = thinned(pool(folder, parser.parse_args().workers))
    chosen.sort(key=lambda puzzle: puzzle.difficulty)
    SHIPPED.write_bytes("".join(f"{json.dumps(one.as_dict())}\n" for one in chosen).encode())
    print(len(chosen), Counter(trait for puzzle in chosen for trait in traits(puzzle)))


if __name__ == "__main__":
    main()
