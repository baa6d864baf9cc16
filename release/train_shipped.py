"""Trains the shipped weights further, on every preset and on random settings.

python release/train_shipped.py MINUTES
"""

import random
import sys
from dataclasses import replace

from tilecode._cli.train import described, fit
from tilecode._game.rules import PRESETS, Rules
from tilecode._machine.weights import SHIPPED, shipped
from tilecode._runs.interrupts import StopSignals


def any_rules(dice: random.Random) -> Rules:
    """Settings near the presets' are likelier, and so is the level start that ends on tiles."""
    return Rules(
        size=dice.randint(4, 8),
        stock=dice.choice([8, dice.randint(4, 9), dice.randint(3, 20)]),
        event=dice.choice([dice.randint(3, 10), dice.randint(3, 16)]),
        patch=dice.choice([0, dice.randint(0, 3), dice.randint(0, 9)]),
        komi=dice.choice([0, 0, dice.randint(0, 3), dice.randint(0, 12)]),
    )


def mixed_rules(dice: random.Random) -> Rules:
    name = dice.choices(["standard", "even", "quick", None], [34, 30, 16, 20])[0]
    if name is None:
        return any_rules(dice)
    komi = PRESETS[name].komi + dice.choice([0, 0, 0, dice.randint(-3, 4)])
    return replace(PRESETS[name], komi=max(0, komi))


if __name__ == "__main__":
    with StopSignals() as stop:
        print(described(fit(shipped(), mixed_rules, 60 * float(sys.argv[1]), SHIPPED, stop)))
