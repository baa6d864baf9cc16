"""Trains a small policy by self-play, with NumPy and Batch alone. From the checkout:

    python examples/train_policy.py
    tilecode match python:examples.train_policy:Policy random

The policy is one linear convolution: it scores each face on each square from the tiles on the four
squares beside it. All picks and PATCHES share one more score. It learns by REINFORCE.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

import tilecode as tc

Array = NDArray[Any]

WEIGHTS = Path("policy.npy")
FACES, PLACES = 15, 960
TILE_PLANES = tc.Batch.PLANES["bright"].stop  # Colours, shapes and bright corners.
FEATURES = 4 * TILE_PLANES + 1


def features(observations: Array) -> Array:
    """For each game and square, the planes of the four squares beside it, and a 1."""
    tiles = np.pad(observations[:, :TILE_PLANES], [(0, 0), (0, 0), (1, 1), (1, 1)])
    beside = [tiles[:, :, r : r + 8, f : f + 8] for r, f in [(0, 1), (2, 1), (1, 0), (1, 2)]]
    planes = np.concatenate([*beside, np.ones_like(observations[:, :1])], axis=1)
    return planes.reshape(-1, FEATURES, 64).astype(np.float32)


def sample(weights: Array, batch: tc.Batch, rng: Generator) -> tuple[Array, Array]:
    """An action for each game, and the gradient of its log-probability by the weights."""
    inputs, n = features(batch.observations()), len(batch)
    scores = np.full((n, tc.Batch.ACTIONS), weights[-1])
    scores[:, :PLACES] = (inputs.swapaxes(1, 2) @ weights[:-1].reshape(-1, FACES)).reshape(n, -1)
    scores = np.where(batch.masks(), scores, -np.inf)
    chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    below = chances.cumsum(axis=1)
    total = below[:, -1:]
    actions = (below < (1 - rng.random((n, 1), np.float32)) * total).sum(axis=1)

    surprise = -chances / total
    surprise[np.arange(n), actions] += 1
    placing = inputs @ surprise[:, :PLACES].reshape(n, 64, FACES)
    return actions, np.column_stack([placing.reshape(n, -1), surprise[:, PLACES:].sum(axis=1)])


def self_play(weights: Array, batch: tc.Batch, rng: Generator) -> tuple[Array, float]:
    """Play one game in each slot. Returns the gradient of the mover's lead, and the mean score."""
    batch.reset()
    while batch[0].is_writing:  # Every game has the same length and the same order of movers.
        batch.step(batch.random_actions())
    gradient = np.zeros_like(weights)
    credit = np.zeros((len(batch), len(weights)), np.float32)  # Recent moves: A's less B's.
    while not batch[0].is_over:
        actions, gradients = sample(weights, batch, rng)
        credit = 0.9 * credit + (gradients if batch[0].mover == tc.Player.A else -gradients)
        before = batch.points()
        batch.step(actions)
        a_gains, b_gains = (batch.points() - before).T.astype(np.float32)
        gradient += (a_gains - b_gains - np.mean(a_gains - b_gains)) @ credit
    return gradient, batch.points().mean()


def train(rules: tc.Rules, rounds: int, rng: Generator) -> Array:
    weights = np.zeros(FEATURES * FACES + 1, np.float32)
    batch, square = tc.Batch(256, rules, seed=int(rng.integers(2**63))), np.zeros_like(weights)
    for done in range(1, rounds + 1):
        gradient, points = self_play(weights, batch, rng)
        square += (gradient**2 - square) / min(done, 20)  # RMSProp
        weights += 0.1 * gradient / (np.sqrt(square) + 1e-6)
        if done % 10 == 0:
            print(f"round {done}: {points:.1f} points a player", flush=True)
    return weights


def against_random(
    weights: Array, rules: tc.Rules, seat: tc.Player, rng: Generator
) -> tuple[float, float]:
    """The share of 500 games that the policy wins, and its mean lead."""
    batch = tc.Batch(500, rules, seed=int(rng.integers(2**63)))
    while (mover := batch[0].mover) is not None:
        actions = sample(weights, batch, rng)[0] if mover == seat else batch.random_actions()
        rewards, _ = batch.step(actions)
    points = batch.points()
    return np.mean(rewards[:, seat] == 1), np.mean(points[:, seat] - points[:, seat.opponent])


class Policy:
    """The saved weights as a PLAYER."""

    def __init__(self, seed: int = 0) -> None:
        self.weights, self.rng = np.load(WEIGHTS), np.random.default_rng(seed)

    def choose(self, position: tc.Position) -> int:
        return int(sample(self.weights, tc.Batch.from_positions([position]), self.rng)[0][0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition(". ")[0])
    parser.add_argument("--rounds", type=int, default=60, help="each plays 256 games")
    parser.add_argument("--rules", type=tc.Rules.from_text, default=tc.Rules())
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--force", action="store_true", help=f"replace {WEIGHTS} if it exists")
    options = parser.parse_args()
    if WEIGHTS.exists() and not options.force:
        raise SystemExit(f"{WEIGHTS} already exists; move it, or replace it with --force")
    rng = np.random.default_rng(options.seed)
    weights = train(options.rules, options.rounds, rng)
    np.save(WEIGHTS, weights)
    print(f"saved {WEIGHTS}")
    for seat in tc.Player:
        share, lead = against_random(weights, options.rules, seat, rng)
        print(f"as {seat}, it wins {share:.1%} against random, with a mean lead of {lead:.1f}")


if __name__ == "__main__":
    main()
