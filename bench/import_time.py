"""How long `import tilecode` takes beside `import numpy`, which it includes.

    pip install .
    python bench/import_time.py

Each import is timed inside a new interpreter, so Python's own start is not counted. They take
turns, so that a busy spell on the machine slows both alike.
"""

import argparse
import statistics
import subprocess
import sys
from importlib.metadata import version

from hardware import describe

TIMER = "import time; t = time.perf_counter(); import {}; print(time.perf_counter() - t)"


def seconds(module: str) -> float:
    return float(subprocess.check_output([sys.executable, "-c", TIMER.format(module)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rounds", type=int, default=40)
    rounds = parser.parse_args().rounds
    seconds("tilecode")  # The first import may compile the modules.
    pairs = [(seconds("numpy"), seconds("tilecode")) for _ in range(rounds)]
    numpy, tilecode = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"{describe()}; NumPy {version('numpy')}; medians of {rounds}")
    print(f"import numpy     {1000 * numpy:6.1f} ms")
    print(f"import tilecode  {1000 * tilecode:6.1f} ms  {tilecode / numpy:.2f} x (target: 1.5)")


if __name__ == "__main__":
    main()
