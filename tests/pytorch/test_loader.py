"""The manual's DataLoader gives each stored position once an epoch, in a new order each time."""

import json
import subprocess
import sys

import pytest

import tilecode as tc
from slow_search import TINY

# It follows the example, and reads its loader again.
REPORT = """
    import json
    epochs = [[(b.games * 1000 + b.plies).tolist() for b in loader] for _ in range(2)]
    print(json.dumps([sum(epoch, []) for epoch in epochs]))
    assert isinstance(batch.policies, torch.Tensor)
"""


@pytest.mark.parametrize(
    ("method", "workers", "games"), [("spawn", 2, 50), ("fork", 3, 2), ("fork", 0, 20)]
)
def test_the_example(method, workers, games, example, tmp_path):
    out = tmp_path / "games"
    tc.selfplay(games=games, rules=TINY, out=out, search=True, shard_size=16, workers=1)
    program = example("DataLoader")
    assert "num_workers=4" in program
    loader = f"num_workers={workers}" + f", multiprocessing_context={method!r}" * bool(workers)
    (tmp_path / "load.py").write_text(program.replace("num_workers=4", loader) + REPORT)
    done = subprocess.run(
        [sys.executable, "load.py"], cwd=tmp_path, stdout=subprocess.PIPE, check=True, timeout=200
    )
    first, second = json.loads(done.stdout.splitlines()[-1])
    every = [1000 * game + ply for game in range(games) for ply in range(TINY.plies)]
    assert sorted(first) == sorted(second) == every
    assert first != second
