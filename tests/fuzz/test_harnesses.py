"""The Python harnesses still run, on their seeds and without a fuzzer."""

import importlib
from pathlib import Path

import pytest

import tilecode as tc

FUZZ = Path(__file__).parents[2] / "fuzz"


def seeds(target):
    found = [path.read_bytes() for path in sorted((FUZZ / "seeds" / target).iterdir())]
    assert found
    return found


@pytest.mark.parametrize(
    "target", ["record", "game_code", "protocol", "weights", "puzzle", "openings"]
)
def test_a_harness_accepts_its_seeds_and_survives_them_cut_short(target, monkeypatch):
    monkeypatch.syspath_prepend(FUZZ)
    check = importlib.import_module(f"fuzz_{target}").check
    for seed in seeds(target):
        assert check(seed) > 0, seed
        for length in range(0, len(seed), 1 + len(seed) // 16):
            check(seed[:length])


@pytest.mark.parametrize(("target", "kind"), [("move", tc.Move), ("position", tc.Position)])
def test_the_native_seeds_can_be_read(target, kind):
    for seed in seeds(target):
        kind.from_text(seed.decode())
