"""Game codes: a whole game as a short text that survives a chat.

A code is "TC", its version as one digit, and base 32 digits that hold a payload and a CRC-32 of
the version and payload. That much is the same in every version, so that a code from a newer
version can be told from a damaged one. docs/formats.md gives the payload of version 1.

A label may follow a code. It is built alike, but starts with "UQ". No code holds a U, so a reader
that knows nothing of labels takes one for a word of the chat.
"""

from __future__ import annotations

import base64
import re
import unicodedata
import zlib
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import astuple
from itertools import accumulate
from typing import NamedTuple

from tilecode._core import PICKS, NotationError, TilecodeError
from tilecode._formats.read import parse_games
from tilecode._game.game import Game
from tilecode._game.move import Move
from tilecode._game.pieces import PLAYERS, Player
from tilecode._game.position import Position
from tilecode._game.rules import Rules
from tilecode._legacy.missed_ring import as_released, keep_in_comment, play_stored, ply_of_ring

VERSION = 1
MAX_LENGTH = 20_000
_MAX_STARTS = 50  # Words that begin as a code does. Each costs a pass over the text.

_DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's, which has no I, L, O or U.
_RFC_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_LOOKALIKES = str.maketrans("OIL", "011")
_GROUP = 12
_HEAD = len("TC1")
_LABEL_HEAD = "UQ1"
_CHECKSUM_BYTES = 4
_RESIDUE = 0x2144DF1C  # The CRC-32 of any bytes that end in their own CRC-32.
_AS_WRITTEN = re.compile(rf"(?<![0-9A-Z])TC[0-9]-[0-9A-Z]{{{_GROUP}}}", re.IGNORECASE)
_TAG_LINE = re.compile(r"^\W?\[\w+ +[\"'\u2018\u201c]", re.MULTILINE)
# Its head, however it is spaced, or two of its groups if the head is lost.
_PIECE_OF_CODE = re.compile(r"(?<![A-Z0-9])T\W*C\W*[1-9IL]|\w{12}-\w{12}", re.IGNORECASE | re.ASCII)
_RANDOM_PICKS = (1, 2)  # The bits of the flags, for A and for B.
_RESIGNED = (4, 8)
_SET_UP = 16
_RING_BURNED = 32  # A ring round the opponent's F burned. Without this, see `as_released`.
DAMAGED = "this game code is damaged: some of it is missing or changed, so ask for it again"

RandomPicks = Mapping[Player, int]
"""The players who have asked for their picks to be made at random, each with the ply they did."""


class Coded(NamedTuple):
    """What a game code holds."""

    game: Game
    random_picks: RandomPicks


def encode(game: Game, random_picks: RandomPicks | None = None, label: bytes = b"") -> str:
    """The game's code. Tags are left out.

    >>> decode(encode(Game())).game.position == Position()
    True
    """
    start, moves = game.start, game.moves
    since = dict(sorted((random_picks or {}).items()))
    flags = sum(_RANDOM_PICKS[player] for player in since)
    if game.termination and game.winner is not None:
        flags |= _RESIGNED[game.winner.opponent]
    if ply_of_ring(game) is not None:
        flags |= _RING_BURNED
    if start == Position(start.rules):
        opening = bytes(astuple(start.rules))
    else:
        flags |= _SET_UP
        opening = start.text().encode() + b"\n"
    # Each move is one digit of a mixed-radix number: its place among the legal moves.
    number = 0
    for position, move in reversed(list(zip(game.positions, moves, strict=False))):
        legal = position.legal_moves()
        number = number * len(legal) + bisect_left(legal, move)
    digits = number.to_bytes((number.bit_length() + 7) // 8, "little")
    code = _wrap(VERSION, bytes([flags, len(moves), *since.values()]) + opening + digits)
    return f"{code}-{_LABEL_HEAD}{_wrap(1, label)[_HEAD:]}" if label else code


def decode(text: str) -> Coded:
    """Read the code in a text, whatever its case, line breaks, punctuation and surrounding words.

    >>> decode(f"Your move: {encode(Game()).lower()} Good luck!").game.moves
    []
    """
    return decode_labelled(text)[0]


def decode_labelled(text: str) -> tuple[Coded, bytes]:
    """As `decode`, and also the code's label, which is empty if it has none."""
    version, payload, label = _unwrap(text)
    if version > VERSION:
        raise NotationError(
            f"this game code is of version {version}, from a newer tilecode; this one reads "
            f"version {VERSION}"
        )
    try:
        return _read_payload(payload), label
    except (ValueError, TypeError):  # Its checksum fits, but `encode` did not write it.
        raise NotationError(DAMAGED) from None


def is_code(text: str) -> bool:
    """Whether a text is meant as a game code. A chat may quote a move, and a record a code."""
    try:
        next(parse_games(text), None)
    except TilecodeError:
        return not _TAG_LINE.search(text) and bool(_PIECE_OF_CODE.search(text))
    return False


def _read_payload(payload: bytes) -> Coded:
    flags, count = payload[:2]
    at_random = [player for player in PLAYERS if flags & _RANDOM_PICKS[player]]
    plies, rest = payload[2 : 2 + len(at_random)], payload[2 + len(at_random) :]
    if flags & _SET_UP:
        text, _, digits = rest.partition(b"\n")
        start = Position.from_text(text.decode())
    else:
        size, stock, event, patch, komi = rest[:5]
        start, digits = Position(Rules(size, stock, event, patch, komi)), rest[5:]
    moves = _read_moves(start, count, digits, flags)
    game = Game(start)
    unplayed = play_stored(game, moves)
    if flags >= (_RING_BURNED if ply_of_ring(game) is None else 2 * _RING_BURNED):
        raise TilecodeError("unused bits")
    if any(ply >= PICKS or ply > game.position.ply for ply in plies):
        raise TilecodeError("random picks from a ply that has not come, or is not a pick")
    losers = [player for player in PLAYERS if flags & _RESIGNED[player]]
    if unplayed:
        keep_in_comment(game, unplayed, losers[0].opponent.name if losers else None, "resignation")
    else:
        for player in losers:
            game.resign(player)
    return Coded(game, dict(zip(at_random, plies, strict=True)))


def _read_moves(position: Position, count: int, digits: bytes, flags: int) -> list[Move]:
    number, moves = int.from_bytes(digits, "little"), []
    for _ in range(count):
        legal = position.legal_moves()
        if not legal:
            raise TilecodeError("moves after the end")
        number, index = divmod(number, len(legal))
        moves.append(move := legal[index])
        position = position.play(move) if flags & _RING_BURNED else as_released(position, move)
    if number:
        raise TilecodeError("unused digits")
    return moves


def _digits_of(version: int, payload: bytes) -> str:
    checksum = zlib.crc32(bytes([version]) + payload).to_bytes(_CHECKSUM_BYTES, "little")
    text = base64.b32encode(payload + checksum).decode().rstrip("=")
    return text.translate(str.maketrans(_RFC_DIGITS, _DIGITS))


def _wrap(version: int, payload: bytes) -> str:
    digits = _digits_of(version, payload)
    groups = (digits[first : first + _GROUP] for first in range(0, len(digits), _GROUP))
    return "-".join([f"TC{_DIGITS[version]}", *groups])


def _words(text: str) -> list[str]:
    """Its runs of ASCII letters and digits, spelled as a code's digits are."""
    words = re.findall("[0-9A-Za-z]+", unicodedata.normalize("NFKC", text))
    return [word.upper().translate(_LOOKALIKES) for word in words]


def _boundaries(words: list[str]) -> list[int]:
    """Where words start and end, once they are joined."""
    return [0, *accumulate(map(len, words))]


def _starts(bare: str, boundaries: list[int]) -> list[int]:
    head = re.compile(f"TC[{_DIGITS[1:]}]")
    return [at for at in boundaries if head.match(bare, at)]


def _unwrap(text: str) -> tuple[int, bytes, bytes]:
    """The version, payload and label of the text's one code. Only a checksum shows an end."""
    if len(text) > MAX_LENGTH:
        raise NotationError(f"a game code's text has at most {MAX_LENGTH:,} characters")
    words = _words(text)
    bare, boundaries = "".join(words), _boundaries(words)
    starts = _starts(bare, boundaries)
    if not starts:
        raise NotationError("this is not a game code, or it is damaged: a code starts with TC1")
    if len(starts) > _MAX_STARTS:
        raise NotationError("too much of this text looks like a game code; give just the one")
    codes = [code for start in starts if (code := _code_at(bare, start, boundaries))]
    # A whole code, quoted in a reply, must not stand in for the damaged one beside it.
    if len(codes) < max(1, len(_AS_WRITTEN.findall(text))):
        raise NotationError(DAMAGED)
    if (count := len({code[:2] for code in codes})) > 1:
        raise NotationError(f"this text holds {count} different game codes; give just the newest")
    version, payload, end = codes[0]
    if not bare.startswith(_LABEL_HEAD, end):
        return version, payload, b""
    if (label := _code_at(bare, end, boundaries)) is None:
        raise NotationError(DAMAGED)
    return version, payload, label[1]


def _code_at(bare: str, start: int, boundaries: list[int]) -> tuple[int, bytes, int] | None:
    """The version, payload and end of the whole code that begins at `start`, if there is one."""
    first = start + _HEAD
    version = _DIGITS.index(bare[first - 1])
    digits = bare[first:].partition("U")[0]  # The one letter that is no digit.
    padded = digits.translate(str.maketrans(_DIGITS, _RFC_DIGITS)) + "A" * (-len(digits) % 8)
    data = base64.b32decode(padded)
    checksum, summed = zlib.crc32(bytes([version])), 0
    last = first + len(digits)
    ends = [at for at in boundaries if first < at <= last]
    if bare.startswith(_LABEL_HEAD, last):  # Even with nothing between them.
        ends.append(last)
    for end in ends:
        size = (end - first) * 5 // 8
        checksum, summed = zlib.crc32(data[summed:size], checksum), size
        if checksum == _RESIDUE:
            payload = data[: size - _CHECKSUM_BYTES]
            if _digits_of(version, payload) == bare[first:end]:
                return version, payload, end
    return None
