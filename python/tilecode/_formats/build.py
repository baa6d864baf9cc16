"""Builds one game from its record's tags and moves, and checks that they agree."""

import re
from functools import lru_cache

from tilecode import _core
from tilecode._core import IllegalMoveError, NotationError, TilecodeError
from tilecode._formats.side_lines import TreeBuilder
from tilecode._game.game import Game
from tilecode._game.move import Move
from tilecode._game.pieces import Player
from tilecode._game.position import Position
from tilecode._game.tags import GAME_TAGS, MAX_TAGS, PLAIN_FORMAT, TREE_FORMAT
from tilecode._legacy.missed_ring import keep_in_comment, play_stored, ply_of_ring

_RESULTS = {"a": "A", "b": "B", "draw": "draw", "*": "*"}
_OUTCOMES = {
    "A": "end in a win for A",
    "B": "end in a win for B",
    "draw": "end in a draw",
}


class GameBuilder:
    """`line` is the line being read. Before raising about a tag, it is set to that tag's line."""

    def __init__(self, line: int = 0) -> None:
        self.line = line
        self.tags: dict[str, str] = {}
        self.has_moves = False
        self._own_tags: dict[str, tuple[str, int]] = {}  # Each with its line.
        self._game: Game | None = None
        self._unplayed: list[Move] = []  # The moves that no longer fit, after a missed ring.
        self._tree = TreeBuilder()

    @property
    def is_in_side_line(self) -> bool:
        return bool(self._tree.open)

    @property
    def may_have_ended(self) -> bool:
        """Whether a title can follow: no move can, or the game's tags say how it ends."""
        if self.is_in_side_line:
            return False
        if self._game is not None and (self._game.is_over or self._unplayed):
            return True
        return "Result" in self._own_tags

    @property
    def is_empty(self) -> bool:
        return not (self.tags or self._own_tags or self.has_moves)

    def has_tag(self, name: str) -> bool:
        return name in self.tags or name in self._own_tags

    def add_tag(self, name: str, value: str) -> None:
        if name in self.tags or name in self._own_tags:
            raise NotationError(
                f"the {name} tag is given twice; after a game with no moves, "
                f'open both games with [Format "{PLAIN_FORMAT}"]'
            )
        if name == "Format" and value != "1":
            _check_format(value.strip())
        if name in GAME_TAGS:
            self._own_tags[name] = value, self.line
        elif len(self.tags) < MAX_TAGS:
            self.tags[name] = value
        else:
            raise NotationError(f"the game has more than the limit of {MAX_TAGS} tags")

    def add_move(self, word: str) -> None:
        if self._game is None:
            self._game, self.has_moves = self._begin(), True
        if self.is_in_side_line:
            self._tree.add_side_move(word)
        elif not self._unplayed:
            self._unplayed = play_stored(self._game, [word])
        elif self._game.position.ply + len(self._unplayed) < self._game.start.rules.plies:
            self._unplayed.append(Move(word))
        else:
            raise IllegalMoveError(f"{Move(word)} is illegal: the game is over")

    def try_moves(self, text: str) -> bool:
        """Add them all at once. If anything is amiss add none, and leave them to `add_move`."""
        try:
            game = self._game or self._begin()
            if self._unplayed or self.is_in_side_line or not game._play_written(text):
                return False
        except TilecodeError:
            return False
        self._game, self.has_moves = game, True
        return True

    def add_comment(self, text: str) -> None:
        self._tree.add_comment(self._game, text)

    def add_sign(self, sign: str) -> None:
        """A bracket of a side line, or a grade."""
        if self._game and self._unplayed:  # Only a release that wrote no signs could miss a ring.
            self._game.play(self._unplayed[0])
        if sign == "(":
            self._tree.begin(self._game, self.line)
        elif sign == ")":
            self._tree.end()
        else:
            self._tree.add_grade(self._game, sign)

    def finish(self) -> Game:
        game = self._game or self._begin()
        self._tree.finish(game)
        claimed = self._consult("Result")
        result = None if claimed is None else _RESULTS.get(claimed.lower())
        if claimed is not None and result is None:
            raise NotationError(f"Result must be A, B, draw or *, not {claimed[:40]!r}")
        termination = self._consult("Termination")
        if self._unplayed:
            keep_in_comment(game, self._unplayed, result, termination)
        elif termination is not None:
            _concede(game, termination, result)
        elif result not in (None, game.result) and (not game.is_over or ply_of_ring(game) is None):
            raise NotationError(f"Result says {result}, but the moves {_outcome(game)}")
        return game

    def _consult(self, name: str) -> str | None:
        """One of the game's own tags, which the next error's line number will point to."""
        if name not in self._own_tags:
            return None
        value, self.line = self._own_tags[name]
        return " ".join(value.split())

    def _begin(self) -> Game:
        line = self.line
        rules = self._consult("Rules")
        start = _start_of("standard" if rules is None else rules)
        if (text := self._consult("Start")) is not None:
            given, start = start.rules, Position.from_text(text)
            if rules is not None and given != start.rules:
                settings = start.rules.text()
                raise NotationError(f"Start has the settings {settings}, but Rules differs")
        self.line = line
        return Game(start, self.tags)


_start_of = lru_cache(maxsize=16)(Position)


def _check_format(value: str) -> None:
    if not re.fullmatch("[1-9][0-9]{0,17}", value):
        raise NotationError(f"Format must be a version number, such as 1, not {value[:40]!r}")
    if int(value) > TREE_FORMAT:
        raise NotationError(
            f"this record is in format {value}, which is newer than format {TREE_FORMAT}, "
            f"the latest that tilecode {_core.VERSION} reads; upgrade tilecode"
        )


def _concede(game: Game, termination: str, result: str | None) -> None:
    how = termination.lower()
    if how not in ("resignation", "forfeit"):
        raise NotationError(f"Termination must be resignation or forfeit, not {termination[:40]!r}")
    if game.is_over:
        raise NotationError(f"Termination says {how}, but the moves {_outcome(game)}")
    if result not in ("A", "B"):
        raise NotationError(f"Termination says {how}, so Result must name the winner, A or B")
    (game.resign if how == "resignation" else game.forfeit)(Player[result].opponent)


def _outcome(game: Game) -> str:
    if game.is_over:
        return _OUTCOMES[game.result]
    return (
        f"stop at ply {game.position.ply} of {game.start.rules.plies}: the record is cut short, "
        'or lacks a tag such as [Termination "resignation"]'
    )
