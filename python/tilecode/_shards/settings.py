"""What decides the games of a self-play run, and the text in which shards hold it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import NamedTuple

from tilecode._checks import MAX_SEED, instance, whole_number
from tilecode._core import TilecodeError
from tilecode._game.rules import Rules
from tilecode._players.fixture import Fixture, game_tags
from tilecode._players.identity import Build, Identity

FORMAT = 2


class NewerFormatError(TilecodeError):
    """The settings are in a format from a later version."""


@dataclass(frozen=True, slots=True)
class SelfPlay:
    """The schedule in which the same players keep the same seats and make their own picks."""

    players: tuple[str, str]
    """As `Entrant` names them."""
    seed: int
    rules: Rules
    search: bool = False
    """Whether the value and policy of each search are kept."""

    def __post_init__(self) -> None:
        for name in self.players:
            instance("a PLAYER", name, str)
        object.__setattr__(self, "seed", whole_number("seed", self.seed, 0, MAX_SEED))
        instance("rules", self.rules, Rules)
        instance("search", self.search, bool)

    @property
    def is_random(self) -> bool:
        return self.fixture(0).is_random

    def fixture(self, number: int) -> Fixture:
        tags = game_tags(self.players, self.seed, number)
        return Fixture(number, self.seed, self.rules, self.players, tags, search=self.search)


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
        """All but the players, under the names by which a user knows them."""
        run = self.schedule
        search = "on" if run.search else "off"
        return {"--seed": run.seed, "--rules": f'"{run.rules.text()}"', "--search": search}

    def text(self) -> str:
        run = self.schedule
        return json.dumps(
            {
                "format": FORMAT,
                "seed": run.seed,
                "rules": run.rules.text(),
                "a": run.players[0],
                "b": run.players[1],
                "search": run.search,
                "engine": self.build._asdict(),
                "digests": self.digests,
            }
        )

    @classmethod
    def from_text(cls, text: str | bytes) -> Settings:
        """The inverse of `text`. Raises TilecodeError for anything else."""
        try:
            found = json.loads(text)
            version = whole_number("format", found["format"], 1, MAX_SEED)
            if version <= FORMAT:
                rules = Rules.from_text(found["rules"])
                schedule = SelfPlay((found["a"], found["b"]), found["seed"], rules, found["search"])
                build = Build(*(str(found["engine"][key]) for key in Build._fields))
                a, b = map(str, found.get("digests", ("", "")))
                return cls(schedule, build, (a, b))
        except (ValueError, TypeError, KeyError, RecursionError):
            raise TilecodeError("its settings cannot be read") from None
        raise NewerFormatError(
            f"is in format {version}, and this version of tilecode reads only up to format "
            f"{FORMAT}; a newer one wrote it"
        )
