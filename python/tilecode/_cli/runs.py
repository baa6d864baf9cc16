"""What the commands that run on workers share."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from tilecode._formats.output import STANDARD_OUTPUT
from tilecode._players import PLAYER_FORMS
from tilecode._runs.interrupts import Interrupted
from tilecode._text import aside

AOption = Annotated[
    str, typer.Option("--a", metavar="PLAYER", help=f"Who plays A: {PLAYER_FORMS}.")
]
SeedOption = Annotated[int, typer.Option(metavar="S", help="The same seed gives the same games.")]
RulesOption = Annotated[
    str | None,
    typer.Option(metavar="R", help='A preset, or settings like "size=7 komi=4".  [default: fair]'),
]
OPENINGS_HELP = "How games begin: own picks, a random CODE, or a file of records or positions."
OpeningsOption = Annotated[str, typer.Option(metavar="own|random|FILE", help=OPENINGS_HELP)]
WorkersOption = Annotated[
    int | None, typer.Option(metavar="W", help="Processes that play.  [default: one a core]")
]
TimeoutOption = Annotated[
    float,
    typer.Option(metavar="SECONDS", help="A player that takes longer over one move forfeits."),
]
BatchSizeOption = Annotated[
    int, typer.Option(metavar="N", help="Games at once, for a PLAYER that has choose_batch.")
]
ClusterOption = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS|local", help="Use this Dask scheduler's workers, or start some."),
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the results as JSON.")]


def takes_standard_output(out: Path | None, as_json: bool) -> bool:
    """Whether `--out` is `-`, which leaves no room for `--json`."""
    if str(out) == STANDARD_OUTPUT and as_json:
        raise typer.BadParameter("--json and --out - cannot share standard output")
    return str(out) == STANDARD_OUTPUT


def use_system_allocator() -> None:
    """Arrow's own keeps tens of megabytes for each thread, and more as a run goes on."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


def show(result: Any, as_json: bool, is_aside: bool = False) -> None:
    """Print a run's results; on standard error if its games have standard output."""
    (aside if is_aside else print)(json.dumps(result.as_dict()) if as_json else str(result))


@contextmanager
def showing_interrupted(as_json: bool, is_aside: bool = False) -> Iterator[None]:
    """Print the results so far, if Ctrl-C or SIGTERM stops the run."""
    try:
        yield
    except Interrupted as interruption:
        show(interruption.result, as_json, is_aside)
        raise
