"""What a search found, in a player's terms: moves, points and a winning chance."""

from __future__ import annotations

import math
from dataclasses import replace

from tilecode import _core
from tilecode._game.move import MOVES
from tilecode._game.pieces import Player
from tilecode._game.position import Position
from tilecode._machine.evaluator import Evaluator
from tilecode._machine.outcomes import (
    Branch,
    Estimated,
    Outcome,
    Proven,
    Variation,
    best_of_some,
    variation,
)


def variations(
    evaluator: Evaluator, position: Position, branches: list[Branch], is_solved: bool = False
) -> list[Variation]:
    """Best first. `is_solved` says that the search proved that no other move does better.

    Points and chances are separate estimates, and where they disagree on who is ahead or on which
    line is better, the points give way.
    """
    played = [_played(evaluator, position, branch) for branch in branches]
    estimates = evaluator.estimates([end for _, end in played])
    sign = 1 if position.mover is Player.A else -1
    judged: list[tuple[Outcome, list[int], int]] = []
    for branch, (actions, _), (lead, logit, is_exact) in zip(
        branches, played, estimates, strict=True
    ):
        points = sign * lead / _core.POINT
        # A line that reaches the end proves nothing if a player could have left it on the way.
        if is_exact and (branch.is_proven or len(actions) <= 1):
            judged.append((Proven(points), actions, branch.nodes))
            continue
        for_a = evaluator.chance(position, logit)
        chance = for_a if position.mover is Player.A else 1 - for_a
        if (points > 0) != (chance > 0.5):
            points = math.copysign(1 / _core.POINT, -points if points else 1)
        judged.append((Estimated(points, chance), actions, branch.nodes))
    judged.sort(key=lambda each: (-each[0].chance, -each[0].points))
    lines: list[Variation] = []
    for outcome, actions, nodes in judged:
        is_above = lines and isinstance(outcome, Estimated) and outcome.points > lines[-1].points
        shown = replace(outcome, points=lines[-1].points) if is_above else outcome
        lines.append(variation(tuple(MOVES[each] for each in actions), shown, nodes))
    if lines[0].is_proven and not is_solved:  # The first line's chance is read as the position's.
        lines[0] = best_of_some(lines[0])
    return lines


def _played(evaluator: Evaluator, position: Position, branch: Branch) -> tuple[list[int], Position]:
    """The branch's moves and where they lead. A solved last turn is given A's reply."""
    for action in branch.actions:
        position = position.play(action)
    if position.ply == position.rules.plies - 1 and (branch.is_proven or len(branch.actions) > 1):
        reply, position = evaluator.played_out(position)
        return branch.actions + reply, position
    return branch.actions, position
