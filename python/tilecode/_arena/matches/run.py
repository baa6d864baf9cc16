"""Plays a match."""

from __future__ import annotations

import heapq
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from operator import attrgetter

from tilecode._arena import BATCH_SIZE, MATCH_GAMES, SPRT_GAMES
from tilecode._arena.arena import Arena
from tilecode._arena.backlog import missing
from tilecode._arena.matches.anchor import to_anchor
from tilecode._arena.matches.result import Match, llr_text, result_of
from tilecode._arena.matches.resume import MatchFile
from tilecode._arena.matches.schedule import RoundRobin
from tilecode._arena.matches.scores import Scoreboard
from tilecode._arena.ratings import Sprt
from tilecode._arena.referee import Referee
from tilecode._checks import MAX_SEED, instance, whole_number
from tilecode._core import TilecodeError
from tilecode._formats.output import STANDARD_OUTPUT, Records
from tilecode._game.bulk import MAX_GAMES
from tilecode._game.rules import RulesLike
from tilecode._players import DEFAULT_TIMEOUT
from tilecode._players.entrant import PlayerLike, enter
from tilecode._players.fixture import Outcome, Played
from tilecode._players.openings import OWN, OpeningsLike, require_kept, to_openings
from tilecode._runs.run import Run
from tilecode._runs.store import Store

MAX_PLAYERS = 100


def match(
    players: Iterable[PlayerLike],
    games: int | None = None,
    *,
    rules: RulesLike | None = None,
    openings: OpeningsLike | None = None,
    seed: int = 0,
    own_picks: bool = False,
    sprt: str | Sequence[float] | None = None,
    anchor: str | tuple[str | int, float] | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    overwrite: bool = False,
    workers: int | None = None,
    cluster: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    batch_size: int = BATCH_SIZE,
    progress: bool = True,
) -> Match:
    """Play `games` games between each two players, in whole pairs, as `tilecode match` does.

    Players are as in `selfplay`. `sprt` is (ELO0, ELO1) or (ELO0, ELO1, ALPHA, BETA). `openings`
    are "random" unless they are named, and `own_picks` means "own". `anchor` fixes one player's
    Elo, as "level:3=1500", or as a pair of its name or place and the Elo.

    Ctrl-C or SIGTERM keeps every finished game and raises Interrupted, whose `result` is the Match
    so far.
    """
    if isinstance(players, str) or not isinstance(players, Iterable):
        raise TypeError(f"players must be a list, not {type(players).__name__}")
    given = players if isinstance(players, Sequence) else list(islice(players, MAX_PLAYERS + 1))
    if not 2 <= len(given) <= MAX_PLAYERS:
        raise TilecodeError(f"a match needs from 2 to {MAX_PLAYERS} PLAYERs, not {len(given)}")
    test = None if sprt is None else Sprt.read(sprt)
    if test and len(given) != 2:
        raise TilecodeError(f"an SPRT compares two PLAYERs, not {len(given)}")
    if instance("resume", resume, bool) and (out is None or os.fspath(out) == STANDARD_OUTPUT):
        raise TilecodeError("--resume needs the stopped match's record file as --out")
    if instance("overwrite", overwrite, bool) and resume:
        raise TilecodeError("--resume goes on with a file, and --force replaces it; choose one")
    if games is None:
        games = SPRT_GAMES if test else MATCH_GAMES
    usual = "own" if instance("own_picks", own_picks, bool) else "random"
    dealt, rules = to_openings(usual if openings is None else openings, rules)
    if own_picks and dealt != OWN:
        raise TilecodeError("--own-picks means --openings own; choose one")
    require_kept(dealt, out)
    entrants = enter(given)
    schedule = RoundRobin(
        tuple(entrant.name for entrant in entrants),
        whole_number("seed", seed, 0, MAX_SEED),
        rules,
        dealt,
    )
    fixed = None if anchor is None else to_anchor(anchor, schedule.names)
    length = schedule.length(whole_number("games", games, 1, MAX_GAMES))
    referee = Referee(entrants, timeout, batch_size)
    with Run(length, workers, cluster, progress) as run:
        arena = Arena(run, referee, length, keeps_identities=out is not None)
        records: Records | None = None
        held: list[Played] = []
        if out is not None and resume:
            stored = MatchFile(run.enter_context(Store(out, "file", "match")), arena, schedule)
            schedule, held = stored.read(length)
            records = run.enter_context(stored)
        elif out is not None:
            records = run.records(out, "match", overwrite)
            digests = (arena.identities[name].digest for name in schedule.players)
            schedule = replace(schedule, digests=tuple(digests))
        board = Scoreboard(schedule, test)
        _play(arena, board, [game for game in held if game.number < length], length, records)
    result = result_of(board, fixed, run.seconds, run.stop())
    run.stop.check(result)
    return result


def _play(
    arena: Arena, board: Scoreboard, held: list[Played], length: int, records: Records | None
) -> None:
    """Games count in order of number, so neither workers nor stops change where an SPRT ends."""
    gaps = missing((range(game.number, game.number + 1) for game in held), length)
    unbroken = gaps[0].start if gaps else len(held)
    arena.run.progress.resume(len(held))
    for game in held[:unbroken]:
        board.add(game)
        if board.is_decided:
            return
    merged: Iterable[Played | Outcome] = heapq.merge(
        held[unbroken:], arena.play(board.schedule, gaps, length), key=attrgetter("number")
    )
    for each in merged:
        if isinstance(each, Outcome):
            if records:
                records.add(each.number, each.record)
            each = Played.of(each.number, each.actions, each.winner, each.forfeit)
        board.add(each)
        if board.sprt:
            arena.run.progress.note(llr_text(board.sprt, board.llr))
        if board.is_decided:
            return
