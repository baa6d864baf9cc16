"""How games begin: with the players' own picks, with a random CODE, or as a file says."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

from tilecode._core import IllegalMoveError, TilecodeError
from tilecode._formats.openings import Opening, read_openings
from tilecode._game.position import Position
from tilecode._game.rules import Rules, RulesLike, to_rules
from tilecode._players.choosers import RandomChooser, derive_seed

OpeningsLike: TypeAlias = str | os.PathLike[str]
""""own", "random", or a file of records or positions."""


@dataclass(frozen=True, slots=True)
class Openings:
    name: str
    """`own`, `random`, or for a file a count and a digest. It is part of a run's identity."""
    count: int = field(default=0, compare=False)
    listed: Mapping[int, Opening] = field(default_factory=dict, compare=False, repr=False)
    """A file's, by their place in it."""
    file: str = field(default="", compare=False)

    @classmethod
    def of(cls, openings: list[Opening], file: str = "") -> Openings:
        text = "".join(f"{each.start.text()} {each.actions}\n" for each in openings)
        digest = hashlib.sha256(text.encode()).hexdigest()[:12]
        name = f"{len(openings)} from a file ({digest})"
        return cls(name, len(openings), dict(enumerate(openings)), file)

    def saved(self) -> Any:
        """For a pickle, which should name no private class."""
        return list(map(tuple, self.listed.values())) or self.name

    @classmethod
    def restored(cls, saved: Any) -> Openings:
        return cls(saved) if isinstance(saved, str) else cls.of([Opening(*each) for each in saved])

    def place(self, number: int) -> int:
        """The same for all deals that get one opening. A file's are dealt in turn."""
        return number % self.count if self.count else number

    def deal(self, rules: Rules, seed: int, number: int) -> Opening:
        if self.count:
            return self.listed[self.place(number)]
        return _random_code(rules, seed, number) if self.name == "random" else _no_opening(rules)

    def only(self, numbers: Iterable[int]) -> Openings:
        """With no more than these deals need, to send to a worker."""
        if not self.count:
            return self
        return replace(self, listed={at: self.listed[at] for at in map(self.place, numbers)})

    def under(self, rules: Rules) -> Openings:
        """The same moves with other settings, as at each point of a sweep."""
        if not self.count or self.listed[0].start.rules == rules:
            return self
        moved = [Opening(Position(rules), each.actions) for each in self.listed.values()]
        for place, opening in enumerate(moved):
            try:
                if self.listed[place].is_set_up:
                    raise IllegalMoveError("a position has settings of its own")
                if opening.position.is_over:
                    raise IllegalMoveError("the game is over")
            except IllegalMoveError as error:
                raise TilecodeError(
                    f"{self.file}, opening {place + 1}, does not suit {rules.text()}: {error}"
                ) from None
        return replace(self, listed=dict(enumerate(moved)))


OWN, RANDOM = Openings("own"), Openings("random")


def to_openings(given: OpeningsLike, rules: RulesLike | None) -> tuple[Openings, Rules]:
    """What every `openings` argument goes through. Unless rules are named, they are the file's."""
    if not isinstance(given, str | os.PathLike):
        raise TypeError(f'openings must be "own", "random" or a path, not {type(given).__name__}')
    if isinstance(given, str) and given.lower() in ("own", "random"):
        return Openings(given.lower()), to_rules(rules)
    try:
        found = read_openings(path := Path(given).expanduser())
    except OSError as error:
        raise TilecodeError(
            f"cannot read the openings {os.fspath(given)[:200]}: {error.strerror}; they may be "
            "own, random, or a file of records or positions"
        ) from None
    wanted = found[0].start.rules if rules is None else to_rules(rules)
    for number, opening in enumerate(found, 1):
        if opening.start.rules != wanted:
            raise TilecodeError(
                f"{given}, opening {number}, has the rules {opening.start.rules.text()}, "
                f"not {wanted.text()}"
            )
    return Openings.of(found, str(path)), wanted


def require_kept(openings: Openings, out: str | os.PathLike[str] | None) -> None:
    """Raise TilecodeError if a run's games would replace the file that they begin from."""
    if out and openings.file and Path(out).exists() and Path(out).samefile(openings.file):
        raise TilecodeError(f"{out} holds the openings; choose another name with --out")


@lru_cache(maxsize=16)
def _no_opening(rules: Rules) -> Opening:
    return Opening(Position(rules))


@lru_cache(maxsize=256)
def _random_code(rules: Rules, seed: int, number: int) -> Opening:
    chooser = RandomChooser(derive_seed(seed, number, "opening"))
    position, picks = Position(rules), []
    while position.is_writing:
        picks.append(chooser.choose(position).action)
        position = position.play(picks[-1])
    return Opening(Position(rules), tuple(picks))
