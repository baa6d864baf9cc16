"""The frozen opponents of baselines.cpp, as `python:baselines:two_ply` and `:four_ply`."""

import ctypes
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import tilecode as tc

SOURCE = Path(__file__).resolve().parent
BUILD = SOURCE.parent / "build" / "baselines"


def build() -> None:
    """Compile them, which must be done before they play."""
    for arguments in (
        ["-S", str(SOURCE), "-B", str(BUILD), "-DCMAKE_BUILD_TYPE=Release"],
        ["--build", str(BUILD), "--config", "Release"],
    ):
        subprocess.run(["cmake", *arguments], check=True, stdout=subprocess.DEVNULL)


@cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(str(BUILD / "baselines.module"))


@dataclass(frozen=True)
class Baseline:
    depth: int
    width: int

    def choose(self, position: tc.Position) -> tc.Move:
        return tc.Move(_library().baseline_choose(position.text().encode(), self.depth, self.width))


two_ply = Baseline(depth=2, width=1361)
four_ply = Baseline(depth=4, width=24)
