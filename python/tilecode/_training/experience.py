"""Self-play games, turned into what the networks are fitted to.

The games go in step. At a move, the best-looking one may be weighed against a rival, by the best
reply to each. That plays better than no search, and each position that it opens is a sample.
"""

from __future__ import annotations

import random
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilecode import _core
from tilecode._core import FACES, State
from tilecode._machine.evaluator import Breadth, Evaluator, Ranking
from tilecode._machine.weights import Weights
from tilecode._training.guests import Guest, Scores, TablePicks
from tilecode._training.samples import FAMILY, Samples, describe, policy_samples, value_samples

LAMBDA = 0.8
"""Of TD(lambda): the share of a position's target that comes from the next position's."""
CODE_LAMBDA = 0.95
"""The same over the turns, for the target of the finished CODE, whose effects take long to show."""
BREADTH = Breadth(least=8, most=16, width=16)
PICK_BREADTH = Breadth(least=24, most=24, width=24)
RANDOM_RIVALS = 0.08
"""How often the rival is any legal move, since a review must judge those too."""
TRIED_PICKS = 0.08
"""How often a pick's rival is played whatever it is worth, so that the machine tries new CODES."""
FAMILIES = 0.2
"""The share of positions whose children the policy network learns from."""


class Practice(NamedTuple):
    """A game from each start, played by the weights."""

    weights: Weights
    starts: list[State]
    seed: int
    rivalry: float = 1
    """The share of the turns' moves that have a rival. With none, a game costs half as much."""
    guest: Guest | None = None
    seat: int = 0
    """Whose picks the guest makes."""


class Experience(NamedTuple):
    samples: Samples
    slope: Scores | None
    """For a guest that is a TablePicks: how its scores should change."""


def practise(practice: Practice, stop: Callable[[], bool] = bool) -> Experience | None:
    """None if it was stopped."""
    games = _Games(practice)
    while games.going:
        if stop():
            return None
        games.move()
    slope = None
    if isinstance(practice.guest, TablePicks):
        leads = [a - b for a, b in map(_core.points, games.ends)]
        slope = practice.guest.slope([-lead if practice.seat else lead for lead in leads])
    return Experience(games.samples(), slope)


def any_action(state: State, dice: random.Random) -> int:
    return dice.choice(_core.action_list(state))


class _Games:
    def __init__(self, practice: Practice) -> None:
        self._practice = practice
        self._evaluator = Evaluator(practice.weights.networks)
        self._dice = random.Random(practice.seed)
        # By sample: its position and that one's ply, its moves, the position whose estimate is its
        # target, and the sample that follows it in play that is not known to be bad.
        self._states: list[State] = []
        self._plies: list[int] = []
        self._rankings: list[Ranking] = []
        self._leaves: list[State] = []
        self._following: list[int] = []
        self._step_ends: list[int] = []
        self._families: list[State] = []
        self._choosers: list[int] = []
        self._open(practice.starts, [_core.ply(start) for start in practice.starts])
        self.going = dict(enumerate(range(len(practice.starts))))
        """By game, its latest sample."""
        self.ends = list(practice.starts)

    def move(self) -> None:
        """Make a move in each game, or finish it if the rest is solved."""
        invited = self._guests_picks()
        first, moved = len(self._states), []
        children: list[State] = []
        plies: list[int] = []
        for game, sample in self.going.items():
            state, ply = self._states[sample], self._plies[sample]
            actions, _, _, is_solved = self._rankings[sample]
            best = _core.play(state, actions[0])
            if is_solved:
                self._leaves[sample] = self.ends[game] = self._evaluator.played_out(best)[1]
                continue
            rival, is_forced = invited.get(game), game in invited
            if not is_forced and (ply < _core.PICKS or self._chance(self._practice.rivalry)):
                rival = self._rival(state, actions)
                is_forced = ply < _core.PICKS and self._chance(TRIED_PICKS)
            moved.append((game, sample, first + len(children), rival is not None, is_forced))
            children += [best] if rival is None else [best, _core.play(state, rival)]
            plies += [ply + 1] * (len(children) - len(plies))
            if self._chance(FAMILIES):
                self._families += self._family(state, actions)
                self._choosers.append(_core.mover(state) or 0)
        self._open(children, plies)
        self.going = {}
        for game, sample, child, has_rival, is_forced in moved:
            better = child + (has_rival and self._is_better(child + 1, child))
            self.going[game] = played = child + 1 if is_forced else better
            self._leaves[sample] = self._leaves[better]
            self._following[sample] = played if played == better else -1

    def samples(self) -> Samples:
        described = describe(self._evaluator, self._states)
        families = describe(self._evaluator, self._families)
        targets = self._targets()
        is_code = (np.array(self._plies) == _core.PICKS) & (np.array(self._following) >= 0)
        return Samples(
            value_samples(described, targets),
            policy_samples(families, self._choosers),
            value_samples(described.compress(is_code), targets[is_code]),
        )

    def _open(self, states: list[State], plies: list[int]) -> None:
        bits = self._dice.getrandbits
        rankings = self._evaluator.rank(
            [
                (state, bits(64), PICK_BREADTH if ply < _core.PICKS else BREADTH)
                for state, ply in zip(states, plies, strict=True)
            ]
        )
        self._states += states
        self._plies += plies
        self._rankings += rankings
        self._leaves += map(_core.play, states, [actions[0] for actions, *_ in rankings])
        self._following += [-1] * len(states)
        self._step_ends.append(len(self._states))

    def _guests_picks(self) -> dict[int, int]:
        guest, seat = self._practice.guest, self._practice.seat
        due = {
            game: self._states[sample]
            for game, sample in self.going.items()
            if guest and self._plies[sample] < _core.PICKS and self._plies[sample] % 2 == seat
        }
        if not guest or not due:
            return {}
        picks = guest.picks(self._evaluator, list(due.values()), self._dice.getrandbits(64))
        return dict(zip(due, picks, strict=True))

    def _chance(self, share: float) -> bool:
        return self._dice.random() < share

    def _rival(self, state: State, actions: list[int]) -> int:
        if len(actions) == 1 or self._chance(RANDOM_RIVALS):
            return any_action(state, self._dice)
        return actions[min(1 + int(self._dice.expovariate(0.4)), len(actions) - 1)]

    def _is_better(self, sample: int, sibling: int) -> bool:
        """For the player who moved to them, by the worth of the best move from each."""
        gain = self._rankings[sample][1][0] - self._rankings[sibling][1][0]
        # B picks last and moves first.
        return gain > 0 if self._plies[sample] == _core.PICKS else gain < 0

    def _family(self, state: State, actions: list[int]) -> list[State]:
        """The best move, some that the policy network liked, and some at random.

        Some more have action numbers close to the best few, and so mostly differ from them only in
        the tile. The network would never learn of a face that it overlooks on the right square.
        """
        choices, legal = self._dice.choices, _core.action_list(state)
        near: list[int] = []
        for first in {action - action % len(FACES) for action in actions[:4]}:
            near += legal[bisect_left(legal, first) : bisect_left(legal, first + len(FACES))]
        some = [actions[0], *choices(actions, k=2), *choices(near, k=3)]
        some += choices(legal, k=FAMILY - len(some))
        return [_core.play(state, action) for action in some]

    def _targets(self) -> NDArray[np.float64]:
        """A's final lead and chance for each sample."""
        lead, logit, is_exact = np.array(self._evaluator.estimates(self._leaves), np.float64).T
        chance = np.where(is_exact, np.sign(logit), np.tanh(logit / (2 * _core.LOGIT))) / 2 + 0.5
        targets = np.stack([lead / _core.POINT, chance], axis=1)
        far_targets = targets.copy()
        following, plies = np.array(self._following), np.array(self._plies)
        for step in reversed(np.split(np.arange(len(targets)), self._step_ends)):
            rows = step[following[step] >= 0]
            targets[rows] += LAMBDA * (targets[following[rows]] - targets[rows])
            far_targets[rows] += CODE_LAMBDA * (far_targets[following[rows]] - far_targets[rows])
            codes = rows[plies[rows] == _core.PICKS]
            targets[codes] = far_targets[codes]
        return targets
