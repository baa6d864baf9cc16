"""Makes sure that a run's players are the ones who played its stored games.

Digests show most changes. Playing a few stored games again shows those that lie outside a player's
code and data, such as in a file that it reads later, and serves where no digest was stored.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, zip_longest

from tilecode._arena.arena import Arena
from tilecode._arena.referee import Games
from tilecode._players.fixture import Outcome, Played, Schedule
from tilecode._players.identity import Identity
from tilecode._runs.store import Store
from tilecode._text import name_game

REPLAYS = 8
"""Of each player's games."""
_MOST_READ = 10_000  # In the largest match, every player has met another within as many games.


class Recogniser:
    """Raises a Store's refusal, with the cause, for a player that is not the stored one."""

    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._unsteady: set[str] = set()
        self._known: set[tuple[str, Identity]] = set()  # Each has passed `replay` once.

    def change(self, stored: Identity, name: str) -> str | None:
        """Why the run's player of this name is not the stored one, going by their digests."""
        arena, ours = self._arena, self._arena.identities[name]
        cause = stored.change_to(ours)
        if not cause or stored.change_to(ours.without("state")):
            return cause
        # Its data may hold a process's id, say, or the time. Then they show nothing.
        if name not in self._unsteady:
            again = arena.try_out(arena.run.runner(arena.referee, most=1))
            if again.digests.get(name) == ours.digest:
                return cause
            self._unsteady.add(name)
        return None

    def replay(
        self,
        store: Store,
        stored: Mapping[str, Identity],
        schedule: Schedule,
        games: Iterable[Played],
        lengths: tuple[int, int],
    ) -> None:
        """`stored` is by the run's names, and `games` are in order.

        `lengths` are those of the stored run and of this one. Either may have ended the last batch.
        """
        entrants = self._arena.referee.entrants
        doubted = {
            name
            for name, identity in stored.items()
            if entrants[name].kind != "random" and (name, identity) not in self._known
            if not (identity.digest and (entrants[name].is_built_in or entrants[name].seconds))
        }
        chosen = _some_of_each(doubted, schedule, games)
        differing = self._differing(schedule, chosen, lengths[0])
        if differing and self._arena.tried.batched and lengths[1] > lengths[0]:
            differing = self._differing(schedule, chosen, lengths[1])
        for name, outcomes in differing.items():
            found = f"{name} plays {name_game(outcomes[0].number)} differently now"
            if not stored[name].digest:
                raise store.refusal(
                    f"{found}, so it has changed, or cannot be shown to be the same"
                )
            # One game alone may differ by chance, as by the rounding on a GPU.
            is_enough = name in doubted and len(outcomes) >= min(2, len(chosen))
            if is_enough and self._repeats_itself(schedule, outcomes, list(chosen)):
                raise store.refusal(f"{found}, so it has changed")
        self._known |= {(name, stored[name]) for name in doubted if stored[name].digest}

    def _differing(
        self, schedule: Schedule, games: dict[int, Played], length: int
    ) -> dict[str, list[Outcome]]:
        """The games that come out otherwise now, by the player that departs from them."""
        found = defaultdict(list)
        for again in self._arena.outcomes(schedule, [range(k, k + 1) for k in games], length):
            if name := _first_to_differ(schedule, games[again.number], again):
                found[name].append(again)
        return found

    def _repeats_itself(
        self, schedule: Schedule, outcomes: Sequence[Outcome], numbers: list[int]
    ) -> bool:
        """Whether these games come out the same in any order. A player with a memory's do not."""
        arena, actions = self._arena, {each.number: each.actions for each in outcomes}
        batch = arena.referee.batch_size
        numbers = [k for k in numbers if k // batch == outcomes[0].number // batch]
        results = arena.runner.results([Games(schedule, numbers, arena.tried.batched, passes=3)])
        again = [each for _, result in results if isinstance(result, list) for each in result]
        is_same = all(actions.get(each.number, each.actions) == each.actions for each in again)
        return is_same and not arena.run.stop()


def _some_of_each(
    names: set[str], schedule: Schedule, games: Iterable[Played]
) -> dict[int, Played]:
    chosen, wanted = {}, Counter(dict.fromkeys(names, REPLAYS))
    for game in islice(games, _MOST_READ if names else 0):
        players = schedule.fixture(game.number).players
        is_hang = game.forfeit and game.forfeit.reason.startswith("hang")
        if not is_hang and any(wanted[name] for name in players):
            chosen[game.number] = game
            if not (wanted := wanted - Counter(set(players))):
                break
    return chosen


def _first_to_differ(schedule: Schedule, stored: Played, again: Outcome) -> str | None:
    """The player that made the first move in which the two games differ."""
    fixture = schedule.fixture(stored.number)
    for ply, (then, now) in enumerate(zip_longest(stored.moves, again.actions)):
        if then != now:
            mover = fixture.start(again.actions[len(fixture.opening.actions) : ply]).mover
            return fixture.players[mover or 0]
    return None
