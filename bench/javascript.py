"""The JavaScript package in Node: its size, its start-up time, and its playouts against native.

release/npm && python bench/javascript.py
"""

import json
import os
import statistics
import subprocess
import tempfile
import time

from hardware import describe
from released import ROOT

import tilecode as tc

GAMES = 100_000
PROGRAM = f"""
const began = performance.now();
const {{ Position }} = await import("tilecode-engine");
const start = Position.start("standard");
start.choose({{ level: 3 }});
const ready = performance.now();
start.playouts({GAMES} / 10);  // The compiler's second tier takes over meanwhile.
const warm = performance.now();
start.playouts({GAMES});
console.log(JSON.stringify([ready - began, (performance.now() - warm) / 1000]));
"""


def main() -> None:
    (packed,) = (ROOT / "dist" / "npm").glob("*.tgz")
    os.environ["TILECODE_ISA"] = "simd128"
    starts, ratios = [], []
    with tempfile.TemporaryDirectory() as folder:
        install = ["npm", "install", "--silent", "--no-audit", "--prefix", folder, str(packed)]
        subprocess.run(install, check=True)
        for _ in range(5):
            node = ["node", "--input-type=module", "-e", PROGRAM]
            milliseconds, seconds = json.loads(subprocess.check_output(node, cwd=folder))
            began = time.perf_counter()
            tc.playouts(tc.Position("standard"), GAMES, threads=1)
            ratios.append((time.perf_counter() - began) / seconds)
            starts.append(milliseconds)
    print(f"{describe()}\npacked: {packed.stat().st_size / 1e6:.2f} MB (target at most 1)")
    print(f"from import to a first move: {statistics.median(starts):.0f} ms")
    print(f"playouts: {statistics.median(ratios):.2f} of native simd128 (target 0.5)")


if __name__ == "__main__":
    main()
