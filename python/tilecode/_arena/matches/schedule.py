"""Which players meet in each game of a match, and the CODE that they are dealt."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from tilecode._game.position import Position
from tilecode._game.rules import Rules
from tilecode._players.choosers import RandomChooser, derive_seed
from tilecode._players.fixture import Fixture, game_tags

DIGEST_TAGS = ("ADigest", "BDigest")


@dataclass(frozen=True)
class RoundRobin:
    """Games 2p and 2p + 1 are pair p. In each round, every pairing plays one pair on one CODE."""

    players: tuple[str, ...]
    """As `Entrant` names them."""
    seed: int
    rules: Rules
    own_picks: bool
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

    def dealt(self, number: int) -> tuple[int, ...]:
        """The picks of a game's round, which are not used if the players make their own."""
        return _opening(self.rules, self.seed, self.place(number)[0])

    def seated(self, number: int) -> tuple[int, ...]:
        """The places of a game's players, A's first."""
        return self.pairings[self.place(number)[1]][:: -1 if number % 2 else 1]

    def fixture(self, number: int) -> Fixture:
        (a, b), names = self.seated(number), self.names
        tags = game_tags((names[a], names[b]), self.seed, number)
        for tag, place in zip(DIGEST_TAGS, (a, b), strict=True):
            if self.digests and self.digests[place]:
                tags[tag] = self.digests[place]
        opening = () if self.own_picks else self.dealt(number)
        players = (self.players[a], self.players[b])
        return Fixture(number, self.seed, self.rules, players, tags, opening)


@lru_cache(maxsize=4)
def _numbered(players: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(
        f"{name} ({players[: place + 1].count(name)})" if players.count(name) > 1 else name
        for place, name in enumerate(players)
    )


@lru_cache(maxsize=4)
def _pairings(players: int) -> list[tuple[int, int]]:
    return list(combinations(range(players), 2))


@lru_cache(maxsize=256)
def _opening(rules: Rules, seed: int, round_number: int) -> tuple[int, ...]:
    chooser = RandomChooser(derive_seed(seed, round_number, "opening"))
    position, picks = Position(rules), []
    while position.is_writing:
        picks.append(chooser.choose(position).action)
        position = position.play(picks[-1])
    return tuple(picks)
