"""`tilecode train`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import tilecode as tc
from tilecode._cli import runs
from tilecode._training import MINUTES


def train(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the weights.")],
    rules: runs.RulesOption = None,
    minutes: Annotated[
        float, typer.Option(metavar="M", help="How long to take, with the closing match.")
    ] = MINUTES,
    weights: Annotated[
        Path | None,
        typer.Option(
            "--weights", "--from", metavar="FILE", help="Start from these.  [default: the shipped]"
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="Chooses the games' CODES.")] = 0,
    workers: runs.WorkersOption = None,
    cluster: runs.ClusterOption = None,
    force: runs.ForceOption = False,
    as_json: runs.JsonOption = False,
) -> None:
    """Fit the machine to some rules by self-play, and write a weights file."""
    with runs.showing_interrupted(as_json):
        summary = tc.train(
            rules,
            minutes,
            out=out,
            weights=weights,
            seed=seed,
            workers=workers,
            cluster=cluster,
            force=force,
        )
    runs.show(summary, as_json)
