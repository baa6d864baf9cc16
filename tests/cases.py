"""The machine-generated conformance cases in `data/`."""

import json
from pathlib import Path


def load(name):
    lines = (Path(__file__).parent / "data" / f"{name}.jsonl").read_text("utf-8").splitlines()
    assert lines
    return [json.loads(line) for line in lines]
