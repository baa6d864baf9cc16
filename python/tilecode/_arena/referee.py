"""The Work of a run of games: a worker plays them, and whoever watches it blames any fault."""

from __future__ import annotations

import random
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from numbers import Real
from typing import NamedTuple, TypeAlias

import numpy as np

from tilecode import _core
from tilecode._arena.activity import Activity, Log, Phase
from tilecode._arena.seats import LiveGame, take_seats
from tilecode._checks import whole_number
from tilecode._core import TilecodeError
from tilecode._game.pieces import PLAYERS
from tilecode._isa import chosen_isa
from tilecode._players.choosers import Chooser, derive_seed
from tilecode._players.entrant import Entrant
from tilecode._players.fixture import Fixture, Forfeit, Outcome, Schedule
from tilecode._runs.runner import MAX_ATTEMPTS, Loss, Say, Stop, Work

MAX_BATCH_SIZE = 4096

_START_SECONDS = 120.0  # The least time allowed for what is not a move, such as imports.
_SLOW_CLOSE_SECONDS = 5  # After this long, the user is told what the run is waiting for.
_MAX_BAD_CLOSES = 2  # After this many, a player's `close()` is no longer called.


class TryOut(NamedTuple):
    """The job of loading every player. Its result is Tried."""

    digest: bool


class Tried(NamedTuple):
    batched: frozenset[str]
    """The players that have `choose_batch`."""
    digests: dict[str, str]


class Games(NamedTuple):
    """The job of playing some games. Its results are lists of Outcomes, and then its Timing."""

    schedule: Schedule
    numbers: Sequence[int]
    batched: frozenset[str] = frozenset()
    passes: int = 1
    """How often to play them, each time beginning with the next one."""

    def is_batched(self, number: int) -> bool:
        return not self.batched.isdisjoint(self.schedule.fixture(number).players)

    def __reduce__(self) -> tuple[type[Games], tuple[object, ...]]:
        """A worker is not sent a whole file of openings with each job."""
        return Games, (self.schedule.only(self.numbers), *self[1:])


class Timing(NamedTuple):
    games: int
    seconds: float


Job: TypeAlias = TryOut | Games
Result: TypeAlias = Tried | list[Outcome] | Timing


class Referee(Work[Job, Result]):
    """Holds a run's players. `batch_size` games are played in step for one with `choose_batch`."""

    def __init__(self, entrants: Sequence[Entrant], timeout: float, batch_size: int) -> None:
        self.entrants = {each.name: each for each in entrants}
        self.timeout = _checked_timeout(timeout)
        self.batch_size = whole_number("the batch size", batch_size, 1, MAX_BATCH_SIZE)
        may_batch = any(each.kind == "python" for each in entrants)
        self.log_size = Log.size(self.batch_size if may_batch else 1)
        self._has_tried_out = False
        self._bad_closes: Counter[str] = Counter()
        self._slow_to_close: set[str] = set()
        self._attempts: Counter[tuple[Schedule, int]] = Counter()

    # On a worker.

    def open(self, log: memoryview) -> None:
        self._log = Log(log)

    def do(self, job: Job, stop: Stop) -> Iterator[Result]:
        if isinstance(job, TryOut):
            yield self._try_out(job.digest)
            return
        if not self._has_tried_out:
            self._try_out(digest=False)
        began, fixtures = time.perf_counter(), list(map(job.schedule.fixture, job.numbers))
        for first in range(job.passes):
            for group in self._groups(fixtures[first:] + fixtures[:first], job.batched):
                yield from self._play(group, job.batched)
        yield Timing(len(fixtures), time.perf_counter() - began)

    def close(self) -> None:
        for entrant in self.entrants.values():
            if entrant.lasting:
                self._close(entrant, Phase.OURS, entrant.lasting)

    def _try_out(self, digest: bool) -> Tried:
        self._has_tried_out, digests = True, {}
        for name, entrant in self.entrants.items():
            if not entrant.is_built_in:
                self._log.calling(Phase.LOADING)
                digests[name] = entrant.try_out(
                    partial(self._close, entrant, Phase.LOADING), digest
                )
        self._log.calling(Phase.OURS)
        return Tried(frozenset(name for name in digests if self.entrants[name].is_batched), digests)

    def _close(self, entrant: Entrant, then: Phase, chooser: Chooser) -> None:
        if self._bad_closes[entrant.name] < _MAX_BAD_CLOSES:
            phase = Phase.CLOSING if entrant.kind == "python" else then
            self._log.calling(phase, list(self.entrants).index(entrant.name))
            entrant.close(chooser)
            self._log.calling(then)

    def _groups(self, fixtures: list[Fixture], batched: frozenset[str]) -> list[list[Fixture]]:
        """In step where a player has `choose_batch`, or where no user's code plays. Games are in
        step only with those that begin at the same ply."""
        quick = {n for n, e in self.entrants.items() if e.searches_in_step or e.kind == "random"}
        in_step: dict[tuple[bool, int], list[Fixture]] = defaultdict(list)
        alone = []
        for fixture in fixtures:
            is_unbatched = batched.isdisjoint(fixture.players)
            if is_unbatched and not quick.issuperset(fixture.players):
                alone.append([fixture])
            else:
                in_step[is_unbatched, fixture.opening.ply].append(fixture)
        return [*map(in_step.__getitem__, sorted(in_step)), *alone]

    def _play(self, fixtures: list[Fixture], batched: frozenset[str]) -> Iterator[list[Outcome]]:
        """Play games in step, and give them as they end."""
        if at_random := [_random_game(each) for each in fixtures if each.is_random]:
            self._log.calling(Phase.OURS)
            yield at_random
        games = [LiveGame(each, each.start()) for each in fixtures if not each.is_random]
        if not games:
            return
        players = {name for game in games for name in game.fixture.players}
        if any(self.entrants[name].kind == "python" for name in players):
            _seed_globals(derive_seed(fixtures[0].seed, fixtures[0].number, "globals"))
        # Where only the machine plays in step, a lost worker's games are tried again one by one.
        logs_moves = len(games) == 1 or not batched.isdisjoint(players)
        self._log.begin(len(games))
        seats = [list(take_seats(games, s, self.entrants, batched, self._log)) for s in PLAYERS]
        is_sound = not any(game.forfeit for game in games)
        while True:
            if not is_sound:
                self._log.calling(Phase.OURS)
                yield [game.conclude() for game in games if game.forfeit]
                games = [game for game in games if not game.forfeit]
                for seat in (*seats[0], *seats[1]):
                    seat.drop_forfeited()
            # Who moves at each ply is the same in every game.
            if not games or (mover := games[0].position.mover) is None:
                break
            if logs_moves and (plies := len(games[0].actions)):
                self._log.moved(plies, {game.fixture.number: game.actions[-1] for game in games})
            is_sound = all([seat.move() for seat in seats[mover] if seat.games])  # noqa: C419
        self._log.calling(Phase.OURS)
        if games:
            yield [game.conclude() for game in games]
        for seat in (*seats[0], *seats[1]):
            if seat.chooser is not None and seat.entrant.should_close(seat.chooser):
                self._close(seat.entrant, Phase.OURS, seat.chooser)

    # Where the workers are watched.

    def limit(self, job: Job | None, activity: list[int], waited: float, say: Say) -> float:
        now = Activity(*activity)
        if now.phase == Phase.CLOSING:
            name = list(self.entrants)[now.number]
            if _SLOW_CLOSE_SECONDS < waited < self.timeout and name not in self._slow_to_close:
                self._slow_to_close.add(name)
                say(f"waiting for close() of {name}, within the timeout of {self.timeout:g} s")
            return self.timeout
        if now.phase in (Phase.OURS, Phase.LOADING) or not isinstance(job, Games):
            return max(self.timeout, _START_SECONDS)
        entrant = self.entrants[job.schedule.fixture(now.number).players[now.seat]]
        return now.moves * (self.timeout + (entrant.seconds or 0))

    def recover(
        self, job: Job | None, results: list[Result], loss: Loss, say: Say
    ) -> tuple[list[Result], list[Job]]:
        now = Activity(*loss.activity)
        if closed_badly := now.phase == Phase.CLOSING and not loss.is_from_outside:
            self._note_bad_close(list(self.entrants)[now.number], loss, say)
        elif job and (now.phase == Phase.LOADING or not now.changes):
            names = ", ".join(self.entrants)
            raise TilecodeError(f"a worker process {loss.ending} while it loaded {names}")
        if not isinstance(job, Games):
            return super().recover(job, [], loss._replace(attempt=1) if closed_badly else loss, say)
        done = {each.number for result in results if isinstance(result, list) for each in result}
        left, lost = [number for number in job.numbers if number not in done], []
        if left and not closed_badly:
            tries = self._attempts[job.schedule, left[0]]
            # A kill from outside, as when memory runs short, is no player's fault unless it recurs.
            lost = _forfeited(job, left, loss) if tries or not loss.is_from_outside else []
            if not lost:
                if tries + 1 == MAX_ATTEMPTS:
                    cause = f"a worker process {loss.ending} at each try of game {left[0]}"
                    raise TilecodeError(cause)
                self._attempts[job.schedule, left[0]] += 1
        left = sorted(set(left).difference(each.number for each in lost))
        together = list(filter(job.is_batched, left))
        groups = sorted([together, *([number] for number in set(left).difference(together))])
        return [lost], [Games(job.schedule, numbers, job.batched) for numbers in groups if numbers]

    def _note_bad_close(self, name: str, loss: Loss, say: Say) -> None:
        self._bad_closes[name] += 1
        if (count := self._bad_closes[name]) <= _MAX_BAD_CLOSES:
            cause = f"failed: its process {loss.ending}"
            if loss.hung_for:
                cause = f"outlasted the timeout of {loss.hung_for:g} s"
            after = ", and will not be called again" if count == _MAX_BAD_CLOSES else ""
            say(f"close() of {name} {cause}{after}; its games stand")


def _checked_timeout(timeout: object) -> float:
    if isinstance(timeout, bool) or not isinstance(timeout, Real):
        raise TypeError(f"timeout must be a number, not {type(timeout).__name__}")
    if not float(timeout) > 0:
        raise TilecodeError(f"timeout must be above 0 seconds, not {timeout}")
    return float(timeout)


def _forfeited(job: Games, left: list[int], loss: Loss) -> list[Outcome]:
    """The games in which a player's code was running when their worker was lost."""
    now, log = Activity(*loss.activity), Log(loss.log)
    if now.phase not in (Phase.ONE_GAME, Phase.ALL_GAMES) or now.number not in left:
        return []
    if now.games > 1 and not job.is_batched(now.number):
        return []
    fixtures = [job.schedule.fixture(now.number)]
    if now.phase == Phase.ALL_GAMES and now.games > 1:
        in_step = map(job.schedule.fixture, filter(job.is_batched, left))
        player, ply = fixtures[0].players[now.seat], fixtures[0].opening.ply
        fixtures = [f for f in in_step if (f.players[now.seat], f.opening.ply) == (player, ply)]
    reason = f"hang: it {loss.ending}" if loss.hung_for else f"crash: its process {loss.ending}"
    forfeit, outcomes = Forfeit(PLAYERS[now.seat], reason), []
    for fixture in fixtures:
        actions = log.actions(fixture.number, now.plies)
        outcomes.append(fixture.conclude(actions, fixture.start(actions), forfeit))
    return outcomes


def _random_game(fixture: Fixture) -> Outcome:
    games = _core.random_games(fixture.start(), fixture.seed, fixture.number, 1, chosen_isa())[0]
    actions = games[0].tolist()
    return fixture.conclude(actions, fixture.start(actions))


def _seed_globals(seed: int) -> None:
    """Users' players often draw from their libraries' global generators."""
    random.seed(seed)
    np.random.seed(seed % 2**32)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)
