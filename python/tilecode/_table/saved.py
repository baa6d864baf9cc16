"""A saved game, and the row that it is stored as. docs/formats.md gives the columns."""

import json
import secrets
import time
import zlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from tilecode._formats.gamecode import RandomPicks
from tilecode._formats.plain import describe_annotations, restore_annotations
from tilecode._game.game import Game
from tilecode._game.move import Move
from tilecode._game.pieces import PLAYERS, Player
from tilecode._game.position import Position
from tilecode._legacy.missed_ring import keep_in_comment, play_stored
from tilecode._legacy.saved_games import with_all_details
from tilecode._table.names import shown_name

Mode = Literal["machine", "screen", "friend", "code", "machines", "guide", "analysis", "puzzle"]
Row = Sequence[Any]

DAMAGED = "it is damaged"
GAME_IDS = 2**32 - 1
WATCHER = 2  # The place of the watch-only link, after A's and B's.


def new_token() -> str:
    """128 random bits, in characters that no chat trims from the end of a link."""
    return secrets.token_hex(16)


def new_game_id() -> int:
    return 1 + secrets.randbelow(GAME_IDS)


def machine_tag(kind: str, bot: str | None) -> str:
    """What a record calls a player who is not a person."""
    return {"guide": "The guide", "bot": str(bot)}.get(kind, f"level:{kind}")


@dataclass(frozen=True, slots=True)
class Saved:
    """One game as it is stored. Its Game is never changed: a change makes a new Saved."""

    links: tuple[str, str, str]
    """The secrets of A's, B's and the watch-only link."""
    mode: Mode
    seat: Player
    """The seat of whoever started the game, or opened its code."""
    players: tuple[str, str]
    """Each is "person", "guide", "bot" (the host's --opponent) or a level, "0" to "8"."""
    seed: int
    game: Game
    random_picks: RandomPicks
    rematch: tuple[str, str, str] | None = None
    """Where each of the three links leads next, once a rematch exists."""
    game_id: int = 0
    """The same in both friends' copies of a game by code. 0 if it is not known."""
    by_host: bool = False
    """Whether `seat` is the host's."""
    bot: str | None = None
    """The --opponent that plays "bot"."""
    path: tuple[Move, ...] = ()
    """On an analysis board, the moves of the tree `game` that lead to what is shown."""
    version: int = 1
    updated: float = 0
    """When the row that this was read from was written."""

    def is_person(self, player: Player) -> bool:
        return self.players[player] == "person"

    @property
    def is_between_friends(self) -> bool:
        return self.mode in ("friend", "code")

    def seats(self, link: int) -> list[Player]:
        """The seats that a link moves for. A link is an index into `links`."""
        people = [player for player in PLAYERS if self.is_person(player)]
        if link == WATCHER:
            return []
        if self.mode in ("screen", "analysis"):
            return people
        return [self.seat] if self.mode == "code" else [one for one in people if one == link]

    def played_by(self, player: Player) -> str | None:
        """The machine that has taken over a side which keeps the name from its record."""
        kind = self.players[player]
        if kind == "person" or self.game.tags.get(player.name) == machine_tag(kind, self.bot):
            return None
        return self.bot if kind == "bot" else f"level {kind}"

    def name_of(self, player: Player) -> str:
        return shown_name(self.game.tags.get(player.name, ""), is_person=self.is_person(player))

    def is_random_pick(self, position: Position) -> bool:
        """Whether FILL makes, or made, the move in this position of the game."""
        since = None if position.mover is None else self.random_picks.get(position.mover)
        return position.is_writing and since is not None and since <= position.ply


def to_row(saved: Saved) -> Row:
    game = saved.game
    details = {
        "mode": saved.mode,
        "seat": saved.seat.name,
        "players": saved.players,
        "seed": saved.seed,
        "tags": game.tags,
        **describe_annotations(game),
        "termination": game.termination,
        "random_picks": {player.name: ply for player, ply in saved.random_picks.items()},
        "rematch": saved.rematch,
        "game_id": saved.game_id,
        "by_host": saved.by_host,
        "bot": saved.bot,
        **({"path": list(map(str, saved.path))} if saved.path else {}),
    }
    texts = game.result, game.start.text(), " ".join(map(str, game.moves)), json.dumps(details)
    columns = (*saved.links, saved.version, time.time_ns() // 1_000_000, *texts)
    return (*columns, _checksum(columns))


def from_row(row: Row) -> Saved | str:
    """The game, or why it cannot be opened. SQLite does not check what a row holds."""
    *columns, checksum = row
    if checksum != _checksum(columns):
        return DAMAGED
    link_a, link_b, link_watch, version, updated, result, start, moves, text = columns
    details = with_all_details(json.loads(text))
    game = Game(Position.from_text(start), details["tags"])
    unplayed = play_stored(game, moves.split())
    restore_annotations(game, details)
    if unplayed:
        keep_in_comment(game, unplayed, result, details["termination"])
    elif details["termination"]:
        concede = game.resign if details["termination"] == "resignation" else game.forfeit
        concede(Player[result].opponent)
    return Saved(
        links=(link_a, link_b, link_watch),
        mode=details["mode"],
        seat=Player[details["seat"]],
        players=tuple(details["players"]),
        seed=details["seed"],
        game=game,
        random_picks={Player[name]: ply for name, ply in details["random_picks"].items()},
        rematch=tuple(details["rematch"]) if details["rematch"] else None,
        game_id=details["game_id"],
        by_host=details["by_host"],
        bot=details["bot"],
        path=tuple(map(Move, details.get("path", ()))),
        version=version,
        updated=updated / 1000,
    )


def might_hold(
    game: Game, game_id: int, held: Collection[str], *, is_host: bool
) -> Callable[[Row], bool]:
    """A test for the rows that are the asker's and may be this game, which replays none."""
    wanted_start, wanted_moves = game.start.text(), " ".join(map(str, game.moves))

    def test(row: Row) -> bool:
        link_a, link_b, *_, start, moves, text, checksum = row
        if start != wanted_start or checksum != _checksum(row[:-1]):
            return False
        details = with_all_details(json.loads(text))
        if link_a not in held and link_b not in held and not (is_host and details["by_host"]):
            return False
        if game_id and details["game_id"]:
            return bool(game_id == details["game_id"])
        return bool(moves.startswith(wanted_moves) or wanted_moves.startswith(moves))

    return test


def _checksum(columns: Row) -> int:
    return zlib.crc32("\n".join(map(str, columns)).encode())
