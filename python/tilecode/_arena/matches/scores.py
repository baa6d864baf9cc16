"""Counts a match's games as they come: pairs, repeats, the SPRT and the standings."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from tilecode._arena.matches.schedule import RoundRobin
from tilecode._arena.ratings import Estimate, Sprt, clustered_estimate
from tilecode._game.pieces import PLAYERS, Player
from tilecode._players.fixture import Played
from tilecode._players.openings import OWN

TOLERATED_REPEATS = 0.05
"""While a greater share of the pairs repeat earlier ones, an SPRT gives no verdict."""
MAX_REPEATS = 50
"""After so many, such an SPRT gives up."""


class _Pair(NamedTuple):
    """Two games, each with the seat from which it is scored."""

    code: int
    """The same for all pairs that were dealt one CODE."""
    pairing: int
    games: tuple[tuple[Played, Player], tuple[Played, Player]]

    @property
    def score(self) -> float:
        return sum(game.score(seat) for game, seat in self.games) / 2


@dataclass(frozen=True, slots=True)
class Standing:
    """How a player, or a seat, did over some pairs of a match."""

    wins: int
    draws: int
    losses: int
    forfeits: int
    """The losses that were forfeits."""
    overall: Estimate
    by_seat: dict[Player, Estimate]
    """Empty if it is itself a seat's."""

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses


def _standing(pairs: Sequence[_Pair], swaps_seats: bool = True) -> Standing:
    games = [(pair, game, seat) for pair in pairs for game, seat in pair.games]
    scores = Counter(game.score(seat) for _, game, seat in games)
    forfeits = sum(
        game.forfeit is not None and game.forfeit.seat is seat for _, game, seat in games
    )
    by_seat = {}
    for seat in PLAYERS if swaps_seats else ():
        there = [(pair, game) for pair, game, held in games if held is seat]
        distinct = len({(pair.pairing, game.start, game.actions) for pair, game in there})
        by_seat[seat] = clustered_estimate([(p.code, g.score(seat)) for p, g in there], distinct)
    distinct = len({(p.pairing, *((g.start, g.actions) for g, _ in p.games)) for p in pairs})
    overall = clustered_estimate([(pair.code, pair.score) for pair in pairs], distinct)
    return Standing(scores[1.0], scores[0.5], scores[0.0], forfeits, overall, by_seat)


Hypothesis: TypeAlias = Literal["H0", "H1"]


class Scoreboard:
    """Takes a match's games in order of number. Only whole pairs count."""

    def __init__(self, schedule: RoundRobin, sprt: Sprt | None) -> None:
        self.schedule, self.sprt = schedule, sprt
        self.games: list[Played] = []
        self.pairs: list[tuple[Played, Played]] = []
        self.llr = 0.0
        self.verdict: Hypothesis | None = None
        self._distinct: set[tuple[object, ...]] = set()
        self._pair_scores: Counter[float] = Counter()

    @property
    def repeats(self) -> int:
        return len(self.pairs) - len(self._distinct)

    @property
    def repeats_too_often(self) -> bool:
        return self.repeats > TOLERATED_REPEATS * len(self.pairs)

    @property
    def is_decided(self) -> bool:
        """Whether the SPRT has a verdict, or has given up."""
        gives_up = self.repeats >= MAX_REPEATS and self.repeats_too_often
        return bool(self.sprt and (self.verdict or gives_up))

    def add(self, game: Played) -> None:
        if self.schedule.openings.count:
            game = game._replace(start=self.schedule.fixture(game.number).opening.start)
        self.games.append(game)
        if len(self.games) < 2 or (first := self.games[-2]).number // 2 != game.number // 2:
            return
        self.pairs.append((first, game))
        pairing = self.schedule.place(game.number)[1]
        self._distinct.add((pairing, game.start, first.actions, game.actions))
        # A pair beyond a gap is left out of the test, which an unbroken match takes in order.
        if self.sprt and len(self.games) == game.number + 1:
            self._pair_scores[(first.score(Player.A) + game.score(Player.B)) / 2] += 1
            self.llr = self.sprt.llr(self._pair_scores) * (len(self._distinct) / len(self.pairs))
            self.verdict = None if self.repeats_too_often else self.sprt.verdict(self.llr)

    def standings(
        self,
    ) -> tuple[dict[str, Standing], dict[tuple[str, str], Standing], dict[Player, Standing]]:
        """Of each player, of the first player of each pairing, and of each seat."""
        schedule, names = self.schedule, self.schedule.names
        players: dict[str, list[_Pair]] = {name: [] for name in names}
        pairings: dict[tuple[str, str], list[_Pair]] = defaultdict(list)
        seats: dict[Player, list[_Pair]] = defaultdict(list)
        for one, two in self.pairs:
            round_number, pairing = schedule.place(one.number)
            code = one.number if schedule.openings == OWN else schedule.openings.place(round_number)
            a, b = (names[index] for index in schedule.pairings[pairing])
            for seat, name in zip(PLAYERS, (a, b), strict=True):
                players[name].append(_Pair(code, pairing, ((one, seat), (two, seat.opponent))))
                seats[seat].append(_Pair(code, pairing, ((one, seat), (two, seat))))
            pairings[a, b].append(players[a][-1])
        return (
            {name: _standing(pairs) for name, pairs in players.items() if pairs},
            {two_names: _standing(pairs) for two_names, pairs in pairings.items()},
            {seat: _standing(pairs, swaps_seats=False) for seat, pairs in seats.items()},
        )
