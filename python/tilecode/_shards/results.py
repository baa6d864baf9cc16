"""What a folder's games came to, read without playing them again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from tilecode._game.pieces import Player
from tilecode._players.fixture import Forfeit, Played
from tilecode._shards.folder import Folder
from tilecode._shards.shard import DRAW


def count_results(folder: Folder) -> Counter[str]:
    """How many games are stored as "A", "B", "draw" and "forfeit"."""
    found = Counter[str]()
    for shard in folder.shards:
        for rows in shard.batches(["winner", "forfeit"]):
            whole = rows.filter(rows["forfeit"].is_null())
            found["forfeit"] += len(rows) - len(whole)
            for each in whole["winner"].value_counts().to_pylist():
                result = "draw" if each["values"] == DRAW else Player(each["values"]).name
                found[result] += each["counts"]
    return found


def stored_games(folder: Folder) -> Iterator[Played]:
    for shard in folder.shards:
        for rows in shard.batches(["game", "actions", "winner", "forfeit"]):
            for index in range(len(rows)):  # One at a time, since the reader may want only a few.
                number, actions, seat, reason = (column[index].as_py() for column in rows.columns)
                winner = None if seat == DRAW else Player(seat)
                forfeit = reason and winner is not None and Forfeit(winner.opponent, reason)
                yield Played.of(number, actions, winner, forfeit or None)
