"""These tests need PyTorch and the `sb3` extra, which `.ci/platforms pytorch` installs."""

import re
from importlib.util import find_spec
from pathlib import Path

import pytest

collect_ignore_glob = [] if find_spec("sb3_contrib") else ["*"]


@pytest.fixture
def example():
    """Gives the Python example in docs/learning.md that has this word."""
    page = (Path(__file__).parents[2] / "docs" / "learning.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    return lambda word: next(block for block in blocks if word in block)
