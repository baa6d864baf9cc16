"""The analysis board, SET UP and puzzles on the built site, as tests/web plays them on a server."""

import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def studies(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "web")
    import studies

    return studies


@pytest.fixture
def visit(host, studies):
    from playwright.sync_api import expect, sync_playwright
    from screen import Screen

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield lambda: Screen(browser, host.url)


@pytest.mark.parametrize("study", ["use_a_board", "set_up_a_position", "retry_a_mistake"])
def test_a_study(studies, visit, study):
    getattr(studies, study)(me := visit())
    assert me.errors == []


def test_puzzles(studies, visit, tmp_path):
    studies.solve_puzzles(me := visit(), visit(), tmp_path)
    assert me.errors == []
