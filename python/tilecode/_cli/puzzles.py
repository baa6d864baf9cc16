"""`tilecode puzzles`."""

from pathlib import Path
from typing import Annotated

import typer

from tilecode._cli import runs
from tilecode._cli.source import WeightsOption


def puzzles(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE", help="Records, or a self-play folder; - is standard input."
        ),
    ],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The file of puzzles to make or resume.")
    ],
    weights: WeightsOption = None,
    workers: Annotated[
        int | None, typer.Option(metavar="W", help="Processes that search.  [default: one a core]")
    ] = None,
    cluster: runs.ClusterOption = None,
    force: runs.ForceOption = False,
    as_json: runs.JsonOption = False,
) -> None:
    """Find the positions in which one idea wins or saves the game."""
    from tilecode._analysis.puzzles.run import puzzles as run

    runs.use_system_allocator()
    with runs.showing_interrupted(as_json):
        found = run(source, out, weights=weights, workers=workers, cluster=cluster, overwrite=force)
    runs.show(found, as_json)
