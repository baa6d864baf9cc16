"""What both ends share: the version, and one JSON object to a line."""

import json
from typing import IO, Any

from tilecode._core import TilecodeError

PROTOCOL_VERSION = 1
MAX_LINE = 1024 * 1024
"""Bytes in a line, with its ending."""

Message = dict[str, Any]


def encode(message: Message) -> bytes:
    """One line of ASCII."""
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def read_line(stream: IO[bytes]) -> bytes:
    """The next line; empty at the end. Of one that is too long, just enough for `decode` to say."""
    return stream.readline(MAX_LINE + 1)


def skip_rest(line: bytes, stream: IO[bytes]) -> None:
    """Discard what `read_line` left of this line."""
    while len(line) > MAX_LINE and not line.endswith(b"\n"):
        line = read_line(stream)


def decode(line: bytes) -> Message | None:
    """The line's object; None if it is blank."""
    if len(line) > MAX_LINE:
        raise TilecodeError(f"the line is longer than {MAX_LINE:,} bytes")
    if b"\0" in line:
        raise TilecodeError("the line holds a zero byte, as UTF-16 does; it must be UTF-8")
    try:
        text = line.decode("utf-8-sig").rstrip()
        if not text:
            return None
        message = json.loads(text)
    except UnicodeDecodeError as error:
        raise TilecodeError(f"the line is not UTF-8, at byte {error.start + 1}") from None
    except json.JSONDecodeError as error:
        raise TilecodeError(f"the line is not JSON, at column {error.colno}: {error.msg}") from None
    except ValueError:
        raise TilecodeError("the line holds a number with too many digits") from None
    except RecursionError:
        raise TilecodeError("the line is nested too deeply") from None
    if not isinstance(message, dict):
        raise TilecodeError(f"the line must be an object, not {kind_of(message)}")
    return message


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
