"""Self-play: many games between the same two players, written as they finish."""

from __future__ import annotations

import os
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from tilecode._arena import BATCH_SIZE
from tilecode._arena.arena import Arena
from tilecode._arena.referee import Referee
from tilecode._checks import instance, whole_number
from tilecode._core import TilecodeError
from tilecode._extras import require
from tilecode._formats.output import STANDARD_OUTPUT
from tilecode._game.bulk import MAX_GAMES
from tilecode._game.narrate import counted
from tilecode._game.rules import RulesLike
from tilecode._players import DEFAULT_TIMEOUT
from tilecode._players.entrant import PlayerLike, enter
from tilecode._players.openings import OpeningsLike, require_kept, to_openings
from tilecode._runs.run import Run
from tilecode._shards.settings import SelfPlay
from tilecode._shards.totals import SelfplaySummary, Totals
from tilecode._text import as_typed

if TYPE_CHECKING:
    from tilecode._shards.dataset import Dataset

MAX_SHARD_SIZE = 1_000_000


def selfplay(
    a: PlayerLike = "level:1",
    b: PlayerLike | None = None,
    games: int = 100,
    *,
    out: str | os.PathLike[str],
    rules: RulesLike | None = None,
    openings: OpeningsLike = "own",
    seed: int = 0,
    search: bool = False,
    workers: int | None = None,
    cluster: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    batch_size: int = BATCH_SIZE,
    shard_size: int | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Dataset | SelfplaySummary:
    """Play `a` against `b`, or against itself, as `tilecode selfplay` does.

    A player is a PLAYER's text, a Machine, or your own object, of which each worker gets a copy.
    If `out` is a folder, the games that it lacks are added and its Dataset is returned. If it is a
    `.tcg` file, or "-" for standard output, the summary is returned. Ctrl-C or SIGTERM keeps every
    finished game and raises Interrupted, whose `result` is the summary.
    """
    to_file = os.fspath(out) == STANDARD_OUTPUT or Path(out).suffix.lower() == ".tcg"
    if to_file and (search or shard_size is not None):
        option = "--search" if search else "--shard-size"
        raise TilecodeError(f"{option} needs a folder of shards for --out, not a .tcg file")
    if instance("overwrite", overwrite, bool) and not to_file:
        raise TilecodeError(
            "--force replaces only a .tcg file; a folder is resumed, so remove it to start again"
        )
    games = whole_number("games", games, 1, MAX_GAMES)
    if shard_size is not None:
        shard_size = whole_number("the shard size", shard_size, 1, MAX_SHARD_SIZE)
    first, second = enter([a, a if b is None else b])
    dealt, rules = to_openings(openings, rules)
    schedule = SelfPlay((first.name, second.name), seed, rules, search, dealt)
    referee = Referee([first, second], timeout, batch_size)
    require_kept(dealt, out)
    with Run(games, workers, cluster, progress) as run:
        arena, totals = Arena(run, referee, games, keeps_identities=not to_file), Totals()
        if to_file:
            records = run.records(out, "selfplay", overwrite)
            for outcome in arena.play(schedule, [range(games)], games):
                records.add(outcome.number, outcome.record)
                totals.add(outcome)
        else:
            require("parquet", "pyarrow")
            from tilecode._arena.sharding import Sharding

            if search and not (
                first.machine or second.machine or arena.tried.batched or run.stop()
            ):
                raise TilecodeError(
                    "--search records a search, so it needs a level:N PLAYER, or one with "
                    "choose_batch"
                )
            totals = Sharding(arena, shard_size).fill(out, schedule, games)
        if repeats := arena.repeats.count:
            run.progress.say(
                f"{counted(repeats, 'game')} repeated an earlier one move for move; a player "
                "varies its games by the `seed` that its class or function is given"
            )
    name = "standard output" if os.fspath(out) == STANDARD_OUTPUT else as_typed(out)
    summary = SelfplaySummary(
        *(name, first.name, second.name, schedule.seed, schedule.rules),
        **asdict(totals),
        seconds=run.seconds,
        interrupted=run.stop(),
    )
    run.stop.check(summary)
    if to_file:
        return summary
    from tilecode._shards.dataset import Dataset

    data = Dataset(out)
    data._summary = summary
    return data
