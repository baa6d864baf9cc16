"""Lets earlier releases' pickles load. They name private classes, which have since moved or gone.

Importing this module makes each name in MOVED appear in its old module, whether or not that module
still exists. Nothing is loaded until a pickle asks for it.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# "module:name" as a pickle has it, and where that is now. Both leave out "tilecode.", so a public
# name stands alone. A class that is gone becomes "_legacy.pickles:Relic".
MOVED = {
    # Release 1.
    "_bulk:Playouts": "Playouts",
    "_frame:Frame": "Frame",
    "_frame:Removal": "Removal",
    "_game:Game": "Game",
    "_game:Trace": "Trace",
    "_machine.machine:Machine": "Machine",
    "_machine.machine:Variation": "Variation",
    "_move:Move": "Move",
    "_pieces:Agent": "Agent",
    "_pieces:Copy": "Copy",
    "_pieces:Line": "Line",
    "_pieces:Player": "Player",
    "_pieces:Tile": "Tile",
    "_pieces:Write": "Write",
    "_position:Position": "Position",
    "_review.reason:Reason": "Reason",
    "_review.result:Review": "Review",
    "_review.result:Verdict": "Verdict",
    "_rules:Rules": "Rules",
    "_selfplay.folder:Folder": "_shards.folder:Folder",
    "_selfplay.folder:ShardFile": "_shards.folder:ShardFile",
    "_selfplay.lineup:Lineup": "_legacy.pickles:Relic",
    "_selfplay.players:RandomChooser": "_players.choosers:RandomChooser",
    "_selfplay.players:TimedChooser": "_players.choosers:TimedChooser",
    "_selfplay.settings:Engine": "_players.identity:Build",
    "_selfplay.settings:SelfPlay": "_shards.settings:SelfPlay",
    "_selfplay.settings:Settings": "_shards.settings:Settings",
    "_selfplay.training:TrainingBatch": "dataset:TrainingBatch",
    "_snapshot:_restore": "Snapshot._restore",
    # Release 2 gave these their public path only once a program had asked for one by name.
    "_arena.interrupts:Interrupted": "Interrupted",
    "_arena.matches.result:Match": "Match",
    "_arena.matches.scores:Standing": "Standing",
    "_arena.ratings:Estimate": "Estimate",
    "_arena.sweep:Sweep": "Sweep",
    "_arena.sweep:SweepCell": "SweepCell",
    "_batch.batch:Batch": "Batch",
    "_batch.batch:Step": "Step",
    "_batch.search:SearchResult": "SearchResult",
    "_batch.symmetry:Symmetry": "Symmetry",
    "_report.report:Balance": "Balance",
    "_report.report:Report": "Report",
    "_shards.totals:SelfplaySummary": "SelfplaySummary",
    # The rest of release 2.
    "_arena.matches.scores:Played": "_players.fixture:Played",
    "_players.lineup:Lineup": "_legacy.pickles:Relic",
    "_players.players:OneAtATime": "_players.choosers:OneAtATime",
    "_players.players:RandomChooser": "_players.choosers:RandomChooser",
    "_players.players:TimedChooser": "_players.choosers:TimedChooser",
    "_shards.settings:Engine": "_players.identity:Build",
    "_shards.training:TrainingBatch": "dataset:TrainingBatch",
    "envs._vector:TilecodeBatchEnv": "envs.gymnasium:TilecodeBatchEnv",
}


class Relic:
    """What a pickle held of a class that is gone, for its holder's `__setstate__` to convert.

    A NamedTuple's fields are in `args`. Anything else is in `state`: a dict of its attributes or,
    for a frozen dataclass with slots, a list of its fields.
    """

    args: tuple[Any, ...]
    state: Any = None

    def __new__(cls, *args: object) -> Relic:
        relic = super().__new__(cls)
        relic.args = args
        return relic

    def __setstate__(self, state: object) -> None:
        self.state = state

    def __exit__(self, *_: object) -> None:
        """A pickled ExitStack names this method of each context that it held."""


def game_state(state: dict[str, Any]) -> dict[str, Any]:
    return {"comments": {}, "grades": {}, "variations": {}} | state


def machine_state(state: dict[str, Any] | list[int]) -> dict[str, Any]:
    return dict(zip(("level", "seed"), state, strict=False)) if isinstance(state, list) else state


def _find(module: str, name: str) -> object:
    new = MOVED.get(f"{module.removeprefix('tilecode.')}:{name}")
    if new is None:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    from pkgutil import resolve_name

    return resolve_name(f"tilecode.{new}" if ":" in new else f"tilecode:{new}")


def _with_packages(module: str) -> list[str]:
    parts = module.split(".")
    return ["tilecode." + ".".join(parts[: count + 1]) for count in range(len(parts))]


_OLD_MODULES = {name for old in MOVED for name in _with_packages(old.partition(":")[0])}


class _OldModules:
    """The import hook. It passes over every module that MOVED does not name."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _OLD_MODULES:
            return None
        others = (one for one in sys.meta_path if not isinstance(one, _OldModules))
        found = (one.find_spec(name, path, target) for one in others if hasattr(one, "find_spec"))
        spec = next(filter(None, found), None) or ModuleSpec(name, None, is_package=True)
        spec.loader = _Loader(spec.loader)  # type: ignore[assignment]
        return spec


class _Loader:
    """Runs the module, if it still exists, with a `__getattr__` that knows its old names."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_find, module.__name__)
        if self._real is not None:
            self._real.exec_module(module)

    def __getattr__(self, name: str) -> object:
        """Tools ask a loader for the module's source and data files."""
        return getattr(self._real, name)


sys.meta_path.insert(0, _OldModules())
