"""Opens a folder of self-play shards, and streams its rows."""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tilecode._core import TilecodeError
from tilecode._game.rules import Rules
from tilecode._runs.store import differences
from tilecode._shards import checksum
from tilecode._shards.settings import NewerFormatError, Settings
from tilecode._shards.shard import SETTINGS_KEY, schema_of

_NAME = re.compile(r"games-([0-9]{9})-([0-9]{9})\.parquet")
WRONG_RESULT = "the actions do not lead to the stored result"


def shard_name(numbers: range) -> str:
    """Sorting the names sorts the games."""
    return f"games-{numbers[0]:09}-{numbers[-1]:09}.parquet"


@dataclass(slots=True)
class ShardFile:
    path: Path
    numbers: range
    crc: bytes | None
    """The checksum that its footer gives."""
    _is_verified: bool = field(default=False, init=False)

    def verify(self) -> None:
        """Raise TilecodeError unless its bytes and name are as written. It is read only once."""
        if self._is_verified:
            return
        with self.path.open("rb") as file:
            if checksum.checksum_of(file) != self.crc:
                raise damaged(self.path, "its checksum shows that it has changed")
        # Only now, because pyarrow can abort the process over a damaged column's statistics.
        with _opened(self.path) as parquet:
            footer = parquet.metadata
            first = footer.row_group(0).column(0).statistics.min
        if self.path.name != (name := shard_name(range(first, first + footer.num_rows))):
            raise TilecodeError(f"{self.path} was renamed: its games belong in {name}")
        self._is_verified = True

    def batches(
        self, columns: Sequence[str] | None = None, wanted: Sequence[int] | None = None
    ) -> Iterator[pa.RecordBatch]:
        """The rows of all its games, or of these ascending ones, a row group at a time. Columns
        that its run has no use for are left out."""
        self.verify()
        wanted = self.numbers if wanted is None else wanted
        first, done = self.numbers.start, 0
        with _opened(self.path) as file:
            held = columns and [name for name in columns if name in file.schema_arrow.names]
            for group in range(file.num_row_groups):
                count = file.metadata.row_group(group).num_rows
                here = wanted[done : bisect_left(wanted, first + count, done)]
                if here:
                    rows = file.read_row_group(group, held, use_threads=False)
                    if len(here) < count:
                        rows = rows.take([number - first for number in here])
                    yield from rows.to_batches()
                first, done = first + count, done + len(here)


@dataclass(frozen=True, slots=True)
class Folder:
    """The shards that a folder held when it was opened, in order of game."""

    path: Path
    settings: Settings
    shards: tuple[ShardFile, ...]

    @property
    def games(self) -> int:
        return sum(len(shard.numbers) for shard in self.shards)

    @property
    def rules(self) -> Rules:
        return self.settings.schedule.rules

    @property
    def seed(self) -> int:
        return self.settings.schedule.seed

    @property
    def players(self) -> tuple[str, str]:
        return self.settings.schedule.players


def open_folder(path: str | os.PathLike[str]) -> Folder:
    """Raises TilecodeError unless the folder holds sound shards of one run, and at least one."""
    path = Path(path)
    if not path.is_dir():
        cause = "is not a folder" if path.exists() else "does not exist"
        raise TilecodeError(f"{path} {cause}; `tilecode selfplay --out FOLDER` makes one")
    folder = scan_folder(path)
    if folder is None:
        raise TilecodeError(f"{path} holds no self-play shards")
    return folder


def scan_folder(path: Path) -> Folder | None:
    """Read each shard's footer, and verify the first. None if there is no shard."""
    common: Settings | None = None
    shards: list[ShardFile] = []
    for name in sorted(entry.name for entry in path.iterdir()):
        if not name.endswith(".parquet") or name.startswith(("_", ".")):
            continue
        settings, shard = _read_footer(path / name)
        if settings != common:
            shard.verify()  # Settings are believed only from a shard that is sound.
            if common and (found := _differences(settings, common)):
                first = shards[0].path.name
                raise TilecodeError(f"{shard.path} is from another run than {first}: {found}")
            common = common if common and any(common.digests) else settings
        if shards and shard.numbers.start < shards[-1].numbers.stop:
            raise TilecodeError(f"{shard.path} repeats games that {shards[-1].path.name} holds")
        shards.append(shard)
    return common and Folder(path, common, tuple(shards))


def _differences(one: Settings, other: Settings) -> str:
    """Two shards with no digests of their players must at least be from the same tilecode."""
    has_digests = any(one.digests + other.digests) or one.schedule.is_random
    ours, theirs = (
        dict(zip(("--a", "--b"), each.identities, strict=True))
        | each.options()
        | {"--rules": f'"{each.schedule.rules.text()}"'}
        | {"engine": None if has_digests else each.build}
        for each in (one, other)
    )
    return differences(ours, theirs)


def _read_footer(path: Path) -> tuple[Settings, ShardFile]:
    with _opened(path) as file:
        footer, schema = file.metadata, file.schema_arrow
        metadata = footer.metadata or {}
    text = metadata.get(SETTINGS_KEY)
    if text is None:
        raise TilecodeError(f"{path} is not a self-play shard; move it out of the folder")
    try:
        settings = Settings.from_text(text)
    except NewerFormatError as error:
        raise TilecodeError(f"{path} {error}") from None
    except TilecodeError as error:
        raise damaged(path, str(error)) from None
    if not schema.equals(schema_of(settings)) or footer.num_rows < 1:
        raise damaged(path, "it lacks a shard's columns or rows")
    named = _NAME.fullmatch(path.name)
    numbers = range(int(named[1]), int(named[2]) + 1) if named else range(0)
    shard = ShardFile(path, numbers, metadata.get(checksum.KEY))
    if len(numbers) != footer.num_rows:
        shard.verify()  # It says which is at fault, the name or the bytes.
    return settings, shard


def damaged(path: Path, cause: str) -> TilecodeError:
    return TilecodeError(
        f"{path} is damaged: {cause}; move it away, and the same selfplay command will play its "
        "games again"
    )


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    # Python opens the file, so that any name works and a missing file is an ordinary OSError.
    with path.open("rb") as source:
        try:
            yield pq.ParquetFile(source, page_checksum_verification=True)
        except MemoryError:
            raise
        except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
            raise damaged(path, " ".join(str(error).split())[:200].rstrip(".")) from None
