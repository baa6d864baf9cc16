"""Encodes consecutive games as one Parquet file, in memory. docs/formats.md has the format."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tilecode import _core
from tilecode._game.position import Position
from tilecode._isa import chosen_isa
from tilecode._players.fixture import Outcome
from tilecode._players.openings import OWN
from tilecode._players.policy import CANDIDATE, NO_TARGET
from tilecode._shards import checksum
from tilecode._shards.settings import Settings
from tilecode._shards.totals import Totals

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

SETTINGS_KEY = b"tilecode"
_COUNTS = ("events", "rings", "hacks", "subs", "patches")
DRAW = -1

# Games in a row group. Writers and readers hold one group at a time, so these bound their memory.
_GROUP, _SEARCH_GROUP = 4096, 128


def _required(name: str, kind: pa.DataType) -> pa.Field:
    return pa.field(name, kind, nullable=False)


_COLUMNS = (
    _required("game", pa.int64()),
    _required("seed", pa.uint64()),
    *(_required(name, pa.string()) for name in ("rules", "a", "b")),
    _required("actions", pa.list_(pa.int16())),
    _required("points_a", pa.int32()),
    _required("points_b", pa.int32()),
    _required("winner", pa.int8()),
    pa.field("forfeit", pa.string()),
    *(_required(f"{name}_{seat}", pa.int16()) for name in _COUNTS for seat in "ab"),
)
_CANDIDATE = pa.struct(
    [(name, pa.from_numpy_dtype(CANDIDATE[name])) for name in CANDIDATE.fields or ()]
)
_SEARCH_COLUMNS = (
    _required("value", pa.list_(pa.float32())),
    _required("policy", pa.list_(pa.list_(_CANDIDATE))),
)
OPENING_COLUMNS = ("start", "opening")
_OPENING_COLUMNS = (pa.field("start", pa.string()), _required("opening", pa.int16()))


def schema_of(settings: Settings) -> pa.Schema:
    columns = _COLUMNS + (_SEARCH_COLUMNS if settings.schedule.search else ())
    columns += () if settings.schedule.openings == OWN else _OPENING_COLUMNS
    return pa.schema(columns, metadata={SETTINGS_KEY: settings.text()})


class Shard(NamedTuple):
    """A file's bytes, and what is said of it without opening it."""

    numbers: range
    data: bytes
    totals: Totals


class ShardEncoder:
    """Takes the games from number `first` on, in order, and holds few of them unencoded."""

    def __init__(self, settings: Settings, first: int) -> None:
        self._schedule = settings.schedule
        self._start = Position(self._schedule.rules)
        self._schema = schema_of(settings)
        self._first = self._encoded = first
        self._waiting: list[Outcome] = []
        self._groups: list[pa.RecordBatch] = []
        self._totals = Totals()
        self._sink = pa.BufferOutputStream()
        self._writer = pq.ParquetWriter(
            self._sink,
            self._schema,
            compression="zstd" if self._schedule.search else "none",
            # Readers skip shards by these, and `game`'s are how a shard's games are known.
            write_statistics=["game", "points_a", "points_b", "forfeit"],
            use_dictionary=[
                *(field.name for field in _COLUMNS if field.name not in ("game", "actions")),
                "policy.list.element.list.element.action",
                "policy.list.element.list.element.points",
            ],
            column_encoding=dict.fromkeys(["game", "actions.list.element"], "DELTA_BINARY_PACKED"),
            write_page_checksum=True,
            write_batch_size=65_536,  # Arrow's 1,024 values take twice as long.
        )

    @property
    def numbers(self) -> range:
        return range(self._first, self._first + self._totals.games)

    def add(self, outcome: Outcome) -> None:
        assert outcome.number == self.numbers.stop
        self._totals.add(outcome)
        self._waiting.append(outcome)
        if len(self._waiting) == _SEARCH_GROUP:
            self._convert()

    def play_at_random(self, games: int, stop: Callable[[], bool]) -> None:
        """Play and add this many games of `random` against `random`, or fewer if told to stop."""
        end = self._encoded + games
        while self._encoded < end and not stop():
            count = min(_GROUP, end - self._encoded)
            actions, points, winners, counts = _core.random_games(
                self._start, self._schedule.seed, self._encoded, count, chosen_isa()
            )
            draws, a_wins, b_wins = np.bincount(winners - DRAW, minlength=3).tolist()
            self._totals.merge(Totals(count, a_wins, b_wins, draws, moves=actions.size))
            moves = _lists(np.full(count, actions.shape[1]), _array(actions.ravel()))
            self._append(moves, points, winners, pa.nulls(count, pa.string()), counts)

    def finish(self) -> Shard:
        if self._waiting:
            self._convert()
        if self._groups:
            self._write_group()
        self._writer.add_key_value_metadata({checksum.KEY: checksum.BLANK})
        self._writer.close()
        data = checksum.sealed(self._sink.getvalue().to_pybytes())
        return Shard(self.numbers, data, self._totals)

    def _convert(self) -> None:
        games, self._waiting = self._waiting, []
        lengths = [len(game.actions) for game in games]
        actions = np.fromiter(chain.from_iterable(game.actions for game in games), np.int16)
        self._append(
            _lists(lengths, _array(actions)),
            np.array([game.points for game in games], np.int32),
            np.array([DRAW if game.winner is None else game.winner for game in games], np.int8),
            _strings([game.forfeit and game.forfeit.reason for game in games]),
            np.array([_core.tally(game.opening.start, list(game.actions)) for game in games]),
            (_search_columns(games, lengths) if self._schedule.search else [])
            + ([] if self._schedule.openings == OWN else _opening_columns(games)),
        )

    def _append(
        self,
        actions: pa.Array,
        points: NDArray[np.int32],
        winners: NDArray[np.int8],
        forfeits: pa.Array,
        counts: NDArray[np.int16],
        others: Sequence[pa.Array] = (),
    ) -> None:
        run, count = self._schedule, len(winners)
        texts = _strings([run.rules.text(), *run.players])
        columns = [
            _array(np.arange(self._encoded, self._encoded + count, dtype=np.int64)),
            _array(np.full(count, run.seed, np.uint64)),
            *(pa.repeat(text, count) for text in texts),
            actions,
            *map(_array, points.T),
            _array(winners),
            forfeits,
            *map(_array, counts.T.reshape(-1, count)),
            *others,
        ]
        self._groups.append(pa.RecordBatch.from_arrays(columns, schema=self._schema))
        self._encoded += count
        if run.search or sum(map(len, self._groups)) >= _GROUP:
            self._write_group()

    def _write_group(self) -> None:
        self._writer.write_table(pa.Table.from_batches(self._groups))
        self._groups = []


def _array(values: NDArray[Any], valid: NDArray[np.bool_] | None = None) -> pa.Array:
    """As `pa.array`, which would import pandas if it is installed."""
    buffers = [_bitmap(valid), pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def _lists(lengths: ArrayLike, items: pa.Array, valid: NDArray[np.bool_] | None = None) -> pa.Array:
    offsets = _offsets(lengths)
    buffers = [_bitmap(valid), pa.py_buffer(offsets)]
    return pa.Array.from_buffers(pa.list_(items.type), len(offsets) - 1, buffers, children=[items])


def _strings(texts: Sequence[str | None]) -> pa.Array:
    encoded = [(text or "").encode(errors="backslashreplace") for text in texts]
    buffers = [
        _bitmap(np.array([text is not None for text in texts])),
        pa.py_buffer(_offsets(list(map(len, encoded)))),
        pa.py_buffer(b"".join(encoded)),
    ]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers)


def _offsets(lengths: ArrayLike) -> NDArray[np.int32]:
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)


def _bitmap(valid: NDArray[np.bool_] | None) -> pa.Buffer | None:
    return None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))


def _opening_columns(games: list[Outcome]) -> list[pa.Array]:
    openings = [game.opening for game in games]
    return [
        _strings([each.start.text() if each.is_set_up else None for each in openings]),
        _array(np.array([len(each.actions) for each in openings], np.int16)),
    ]


def _search_columns(games: list[Outcome], lengths: list[int]) -> list[pa.Array]:
    targets = [each for game in games for each in game.targets or [NO_TARGET] * len(game.actions)]
    values = np.array([value for value, _ in targets], np.float32)
    counts = np.array([len(policy) for _, policy in targets], np.int64) // CANDIDATE.itemsize
    candidates = np.frombuffer(b"".join(policy for _, policy in targets), CANDIDATE)
    fields = [_array(candidates[field.name]) for field in _CANDIDATE]
    policies = _lists(
        counts, pa.StructArray.from_arrays(fields, fields=list(_CANDIDATE)), counts > 0
    )
    return [_lists(lengths, _array(values, ~np.isnan(values))), _lists(lengths, policies)]
