"""`tilecode match`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from tilecode._arena import BATCH_SIZE, MATCH_GAMES, SPRT_GAMES
from tilecode._cli import runs
from tilecode._players import DEFAULT_TIMEOUT, PLAYER_FORMS


def match(
    players: Annotated[
        list[str], typer.Argument(metavar="PLAYER", help=f"Two or more of {PLAYER_FORMS}.")
    ],
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Games between each two players, rounded up to whole pairs.  "
            f"[default: {MATCH_GAMES}; with --sprt, at most {SPRT_GAMES}]",
        ),
    ] = None,
    seed: runs.SeedOption = 0,
    rules: runs.RulesOption = None,
    openings: Annotated[
        str | None,
        typer.Option(metavar="own|random|FILE", help=f"{runs.OPENINGS_HELP}  [default: random]"),
    ] = None,
    own_picks: Annotated[
        bool,
        typer.Option("--own-picks", help="The same as --openings own."),
    ] = False,
    sprt: Annotated[
        str | None,
        typer.Option(
            metavar="ELO0,ELO1[,ALPHA,BETA]",
            help="Stop once it is clear which of these is the first player's lead.",
        ),
    ] = None,
    anchor: Annotated[
        str | None,
        typer.Option(metavar="PLAYER=ELO", help="Rate the others on this player's scale."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write the games to this .tcg file, or - for standard output."
        ),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the stopped match that is in --out.")
    ] = False,
    workers: runs.WorkersOption = None,
    timeout: runs.TimeoutOption = DEFAULT_TIMEOUT,
    batch_size: runs.BatchSizeOption = BATCH_SIZE,
    cluster: runs.ClusterOption = None,
    force: runs.ForceOption = False,
    as_json: runs.JsonOption = False,
) -> None:
    """Rate PLAYERs against each other in seat-swapped pairs of games."""
    from tilecode._arena.matches.run import match as run

    if len(players) < 2:
        raise typer.BadParameter("a match needs two or more, such as: level:2 random")
    to_stdout = runs.takes_standard_output(out, as_json)
    with runs.showing_interrupted(as_json, to_stdout):
        result = run(
            players,
            games,
            rules=rules,
            openings=openings,
            seed=seed,
            own_picks=own_picks,
            sprt=sprt,
            anchor=anchor,
            out=out,
            resume=resume,
            overwrite=force,
            workers=workers,
            cluster=cluster,
            timeout=timeout,
            batch_size=batch_size,
        )
    runs.show(result, as_json, to_stdout)
