"""Which players meet in each game of a match, and the opening that they are dealt."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

from tilecode._game.rules import Rules
from tilecode._players.fixture import Fixture, game_tags
from tilecode._players.openings import Openings

DIGEST_TAGS = ("ADigest", "BDigest")


@dataclass(frozen=True)
class RoundRobin:
    """Games 2p and 2p + 1 are pair p. In a round, each pairing plays a pair on one opening."""

    players: tuple[str, ...]
    """As `Entrant` names them."""
    seed: int
    rules: Rules
    openings: Openings
    digests: tuple[str, ...] = ()
    """Of the players, if the games are to be stored."""

    @property
    def names(self) -> tuple[str, ...]:
        """The players, numbered where one is entered more than once."""
        return _numbered(self.players)

    @property
    def pairings(self) -> list[tuple[int, int]]:
        return _pairings(len(self.players))

    def length(self, games: int) -> int:
        """The games in all, when each two players meet this often in whole pairs."""
        return (games + games % 2) * len(self.pairings)

    def place(self, number: int) -> tuple[int, int]:
        """A game's round, and the index of its pairing."""
        return divmod(number // 2, len(self.pairings))

    def only(self, numbers: Iterable[int]) -> RoundRobin:
        return replace(self, openings=self.openings.only(self.place(k)[0] for k in numbers))

    def seated(self, number: int) -> tuple[int, ...]:
        """The places of a game's players, A's first."""
        return self.pairings[self.place(number)[1]][:: -1 if number % 2 else 1]

    def fixture(self, number: int) -> Fixture:
        (a, b), names = self.seated(number), self.names
        tags = game_tags((names[a], names[b]), self.seed, number)
        for tag, place in zip(DIGEST_TAGS, (a, b), strict=True):
            if self.digests and self.digests[place]:
                tags[tag] = self.digests[place]
        if self.openings.count:
            tags["Openings"] = self.openings.name
        opening = self.openings.deal(self.rules, self.seed, self.place(number)[0])
        return Fixture(number, self.seed, (self.players[a], self.players[b]), tags, opening)


@lru_cache(maxsize=4)
def _numbered(players: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(
        f"{name} ({players[: place + 1].count(name)})" if players.count(name) > 1 else name
        for place, name in enumerate(players)
    )


@lru_cache(maxsize=4)
def _pairings(players: int) -> list[tuple[int, int]]:
    return list(combinations(range(players), 2))
