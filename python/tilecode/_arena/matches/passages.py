"""Splits a record file into the text of each game, so that a rewrite keeps every word of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tilecode._core import TilecodeError
from tilecode._formats.lines import lines_of_file, name_of
from tilecode._formats.read import entries_in
from tilecode._game.game import Game
from tilecode._game.tags import read_plain_tag

_FIRST_TAG = '[Format "1"]'
_OUR_TAG = re.compile(
    r"\[(\w*$|(Format|Rules|[AB]|[AB]Digest|Seed|Game|Reason|PlyCount|Result|Termination) )"
)
_MOVE_OR_ITS_START = re.compile(r"[0-9]+\.?|[A-Z]{1,2}[0-9]?(@\S*)?|p|pa|pas|pass")
_MAX_CUT_LINES = 10_000


class Passage(NamedTuple):
    """The lines of one game, with the titles and comments that stand above and under it."""

    lines: list[str]
    game: Game | TilecodeError
    """Or why it cannot be read. Then the lines are the rest of the file, if that is short."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip("\n") + "\n"

    @property
    def start(self) -> int:
        """The line of its first tag."""
        return next((at for at, line in enumerate(self.lines) if _is_tag(line)), len(self.lines))

    @property
    def tags(self) -> dict[str, str]:
        """Those that are whole, and written as we write them."""
        return dict(filter(None, map(read_plain_tag, self.lines)))

    @property
    def begins_one_record(self) -> bool:
        """Whether it is the start of a record of ours, at least, and of no second one."""
        first, *rest = [line.partition("#")[0].strip() for line in self.lines[self.start :]] or [
            "?"
        ]
        return _FIRST_TAG.startswith(first) and _FIRST_TAG not in rest

    def notes(self) -> list[str]:
        """The lines that a user added, in a form that can stand above another game."""
        found = self.lines[: self.start]
        for line in self.lines[self.start :]:
            words, mark, comment = line.partition("#")
            if _OUR_TAG.match(line):
                found += re.findall(r'"\]\s*(#.*)', line)[-1:]
            elif all(map(_MOVE_OR_ITS_START.fullmatch, words.split())):
                found += [mark + comment] * bool(mark)
            else:
                found.append(f"# {line}")
        return found if any(found) else []


def passages_of(path: Path) -> Iterator[Passage]:
    """Reads one game at a time. Nothing follows a passage that cannot be read."""
    seen: list[str] = []
    has_ended = False

    def lines() -> Iterator[str]:
        nonlocal has_ended
        for line in lines_of_file(path):
            seen.append(line.replace("\0", ""))  # A power cut can leave zeros at the end.
            yield seen[-1]
        has_ended = True

    source = lines()
    try:
        for game in entries_in(source, name_of(path)):
            end = len(seen) if has_ended else _start_of_next(seen)
            yield Passage(seen[:end], game)
            del seen[:end]
    except TilecodeError as error:
        is_short = len(list(islice(source, _MAX_CUT_LINES))) < _MAX_CUT_LINES
        yield Passage(seen if is_short else [], error)
    else:
        if any(seen):  # Only comments.
            yield Passage(seen, TilecodeError(f"{path} holds no game"))


def _start_of_next(lines: list[str]) -> int:
    """The last line is the next game's first tag. Its notes begin after this game's blank line."""
    last_move = max((at for at, line in enumerate(lines[:-1]) if _is_of_a_game(line)), default=0)
    return next(
        (at for at in range(last_move, len(lines)) if not lines[at].strip()), len(lines) - 1
    )


def _is_tag(line: str) -> bool:
    return line.lstrip().startswith("[")


def _is_of_a_game(line: str) -> bool:
    words = line.partition("#")[0].lower()
    return _is_tag(line) or "@" in words or "pass" in words.split()
