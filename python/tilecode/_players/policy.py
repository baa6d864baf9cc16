"""The value and policy of a search, as targets for a learner."""

from __future__ import annotations

import math
import struct
from typing import Any, TypeAlias

import numpy as np

from tilecode import _core
from tilecode._batch.arrays import to_floats
from tilecode._core import TilecodeError
from tilecode._game.move import Move
from tilecode._machine.machine import Variation

MAX_CANDIDATES = 8
"""Of the machine's. A player's own policy is kept whole."""
TEMPERATURE = 0.5
"""A candidate that is this many points worse is e times less probable."""

CANDIDATE = np.dtype([("action", np.int16), ("points", np.float32), ("probability", np.float32)])
_pack = struct.Struct("=hff").pack

Target: TypeAlias = tuple[float, bytes]
"""One move's value, and the bytes of its policy's CANDIDATEs, likeliest first."""

NO_TARGET: Target = (math.nan, b"")


def machine_target(move: Move, lines: list[Variation]) -> Target:
    """From the move that the machine plays, and the lines that it weighed."""
    # The move that is played is always a candidate, even when many are level.
    kept = sorted(lines, key=lambda line: line.moves[0] != move)[:MAX_CANDIDATES]
    kept.sort(key=lambda line: (-line.points, -line.chance))
    weights = [math.exp((line.points - kept[0].points) / TEMPERATURE) for line in kept]
    total = sum(weights)
    return 2 * kept[0].chance - 1, b"".join(
        _pack(line.moves[0].action, line.points, weight / total)
        for line, weight in zip(kept, weights, strict=True)
    )


def batch_targets(answer: object, games: int) -> list[Target]:
    """From what `choose_batch` returned, which may lack `values` or `policies`."""
    values = _numbers(answer, "values", (games,))
    policies = _numbers(answer, "policies", (games, _core.ACTIONS))
    if policies is not None and (policies < 0).any():
        raise TilecodeError("its policies must be probabilities, but one is negative")
    return list(
        zip(
            [math.nan] * games if values is None else values.tolist(),
            [b""] * games if policies is None else map(_candidates, policies),
            strict=True,
        )
    )


def _numbers(answer: object, name: str, shape: tuple[int, ...]) -> Any:
    if (given := getattr(answer, name, None)) is None:
        return None
    array = to_floats(f"its {name}", given, shape)
    if not np.isfinite(array).all():
        raise TilecodeError(f"its {name} must be finite")
    return array


def _candidates(policy: Any) -> bytes:
    actions = policy.nonzero()[0]
    actions = actions[np.argsort(-policy[actions], kind="stable")]
    candidates = np.empty(len(actions), CANDIDATE)
    candidates["action"], candidates["probability"] = actions, policy[actions]
    candidates["points"] = math.nan
    return candidates.tobytes()
