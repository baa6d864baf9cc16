"""Game codes: a whole game as a short text that survives a chat.

A code is "TC", its version as one digit, and base 32 digits that hold a payload and a CRC-32 of
the version and payload. That much is the same in every version, so that a code from a newer
version can be told from a damaged one. docs/browser.md gives the payload of version 1.
"""

from __future__ import annotations

import base64
import re
import unicodedata
import zlib
from dataclasses import astuple
from typing import NamedTuple

from tilecode._core import NotationError, TilecodeError
from tilecode._game import Game
from tilecode._pieces import PLAYERS, Player
from tilecode._position import Position
from tilecode._rules import Rules

VERSION = 1
MAX_LENGTH = 20_000

_DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's, which has no I, L, O or U.
_RFC_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_LOOKALIKES = str.maketrans("OIL", "011")
_GROUP = 12
_RANDOM_PICKS = (1, 2)  # The bits of the flags, for A and for B.
_RESIGNED = (4, 8)
_SET_UP = 16
_DAMAGED = "this game code is damaged: some of it is missing or changed, so ask for it again"


class Coded(NamedTuple):
    """What a game code holds."""

    game: Game
    random_picks: frozenset[Player]
    """The players who have asked for the rest of their picks to be made at random."""


def encode(game: Game, random_picks: frozenset[Player] = frozenset()) -> str:
    """The game's code. Tags are left out.

    >>> decode(encode(Game())).game.position == Position()
    True
    """
    start, moves = game.start, game.moves
    flags = sum(_RANDOM_PICKS[player] for player in random_picks)
    if game.termination and game.winner is not None:
        flags |= _RESIGNED[game.winner.opponent]
    if start == Position(start.rules):
        opening = bytes(astuple(start.rules))
    else:
        flags |= _SET_UP
        opening = start.text().encode() + b"\n"
    # Each move is one digit of a mixed-radix number: its place among the legal moves.
    number = 0
    for position, move in reversed(list(zip(game.positions, moves, strict=False))):
        legal = position.legal_actions()
        number = number * len(legal) + int(legal.searchsorted(move.action))
    digits = number.to_bytes((number.bit_length() + 7) // 8, "little")
    return _wrap(VERSION, bytes([flags, len(moves)]) + opening + digits)


def decode(text: str) -> Coded:
    """Read a code, whatever its letter case, spaces, line breaks and punctuation."""
    version, payload = _unwrap(text)
    if version > VERSION:
        raise NotationError(
            f"this game code is of version {version}, from a newer tilecode; this one reads "
            f"version {VERSION}"
        )
    try:
        return _read_payload(payload)
    except (ValueError, TypeError):  # Its checksum fits, but `encode` did not write it.
        raise NotationError(_DAMAGED) from None


def _read_payload(payload: bytes) -> Coded:
    flags, count = payload[:2]
    if flags & _SET_UP:
        text, _, digits = payload[2:].partition(b"\n")
        start = Position.from_text(text.decode())
    else:
        size, stock, event, patch, komi = payload[2:7]
        start, digits = Position(Rules(size, stock, event, patch, komi)), payload[7:]
    game = Game(start)
    number = int.from_bytes(digits, "little")
    for _ in range(count):
        legal = game.position.legal_actions()
        if not len(legal):
            raise TilecodeError("moves after the end")
        number, index = divmod(number, len(legal))
        game.play(legal[index])
    if number or flags >= 2 * _SET_UP:
        raise TilecodeError("unused bits")
    for player in PLAYERS:
        if flags & _RESIGNED[player]:
            game.resign(player)
    return Coded(game, frozenset(player for player in PLAYERS if flags & _RANDOM_PICKS[player]))


def _digits_of(version: int, payload: bytes) -> str:
    checksum = zlib.crc32(bytes([version]) + payload).to_bytes(4, "little")
    text = base64.b32encode(payload + checksum).decode().rstrip("=")
    return text.translate(str.maketrans(_RFC_DIGITS, _DIGITS))


def _wrap(version: int, payload: bytes) -> str:
    digits = _digits_of(version, payload)
    groups = (digits[first : first + _GROUP] for first in range(0, len(digits), _GROUP))
    return "-".join([f"TC{_DIGITS[version]}", *groups])


def _unwrap(text: str) -> tuple[int, bytes]:
    if len(text) > MAX_LENGTH:
        raise NotationError(f"a game code has at most {MAX_LENGTH:,} characters")
    bare = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).upper().translate(_LOOKALIKES)
    if not bare.startswith("TC"):
        raise NotationError("this is not a game code, or it is damaged: a code starts with TC")
    if not re.fullmatch(f"TC[{_DIGITS}]{{8,}}", bare):
        raise NotationError(_DAMAGED)
    version, digits = _DIGITS.index(bare[2]), bare[3:]
    padded = digits.translate(str.maketrans(_DIGITS, _RFC_DIGITS)) + "A" * (-len(digits) % 8)
    payload = base64.b32decode(padded)[: len(digits) * 5 // 8 - 4]
    if not version or _digits_of(version, payload) != digits:
        raise NotationError(_DAMAGED)
    return version, payload
