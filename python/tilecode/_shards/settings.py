"""What decides the games of a self-play run, and the text in which shards hold it."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from tilecode._checks import MAX_SEED, instance, whole_number
from tilecode._core import TilecodeError
from tilecode._game.rules import Rules
from tilecode._legacy.results import accept_fewer_fields
from tilecode._players.fixture import Fixture, game_tags
from tilecode._players.identity import Build, Identity
from tilecode._players.openings import OWN, Openings

FORMAT = 3
_WITHOUT_OPENINGS = 2
"""Only a run with openings needs format 3."""


class NewerFormatError(TilecodeError):
    """The settings are in a format from a later version."""


@dataclass(frozen=True, slots=True)
class SelfPlay:
    """The schedule in which the same players keep the same seats."""

    players: tuple[str, str]
    """As `Entrant` names them."""
    seed: int
    rules: Rules
    search: bool = False
    """Whether the value and policy of each search are kept."""
    openings: Openings = OWN
    """As read from a shard, they have only their name. Each row holds its own."""

    def __post_init__(self) -> None:
        for name in self.players:
            instance("a PLAYER", name, str)
        object.__setattr__(self, "seed", whole_number("seed", self.seed, 0, MAX_SEED))
        instance("rules", self.rules, Rules)
        instance("search", self.search, bool)

    @property
    def is_random(self) -> bool:
        return self.players == ("random", "random") and self.openings == OWN

    def tags(self, number: int) -> dict[str, str]:
        openings = {} if self.openings == OWN else {"Openings": self.openings.name}
        return game_tags(self.players, self.seed, number) | openings

    def fixture(self, number: int) -> Fixture:
        opening = self.openings.deal(self.rules, self.seed, number)
        return Fixture(number, self.seed, self.players, self.tags(number), opening, self.search)

    def only(self, numbers: Iterable[int]) -> SelfPlay:
        return replace(self, openings=self.openings.only(numbers))


accept_fewer_fields(SelfPlay)


class Settings(NamedTuple):
    """All that the shards of one folder have in common."""

    schedule: SelfPlay
    build: Build
    """Of the tilecode that wrote them."""
    digests: tuple[str, str] = ("", "")
    """Of the players, as `Identity` has them."""

    @property
    def identities(self) -> list[Identity]:
        return list(map(Identity, self.schedule.players, self.digests))

    def options(self) -> dict[str, object]:
        """All but the players and the rules, under the names by which a user knows them."""
        run = self.schedule
        search = "on" if run.search else "off"
        return {"--seed": run.seed, "--openings": run.openings.name, "--search": search}

    def text(self) -> str:
        run = self.schedule
        return json.dumps(
            {
                "format": _WITHOUT_OPENINGS if run.openings == OWN else FORMAT,
                "seed": run.seed,
                "rules": run.rules.text(),
                "a": run.players[0],
                "b": run.players[1],
                "search": run.search,
                "engine": self.build._asdict(),
                "digests": self.digests,
            }
            | ({} if run.openings == OWN else {"openings": run.openings.name})
        )

    @classmethod
    def from_text(cls, text: str | bytes) -> Settings:
        """The inverse of `text`. Raises TilecodeError for anything else."""
        try:
            found = json.loads(text)
            version = whole_number("format", found["format"], 1, MAX_SEED)
            if version <= FORMAT:
                rules = Rules.from_text(found["rules"])
                players, openings = (found["a"], found["b"]), Openings(found.get("openings", "own"))
                schedule = SelfPlay(players, found["seed"], rules, found["search"], openings)
                build = Build(*(str(found["engine"][key]) for key in Build._fields))
                a, b = map(str, found.get("digests", ("", "")))
                return cls(schedule, build, (a, b))
        except (ValueError, TypeError, KeyError, RecursionError):
            raise TilecodeError("its settings cannot be read") from None
        raise NewerFormatError(
            f"is in format {version}, and this version of tilecode reads only up to format "
            f"{FORMAT}; a newer one wrote it"
        )
