"""Runs one Python harness under Atheris: `drive.py TARGET [libFuzzer's arguments]`."""

import importlib
import sys

import atheris

program, target, *arguments = sys.argv
with atheris.instrument_imports(include=["tilecode"]):
    harness = importlib.import_module(f"fuzz_{target}")
atheris.Setup([program, *arguments], harness.check)
atheris.Fuzz()
