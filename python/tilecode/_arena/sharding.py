"""Fills a folder of shards with the games of a self-play run that it lacks."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from tilecode._arena.arena import Arena
from tilecode._arena.backlog import Backlog, missing
from tilecode._arena.recognise import Recogniser
from tilecode._core import TilecodeError
from tilecode._game.rules import other_rules
from tilecode._players.fixture import Outcome
from tilecode._players.identity import Build
from tilecode._runs.runner import Runner, Stop, Work
from tilecode._runs.store import Store, differences
from tilecode._shards.folder import Folder, scan_folder, shard_name
from tilecode._shards.results import stored_games
from tilecode._shards.settings import SelfPlay, Settings
from tilecode._shards.shard import Shard, ShardEncoder
from tilecode._shards.totals import Totals

_SHARD_SIZE, _SEARCH_SHARD_SIZE = 16_384, 1_024  # Each makes a file of a few megabytes.


class _RandomShards(Work[tuple[Settings, range], Shard]):
    """Games of `random` against itself, and their encoding, are native."""

    uses_threads = True

    def do(self, job: tuple[Settings, range], stop: Stop) -> Iterator[Shard]:
        settings, numbers = job
        encoder = ShardEncoder(settings, numbers.start)
        encoder.play_at_random(len(numbers), stop)
        if encoder.numbers:
            yield encoder.finish()


class Sharding:
    """Fills folders with an Arena's games. A shard has `size` games, or else a time limit."""

    def __init__(self, arena: Arena, size: int | None = None) -> None:
        self._arena, self._run, self._size = arena, arena.run, size
        self._recogniser = Recogniser(arena)

    def check(self, out: Path, schedule: SelfPlay, games: int) -> None:
        """Raise TilecodeError now if `fill` would refuse the folder."""
        if out.exists():
            with Store(out, "folder", "selfplay") as store:
                self._opened(store, schedule, games)

    def fill(self, out: str | os.PathLike[str], schedule: SelfPlay, games: int) -> Totals:
        with Store(out, "folder", "selfplay") as store:
            settings, held = self._opened(store, schedule, games)
            totals, gaps = Totals(kept=sum(map(len, held))), missing(held, games)
            self._run.progress.resume(games - sum(map(len, gaps)))
            size = self._size or (_SEARCH_SHARD_SIZE if schedule.search else _SHARD_SIZE)
            if schedule.is_random:
                shards = self._at_random(settings, Backlog(gaps), size)
            else:
                outcomes = self._arena.play(schedule, gaps, games)
                shards = self._encoded(outcomes, settings, size, store)
            for shard in shards:
                store.write(shard.data, shard_name(shard.numbers))
                totals.merge(shard.totals)
        return totals

    def _opened(self, store: Store, schedule: SelfPlay, games: int) -> tuple[Settings, list[range]]:
        """The settings for a folder's next shards, and the games of those that it has."""
        names = schedule.players
        a, b = (self._arena.identities[name].digest for name in names)
        ours = Settings(schedule, Build.installed(), (a, b))
        if not (folder := _held_in(store)):
            return ours, []
        theirs = folder.settings
        changes = zip("ab", map(self._recogniser.change, theirs.identities, names), strict=True)
        causes = [f"--{seat} {change}" for seat, change in changes if change]
        causes.append(differences(theirs.options(), ours.options()))
        causes.append(other_rules(folder.rules.text(), schedule.rules))
        if any(causes):
            raise store.refusal("; ".join(filter(None, causes)))
        for shard in folder.shards:
            shard.verify()
        self._recogniser.replay(
            store,
            dict(zip(names, theirs.identities, strict=True)),
            schedule,
            stored_games(folder),
            lengths=(folder.shards[-1].numbers.stop, games),
        )
        digests = theirs.digests if any(theirs.digests) else ours.digests
        return Settings(theirs.schedule, ours.build, digests), [s.numbers for s in folder.shards]

    @cached_property
    def _random_runner(self) -> Runner[tuple[Settings, range], Shard]:
        return self._run.runner(_RandomShards())

    def _at_random(self, settings: Settings, backlog: Backlog, size: int) -> Iterator[Shard]:
        jobs = iter(lambda: (settings, backlog.take(size)) if backlog else None, None)
        for _, shard in self._random_runner.results(jobs) if backlog else ():
            self._run.progress.advance(len(shard.numbers))
            yield shard

    def _encoded(
        self, outcomes: Iterable[Outcome], settings: Settings, size: int, store: Store
    ) -> Iterator[Shard]:
        """Workers share each shard's games, so even a run of one shard keeps them all busy."""
        encoder = None
        try:
            for outcome in outcomes:
                if encoder and outcome.number != encoder.numbers.stop:
                    yield encoder.finish()
                    encoder = None
                encoder = encoder or ShardEncoder(settings, outcome.number)
                encoder.add(outcome)
                if len(encoder.numbers) == size or (not self._size and store.is_due):
                    yield encoder.finish()
                    encoder = None
        except TilecodeError:
            yield from [encoder.finish()] if encoder else []
            raise
        yield from [encoder.finish()] if encoder else []


def _held_in(store: Store) -> Folder | None:
    folder = scan_folder(store.path)
    others = sorted(each.name for each in store.path.iterdir() if each.name[0] not in "_.")
    if others and not folder:
        raise TilecodeError(
            f"{store.path} holds other files, such as {others[0]}; choose a new or empty folder"
        )
    return folder
