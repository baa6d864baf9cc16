"""The record file of a match that is resumed: it is checked, added to and put in order."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tilecode import _core
from tilecode._arena.arena import Arena
from tilecode._arena.matches.passages import Passage, passages_of
from tilecode._arena.matches.schedule import DIGEST_TAGS, RoundRobin
from tilecode._arena.recognise import Recogniser
from tilecode._core import TilecodeError
from tilecode._formats.output import RecordFile, joined
from tilecode._game.game import Game
from tilecode._game.rules import other_rules
from tilecode._players.fixture import Forfeit, Played
from tilecode._players.identity import Identity
from tilecode._players.openings import OWN, RANDOM
from tilecode._runs.store import Store


class MatchFile(RecordFile):
    """It is not touched until there is a new game for it, and a user's notes in it are kept."""

    def __init__(self, store: Store, arena: Arena, schedule: RoundRobin) -> None:
        super().__init__(store.path, store.write, self._whole_games())
        self._store, self._arena, self._schedule = store, arena, schedule
        self._recogniser = Recogniser(arena)
        self._stored: dict[int, Identity] = {}  # By each player's place.
        self._whole = 0  # How many passages are whole games. One that was cut short may follow.
        self._notes = ""  # Of that one.
        self._latest, self._is_in_order = -1, True

    def read(self, length: int) -> tuple[RoundRobin, list[Played]]:
        """The schedule to go on with, and the games in order of number.

        Raises TilecodeError unless they are of this match.
        """
        games: dict[int, Played] = {}
        passages = passages_of(self._store.path) if self._store.path.is_file() else iter(())
        following = next(passages, None)
        while passage := following:
            # The tags come first, so that a large file of another match is refused at once.
            if isinstance(read := passage.game, Game):
                self._check_tags(read.tags, read.start.rules.text(), bool(read.moves))
            following = next(passages, None)
            if game := self._played(passage, is_last=following is None):
                if games.setdefault(game.number, game) != game:
                    raise self._other(f"two different games numbered {game.number}")
                self._note_number(game.number)
                self._whole += 1
        held, players = [games[number] for number in sorted(games)], self._schedule.players
        if held:
            stored = {players[place]: identity for place, identity in self._stored.items()}
            lengths = (held[-1].number + 1, length)
            self._recogniser.replay(self._store, stored, self._schedule, held, lengths)
        digests = (
            self._stored.get(place, Identity(name)).digest or self._arena.identities[name].digest
            for place, name in enumerate(players)
        )
        return replace(self._schedule, digests=tuple(digests)), held

    def add(self, number: int, record: str) -> None:
        record, self._notes = self._notes + record, ""
        super().add(number, record)
        self._note_number(number)

    def __exit__(self, *raised: object) -> None:
        """The games that filled gaps are at its end, so it is put in order."""
        super().__exit__()
        if self._is_in_order or raised[0]:
            return
        passages = list(passages_of(self._store.path))
        heading, first = passages[0].lines[: passages[0].start], passages[0]
        passages[0] = first._replace(lines=first.lines[first.start :])
        cut = [] if self._file or len(passages) == self._whole else [passages.pop().text]
        passages.sort(
            key=lambda each: _number(each.game.tags) if isinstance(each.game, Game) else 0
        )
        texts = list(dict.fromkeys(each.text for each in passages))
        texts[0] = "\n".join([*heading, texts[0]])
        self._store.write(joined(texts + cut))

    def _note_number(self, number: int) -> None:
        self._latest, self._is_in_order = number, self._is_in_order and number > self._latest

    def _whole_games(self) -> Iterator[str]:
        for count, passage in enumerate(passages_of(self._store.path) if self._whole else ()):
            if count < self._whole:
                yield passage.text

    def _played(self, passage: Passage, is_last: bool) -> Played | None:
        """None for a last game that was cut short, as a kill or a power cut leaves it."""
        game = passage.game
        if isinstance(game, Game) and _is_whole(game, is_last):
            number, actions = _number(game.tags), tuple(move.action for move in game.moves)
            self._check_opening(game, number, actions)
            forfeit = None
            if game.termination and game.winner is not None:
                forfeit = Forfeit(game.winner.opponent, game.tags.get("Reason", game.termination))
            return Played.of(number, actions, game.winner, forfeit)
        tags, has_moves = passage.tags, any("@" in line for line in passage.lines[passage.start :])
        if not (is_last and passage.begins_one_record) or (has_moves and "Game" not in tags):
            raise game if isinstance(game, TilecodeError) else self._other("an unfinished game")
        if "Result" in tags:
            self._check_tags(tags, tags.get("Rules", ""), is_past_its_tags=True)
        self._notes = "".join(f"{line}\n" for line in passage.notes()).lstrip("\n")
        return None

    def _check_opening(self, game: Game, number: int, actions: tuple[int, ...]) -> None:
        """Only a file's openings have a tag. The picks tell a random CODE from the players' own."""
        schedule = self._schedule
        code = RANDOM.deal(schedule.rules, schedule.seed, schedule.place(number)[0]).actions
        untagged = RANDOM if actions[: _core.PICKS] == code else OWN
        self._store.require_same(
            {"--openings": game.tags.get("Openings", untagged.name)},
            {"--openings": schedule.openings.name},
            f"game {number} has ",
        )

    def _check_tags(self, tags: dict[str, str], rules: str, is_past_its_tags: bool) -> None:
        schedule = self._schedule
        if (number := _number(tags)) < 0:
            if is_past_its_tags:
                raise self._other("a game with no number")
            return
        where = f"game {number} has "
        self._store.require_same({"Seed": tags.get("Seed")}, {"Seed": str(schedule.seed)}, where)
        if cause := other_rules(rules, schedule.rules):
            raise self._store.refusal(where + cause)
        for seat, tag, place in zip("AB", DIGEST_TAGS, schedule.seated(number), strict=True):
            name, shown = schedule.players[place], tags.get(seat, "nobody")
            stored = Identity(name if shown == schedule.names[place] else shown, tags.get(tag, ""))
            if stored != self._stored.get(place):
                if change := self._recogniser.change(stored, name):
                    raise self._store.refusal(f"in game {number}, {seat} {change}")
                # Where only some games have a digest, those that lack one were checked before.
                if stored.digest or place not in self._stored:
                    self._stored[place] = stored

    def _other(self, found: str) -> TilecodeError:
        return TilecodeError(f"{self._store.path} holds {found}, so this match cannot go on in it")


def _number(tags: dict[str, str]) -> int:
    """-1 if the game has none."""
    tag = tags.get("Game", "")
    return int(tag) if tag.isascii() and tag.isdigit() and len(tag) < 20 else -1


def _is_whole(game: Game, is_last: bool) -> bool:
    """A forfeit's tags end the game wherever its moves are cut, and only PlyCount shows that."""
    if not game.termination:
        return game.is_over and _number(game.tags) >= 0
    count = game.tags.get("PlyCount")
    return _number(game.tags) >= 0 and (count == str(len(game.moves)) if count else not is_last)
