"""Which games a run plays next: from which starts, and against whose picks."""

from __future__ import annotations

import random

from tilecode import _core
from tilecode._core import State
from tilecode._game.position import Position
from tilecode._game.rules import Rules
from tilecode._machine.weights import Weights
from tilecode._training.experience import Experience, Practice, any_action
from tilecode._training.guests import EarlierSelf, Guest, PickLearner, with_a_taste
from tilecode._training.syllabus import Syllabus

SHARES = {"random start": 24, "own picks": 24, "earlier self": 14, "random": 8, "learner": 30}
"""Of the practices. The last three name a guest."""
LEAGUE_RIVALRY = 0.3
"""Games with picks are played cheaply, since each tells of only one CODE."""
LEARNER_GAMES = 8_000
"""After this many, a learner of picks gives way to one that knows nothing."""
EARLIER_SELVES = 8


def after_random_moves(rules: Rules, moves: int, dice: random.Random) -> State:
    state: State = Position(rules)
    for _ in range(moves):
        state = _core.play(state, any_action(state, dice))
    return state


class League:
    def __init__(self, start: Weights, syllabus: Syllabus, dice: random.Random, plies: int) -> None:
        """A practice has about `plies` moves in all."""
        self._selves = [start]
        self._learners = [PickLearner(), PickLearner()]  # By seat.
        self._pupils: dict[int, PickLearner] = {}  # By the seed of a practice that is being played.
        self._syllabus, self._dice, self._plies = syllabus, dice, plies

    def admit(self, weights: Weights) -> None:
        """Keep these as an earlier self. The weights that the run began with always stay."""
        if len(self._selves) == EARLIER_SELVES:
            del self._selves[self._dice.randrange(1, EARLIER_SELVES)]
        self._selves.append(weights)

    def practice(self, weights: Weights) -> Practice:
        dice = self._dice
        (sort,) = dice.choices(list(SHARES), list(SHARES.values()))
        seat, seed, rules = dice.randrange(2), dice.getrandbits(64), self._syllabus.draw(dice)
        starts, plies = [], 0
        while plies < self._plies:
            # A learner compares its games with each other, so they need the same rules.
            rules = rules if sort == "learner" else self._syllabus.draw(dice)
            moves = self._random_moves(sort, rules)
            starts.append(after_random_moves(rules, moves, dice))
            plies += rules.plies - moves
        guest: Guest | None = None
        if sort == "earlier self":
            guest = EarlierSelf(dice.choice([self._selves[0], dice.choice(self._selves)]))
        elif sort == "random":
            guest = with_a_taste(seed)
        elif sort == "learner":
            if self._learners[seat].games >= LEARNER_GAMES:
                self._learners[seat] = PickLearner()
            self._pupils[seed] = self._learners[seat]
            guest = self._learners[seat].guest()
        rivalry = 1 if sort == "random start" else LEAGUE_RIVALRY
        return Practice(weights, starts, seed, rivalry, guest, seat)

    def take(self, practice: Practice, experience: Experience) -> None:
        if (learner := self._pupils.pop(practice.seed, None)) and experience.slope is not None:
            learner.learn(experience.slope, len(practice.starts))

    def _random_moves(self, sort: str, rules: Rules) -> int:
        """How many a game starts with. An opponent may bring any CODE, and a review any BOARD."""
        dice = self._dice
        if sort == "random start":
            return dice.randrange(rules.plies) if dice.random() < 0.12 else _core.PICKS
        return dice.randrange(_core.PICKS) if sort == "own picks" and dice.random() < 0.4 else 0
