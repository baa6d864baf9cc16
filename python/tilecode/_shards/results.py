"""What a folder's games came to, read without playing them again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from tilecode._game.bulk import MAX_GAMES
from tilecode._game.pieces import Player
from tilecode._players.fixture import Forfeit, Played
from tilecode._shards.folder import Folder
from tilecode._shards.repeats import Repeats
from tilecode._shards.shard import DRAW


def count_results(folder: Folder, below: int = MAX_GAMES) -> Counter[str]:
    """How many games with lower numbers are stored as "A", "B", "draw" and "forfeit".

    "repeat" counts those of the first three that repeat an earlier one.
    """
    found, repeats = Counter[str](), Repeats()
    for shard in folder.shards:
        if wanted := shard.numbers[: max(0, below - shard.numbers.start)]:
            for rows in shard.batches(["actions", "winner", "forfeit"], wanted):
                whole = rows.filter(rows["forfeit"].is_null())
                found["forfeit"] += len(rows) - len(whole)
                for each in whole["winner"].value_counts().to_pylist():
                    result = "draw" if each["values"] == DRAW else Player(each["values"]).name
                    found[result] += each["counts"]
                if len(actions := whole["actions"]):
                    data = actions.values.buffers()[1].to_pybytes()
                    ends = pairwise(actions.offsets.to_pylist())
                    repeats.add(data[2 * start : 2 * stop] for start, stop in ends)
    found["repeat"] = repeats.count
    return found


def stored_games(folder: Folder) -> Iterator[Played]:
    for shard in folder.shards:
        for rows in shard.batches(["game", "actions", "winner", "forfeit"]):
            for index in range(len(rows)):  # One at a time, since the reader may want only a few.
                number, actions, seat, reason = (column[index].as_py() for column in rows.columns)
                winner = None if seat == DRAW else Player(seat)
                forfeit = reason and winner is not None and Forfeit(winner.opponent, reason)
                yield Played.of(number, actions, winner, forfeit or None)
