"""The manual is true: its examples run, its pictures are current, and its links lead somewhere."""

import ast
import doctest
import importlib
import inspect
import pkgutil
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import tilecode as tc
from tilecode import _checks, _core
from tilecode._cli import app
from tilecode._formats import lines, read
from tilecode._game import annotations, bulk, tags
from tilecode._machine import machine

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = {path.name: path.read_text(encoding="utf-8") for path in sorted(DOCS.glob("*.md"))}
MODULES = [
    module.name
    for module in pkgutil.walk_packages(tc.__path__, "tilecode.")
    if (origin := Path(module.module_finder.find_spec(module.name).origin)).suffix == ".py"
    and ">>> " in origin.read_text(encoding="utf-8")
]


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)
    assert found
    return found


@pytest.fixture
def scratch_checkout(tmp_path, monkeypatch):
    (tmp_path / "tests" / "data").mkdir(parents=True)
    shutil.copy(ROOT / "tests" / "data" / "format1.tcg", tmp_path / "tests" / "data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("scratch_checkout")
@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if ">>> " in text])
def test_a_pages_python_examples(page):
    source = re.sub("^```$", "", PAGES[page], flags=re.MULTILINE)
    examples = doctest.DocTestParser().get_doctest(source, {}, page, str(DOCS / page), 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted
    assert not failed


@pytest.mark.parametrize("module", MODULES)
def test_a_modules_docstring_examples(module):
    # From the source, because doctest passes over a class that has its public path as __module__.
    module, runner = importlib.import_module(module), doctest.DocTestRunner()
    for node in ast.walk(ast.parse(inspect.getsource(module))):
        if isinstance(node, ast.Constant) and ">>> " in str(node.value):
            parse = doctest.DocTestParser().get_doctest
            runner.run(parse(node.value, vars(module), module.__name__, None, node.lineno))
    failed, attempted = runner.summarize()
    assert attempted
    assert not failed


@pytest.mark.usefixtures("scratch_checkout")
@pytest.mark.parametrize("page", ["cli.md", "analysis.md"])
def test_a_pages_commands(page):
    for line in "".join(blocks(page, "console")).splitlines():
        done = CliRunner().invoke(app, shlex.split(line.removeprefix("$ tilecode ")))
        assert done.exit_code == 0, (line, done.output)


def test_the_formats_page_gives_canonical_examples():
    for text in blocks("formats.md", "position"):
        assert tc.Position.from_text(text).text() == text.strip()
    for text in blocks("formats.md", "tcg"):
        assert [game.record() for game in tc.parse_games(text)] == [text]
    moves = re.findall(r"^\|.*\| `(\S+)` \|.*\| (\d+) \|$", PAGES["formats.md"], re.MULTILINE)
    assert len(moves) == 5
    assert [(str(tc.Move(int(action))), action) for _, action in moves] == moves


def test_the_formats_page_gives_the_real_limits():
    table = PAGES["formats.md"].partition("### Limits")[2].partition("\n## ")[0]
    limits = [lines.MAX_LINE, tags.MAX_NAME, tags.MAX_VALUE, tags.MAX_TAGS, read.MAX_TITLE_LINES]
    limits += [annotations.MAX_COMMENTS, annotations.MAX_DEPTH, annotations.MAX_SIDE_MOVES]
    assert re.findall(r"\| ([\d,]+) ", table) == [f"{limit:,}" for limit in limits]


def test_the_pictures_are_current():
    drawn = runpy.run_path(str(DOCS / "pictures" / "draw.py"))["pictures"]()
    assert set(drawn) == set(re.findall(r"pictures/([\w-]+)\.svg", PAGES["rules.md"]))
    for name, picture in drawn.items():
        saved = (DOCS / "pictures" / f"{name}.svg").read_text(encoding="utf-8")
        assert saved == picture, "run python docs/pictures/draw.py"


def test_the_readme_lists_every_page_and_its_example_plays_a_game():
    assert set(re.findall(r"\(docs/([\w-]+\.md)\)", README)) == set(PAGES)
    names = {}
    exec(re.search(r"```python\n(.*?)```", README, re.DOTALL)[1], names)
    assert names["game"].is_over


def test_the_limits_page_gives_the_real_limits():
    table = PAGES["limits.md"].partition("## The Python API")[2].partition("## Growth")[0]
    limits = [bulk.MAX_DEPTH, bulk.MAX_GAMES, _core.MAX_THREADS, machine.MAX_NODES]
    limits += [machine.MAX_SECONDS, _core.ACTIONS, _checks.MAX_SEED]
    assert re.findall(r"\| ([\d,]*\d)", table) == [f"{limit:,}" for limit in limits]


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *map(DOCS.joinpath, PAGES)], ids=lambda p: p.name
)
def test_a_pages_links(page):
    text = page.read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
