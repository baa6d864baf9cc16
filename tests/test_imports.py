"""Imports point one way, as docs/architecture.md lays them out."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import tilecode as tc

PACKAGE = Path(tc.__file__).parent
# Lowest first. A part imports only from the layers before its own.
LAYERS = [
    {"_checks", "_cores", "_extras", "_isa", "_text"},
    {"_game"},
    {"_formats"},
    {"_batch"},
    {"_machine"},
    {"_players"},
    {"_runs"},
    {"_shards"},
    {"_arena"},
    {"_analysis", "_report", "_training", "dataset", "envs"},
    {"_sweep", "_table"},
    {"_web"},
    {"__init__"},
    {"_cli"},
    {"__main__"},
]
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imports_in(source):
    """Our own modules that it imports anywhere: inside functions, and for annotations, too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "a relative import would be overlooked here"
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                top, _, name = (prefix + alias.name).partition(".")
                if top == "tilecode" and name.partition(".")[0] != "_core":
                    yield name if name in MODULES else name.rpartition(".")[0] or "__init__"


GRAPH = {name: set(imports_in(path.read_bytes())) for name, path in MODULES.items()}


def test_imports_are_seen_wherever_they_stand():
    source = "def f():\n import tilecode._game.svg\nif TYPE_CHECKING:\n from tilecode import _text"
    assert set(imports_in(source)) == {"_game.svg", "_text"}


def test_there_is_no_cycle():
    assert set(TopologicalSorter(GRAPH).static_order()) == set(MODULES)


def test_a_part_imports_only_from_lower_layers():
    height = {part: index for index, layer in enumerate(LAYERS) for part in layer}
    part = {name: name.partition(".")[0] for name in MODULES}
    links = [(a, b) for a in GRAPH for b in GRAPH[a] if part[a] != part[b]]
    # `_legacy` has a module behind each layer's readers, so it has no layer of its own.
    links = [(a, b) for a, b in links if "_legacy" not in (part[a], part[b])]
    assert ("_game.game", "_checks") in links
    upward = [(a, b) for a, b in links if height[part[a]] <= height[part[b]]]
    # The environments are written as a user would write them, on the public names.
    assert not [(a, b) for a, b in upward if (part[a], b) != ("envs", "__init__")]


def test_games_records_and_codes_need_no_numpy():
    program = """if True:
        import sys
        sys.modules["numpy"] = None
        import tilecode as tc
        from tilecode._formats import gamecode
        for game in tc.read_games(sys.argv[1]):
            assert game.trace and game.position.svg()
            assert next(tc.parse_games(game.record())).moves == game.moves
            assert gamecode.decode(gamecode.encode(game)).game.moves == game.moves
    """
    sample = Path(__file__).parent / "data" / "format1.tcg"
    subprocess.run([sys.executable, "-c", program, sample], check=True)
