"""Prints games that must be the same on every processor. The kernels' name goes to stderr.

It starts no other process, which an emulator would run natively.
"""

import hashlib
import sys

import tilecode as tc
from tilecode import _core

print("kernels:", _core.ISAS[-1], file=sys.stderr)
for rules in (tc.Rules(), tc.Rules.named("quick")):
    digest = hashlib.sha256(tc.playouts(tc.Position(rules), 2000, seed=1, threads=2).points.data)
    batch = tc.Batch(16, rules, seed=2)
    for _ in range(100):
        batch.step(batch.random_actions())
        digest.update(batch.observations().tobytes() + batch.masks().tobytes())
    print(digest.hexdigest())
    for level in (1, 3):
        game, machine = tc.Game(tc.Position(rules)), tc.Machine(level, seed=3)
        while not game.is_over:
            game.play(machine.choose(game.position))
        print(game.record(), game.trace, sep="\n")
