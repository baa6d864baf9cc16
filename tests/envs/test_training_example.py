"""The example learns to beat `random`, and its result plays as a `python:` PLAYER."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "train_policy.py"


def test_it_trains_and_plays(tmp_path):
    def python(command):
        return subprocess.run(
            [sys.executable, *command.split()],
            cwd=tmp_path,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            check=True,
            stdout=subprocess.PIPE,
            text=True,
        ).stdout

    (tmp_path / "examples").mkdir()
    shutil.copy(EXAMPLE, tmp_path / "examples")
    printed = python("examples/train_policy.py --rules quick --rounds 4")
    shares = [float(share) for share in re.findall(r"wins ([\d.]+)%", printed)]
    assert len(shares) == 2
    assert min(shares) > 75
    result = python(
        "-m tilecode match python:examples.train_policy:Policy random "
        "--rules quick --games 20 --seed 1 --workers 1 --json"
    )
    policy, _ = json.loads(result)["players"]
    assert policy["name"].startswith("python:")
    assert policy["forfeits"] == 0
    assert policy["score_interval"][0] > 0.5
