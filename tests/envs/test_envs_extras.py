"""An adapter whose library is missing says which extra to install."""

import importlib
import sys

import pytest


@pytest.mark.parametrize(
    ("extra", "package"),
    [
        ("gymnasium", "gymnasium"),
        ("openspiel", "pyspiel"),
        ("pettingzoo", "pettingzoo"),
        ("sb3", "stable_baselines3"),
    ],
)
def test_the_hint(extra, package, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.delitem(sys.modules, f"tilecode.envs.{extra}", raising=False)
    with pytest.raises(ImportError, match=rf'pip install ".\[{extra}\]"'):
        importlib.import_module(f"tilecode.envs.{extra}")
