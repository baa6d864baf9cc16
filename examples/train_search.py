"""Trains a network as Gumbel AlphaZero does, with PyTorch. From the checkout:

    pip install ".[learn]"
    RULES="size=6 stock=6 event=4 patch=3 komi=1"
    tilecode selfplay --a level:3 --b level:3 --rules "$RULES" --openings random \\
        --games 12000 --search --out games
    python examples/train_search.py games
    tilecode match python:examples.train_search:Player level:1 --rules "$RULES"
    tilecode play --rules "$RULES" --opponent python:examples.train_search:Player

The network first imitates the search that is stored in the folder. Each generation then plays
itself with `tc.search`, and trains on what that found. All the games start from a random CODE, as
those of a match do, so it learns no picks.
"""

import argparse
import time
from collections import deque
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import tilecode as tc
from tilecode.dataset import Dataset

Array = Any
Samples = list[Array]  # Observations, masks, policies and values, with one row for each position.

DEVICE = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
WEIGHTS = Path("network.pt")
WIDTH = 32  # Channels.
ROWS = 128  # Positions in one step of training.
POINTS = 4  # A lead of so many points has the value tanh(1).
VALUE_SCALE = 0.5  # The points in a position are exact, so the search trusts values over logits.
SIMULATIONS = 128  # With 32 the search is no better than the logits, and learning from it harms.
PICKS = 24

TURNS = {"Q": 4, "H": 4, "X": 2, "L": 4, "F": 1}
FACES = [tc.Tile(tc.Player.A, shape, turn) for shape, n in TURNS.items() for turn in range(n)]
SHAPES = [list(TURNS).index(face.shape) for face in FACES]
# From the bright corners, clockwise, to a number for each edge: north, east, south and west.
TO_EDGES = torch.tensor([[2.0, 1, 0, 0], [0, 2, 1, 0], [0, 0, 1, 2], [2, 0, 0, 1]], device=DEVICE)
FACE_EDGES = TO_EDGES.new_tensor([face.quarters for face in FACES])[:, [0, 1, 3, 2]] @ TO_EDGES.T
EDGES = torch.arange(4, device=DEVICE)
FITS = (FACE_EDGES[..., None] == EDGES).flatten(1).float()  # By face, then by direction and edge.
# The network knows its own colour from the other, but a pick or a PATCH names A's or B's.
SWAP_COLOURS = torch.eye(50, device=DEVICE)[np.r_[5:10, 0:5, 15:20, 10:15, 35:50, 20:35]]


@cache
def neighbours(size: int) -> Tensor:
    """1 at [d, q, p] if square q is north, east, south or west of square p, for d from 0 to 3."""
    same, above = np.eye(size), np.eye(size, k=-1)
    ranks_and_files = [(above, same), (same, above), (above.T, same), (same, above.T)]
    return TO_EDGES.new_tensor(np.array([np.kron(*pair) for pair in ranks_and_files]))


def group_sizes(board: Tensor, beside: Tensor, event: int) -> Tensor:
    """For each face on each empty square, the sizes of the groups that it would be flush with.

    There are four: own tiles and the opponent's, first alone and then with the tiles of the other
    colour that are flush with them, which count towards a HACK. The shape is (4, 15, the squares
    of all the games), because PyTorch is several times faster with a long last axis.
    """
    colours, edges = board[:, :2], TO_EDGES @ board[:, 7:11]
    occupied = colours.sum(1, keepdim=True)
    facing = torch.einsum("ndq,dqp->ndp", edges.roll(2, 1), beside)
    flush = torch.einsum("ndp,dqp->nqp", (edges == facing).float(), beside)
    flush += torch.eye(board.shape[2], device=DEVICE)
    groups = (flush * (colours.mT @ colours)).matrix_power(event - 2).sign()
    sizes = torch.cat(
        [colours * (occupied @ each) for each in (groups, (flush @ groups).sign())], 1
    )
    near = torch.einsum("ncq,dqp->cdnp", sizes, beside).flatten(2) * (1 - occupied.flatten())
    offered = (facing.transpose(0, 1).flatten(1)[:, None] == EDGES[:, None]).float()
    return FITS @ (near[:, :, None] * offered).flatten(1, 2)


def overwrites(board: Tensor, code: Tensor, beside: Tensor) -> Tensor:
    """For each kind on each square, whose tiles the CODE would write if that kind stood there."""
    tiles = (board[:, :2, None] * board[:, None, 2:7]).flatten(1, 2)
    ifs, thises = (code[:, :, :2, :2, None] * code[:, :, :2, None, 2:7]).flatten(3).unbind(2)
    near = (tiles @ beside.sum(0)).sign()
    for_whom, gain = code[:, :, 2, :1] - code[:, :, 2, 1:2], code[:, :, 2, :1] - code[:, :, 1, :1]
    as_this, as_if = (thises * for_whom).mT @ ifs @ near, (ifs * gain).mT @ thises @ near
    return torch.cat([as_this, as_if, (tiles * as_this).sum(1, keepdim=True) * board[:, :2]], 1)


class Network(nn.Module):  # type: ignore[misc, unused-ignore]
    """It is told the sizes of groups and what the CODE would write, which take long to learn."""

    def __init__(self) -> None:
        super().__init__()
        self.lines = nn.Sequential(nn.Linear(32, WIDTH), nn.ReLU())
        self.context = nn.Sequential(nn.Linear(WIDTH + 14, WIDTH), nn.ReLU())
        self.squares = nn.Linear(15 + 22 + 8, WIDTH)
        self.blocks = nn.ModuleList(nn.Conv2d(WIDTH, WIDTH, 3, padding=1) for _ in range(2))
        self.places = nn.Linear(WIDTH, 15 + 8)
        self.writes = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 50))
        self.gain = nn.Sequential(nn.Linear(3 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """The logits, and the mover's value before tanh."""
        n, (size, _, event) = len(observations), observations[0, 20, 3, :3].tolist()
        board, beside = observations[:, :15, :size, :size].flatten(2).float(), neighbours(size)
        code = observations[:, 16:20].transpose(1, 2).float()  # By LINE, then by slot.
        counts = observations[:, 20].float()
        stocks, lead, seat = counts[:, :2, :5], counts[:, 0, 5] - counts[:, 1, 5], counts[:, 2, 2:3]
        state = [stocks.flatten(1) / 4, counts[:, 2, :2] / 12, counts[:, 2, 1:2] == 1, seat]
        lines = self.lines(code.flatten(2))
        context = self.context(torch.cat([*state, lines.mean(1)], 1))

        sizes = group_sizes(board, beside, event)
        in_stock = stocks[:, [0, 1, 1, 0]][:, :, SHAPES].sign().permute(1, 2, 0).contiguous()
        largest = (sizes.view(4, 15, n, -1) * in_stock[..., None]).amax(1).transpose(0, 1)
        inputs = [board, overwrites(board, code, beside), largest / 2, 2 * (largest >= event - 1)]
        squares = (self.squares(torch.cat(inputs, 1).mT) + context[:, None]).relu()
        grid = squares.view(n, size, size, WIDTH).permute(0, 3, 1, 2)
        for block in self.blocks:
            grid = grid + block(grid).relu()
        squares = grid.flatten(2).mT

        # Each square also says how much a face gains there by joining a group, and by filling one.
        outputs = self.places(squares).flatten(0, 1).T.contiguous()
        places, joins, fills = outputs[:15], outputs[15:19, None], outputs[19:, None]
        places = places + (joins * sizes + 4 * fills * (sizes - (event - 2)).clamp(0, 1)).sum(0)
        places = functional.pad(places.T.view(n, size, size, 15), (0, 0, *[0, 8 - size] * 2))
        writes = self.writes(torch.cat([lines, context[:, None].expand_as(lines)], 2))
        writes = writes.lerp(writes @ SWAP_COLOURS, seat[:, None])
        logits = torch.cat([places.flatten(1), writes.flatten(1), torch.zeros_like(seat)], 1)
        gain = self.gain(torch.cat([squares.mean(1), squares.amax(1), context], 1))
        return logits, lead / POINTS + gain[:, 0]

    def judge(self, observations: Array, masks: Array) -> tuple[Tensor, Tensor]:
        """What `tc.search` calls. It takes tensors on any device."""
        with torch.no_grad():
            logits, values = self(torch.as_tensor(observations, device=DEVICE))
        return logits, values.tanh()


def learn(network: Network, optimiser: Any, rate: float, samples: Samples) -> None:
    observations, masks, policies, values = (torch.as_tensor(x, device=DEVICE) for x in samples)
    logits, expected = network(observations)
    loss = functional.cross_entropy(logits.masked_fill(~masks, -1e9), policies)
    loss += 8 * functional.binary_cross_entropy_with_logits(2 * expected, (1 + values) / 2)
    optimiser.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_(network.parameters(), 1)
    optimiser.param_groups[0]["lr"] = rate
    optimiser.step()


def imitate(network: Network, optimiser: Any, rate: float, data: Dataset, seed: int) -> None:
    """One epoch of the stored games."""
    for rows in data.batches(2 * ROWS, shuffle=True, augment=True, seed=seed):
        policies, values = rows.policies, np.tanh(rows.leads / POINTS)
        if policies is None or rows.values is None:  # They were played without `--search`.
            policies = (rows.actions[:, None] == np.arange(tc.Batch.ACTIONS)).astype("f4")
        else:
            values = np.nanmean([rows.values, values], axis=0)
        learn(network, optimiser, rate, [rows.observations, rows.masks, policies, values])


def random_codes(games: int, rules: tc.Rules, seed: int) -> tc.Batch:
    batch = tc.Batch(games, rules, seed)
    for _ in range(PICKS):
        batch.step(batch.random_actions())
    return batch


def self_play(network: Network, batch: tc.Batch, simulations: int) -> Samples:
    moves = []
    while not batch[0].is_over:  # Every game has the same length and the same order of movers.
        found = tc.search(batch, network.judge, simulations, value_scale=VALUE_SCALE)
        moves.append((batch.observations(), batch.masks(), 1 - 2 * batch.movers(), found))
        batch.step(found.actions)
    # TD(lambda): the target is the value of A's final lead, blended with those along the way.
    target, samples = np.tanh(batch.points() @ [1, -1] / POINTS), []
    for observations, masks, sign, found in reversed(moves):
        target = 0.7 * target + 0.3 * sign * found.values
        samples.append((observations, masks, found.policies, (sign * target).astype("f4")))
    return [np.concatenate(column) for column in zip(*samples, strict=True)]


def replay(network: Network, optimiser: Any, rate: float, recent: Any, rules: tc.Rules) -> None:
    """One epoch of the latest generations, each step under one of the eight symmetries."""
    samples = [np.concatenate(column) for column in zip(*recent, strict=True)]
    for step, rows in enumerate(torch.randperm(len(samples[0])).split(ROWS)):
        observations, masks, policies, values = (column[rows.numpy()] for column in samples)
        turn = tc.Symmetry(step % 8, rules)
        turned = [turn.observations(observations), turn.masks(masks), turn.masks(policies), values]
        learn(network, optimiser, rate, turned)


class Player:
    """A batched PLAYER, by default with the saved weights. One simulation plays the top logit."""

    def __init__(self, network: Network | None = None, simulations: int = SIMULATIONS) -> None:
        self.network, self.simulations = network or Network().to(DEVICE), simulations
        if network is None:
            self.network.load_state_dict(torch.load(WEIGHTS, DEVICE))

    def choose_batch(self, batch: tc.Batch) -> tc.SearchResult:
        noise = batch[0].is_writing  # Otherwise it would write the same CODE in every game.
        options: dict[str, Any] = {"noise": noise, "considered": 32, "value_scale": VALUE_SCALE}
        return tc.search(batch, self.network.judge, self.simulations, **options)


def score(player: Player, rules: tc.Rules, pairs: int) -> str:
    """Against level 1, from both seats of each random CODE, with the 95% interval."""
    results = np.zeros(pairs)
    for seat in tc.Player:
        batch, machine = random_codes(pairs, rules, seed=2**63), tc.Machine(level=1)
        while (mover := batch[0].mover) is not None:
            is_ours = mover == seat
            actions = player.choose_batch(batch).actions if is_ours else machine.choose_batch(batch)
            results += batch.step(actions).rewards[:, seat] / 4
    return f"{50 + 100 * results.mean():.1f}% +- {196 * results.std() / pairs**0.5:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition(". ")[0])
    parser.add_argument("folder", type=Path, help="games to start from, which set the rules")
    parser.add_argument("--epochs", type=int, default=3, help="of the stored games")
    parser.add_argument("--generations", type=int, default=4)
    parser.add_argument("--games", type=int, default=128, help="in each generation")
    parser.add_argument("--simulations", type=int, default=SIMULATIONS, help="a move")
    parser.add_argument("--pairs", type=int, default=128, help="of games in each score")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--force", action="store_true", help=f"replace {WEIGHTS} if it exists")
    options, began = parser.parse_args(), time.monotonic()
    if WEIGHTS.exists() and not options.force:
        raise SystemExit(f"{WEIGHTS} already exists; move it, or replace it with --force")
    try:
        data = Dataset(options.folder)
    except (tc.TilecodeError, OSError) as error:
        raise SystemExit(error) from None

    torch.manual_seed(options.seed)
    network, rules, rng = Network().to(DEVICE), data.rules, np.random.default_rng(options.seed)
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.99), fused=True)

    def report(stage: str) -> None:
        """Save the weights, in a way that a stop cannot cut short, and print their scores."""
        torch.save(network.state_dict(), new := WEIGHTS.with_suffix(".new"))
        new.replace(WEIGHTS)
        scores = [score(Player(network, n), rules, options.pairs) for n in (1, options.simulations)]
        print(f"{stage:14} {time.monotonic() - began:4.0f} s", *scores, sep="   ", flush=True)

    print(f"On {DEVICE}. Scores against level 1, with 1 and {options.simulations} simulations:")
    for epoch in range(options.epochs):
        rate = 4e-3 * (1 - epoch / options.epochs) ** 2
        imitate(network, optimiser, rate, data, seed=int(rng.integers(2**32)))
    report("imitation")
    recent: deque[Samples] = deque(maxlen=3)
    for generation in range(1, options.generations + 1):
        batch = random_codes(options.games, rules, seed=int(rng.integers(2**63)))
        recent.append(self_play(network, batch, options.simulations))
        replay(network, optimiser, 2e-4 * (1.1 - generation / options.generations), recent, rules)
        if generation % 2 == 0 or generation == options.generations:
            report(f"generation {generation}")


if __name__ == "__main__":
    main()
