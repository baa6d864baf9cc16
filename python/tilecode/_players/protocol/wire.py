"""What both ends share: the version, and one JSON object to a line."""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, Protocol

from tilecode._core import TilecodeError
from tilecode._formats.encoding import to_text, wide_encoding

PROTOCOL_VERSION = 1
MAX_LINE = 1024 * 1024
"""Bytes in a line, as UTF-8 and without its ending."""
MAX_NESTING = 32
"""Levels of lists and objects, with the line's own object."""

_TOO_DEEP = f"the line is nested more than {MAX_NESTING} levels deep"
_PIECE = 64 * 1024
_ENDING = re.compile(rb"[\r\n]")

Message = dict[str, Any]


class Stream(Protocol):
    """A buffered binary stream."""

    def read1(self, size: int, /) -> bytes: ...


def encode(message: Message) -> bytes:
    """One line of ASCII."""
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def read_lines(stream: Stream) -> Iterator[bytes]:
    """Each line that is not empty, as soon as it ends with CR, LF or the stream.

    Of one that is too long it gives at once just enough for `decode` to say so, and skips the rest.
    """
    line, is_skipping = bytearray(), False
    for piece in _pieces(stream):
        for index, part in enumerate(_ENDING.split(piece)):
            if index:
                if line:
                    yield bytes(line)
                line, is_skipping = bytearray(), False
            if not is_skipping:
                line += part
                if len(line) > MAX_LINE:
                    yield bytes(line)
                    line, is_skipping = bytearray(), True
    if line:
        yield bytes(line)


def _pieces(stream: Stream) -> Iterator[bytes]:
    """What has come so far. A stream that starts as UTF-16 or UTF-32 is given as UTF-8."""
    head = b""
    # Four bytes show any encoding, but a shorter line must not wait for its reply.
    while len(head) < 4 and not re.match(rb"[\x01-\x7f]{2}", head):
        if not (more := stream.read1(_PIECE)):
            yield head
            return
        head += more
    pieces = chain([head], iter(lambda: stream.read1(_PIECE), b""))
    if wide := wide_encoding(head):
        yield from map(str.encode, codecs.iterdecode(pieces, wide, errors="replace"))
    else:
        yield from pieces


def decode(line: bytes) -> Message | None:
    """The line's object; None if it is blank."""
    if len(line) > MAX_LINE:
        raise TilecodeError(f"the line is longer than {MAX_LINE:,} bytes")
    if b"\0" in line:
        raise TilecodeError("the line holds a zero byte, as UTF-16 does; a stream has one encoding")
    if not (text := to_text(line).removeprefix("\ufeff").rstrip()):
        return None
    try:
        message = json.loads(text)
    except json.JSONDecodeError as error:
        found = ascii(text[error.pos :][:12]) if error.pos < len(text) else "its end"
        raise TilecodeError(
            f"the line is not JSON, at column {error.colno} ({found}): {error.msg}"
        ) from None
    except ValueError:
        raise TilecodeError("the line holds a number with too many digits") from None
    except RecursionError:
        raise TilecodeError(_TOO_DEEP) from None
    if not isinstance(message, dict):
        raise TilecodeError(f"the line must be an object, not {kind_of(message)}")
    if _nesting(message) > MAX_NESTING:
        raise TilecodeError(_TOO_DEEP)
    return message


def _nesting(message: Message) -> int:
    level: list[Any] = [message]
    depth = 0
    while level:
        inner = chain.from_iterable(each.values() if type(each) is dict else each for each in level)
        level = [value for value in inner if isinstance(value, dict | list)]
        depth += 1
    return depth


def kind_of(value: object) -> str:
    """A JSON value, in a word or two that are safe to print."""
    match value:
        case dict():
            return "an object"
        case list():
            return "a list"
        case str():
            return "a string"
    return json.dumps(value)[:40]
