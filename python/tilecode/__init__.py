"""tilecode: the tile game whose players first write the CODE that rewrites the BOARD.

Every public name is listed here. Modules whose names start with an underscore are private.
"""

import importlib as _importlib
import sys as _sys
import typing as _typing

# First, because it hooks the import of some of the modules below.
from tilecode._legacy import pickles as _pickles  # noqa: F401

# isort: split
from tilecode._core import VERSION as __version__  # noqa: N811
from tilecode._core import IllegalMoveError, NotationError, TilecodeError
from tilecode._formats.read import parse_games, read_games
from tilecode._game.bulk import Playouts, perft, playouts
from tilecode._game.frame import Frame, Removal
from tilecode._game.game import Game, Trace
from tilecode._game.move import Move
from tilecode._game.pieces import Agent, Copy, Line, Player, Tile, Write
from tilecode._game.position import Position
from tilecode._game.rules import Rules
from tilecode._game.snapshot import Snapshot
from tilecode._machine.machine import Machine, Variation
from tilecode._machine.review import Reason, Review, Verdict, annotate, review

if _typing.TYPE_CHECKING:
    from tilecode._analysis.puzzles.puzzle import Puzzle, read_puzzles
    from tilecode._analysis.puzzles.run import Puzzles, puzzles
    from tilecode._arena.matches.anchor import Rating
    from tilecode._arena.matches.result import Match
    from tilecode._arena.matches.run import match
    from tilecode._arena.matches.scores import Standing
    from tilecode._arena.ratings import Estimate
    from tilecode._arena.selfplay import selfplay
    from tilecode._batch.batch import Batch, Step
    from tilecode._batch.search import SearchResult, search
    from tilecode._batch.symmetry import Symmetry
    from tilecode._report.report import Balance, Report, report
    from tilecode._runs.interrupts import Interrupted
    from tilecode._shards.totals import SelfplaySummary
    from tilecode._sweep.result import Sweep, SweepCell
    from tilecode._sweep.run import sweep
    from tilecode._training.run import train
    from tilecode._training.summary import TrainingSummary

# These need NumPy or an extra, so each is imported from its module when it is first used.
_LAZY = {
    "Balance": "_report.report",
    "Batch": "_batch.batch",
    "Estimate": "_arena.ratings",
    "Interrupted": "_runs.interrupts",
    "Match": "_arena.matches.result",
    "Puzzle": "_analysis.puzzles.puzzle",
    "Puzzles": "_analysis.puzzles.run",
    "Rating": "_arena.matches.anchor",
    "Report": "_report.report",
    "SearchResult": "_batch.search",
    "SelfplaySummary": "_shards.totals",
    "Standing": "_arena.matches.scores",
    "Step": "_batch.batch",
    "Sweep": "_sweep.result",
    "SweepCell": "_sweep.result",
    "Symmetry": "_batch.symmetry",
    "TrainingSummary": "_training.summary",
    "match": "_arena.matches.run",
    "puzzles": "_analysis.puzzles.run",
    "read_puzzles": "_analysis.puzzles.puzzle",
    "report": "_report.report",
    "search": "_batch.search",
    "selfplay": "_arena.selfplay",
    "sweep": "_sweep.run",
    "train": "_training.run",
}

__all__ = [
    "Agent",
    "Balance",
    "Batch",
    "Copy",
    "Estimate",
    "Frame",
    "Game",
    "IllegalMoveError",
    "Interrupted",
    "Line",
    "Machine",
    "Match",
    "Move",
    "NotationError",
    "Player",
    "Playouts",
    "Position",
    "Puzzle",
    "Puzzles",
    "Rating",
    "Reason",
    "Removal",
    "Report",
    "Review",
    "Rules",
    "SearchResult",
    "SelfplaySummary",
    "Snapshot",
    "Standing",
    "Step",
    "Sweep",
    "SweepCell",
    "Symmetry",
    "Tile",
    "TilecodeError",
    "Trace",
    "TrainingSummary",
    "Variation",
    "Verdict",
    "Write",
    "__version__",
    "annotate",
    "match",
    "parse_games",
    "perft",
    "playouts",
    "puzzles",
    "read_games",
    "read_puzzles",
    "report",
    "review",
    "search",
    "selfplay",
    "sweep",
    "train",
]


def _publish(names: _typing.Mapping[str, object]) -> None:
    """Give classes their public path, so that pickles outlive any move of a private module."""
    for name, value in names.items():
        if name in __all__ and isinstance(value, type):
            value.__module__ = __name__


_publish(globals())

if not _typing.TYPE_CHECKING:  # A type checker would take this to mean that every name exists.

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = _importlib.import_module(f"{__name__}.{_LAZY[name]}")
        # A result may hold classes that nobody has asked for by name.
        for home in set(_LAZY.values()):
            if loaded := _sys.modules.get(f"{__name__}.{home}"):
                _publish(dict(vars(loaded)))
        return globals().setdefault(name, getattr(module, name))


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})
