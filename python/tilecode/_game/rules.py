"""The five settings and their presets."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeAlias

from tilecode import _core
from tilecode._checks import instance, whole_number
from tilecode._core import NotationError, TilecodeError

# Punctuation, and the quotes that a shell leaves in when they are curly.
_IGNORED = re.compile("[,;\"'\u2018\u2019\u201c\u201d]")


@dataclass(frozen=True, slots=True)
class Rules:
    """The settings of a game. Any that are left out are those of the `standard` preset.

    >>> Rules.named("quick")
    Rules(size=6, stock=6, event=5, patch=2, komi=1)
    >>> Rules(size=9)
    Traceback (most recent call last):
    tilecode.TilecodeError: size must be from 4 to 8, not 9
    """

    size: int = 8
    """The BOARD is size x size squares: 4 to 8."""
    stock: int = 8
    """Tiles of each shape that a player starts with: 3 to 20."""
    event: int = 6
    """Tiles that make an AGENT EVENT: 3 to 16."""
    patch: int = 2
    """Points that a PATCH gives the other player: 0 to 9."""
    komi: int = 3
    """Points that B starts with: 0 to 99."""

    def __post_init__(self) -> None:
        for name, (least, most) in _core.SETTINGS.items():
            object.__setattr__(self, name, whole_number(name, getattr(self, name), least, most))

    @classmethod
    def named(cls, name: str) -> Rules:
        """A preset: `fair`, `standard`, `quick` or `even`."""
        preset = PRESETS.get(instance("a preset's name", name, str).strip().lower())
        if preset is None:
            raise NotationError(f"no preset is named {name[:40]!r}; try {', '.join(PRESETS)}")
        return preset

    @classmethod
    def from_text(cls, text: str) -> Rules:
        """Read a preset's name, settings, or a name followed by the settings that differ from it.

        >>> Rules.from_text("quick komi=4").text()
        'size=6 stock=6 event=5 patch=2 komi=4'
        """
        text = _IGNORED.sub(" ", instance("the rules' text", text, str))
        text = "".join(c if c.isprintable() else " " for c in text)
        words = "=".join(part.strip() for part in text.lower().split("=")).split()
        if not words:
            raise NotationError("the rules are empty; give a preset or settings such as size=7")
        base = cls() if "=" in words[0] else cls.named(words.pop(0))
        settings: dict[str, int] = {}
        for word in words:
            name, _, value = word.partition("=")
            if name not in _core.SETTINGS:
                known = ", ".join(_core.SETTINGS)
                raise NotationError(f"no setting is named {name[:40]!r}; there are {known}")
            if name in settings:
                raise NotationError(f"the setting {name} is given twice")
            if not re.fullmatch(r"-?[0-9]{1,18}", value):
                raise NotationError(f"{name} must be a whole number, not {value[:40]!r}")
            settings[name] = int(value)
        try:
            return replace(base, **settings)
        except TilecodeError as error:
            raise NotationError(str(error)) from None

    def text(self) -> str:
        """All five settings, as a position or a record gives them."""
        return " ".join(f"{name}={getattr(self, name)}" for name in _core.SETTINGS)

    @property
    def turns(self) -> int:
        """How many turns follow the writing of the CODE."""
        return 5 * self.stock - _core.PICKS // 2

    @property
    def plies(self) -> int:
        """How many picks and moves a whole game has."""
        return _core.PICKS + 2 * self.turns


PRESETS = {name: Rules(*settings) for name, settings in _core.PRESETS.items()}
DEFAULT = PRESETS["fair"]
"""Where no rules are named."""
OLD_DEFAULT = "the default used to be standard and is now fair, so name it with --rules standard"

RulesLike: TypeAlias = Rules | str
"""A Rules, a preset's name, or settings as text."""

_read = lru_cache(maxsize=16)(Rules.from_text)


def to_rules(rules: RulesLike | None) -> Rules:
    """What every `rules` argument goes through. None is the default."""
    if isinstance(rules, Rules):
        return rules
    if rules is not None and not isinstance(rules, str):
        raise TypeError(
            "rules must be a Rules, a preset's name or settings as text, "
            f"not {type(rules).__name__}"
        )
    return DEFAULT if rules is None else _read(rules)


def other_rules(stored: str, ours: Rules) -> str:
    """Why a run that was stored with these rules cannot go on with ours. Empty if it can."""
    if stored == ours.text():
        return ""
    cause = f'--rules "{stored}", not "{ours.text()}"'
    return f"{cause}; {OLD_DEFAULT}" if (stored, ours) == (Rules().text(), DEFAULT) else cause
