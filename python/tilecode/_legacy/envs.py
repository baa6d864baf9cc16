"""Converts the state of an environment that an earlier release pickled."""

from __future__ import annotations

import random
from typing import Any

import numpy as np


def env_state(state: dict[str, Any] | tuple[dict[str, Any], bool]) -> dict[str, Any]:
    """Tilecode-v0 held its loaded opponent, and paid only the result."""
    if isinstance(state, dict):
        return state
    old, needs_engine = state
    new = {key: value for key, value in old.items() if key not in ("_cleanup", "_lineup")}
    player, seed = new.pop("_chooser"), new.pop("_opponent_seed")
    opponent = old["_opponent"], seed, needs_engine or player is not None, _kept(player)
    return new | {"_opponent": opponent, "_reward": "result", "_openings": "own"}


def _kept(player: Any) -> object:
    """A Machine or the user's own object. None for a player that is simply loaded again."""
    if hasattr(player, "level") or not type(player).__module__.startswith("tilecode._"):
        return player
    return getattr(player, "player", None)  # One with only `choose_batch` had a wrapper.


def table_env_state(state: dict[str, Any]) -> dict[str, Any]:
    """PettingZoo's had no openings, and paid only the result."""
    return {"_reward": "result", "_openings": "own", "_dice": random.Random()} | state


def vector_env_state(state: dict[str, Any]) -> dict[str, Any]:
    """TilecodeBatch-v0 had one generator for all its games, which now seeds one for each."""
    if "_streams" in state:
        return state
    new, games = dict(state), state["num_envs"]
    new |= {"_reward": "result", "_threads": 1, "_max_steps": None, "_streams": None}
    new |= {"_openings": "own", "_is_over": new.pop("_ended"), "_steps": np.zeros(games, np.int64)}
    if new.pop("_was_reset"):
        new["_streams"] = new["_np_random"].integers(2**64, size=games, dtype=np.uint64)
    return new
