"""Turns a folder's games into arrays of observations and targets."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa

from tilecode import _core
from tilecode._batch.batch import Batch
from tilecode._batch.symmetry import Symmetry
from tilecode._shards.folder import WRONG_RESULT, Folder
from tilecode._shards.numbers import Selection
from tilecode._shards.replay import COLUMNS, corrected, starts_of
from tilecode._shards.shard import DRAW

if TYPE_CHECKING:
    from numpy.typing import NDArray

    _Samples = dict[str, NDArray[Any]]  # Arrays with one row for each position.

MAX_BATCH = 65_536
_MIXED = 80_000  # Positions that are shuffled together: a thousand standard games.
_SLICE = 128  # Games that are replayed at a time.
_SYMMETRIES = 8
_SHARE = np.dtype([("action", np.int16), ("probability", np.float32)])


class TrainingBatch(NamedTuple):
    """New arrays with one row for each position. All is from the side of its mover."""

    observations: NDArray[np.uint8]
    """As `Batch.observations` gives them."""
    masks: NDArray[np.bool_]
    """Shape (n, 1361): the legal actions."""
    actions: NDArray[np.int64]
    """The action that was played."""
    outcomes: NDArray[np.float32]
    """1 if the mover went on to win, 0 for a draw and -1 for a loss."""
    leads: NDArray[np.float32]
    """The mover's lead in points at the end of the game."""
    values: NDArray[np.float32] | None
    """The outcome that the search expected; NaN where none was kept. None without `--search`."""
    policies: NDArray[np.float32] | None
    """Shape (n, 1361): the search's policy; all on the action played where none was kept. None
    without `--search`."""
    games: NDArray[np.int64]
    """The game's number."""
    plies: NDArray[np.int32]

    def __repr__(self) -> str:
        return f"<TrainingBatch of {len(self.actions)} positions>"


def training_batches(
    folder: Folder, selection: Selection, size: int, shuffle: bool, augment: bool, seed: int
) -> Iterator[TrainingBatch]:
    random = np.random.default_rng(seed)
    if shuffle:
        selection = [selection[index] for index in random.permutation(len(selection))]
    pieces = _pieces(folder, selection, random if augment else None)
    waiting: list[_Samples] = []
    count, is_last = 0, False
    while not is_last:
        piece = next(pieces, None)
        is_last = piece is None
        if piece:
            waiting.append(piece)
            count += len(piece["actions"])
        if count and (is_last or count >= max(size, _MIXED * shuffle)):
            samples = {
                name: np.concatenate([each[name] for each in waiting]) for name in waiting[0]
            }
            order = random.permutation(count) if shuffle else np.arange(count)
            used = count if is_last else count - count % size
            waiting, count = [_rows(samples, order[used:])], count - used
            for start in range(0, used, size):
                yield _batch(_rows(samples, order[start : start + size]))


def _rows(samples: _Samples, rows: NDArray[Any]) -> _Samples:
    return {name: array[rows] for name, array in samples.items()}


def _pieces(
    folder: Folder, selection: Selection, random: np.random.Generator | None
) -> Iterator[_Samples]:
    every_action = np.arange(_core.ACTIONS)
    images = np.array([Symmetry(n, folder.rules).actions(every_action) for n in range(_SYMMETRIES)])
    for shard, numbers in selection:
        for rows in shard.batches([*COLUMNS, "value", "policy"], numbers):
            has_forfeits = rows["forfeit"].null_count < len(rows)
            whole = rows.filter(rows["forfeit"].is_null()) if has_forfeits else rows
            for start in range(0, len(whole), _SLICE):
                games = whole.slice(start, _SLICE)
                count = len(games)
                turns = random.integers(_SYMMETRIES, size=count) if random else np.zeros(count, int)
                try:
                    piece = _samples(games, folder, turns, images)
                except (ValueError, IndexError):
                    if not len(games := corrected(folder, shard, games)):
                        continue
                    piece = _samples(games, folder, turns[: len(games)], images)
                yield piece


def _samples(
    games: pa.RecordBatch, folder: Folder, turns: NDArray[np.int64], images: NDArray[np.int32]
) -> _Samples:
    """`turns` has each game's symmetry, and `images` what each action becomes in each symmetry."""
    lengths = np.diff(games["actions"].offsets.to_numpy())
    owners = np.arange(len(games)).repeat(lengths)  # By position, its game.
    steps = np.arange(len(owners)) - (lengths.cumsum() - lengths)[owners]
    actions = images[turns[owners], games["actions"].flatten().to_numpy()]
    points = np.stack([games["points_a"].to_numpy(), games["points_b"].to_numpy()], axis=1)
    play, moves, positions = _core.play, iter(actions.tolist()), []
    for start, turn, length, stored in zip(
        starts_of(folder, games), turns.tolist(), lengths.tolist(), points.tolist(), strict=True
    ):
        position = start.transformed(turn)
        for action in islice(moves, length):
            positions.append(position)
            position = play(position, action)
        if position.points != tuple(stored) or not position.is_over:
            raise ValueError(WRONG_RESULT)
    plies = steps + folder.rules.plies - lengths[owners]
    # A has the even plies of the picks, and the odd ones after them.
    sign = (1 - 2 * (plies % 2)) * np.where(plies < _core.PICKS, 1, -1)
    winners = games["winner"].to_numpy()
    samples: _Samples = {
        "positions": np.fromiter(positions, object, len(positions)),
        "actions": actions.astype(np.int64),
        "outcomes": (np.where(winners == DRAW, 0, 1 - 2 * winners)[owners] * sign).astype("f4"),
        "leads": ((points[:, 0] - points[:, 1])[owners] * sign).astype("f4"),
        "games": games["game"].to_numpy()[owners],
        "plies": plies.astype(np.int32),
    }
    if "policy" in games.schema.names:
        samples["values"] = games["value"].flatten().to_numpy(zero_copy_only=False)
        policies = games["policy"].flatten()
        samples["policies"] = _sparse_policies(policies, actions, images, turns[owners])
    if "opening" in games.schema.names:
        return _rows(samples, steps >= games["opening"].to_numpy()[owners])
    return samples


def _sparse_policies(
    policies: pa.Array, played: NDArray[np.int32], images: NDArray[np.int32], turns: NDArray[Any]
) -> NDArray[np.object_]:
    """The bytes of each position's _SHAREs. With no policy kept, all is on the action played."""
    counts = np.diff(policies.offsets.to_numpy())
    lengths = np.maximum(counts, 1)
    rows = np.arange(len(counts)).repeat(lengths)
    shares = np.empty(len(rows), _SHARE)
    shares["action"], shares["probability"] = played[rows], 1
    is_kept, kept = counts[rows] > 0, policies.flatten()
    shares["action"][is_kept] = images[turns[rows[is_kept]], kept.field("action").to_numpy()]
    shares["probability"][is_kept] = kept.field("probability").to_numpy()
    data, ends = shares.tobytes(), (lengths.cumsum() * _SHARE.itemsize).tolist()
    return np.fromiter((data[a:b] for a, b in pairwise([0, *ends])), object, len(ends))


def _batch(samples: _Samples) -> TrainingBatch:
    slots = Batch.from_positions(samples["positions"])
    policies = None
    if "policies" in samples:
        each = samples["policies"].tolist()
        shares = np.frombuffer(b"".join(each), _SHARE)
        rows = np.arange(len(each)).repeat(np.array(list(map(len, each))) // _SHARE.itemsize)
        policies = np.zeros((len(slots), _core.ACTIONS), np.float32)
        policies[rows, shares["action"]] = shares["probability"]
    return TrainingBatch(
        observations=slots.observations(),
        masks=slots.masks(),
        values=samples.get("values"),
        policies=policies,
        **{name: samples[name] for name in ("actions", "outcomes", "leads", "games", "plies")},
    )
