"""Ratings on one scale, on which one player's Elo is fixed."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import NamedTuple

import numpy as np

from tilecode._arena.ratings import Estimate
from tilecode._core import TilecodeError
from tilecode._players.entrant import Entrant

MAX_ELO = 100_000
Anchor = tuple[str, float]
"""A player's name, and its Elo."""


class Rating(NamedTuple):
    """A player's Elo on the anchor's scale, with its 95% interval."""

    elo: float
    low: float
    high: float


def to_anchor(given: str | tuple[str | int, float], names: Sequence[str]) -> Anchor:
    """From `PLAYER=ELO`, or a pair of a player's name or place and its Elo."""
    try:
        if isinstance(given, str):
            name, _, text = given.rpartition("=")
            given = name.strip(), float(text)
        player, elo = given
    except (ValueError, TypeError):
        raise TilecodeError("an anchor is a PLAYER and its Elo, such as level:3=1500") from None
    if not isinstance(elo, Real) or not abs(elo) <= MAX_ELO:
        raise TilecodeError(f"an anchor's Elo must be from -{MAX_ELO:,} to {MAX_ELO:,}")
    if type(player) is int and 0 <= player < len(names):
        player = names[player]
    elif (
        isinstance(player, str)
        and player not in names
        and player.lower().startswith(("level", "random"))
    ):
        player = Entrant.from_text(player).name
    if not isinstance(player, str) or player not in names:
        raise TilecodeError(f"the anchor {player!r:.200} is not one of {', '.join(names)}")
    return player, float(elo)


def ratings(anchor: Anchor, pairings: Mapping[tuple[str, str], Estimate]) -> dict[str, Rating]:
    """The ratings that best fit the pairings' Elo, each weighted by how narrow its interval is.

    A pairing that one player swept sets no distance. So a player has a rating only if other
    pairings link it to the anchor.
    """
    usable = {two: found for two, found in pairings.items() if math.isfinite(found.elo)}
    linked = [anchor[0]]
    for name in linked:
        linked += sorted({each for two in usable if name in two for each in two} - set(linked))
    others = linked[1:]
    rows, leads = [], []
    for (first, second), found in usable.items():
        weight = 2 / (found.elo_interval[1] - found.elo_interval[0])
        rows.append([weight * ((name == first) - (name == second)) for name in others])
        leads.append(weight * found.elo)
    design = np.array(rows).reshape(len(rows), len(others))
    spread = np.linalg.inv(design.T @ design)
    elos, reaches = anchor[1] + spread @ design.T @ leads, np.sqrt(spread.diagonal())
    return {anchor[0]: Rating(*[anchor[1]] * 3)} | {
        name: Rating(elo, elo - reach, elo + reach)
        for name, elo, reach in zip(others, elos.tolist(), reaches.tolist(), strict=True)
    }
