"""`tilecode sweep`."""

from __future__ import annotations

import re
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from tilecode._arena import BATCH_SIZE
from tilecode._cli import runs
from tilecode._core import NotationError
from tilecode._players import DEFAULT_TIMEOUT
from tilecode._text import as_typed, aside, printable

_HEAT_MAP = "sweep.svg"


def sweep(
    axes: Annotated[
        list[str],
        typer.Argument(metavar="SETTING=VALUES", help="The grid, such as: komi=0..8 level=2,4"),
    ],
    out: Annotated[
        Path,
        typer.Option(
            metavar="FOLDER", help=f"For each point's games, and {_HEAT_MAP}. It resumes."
        ),
    ],
    games: Annotated[int, typer.Option(metavar="N", help="Games at each point.")] = 100,
    a: runs.AOption = "level:1",
    b: Annotated[
        str | None, typer.Option("--b", metavar="PLAYER", help="Who plays B.  [default: as A]")
    ] = None,
    seed: runs.SeedOption = 0,
    rules: runs.RulesOption = None,
    openings: runs.OpeningsOption = "own",
    workers: runs.WorkersOption = None,
    timeout: runs.TimeoutOption = DEFAULT_TIMEOUT,
    batch_size: runs.BatchSizeOption = BATCH_SIZE,
    cluster: runs.ClusterOption = None,
    as_json: runs.JsonOption = False,
) -> None:
    """Measure A's score in self-play over a grid of settings, and draw a heat map."""
    from tilecode._arena import plots
    from tilecode._formats.files import write_whole
    from tilecode._sweep.run import sweep as run

    runs.use_system_allocator()
    with runs.showing_interrupted(as_json):
        result = run(
            _grid(" ".join(axes)),
            a,
            b,
            games,
            out=out,
            rules=rules,
            openings=openings,
            seed=seed,
            workers=workers,
            cluster=cluster,
            timeout=timeout,
            batch_size=batch_size,
        )
    runs.show(result, as_json)
    if find_spec("matplotlib"):
        write_whole(out / _HEAT_MAP, plots.as_svg(result.plot()))
        aside(f"The heat map is {printable(as_typed(out / _HEAT_MAP))}.")
    else:
        aside(
            'For a heat map, run pip install ".[report]" in the checkout, and this command again.'
        )


def _grid(text: str) -> dict[str, chain[int]]:
    grid = {}
    text = re.sub(r" ?(=|\.\.|-) ?", r"\1", " ".join(text.lower().replace(",", " ").split()))
    for axis in re.split(r" (?=[a-z])", text):
        name, _, values = axis.partition("=")
        spans = [
            re.fullmatch(r"([0-9]{1,9})(?:(?:\.\.|-)([0-9]{1,9}))?", v) for v in values.split()
        ]
        ranges = [range(int(each[1]), int(each[2] or each[1]) + 1) for each in spans if each]
        if not ranges or len(ranges) < len(spans) or not all(ranges):
            raise NotationError(
                f"{axis[:60]!r} is not a setting with its values; write patch=1,2 or komi=0..8"
            )
        if name in grid:
            raise NotationError(f"the setting {name[:40]} is given twice")
        grid[name] = chain(*ranges)
    return grid
