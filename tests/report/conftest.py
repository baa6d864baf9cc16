"""Small self-play folders, and the command."""

import json

import pytest
from typer.testing import CliRunner

from tilecode._cli import app


@pytest.fixture(scope="session")
def run():
    return lambda *args: CliRunner().invoke(app, ["report", *map(str, args)])


@pytest.fixture(scope="session")
def figures(run):
    def of(*folders):
        done = run(*folders, "--json")
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout)["folders"]

    return of
