"""The rules that a run trains on."""

from __future__ import annotations

import random
from collections.abc import Mapping
from dataclasses import dataclass, replace

from tilecode import _core
from tilecode._game.rules import Rules

Subject = Rules | None
"""None stands for any settings."""


@dataclass(frozen=True)
class Syllabus:
    shares: Mapping[Subject, float]
    """Of the games."""

    @property
    def main_rules(self) -> Rules:
        """Those with the largest share. Trials are played by them."""
        return max(filter(None, self.shares), key=self.shares.__getitem__)

    def text(self) -> str:
        return ", ".join(rules.text() if rules else "any settings" for rules in self.shares)

    def draw(self, dice: random.Random) -> Rules:
        """The rules of one game. `komi` varies a little, so that the networks meet other leads."""
        (rules,) = dice.choices(list(self.shares), list(self.shares.values()))
        if rules is None:
            return any_rules(dice)
        least, most = _core.SETTINGS["komi"]
        komi = rules.komi + dice.choice([0, 0, 0, dice.randint(-3, 4)])
        return replace(rules, komi=min(max(komi, least), most))


def any_rules(dice: random.Random) -> Rules:
    """Settings near the presets' are likelier, and so is the level start that ends on tiles."""
    return Rules(
        size=dice.randint(4, 8),
        stock=dice.choice([8, dice.randint(4, 9), dice.randint(3, 20)]),
        event=dice.choice([dice.randint(3, 10), dice.randint(3, 16)]),
        patch=dice.choice([0, dice.randint(0, 3), dice.randint(0, 9)]),
        komi=dice.choice([0, dice.randint(0, 3), dice.randint(0, 3), dice.randint(0, 12)]),
    )
