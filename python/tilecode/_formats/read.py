"""Reading records: splits text into games, tags and moves, and says where any fault is."""

import os
import re
from collections.abc import Iterable, Iterator

from tilecode._core import IllegalMoveError, NotationError, TilecodeError
from tilecode._formats.build import GameBuilder
from tilecode._formats.lines import MAX_LINE, lines_of_file, lines_of_text, name_of
from tilecode._formats.titles import SEPARATORS, is_title
from tilecode._game.annotations import MAX_COMMENTS, TOO_MANY_COMMENTS
from tilecode._game.game import Game
from tilecode._game.move import Move
from tilecode._game.tags import read_plain_tag, read_tag

MAX_TITLE_LINES = 10
_MAX_HELD_LINES, _SHORT_LINE = 50, 2000

# A comment's or tag's first character, a bracket, a grade or a word. A turn number may touch the
# move after it.
_TOKEN = re.compile(
    rf"[#\[()]|[!?]+|[0-9]+\.+(?![0-9]|if|th)|[^{SEPARATORS}#\[()!?]+", re.IGNORECASE
)
_NEW_GAME = 'a new game needs [Format "1"] before its moves'


def read_games(path: str | os.PathLike[str]) -> Iterator[Game]:
    """Read the games of a record file one at a time, checking each. "-" is standard input.

    A bad game raises NotationError or IllegalMoveError, naming the file, game, line and cause,
    after the games before it have been given.
    """
    return entries_in(lines_of_file(path), name_of(path))


def parse_games(text: str | bytes) -> Iterator[Game]:
    """As `read_games`, for the text of a record file, or its bytes.

    >>> (game,) = parse_games('[A "Ada"] af@4.then, BQ@7.if  # two picks')
    >>> game.tags, game.moves
    ({'A': 'Ada'}, [Move('AF0@4.then'), Move('BQ@7.if')])
    """
    if not isinstance(text, str | bytes):
        raise TypeError(f"a record's text must be a str or bytes, not {type(text).__name__}")
    return entries_in(lines_of_text(text))


def entries_in(lines: Iterable[str], name: str | None = None) -> Iterator[Game]:
    """The games in the lines of the file with this name."""
    reader = _Reader(f"{name}, " if name else "")
    try:
        yield from reader.read(lines)
    except TilecodeError as error:
        advice = "; if files were joined, save each as UTF-8 first" if reader.saw_zero else ""
        raise type(error)(f"{reader.place}, line {reader.game.line}: {error}{advice}") from None


class _Reader:
    """`_read_line` reads anything. Lines that are just as we write them take a shorter way."""

    def __init__(self, file: str) -> None:
        self.game = GameBuilder()
        self.saw_zero = False
        self._file = file
        self._number = 1
        self._line = 0
        self._expects_result = False
        # Titles, and comments on lines of their own, wait to see which game comes next.
        self._titles: list[tuple[int, str]] = []
        self._comments: list[str] = []
        self._comments_length = 0
        self._is_after_gap = False  # Whether a blank line or a title follows the last word.

    @property
    def place(self) -> str:
        return f"{self._file}game {self._number}"

    def read(self, lines: Iterable[str]) -> Iterator[Game]:
        held: list[str] = []  # Lines that can hold only moves, which are played together.
        for line in lines:
            is_short = len(line) < _SHORT_LINE
            if is_short and "[" not in line and "#" not in line:
                held.append(line)
                if len(held) == _MAX_HELD_LINES:
                    yield from self._read_held(held)
                continue
            if held:
                yield from self._read_held(held)
            tag = read_plain_tag(line) if is_short else None
            if not tag or self._titles or self._comments:
                yield from self._read_line(line)
                continue
            self._line = self.game.line = self._line + 1
            self._is_after_gap = False
            name, value = tag
            if self.game.has_moves or (name == "Format" and self.game.has_tag(name)):
                yield self._finish()
            self.game.add_tag(name, value)
        yield from self._read_held(held)
        yield from self._end()

    def _read_held(self, held: list[str]) -> Iterator[Game]:
        text = " ".join(held)
        if text.strip() and not (self._titles or self._comments) and self.game.try_moves(text):
            self._line = self.game.line = self._line + len(held)
            self._is_after_gap = not held[-1].strip()
        else:
            for line in held:
                yield from self._read_line(line)
        held.clear()

    def _read_line(self, line: str) -> Iterator[Game]:
        """Takes one line, and gives the games that it shows to have ended."""
        self._line = self.game.line = self._line + 1
        if len(line) > MAX_LINE:
            raise NotationError(f"the line is longer than the limit of {MAX_LINE:,} characters")
        if "\0" in line:
            if self.game.is_empty:
                raise NotationError("this is not a text file")
            self.saw_zero = True
        token = _TOKEN.search(line)
        if not token or ((self.game.is_empty or self.game.may_have_ended) and is_title(line)):
            self._read_gap(line if token else None)
            return
        if token[0] == "#":
            self._hold_comment(line[token.end() :])
            if token.start() and not self._is_after_gap and not self.game.is_empty:
                self._keep_comments()  # An indented comment goes on from the line above.
            return
        while token and token[0] != "#":
            word, at = token[0], token.end()
            if word == "[":
                if self.game.has_moves:
                    yield self._finish()
                name, value, at = read_tag(line, token.start())
                if self._ends_a_game_of_no_moves(name):
                    yield self._finish()
                self._resume()
                self.game.add_tag(name, value)
            else:
                self._resume()
                if not _is_turn_number(word):
                    self._add_word(word, line)
            token = _TOKEN.search(line, at)
        if token:
            self.game.add_comment(_comment(line[token.end() :]))

    def _read_gap(self, title: str | None) -> None:
        """A blank line or a title. Comments that stand right under a game are that game's."""
        if not self._is_after_gap and not self.game.is_empty:
            self._keep_comments()
        self._is_after_gap = True
        if title is not None:
            self._titles.append((self._line, title.strip()[:40]))
            if len(self._titles) > MAX_TITLE_LINES:
                self._refuse_title()
            if "#" in title:
                self._hold_comment(title.partition("#")[2])

    def _hold_comment(self, text: str) -> None:
        self._comments.append(_comment(text))
        self._comments_length += len(self._comments[-1]) + 1
        if self._comments_length > MAX_COMMENTS:
            raise NotationError(TOO_MANY_COMMENTS)

    def _keep_comments(self) -> None:
        for text in self._comments:
            self.game.add_comment(text)
        self._comments, self._comments_length = [], 0

    def _ends_a_game_of_no_moves(self, tag: str) -> bool:
        if self._titles and not self.game.is_empty:
            return tag == "Format" or self.game.has_tag("Termination")
        return tag == "Format" and self.game.has_tag(tag)

    def _resume(self) -> None:
        """Before a tag or a move of the current game. A title may stand only above its first."""
        if self._titles and not self.game.is_empty:
            self._refuse_title(f"; {_NEW_GAME}, and a comment needs # before it")
        self._titles.clear()
        self._keep_comments()
        self._is_after_gap = False

    def _end(self) -> Iterator[Game]:
        if self._titles:
            self._refuse_title()
        if self.game.is_empty:
            return
        if self._expects_result and not (self.game.has_moves or self.game.has_tag("Result")):
            raise NotationError("the file ends among this game's tags, so it seems cut short")
        self._keep_comments()
        yield self._finish()

    def _finish(self) -> Game:
        game = self.game.finish()
        self._expects_result = self.game.has_tag("Result")
        self.game = GameBuilder(self._line)
        self._number += 1
        return game

    def _add_word(self, word: str, line: str) -> None:
        is_first, has_moves = self.game.is_empty, self.game.has_moves
        is_sign = word[0] in "()!?"
        is_plain = not (is_sign or self.game.is_in_side_line)
        try:
            (self.game.add_sign if is_sign else self.game.add_move)(word)
        except NotationError as error:
            if (
                (is_plain or is_first)
                and self.game.line == self._line
                and (is_first or is_title(line))
            ):
                advice = "" if is_first else f"{_NEW_GAME}, and "
                raise NotationError(
                    f"{error}; {advice}if this line is a title, put # before it"
                ) from None
            raise
        except IllegalMoveError as error:
            if is_plain and has_moves and Move(word).line:  # It could be a pick of another game.
                raise IllegalMoveError(f"{error}; if games were joined, {_NEW_GAME}") from None
            raise

    def _refuse_title(self, advice: str = "") -> None:
        self.game.line, text = self._titles[0]
        raise NotationError(f"expected a record's tags or moves, found {text!r}{advice}")


def _comment(text: str) -> str:
    return text.removeprefix(" ").rstrip()


def _is_turn_number(word: str) -> bool:
    return word[-1] == "." and word.rstrip(".").isdigit()
