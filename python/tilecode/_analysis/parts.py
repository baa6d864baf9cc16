"""The folder of Parquet files that an analysis writes, and what it tells a run that resumes."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tilecode._analysis.rows import COLUMNS, Reviewed, Stored
from tilecode._core import TilecodeError
from tilecode._runs.store import Store

FORMAT = 2
SCHEMA = pa.schema((name, pa.type_for_alias(kind)) for name, kind in COLUMNS.items())

_SETTINGS, _GAMES = b"tilecode.analysis", b"tilecode.games"
_MOST_ROWS = 40_000


class Parts:
    """Each file holds whole games, and its footer lists their keys and checksums."""

    def __init__(self, store: Store, settings: dict[str, Any]) -> None:
        self._store, self._path = store, (path := store.path)
        self._settings = {"format": FORMAT} | settings
        self._tables: list[pa.Table] = []
        self._games: list[tuple[int, int]] = []
        self._rows = 0
        self._formats: set[int] = set()
        files = sorted(file for file in path.iterdir() if file.name[0] not in "_.")
        held = np.concatenate([np.empty((0, 2), np.int64), *map(self._games_in, files)])
        self._keys, self._checksums = held[held[:, 0].argsort()].T.copy()
        if (np.diff(self._keys) == 0).any():
            raise TilecodeError(f"{path} holds some games twice; remove the files that were copied")
        if len(self._formats) > 1:
            raise TilecodeError(f"{path} mixes two formats; remove the files that were copied")

    @property
    def is_format_1(self) -> bool:
        """Its rows lack the second-best move, and no more can be added."""
        return 1 in self._formats

    def __len__(self) -> int:
        """How many games the folder held when it was opened."""
        return len(self._keys)

    def holds(self, game: Stored) -> bool:
        """Whether the folder held this very game when it was opened."""
        at = self._keys.searchsorted(game.key)
        is_known = at < len(self._keys) and self._keys[at] == game.key
        return bool(is_known and self._checksums[at] == game.checksum())

    def add(self, reviewed: Reviewed) -> None:
        if reviewed.rows:
            columns = zip(*reviewed.rows, strict=True)
            self._tables.append(pa.table(list(map(pa.array, columns, SCHEMA.types)), schema=SCHEMA))
        self._games += reviewed.games
        self._rows += len(reviewed.rows)
        if max(self._rows, len(self._games)) >= _MOST_ROWS or self._store.is_due:
            self.flush()

    def flush(self) -> None:
        tables, games = self._tables, self._games
        self._tables, self._games, self._rows = [], [], 0
        if not games:
            return
        sink = pa.BufferOutputStream()
        with pq.ParquetWriter(sink, SCHEMA, compression="zstd", write_page_checksum=True) as writer:
            if tables:
                writer.write_table(pa.concat_tables(tables))
            writer.add_key_value_metadata(
                {_SETTINGS: json.dumps(self._settings), _GAMES: json.dumps(games)}
            )
        self._store.write(sink.getvalue().to_pybytes(), f"moves-{min(games)[0]:09}.parquet")

    def _games_in(self, file: Path) -> Any:
        other = TilecodeError(
            f"{self._path} holds other files, such as {file.name}; choose a new or empty folder"
        )
        if not file.match("moves-*.parquet"):
            raise other
        try:
            with file.open("rb") as source:
                parquet = pq.ParquetFile(source, page_checksum_verification=True)
                footer = parquet.metadata.metadata or {}
                if _SETTINGS not in footer:
                    raise other
                self._require_same(json.loads(footer[_SETTINGS]))
                parquet.read(use_threads=False)  # Only to have its checksums checked.
            return np.array(json.loads(footer[_GAMES]), np.int64).reshape(-1, 2)
        except (TilecodeError, MemoryError):
            raise
        except (pa.ArrowException, OSError, ValueError, KeyError, TypeError):
            raise TilecodeError(
                f"{file} is damaged; remove it, and the same command will review its games again"
            ) from None

    def _require_same(self, found: dict[str, Any]) -> None:
        if found["format"] > FORMAT:
            raise TilecodeError(
                f"{self._path} is in format {found['format']}, from a newer tilecode; this one "
                f"writes format {FORMAT}"
            )
        self._formats.add(found["format"])
        options = {name: value for name, value in self._settings.items() if name.startswith("--")}
        self._store.require_same(found, options if found["format"] == 1 else self._settings)
