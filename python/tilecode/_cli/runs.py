"""The options that `selfplay` and `match` share."""

from __future__ import annotations

from typing import Annotated

import typer

PLAYER_HELP = "random, level:N, level:N@SECONDS, python:MODULE:NAME or engine:COMMAND"

SeedOption = Annotated[int, typer.Option(metavar="S", help="The same seed gives the same games.")]
RulesOption = Annotated[
    str, typer.Option(metavar="R", help='A preset, or settings such as "size=7 komi=4".')
]
WorkersOption = Annotated[
    int | None, typer.Option(metavar="W", help="Processes that play.  [default: one a core]")
]
TimeoutOption = Annotated[
    float,
    typer.Option(metavar="SECONDS", help="A player that takes longer over one move forfeits."),
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the results as JSON.")]
