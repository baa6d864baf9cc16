"""Writes self-play folders of chosen games, without worker processes."""

import tilecode as tc
from tilecode import _core
from tilecode._formats.openings import Opening
from tilecode._players.fixture import Forfeit, Outcome
from tilecode._players.identity import Build
from tilecode._shards.folder import shard_name
from tilecode._shards.settings import SelfPlay, Settings
from tilecode._shards.shard import ShardEncoder

TINY = tc.Rules(size=4, stock=4, event=3, patch=1, komi=1)


def random_actions(rules, games, seed=0):
    return _core.random_games(tc.Position(rules), seed, 0, games, 0)[0].tolist()


def write_folder(path, rules, games, players=("random", "random"), shard_size=1000):
    """`games` are lists of actions. B forfeits one that stops short."""
    path.mkdir()
    settings = Settings(SelfPlay(players, 0, rules), Build("0", "0", "0"))
    for first in range(0, len(games), shard_size):
        encoder = ShardEncoder(settings, first)
        for number, actions in enumerate(games[first : first + shard_size], first):
            end = tc.Position(rules)
            for action in actions:
                end = end.play(action)
            forfeit = None if end.is_over else Forfeit(tc.Player.B, "crash")
            winner = tc.Player.A if forfeit else end.winner
            encoder.add(
                Outcome(
                    number,
                    tuple(actions),
                    end.points,
                    winner,
                    forfeit,
                    "",
                    Opening(tc.Position(rules)),
                )
            )
        shard = encoder.finish()
        (path / shard_name(shard.numbers)).write_bytes(shard.data)
    return path
