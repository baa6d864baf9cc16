"""Trains the shipped weights further, on every preset and on random settings.

    python release/train_shipped.py MINUTES [--workers W] [--cluster ADDRESS]

After a stop, the same command goes on. The shipped file is replaced only at the end.
"""

import argparse
from pathlib import Path

from tilecode._game.rules import PRESETS
from tilecode._training.run import train_on
from tilecode._training.syllabus import Syllabus

ROOT = Path(__file__).resolve().parent.parent
SHIPPED = ROOT / "python" / "tilecode" / "_machine" / "shipped.weights"
OUT = ROOT / "build" / "shipped.weights"
SHARES = {"fair": 36, "even": 22, "standard": 17, "quick": 11}
SYLLABUS = Syllabus({PRESETS[name]: share for name, share in SHARES.items()} | {None: 14})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("minutes", type=float)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--cluster")
    OUT.parent.mkdir(exist_ok=True)
    print(train_on(SYLLABUS, out=OUT, weights=SHIPPED, **vars(parser.parse_args())))
    OUT.replace(SHIPPED)


if __name__ == "__main__":
    main()
