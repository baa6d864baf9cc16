"""`tilecode selfplay`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from tilecode._arena import BATCH_SIZE
from tilecode._cli import runs
from tilecode._players import DEFAULT_TIMEOUT


def selfplay(
    out: Annotated[
        Path,
        typer.Option(
            metavar="PATH",
            help="A .tcg file, - for standard output, or a folder of Parquet shards to make or "
            "resume.",
        ),
    ],
    games: Annotated[int, typer.Option(metavar="N", help="How many games, in all.")] = 100,
    a: runs.AOption = "level:1",
    b: Annotated[str, typer.Option("--b", metavar="PLAYER", help="Who plays B.")] = "level:1",
    seed: runs.SeedOption = 0,
    rules: runs.RulesOption = None,
    openings: runs.OpeningsOption = "own",
    workers: runs.WorkersOption = None,
    timeout: runs.TimeoutOption = DEFAULT_TIMEOUT,
    search: Annotated[
        bool, typer.Option("--search", help="Keep each search's value and policy.")
    ] = False,
    shard_size: Annotated[
        int | None,
        typer.Option(metavar="N", help="Games in each shard.  [default: by size and time]"),
    ] = None,
    batch_size: runs.BatchSizeOption = BATCH_SIZE,
    cluster: runs.ClusterOption = None,
    force: runs.ForceOption = False,
    as_json: runs.JsonOption = False,
) -> None:
    """Play games between two PLAYERs into a record file, or a folder of Parquet shards."""
    from tilecode._arena.selfplay import selfplay as run

    to_stdout = runs.takes_standard_output(out, as_json)
    runs.use_system_allocator()
    with runs.showing_interrupted(as_json, to_stdout):
        result = run(
            a,
            b,
            games,
            out=out,
            rules=rules,
            openings=openings,
            seed=seed,
            search=search,
            workers=workers,
            cluster=cluster,
            timeout=timeout,
            batch_size=batch_size,
            shard_size=shard_size,
            overwrite=force,
        )
    runs.show(getattr(result, "summary", result), as_json, to_stdout)
