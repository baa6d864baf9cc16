"""Tells a title from a line of mistyped moves. In doubt it is moves, so that a slip is reported."""

import re
from functools import cache

from tilecode._game.record import TEXTS

SEPARATORS = r"\s,;\u200b\x1a"  # The last is the Ctrl-Z with which `copy` on Windows ends a file.

_BETWEEN_WORDS = re.compile(f"[{SEPARATORS}]+")
_OPENS_A_GAME = re.compile(r"\[|[0-9]+\.+(?![0-9])")
# Parts that only a move has, however wrong the rest of the word is.
_PART_OF_A_MOVE = re.compile(
    r"^[AB][QHXLF]\b"
    r"|(?i:^[ab][qhxlf].?[0-9]|^[qhxlf][0-9].*[a-h][0-9]|[0-9.@](if|this|then)$)"
    r"|\w@(?![\w-]{3,63}\.\w)|@\w?[0-9]"  # But not an e-mail address.
)
# What a record's own lines can be without any other move in them.
_PASSES = re.compile(
    rf"(?=.*(?:pass|[()]))(?:pass|[0-9]{{1,3}}\.|[.()!?{SEPARATORS}])*", re.IGNORECASE
)
_LONGEST_SLIP = len("AL2@3.then") + 1


def is_title(line: str) -> bool:
    """Whether the line has words, and nothing in it could be meant as a move or a tag."""
    text = line.partition("#")[0]
    words = [word for word in _BETWEEN_WORDS.split(text) if word]
    if not words or _OPENS_A_GAME.match(words[0]) or '"]' in text:
        return False
    if _PASSES.fullmatch(text) or any(map(_PART_OF_A_MOVE.search, words)):
        return False
    # A stray space or # breaks a move up, so the whole line is tried as one word too. Only then
    # does `pass` count, since it is also English.
    whole = _BETWEEN_WORDS.sub("", line).lower()
    if len(whole) <= _LONGEST_SLIP and _shortened(whole) & _shortened("pass"):
        return False
    return not any(map(_is_one_slip_from_a_move, {whole, *map(str.lower, words)}))


def _is_one_slip_from_a_move(word: str) -> bool:
    """After one slip, the word and the move are equal once each has lost at most one letter."""
    return len(word) <= _LONGEST_SLIP and not _shortened_moves().isdisjoint(_shortened(word))


def _shortened(word: str) -> set[str]:
    """The word, and the word without each of its characters."""
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}


@cache
def _shortened_moves() -> frozenset[str]:
    moves = [text.lower() for text in TEXTS if "@" in text]
    spellings = {*moves, *(move.replace("0@", "@") for move in moves)}
    return frozenset().union(*map(_shortened, spellings))
