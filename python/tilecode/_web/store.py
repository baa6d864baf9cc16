"""Saved games, in SQLite."""

import asyncio
import os
import re
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePath
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from tilecode._core import TilecodeError
from tilecode._table.refusals import RefusalError, Why
from tilecode._table.saved import WATCHER, Row, Saved, from_row, new_token, to_row

T = TypeVar("T")

FILE_NAME = "games.sqlite3"
LOCK_NAME = "games.lock"  # Two servers would each show their own copy of a game.
SCHEMA_VERSION = 1
APPLICATION_ID = 0x54494C45  # "TILE"
LOCK_SECONDS = 0.5  # SQLite waits for a lock without hearing Ctrl-C.

_CHANGING = "version, updated, result, start, moves, details, checksum"
_COLUMNS = f"link_a, link_b, link_watch, {_CHANGING}"
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS host (key TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS games (
    link_a TEXT NOT NULL UNIQUE,
    link_b TEXT NOT NULL UNIQUE,
    link_watch TEXT PRIMARY KEY,
    version INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    result TEXT NOT NULL,
    start TEXT NOT NULL,
    moves TEXT NOT NULL,
    details TEXT NOT NULL,
    checksum INTEGER NOT NULL
);
INSERT INTO host SELECT :key WHERE NOT EXISTS (SELECT * FROM host);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


def _uri(path: PurePath) -> str:
    """SQLite refuses a URI that names a host, so a Windows share's host goes in the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def _connect(path: Path, options: str) -> sqlite3.Connection:
    db = sqlite3.connect(
        f"{_uri(path.absolute())}?{options}",
        uri=True,
        timeout=LOCK_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    db.text_factory = lambda data: data.decode(errors="replace")  # Damage stays in its own row.
    return db


def _marks(columns: str) -> str:
    return ", ".join("?" for _ in columns.split())


def _ask(db: sqlite3.Connection, question: str) -> Any:
    return db.execute(question).fetchone()[0]


def _inspect(path: Path) -> None:
    """Raise unless the file is a sound database of ours. Nothing is written to it.

    A connection that may write would, on closing, merge a leftover write-ahead log into the file.
    One that only reads would leave a log where there was none, unless it is `immutable`.
    """
    has_log = Path(f"{path.resolve()}-wal").exists()
    with closing(_connect(path, "mode=ro" if has_log else "immutable=1")) as db:
        if _ask(db, "PRAGMA application_id") != APPLICATION_ID:
            raise TilecodeError("it is damaged, or is another program's database")
        if (version := _ask(db, "PRAGMA user_version")) > SCHEMA_VERSION:
            raise TilecodeError(
                f"its schema version is {version}, from a newer tilecode, and this one reads "
                f"version {SCHEMA_VERSION}"
            )
        columns = _ask(db, "SELECT group_concat(name, ', ') FROM pragma_table_info('games')")
        is_sound = (
            (version, columns) == (SCHEMA_VERSION, _COLUMNS)
            and path.stat().st_size % _ask(db, "PRAGMA page_size") == 0
            and _ask(db, "PRAGMA integrity_check(1)") == "ok"
            and _ask(db, "SELECT length(max(key)) FROM host") == len(new_token())
        )
        if not is_sound:
            raise TilecodeError("it is damaged")


def _open(path: Path) -> sqlite3.Connection:
    is_new = path.stat().st_size == 0
    if not is_new:
        _inspect(path)
    # SQLite would first make a read-only log, which refuses writes even once the file is mended.
    if not os.access(path, os.W_OK):
        raise TilecodeError("it is read-only")
    with ExitStack() as on_failure:
        db = on_failure.enter_context(closing(_connect(path, "mode=rw")))
        if is_new:
            db.executescript(_SCHEMA.replace(":key", f"'{new_token()}'"))
        db.execute("DELETE FROM host WHERE 0")  # Fails now, not at a move, if it cannot write.
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")
        db.execute("PRAGMA fullfsync = ON")  # On macOS a plain fsync does not reach the disk.
        on_failure.pop_all()
    return db


def _cause(error: Exception) -> str:
    """SQLite's complaint in a player's words. Python 3.10 gives only its text, and no code."""
    text = str(error)
    if "locked" in text:
        return "another program has locked it"
    if "readonly" in text:
        return "it, or its folder, is read-only"
    if "unable to open" in text:
        return "it cannot be opened for reading and writing"
    # Damage to the schema comes back quoted in the complaint, and may not be UTF-8.
    if type(error) in (sqlite3.DatabaseError, UnicodeDecodeError):
        return f"it is damaged ({text})"
    return text


class Store:
    """The database. Its work is done on one thread, so that a slow disk stops no connection."""

    name = FILE_NAME

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)  # It holds every link.
        except OSError as error:
            cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise TilecodeError(f"cannot keep saved games in {folder}: {cause}") from None
        try:
            self._db = _open(self.path)
        except (sqlite3.Error, UnicodeDecodeError, TilecodeError) as error:
            raise TilecodeError(
                f"cannot use the saved games in {self.path}: {_cause(error)}. The file is "
                "untouched; --data chooses another folder"
            ) from None
        self._lock = FileLock(folder / LOCK_NAME, thread_local=False)
        try:
            self._lock.acquire(timeout=LOCK_SECONDS)
        except OSError as error:
            self._db.close()
            is_held = isinstance(error, Timeout)
            cause = "another `tilecode play` is using it" if is_held else error.strerror
            raise TilecodeError(
                f"cannot keep saved games in {folder}: {cause}; --data chooses another folder"
            ) from None
        self.host_key = str(_ask(self._db, "SELECT max(key) FROM host"))
        self._thread = ThreadPoolExecutor(1, "tilecode-store")
        self._is_stopping = False

    def stop(self) -> None:
        """Refuse the work that has not begun, so that a queue does not hold up the server's end."""
        self._is_stopping = True

    def close(self) -> None:
        self._thread.shutdown()
        self._db.close()
        self._lock.release()

    async def _run(self, work: Callable[[], T]) -> T:
        def begin() -> T:
            if self._is_stopping:
                raise RefusalError(Why.BUSY, "the server is stopping")
            return work()

        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, begin)
        except sqlite3.Error as error:
            message = f"the server cannot use {FILE_NAME}, so nothing has changed: {_cause(error)}"
            raise RefusalError(Why.NOT_STORED, message) from None

    async def _rows(self, query: str, *values: object) -> list[Row]:
        select = f"SELECT {_COLUMNS} FROM games {query}"
        return await self._run(lambda: self._db.execute(select, values).fetchall())

    async def _change(self, query: str, *values: object) -> bool:
        return await self._run(lambda: self._db.execute(query, values).rowcount) > 0

    async def add(self, saved: Saved, limit: int) -> bool:
        query = (
            f"INSERT INTO games SELECT {_marks(_COLUMNS)} WHERE (SELECT count(*) FROM games) < ?"
        )
        return await self._change(query, *to_row(saved), limit)

    async def update(self, saved: Saved) -> Saved | None:
        newer = replace(saved, version=saved.version + 1)
        stored = await self._change(
            f"UPDATE games SET ({_CHANGING}) = ({_marks(_CHANGING)}) "
            "WHERE link_watch = ? AND version = ?",
            *to_row(newer)[len(saved.links) :],
            saved.links[WATCHER],
            saved.version,
        )
        return newer if stored else None

    async def delete(self, saved: Saved) -> None:
        await self._change("DELETE FROM games WHERE link_watch = ?", saved.links[WATCHER])

    async def find(self, link: str) -> Saved | str | None:
        rows = await self._rows("WHERE link_a = ? OR link_b = ? OR link_watch = ?", *[link] * 3)
        return from_row(rows[0]) if rows else None

    async def latest(self, count: int, skip: int) -> list[Saved | str]:
        order = "ORDER BY result != '*', updated DESC, rowid DESC LIMIT ? OFFSET ?"
        return await _replayed(await self._rows(order, count, skip))

    async def matching(self, test: Callable[[Row], bool], count: int) -> list[Saved | str]:
        def search() -> list[Row]:
            select = f"SELECT {_COLUMNS} FROM games ORDER BY updated DESC"
            with closing(self._db.execute(select)) as rows:
                return list(islice(filter(test, rows), count))

        return await _replayed(await self._run(search))


async def _replayed(rows: list[Row]) -> list[Saved | str]:
    games = []
    for row in rows:
        games.append(from_row(row))
        await asyncio.sleep(0)  # Other games' moves need not wait for them all.
    return games
