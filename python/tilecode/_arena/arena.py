"""Hands a run's games to its workers, and gives back their outcomes in order."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from tilecode._arena.backlog import Backlog
from tilecode._arena.referee import Games, Job, Referee, Result, Timing, Tried, TryOut
from tilecode._core import TilecodeError
from tilecode._players.fixture import Outcome, Schedule
from tilecode._players.identity import Identity
from tilecode._runs.run import Run
from tilecode._runs.runner import TICK, Pace, Runner
from tilecode._shards.repeats import Repeats
from tilecode._text import name_game

_GAMES_A_SECOND = 512  # A job holds no more than this for each second that it should take.
_LEAD = 4  # For each worker, the most jobs' worth of games that wait for an earlier one.
_FORFEITS_SHOWN = 10
# A batch queue signals every process of a job, and an engine may get its signal before we do. So
# a crash counts only if the run is still going this many seconds later.
_CRASH_SECONDS = 0.3


class Arena:
    """Plays any games between a Referee's players. No worker starts before it is needed.

    No more than `most` are started. Without `keeps_identities`, the players' digests are empty.
    """

    def __init__(self, run: Run, referee: Referee, most: int, keeps_identities: bool) -> None:
        self.run, self.referee = run, referee
        self._most, self._keeps_identities = most, keeps_identities
        self._forfeits = 0
        self.repeats = Repeats()
        """Among the games that `play` has given."""

    @cached_property
    def runner(self) -> Runner[Job, Result]:
        return self.run.runner(self.referee, self._most)

    @cached_property
    def tried(self) -> Tried:
        """What loading the players showed. Raises TilecodeError if one does not load."""
        return self.try_out(self.runner) if self._has_users_players else Tried(frozenset(), {})

    @cached_property
    def identities(self) -> dict[str, Identity]:
        found = {}
        for name, entrant in self.referee.entrants.items():
            is_made_here = entrant.is_built_in and self._keeps_identities
            digest = entrant.digest() if is_made_here else self.tried.digests.get(name, "")
            found[name] = Identity(name, digest)
        return found

    def try_out(self, runner: Runner[Job, Result]) -> Tried:
        # On every worker at once, since each must load the players anyway.
        results = runner.results([TryOut(self._keeps_identities)] * runner.workers)
        answers = [result for _, result in results if isinstance(result, Tried)]
        return answers[0] if answers else Tried(frozenset(), {})

    def play(self, schedule: Schedule, gaps: Sequence[range], games: int) -> Iterator[Outcome]:
        """As `outcomes`, with progress and forfeits shown."""
        for outcome in self.outcomes(schedule, gaps, games):
            self.run.progress.advance(1)
            if not outcome.forfeit:
                self.repeats.add([(outcome.opening.start, outcome.actions)])
            else:
                self._forfeits += 1
                seat, reason = outcome.forfeit
                if self._forfeits <= _FORFEITS_SHOWN:
                    name = schedule.fixture(outcome.number).tags[seat.name]
                    game = name_game(outcome.number)
                    self.run.progress.say(f"{game}: {name} forfeits as {seat}: {reason}")
                elif self._forfeits == _FORFEITS_SHOWN + 1:
                    self.run.progress.say("further forfeits are counted, but not shown")
            yield outcome

    def outcomes(self, schedule: Schedule, gaps: Sequence[range], games: int) -> Iterator[Outcome]:
        """These games of a run of `games`, in order.

        After a stop or before an error it gives all that had finished, which may leave gaps.
        """
        if not any(gaps):
            return
        runner, wanted = self.runner, set[int]()
        most = int(_GAMES_A_SECOND * runner.job_seconds)
        pace, backlog = Pace(runner.job_seconds, most), Backlog(gaps)
        blank = Games(schedule, (), self.tried.batched)
        finished: dict[int, tuple[Outcome, float]] = {}  # Each with when it starts to count.
        order = chain.from_iterable(gaps)
        first = next(order)

        def jobs() -> Iterator[Games | None]:
            while backlog:
                if len(finished) >= _LEAD * most * runner.workers:
                    yield None
                elif blank.batched:
                    yield self._take_batch(blank, backlog, wanted, games)
                else:
                    numbers = backlog.take(min(pace.size, len(backlog) // runner.workers or 1))
                    wanted.update(numbers)
                    yield blank._replace(numbers=numbers)

        def due() -> Iterator[Outcome]:
            nonlocal first
            while first in finished and finished[first][1] <= time.monotonic():
                yield finished.pop(first)[0]
                first = next(order, -1)

        def salvaged() -> list[Outcome]:
            now = time.monotonic()
            return [
                finished[number][0] for number in sorted(finished) if finished[number][1] <= now
            ]

        waiting = jobs()
        try:
            while first >= 0 and not self.run.stop():
                if first in finished:
                    time.sleep(TICK)
                for _, result in runner.results(waiting):
                    if isinstance(result, Timing):
                        pace.note(*result)
                    for outcome in result if isinstance(result, list) else ():
                        if outcome.number in wanted:
                            wanted.remove(outcome.number)
                            finished[outcome.number] = outcome, _counts_at(outcome)
                    yield from due()
                yield from due()
        except TilecodeError:
            yield from salvaged()
            raise
        yield from salvaged()

    @property
    def _has_users_players(self) -> bool:
        return not all(each.is_built_in for each in self.referee.entrants.values())

    def _take_batch(self, blank: Games, backlog: Backlog, wanted: set[int], games: int) -> Games:
        """The same games are always in step together, as a player's choice may depend on them all.

        So those of them that a stopped run had finished are played again, and dropped.
        """
        start = backlog.first - backlog.first % self.referee.batch_size
        batch = range(start, min(start + self.referee.batch_size, games))
        while backlog and backlog.first in batch:
            wanted.update(backlog.take(batch.stop - backlog.first))
        return blank._replace(numbers=[k for k in batch if k in wanted or blank.is_batched(k)])


def _counts_at(outcome: Outcome) -> float:
    is_crash = outcome.forfeit and outcome.forfeit.reason.startswith("crash")
    return time.monotonic() + _CRASH_SECONDS if is_crash else 0
