"""The search of level 4, which weighs the best few moves by the reply to each.

The replies that answer one move best will mostly answer the others too. So only the leading move
has all its replies ranked. The others are tried against those few, for a tenth of the cost, and
one that then takes the lead has its own ranked in turn.
"""

from __future__ import annotations

from collections.abc import Sequence

from tilecode import _core
from tilecode._game.position import Position
from tilecode._machine.evaluator import Breadth, Task
from tilecode._machine.one_step import OPENING
from tilecode._machine.outcomes import Branch

CANDIDATES = Breadth(least=32, most=32, width=10)
"""Care pays best here, as no reply can make up for a move that the policy network undervalued."""
KILLERS = 3
"""How many of a move's best replies are tried against the other moves."""
HOPELESS = 3 * _core.LOGIT // 2
"""A move that looks this much worse than the best is not tried."""
PRIOR = 0.2
"""A move's first estimate keeps this share of its worth."""


def weighed(
    position: Position, seed: int, moves: Sequence[tuple[int, int]], budget: float
) -> Task[tuple[list[Branch], int]]:
    """Some of the actions, which come best first with their worths; and the nodes that it took."""
    priors = {action: worth for action, worth in moves if worth > moves[0][1] - HOPELESS}
    after = {action: _core.play(position, action) for action in priors}
    hopes = {action: Branch(worth, [action], False) for action, worth in priors.items()}
    known: list[Branch] = []
    spent = 0

    def answered(action: int, reply: int, worth: int, nodes: int) -> Branch:
        mixed = int(PRIOR * priors[action] - (1 - PRIOR) * worth)
        return Branch(mixed, [action, reply], False, hopes[action].nodes + nodes)

    while hopes and len(priors) > 1 and spent < budget:
        leader = max(hopes, key=lambda action: hopes[action].worth)
        if known and hopes[leader].worth <= known[0].worth:
            break
        ((replies, worths, nodes, _),) = yield [(after[leader], seed, OPENING)]
        known.append(answered(leader, replies[0], worths[0], nodes))
        known.sort(reverse=True)
        del hopes[leader]
        spent += nodes
        bar = known[0].worth - (HOPELESS if len(known) == 1 else 0)
        rivals = [action for action, branch in hopes.items() if branch.worth > bar]
        tried = yield [(after[action], seed, replies[:KILLERS]) for action in rivals]
        for action, (killers, worths, nodes, _) in zip(rivals, tried, strict=True):
            spent += nodes
            if killers:
                branch = answered(action, killers[0], worths[0], nodes)
                if len(hopes[action].actions) == 1 or branch.worth < hopes[action].worth:
                    hopes[action] = branch
    return known + sorted(hopes.values(), reverse=True), spent
