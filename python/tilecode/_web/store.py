"""Saved games, in SQLite."""

from __future__ import annotations

import asyncio
import json
import secrets
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, TypeVar

from tilecode._core import TilecodeError
from tilecode._game import Game
from tilecode._pieces import PLAYERS, Player
from tilecode._position import Position
from tilecode._web.limits import RefusalError

T = TypeVar("T")
Mode = Literal["machine", "screen", "friend", "code", "machines", "guide"]

FILE_NAME = "games.sqlite3"
SCHEMA_VERSION = 1
APPLICATION_ID = 0x54494C45  # "TILE"
WATCHER = 2  # The place of the watch-only link, after A's and B's.

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS host (key TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS games (
    link_a TEXT NOT NULL UNIQUE,
    link_b TEXT NOT NULL UNIQUE,
    link_watch TEXT PRIMARY KEY,
    version INTEGER NOT NULL,
    updated REAL NOT NULL,
    result TEXT NOT NULL,
    start TEXT NOT NULL,
    moves TEXT NOT NULL,
    details TEXT NOT NULL
);
INSERT INTO host SELECT :key WHERE NOT EXISTS (SELECT * FROM host);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


def new_token() -> str:
    """128 random bits, in characters that no chat trims from the end of a link."""
    return secrets.token_hex(16)


@dataclass(frozen=True, slots=True)
class Saved:
    """One game as it is stored. Its Game is never changed: a change makes a new Saved."""

    links: tuple[str, str, str]
    """The secrets of A's, B's and the watch-only link."""
    mode: Mode
    seat: Player
    """The seat of whoever started the game."""
    players: tuple[str, str]
    """Each is "person", "guide", "bot" (the host's --opponent) or a level, "1" to "8"."""
    seed: int
    game: Game
    random_picks: frozenset[Player] = frozenset()
    rematch: tuple[str, str, str] | None = None
    """Where each of the three links leads next, once a rematch exists."""
    version: int = 1


class Store:
    """The database. Its work is done on one thread, so that a slow disk stops no connection."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)  # It holds every link.
            self._db = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            raise TilecodeError(f"cannot keep saved games in {folder}: {error}") from None
        try:
            self.host_key = self._prepare()
        except (sqlite3.Error, TilecodeError) as error:
            self._db.close()
            raise TilecodeError(
                f"cannot use the saved games in {self.path}: {error}. The file is untouched; "
                "--data chooses another folder"
            ) from None
        self._thread = ThreadPoolExecutor(1, "tilecode-store")

    def _prepare(self) -> str:
        def ask(question: str) -> Any:
            return self._db.execute(question).fetchone()[0]

        self._db.row_factory = sqlite3.Row
        if not ask("SELECT count(*) FROM sqlite_master"):
            self._db.executescript(_SCHEMA.replace(":key", f"'{new_token()}'"))
        if ask("PRAGMA application_id") != APPLICATION_ID:
            raise TilecodeError("it is another program's database")
        if (version := ask("PRAGMA user_version")) > SCHEMA_VERSION:
            raise TilecodeError(
                f"its schema version is {version}, from a newer tilecode, and this one reads "
                f"version {SCHEMA_VERSION}"
            )
        if ask("PRAGMA quick_check") != "ok":
            raise TilecodeError("it is damaged")
        key = str(ask("SELECT max(key) FROM host"))
        if len(key) != len(new_token()):
            raise TilecodeError("it is damaged")
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("PRAGMA synchronous = FULL")
        return key

    def close(self) -> None:
        self._thread.shutdown()
        self._db.close()

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        except sqlite3.Error as error:
            message = f"the server's {FILE_NAME} failed ({error}), so nothing has changed"
            raise RefusalError(507, message) from None

    async def _rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        return await self._run(lambda: self._db.execute(query, values).fetchall())

    async def _change(self, query: str, *values: object) -> bool:
        return await self._run(lambda: self._db.execute(query, values).rowcount) > 0

    async def add(self, saved: Saved, limit: int) -> bool:
        """Store a new game, unless there are already `limit` games."""
        return await self._change(
            "INSERT INTO games SELECT ?, ?, ?, ?, ?, ?, ?, ?, ? "
            "WHERE (SELECT count(*) FROM games) < ?",
            *saved.links,
            *_columns(saved),
            limit,
        )

    async def update(self, saved: Saved) -> Saved | None:
        """Store the next version of a game. None if another server changed or deleted it first."""
        newer = replace(saved, version=saved.version + 1)
        stored = await self._change(
            "UPDATE games SET (version, updated, result, start, moves, details) "
            "= (?, ?, ?, ?, ?, ?) WHERE link_watch = ? AND version = ?",
            *_columns(newer),
            saved.links[WATCHER],
            saved.version,
        )
        return newer if stored else None

    async def delete(self, saved: Saved) -> None:
        await self._change("DELETE FROM games WHERE link_watch = ?", saved.links[WATCHER])

    async def find(self, link: str) -> Saved | None:
        query = "SELECT * FROM games WHERE link_a = ? OR link_b = ? OR link_watch = ?"
        rows = await self._rows(query, link, link, link)
        return _saved_of(rows[0]) if rows else None

    async def latest(self, count: int) -> list[tuple[Saved, float]]:
        """Games and when they last changed: the unfinished ones first, and the newest first."""
        query = "SELECT * FROM games ORDER BY result != '*', updated DESC LIMIT ?"
        found = []
        for row in await self._rows(query, count):
            try:
                found.append((_saved_of(row), row["updated"]))
            except RefusalError:  # Its own link reports it; it must not hide the other games.
                continue
        return found


def _columns(saved: Saved) -> tuple[object, ...]:
    game = saved.game
    details = {
        "mode": saved.mode,
        "seat": saved.seat.name,
        "players": saved.players,
        "seed": saved.seed,
        "tags": game.tags,
        "termination": game.termination,
        "random_picks": sorted(player.name for player in saved.random_picks),
        "rematch": saved.rematch,
    }
    moves = " ".join(map(str, game.moves))
    return saved.version, time.time(), game.result, game.start.text(), moves, json.dumps(details)


def _saved_of(row: sqlite3.Row) -> Saved:
    try:
        details = json.loads(row["details"])
        game = Game(Position.from_text(row["start"]), details["tags"])
        for move in row["moves"].split():
            game.play(move)
        if details["termination"]:
            concede = game.resign if details["termination"] == "resignation" else game.forfeit
            concede(Player[row["result"]].opponent)
        return Saved(
            links=(row["link_a"], row["link_b"], row["link_watch"]),
            mode=details["mode"],
            seat=Player[details["seat"]],
            players=tuple(details["players"]),
            seed=details["seed"],
            game=game,
            random_picks=frozenset(p for p in PLAYERS if p.name in details["random_picks"]),
            rematch=tuple(details["rematch"]) if details["rematch"] else None,
            version=row["version"],
        )
    except (ValueError, KeyError, TypeError) as error:
        raise RefusalError(500, f"this game is damaged in {FILE_NAME}: {error}") from None
