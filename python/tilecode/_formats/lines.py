"""Streams a file as lines of text."""

import io
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from tilecode._core import TilecodeError
from tilecode._formats.encoding import to_text, wide_encoding

MAX_LINE = 1_000_000
STANDARD_INPUT = "-"

# Joined files have byte-order marks between them. Inside a tag, the same character is text.
_TAG_OR_MARK = re.compile(r"(\[[^\[\]]*\])|\ufeff")


def name_of(path: str | os.PathLike[str]) -> str:
    """What to call the file in a message."""
    name = os.fsdecode(path)
    return "standard input" if name == STANDARD_INPUT else name


def lines_of_file(path: str | os.PathLike[str]) -> Iterator[str]:
    """Streams the lines. One longer than MAX_LINE is cut just past that, for the caller to see."""
    name = os.fsdecode(path)
    if name != STANDARD_INPUT:
        with Path(name).open("rb") as file:
            yield from _decoded(file)
    elif sys.stdin is None:
        raise TilecodeError("standard input is closed")
    elif hasattr(getattr(sys.stdin, "buffer", None), "peek"):
        yield from _decoded(sys.stdin.buffer)
    else:  # A stand-in for standard input, which is in memory already.
        yield from lines_of_text(getattr(sys.stdin, "buffer", sys.stdin).read())


def lines_of_text(text: str | bytes) -> Iterator[str]:
    """As `lines_of_file`, for what a file holds."""
    if isinstance(text, bytes):
        return _decoded(io.BufferedReader(io.BytesIO(text)))
    return _lines(io.StringIO(text, newline=None))


def _decoded(stream: Any) -> Iterator[str]:
    wide = wide_encoding(stream.peek(4))
    # Latin-1 keeps each byte as it is, for `to_text`.
    text = io.TextIOWrapper(stream, wide or "latin-1", "replace")
    try:
        yield from _lines(text, are_bytes=not wide)
    finally:
        if not text.closed:
            text.detach()  # Otherwise it would close the stream.


def _lines(stream: IO[str], are_bytes: bool = False) -> Iterator[str]:
    while line := stream.readline(MAX_LINE + 1):
        line = line.removesuffix("\n")
        if not line.isascii() and len(line) <= MAX_LINE:
            line = to_text(line.encode("latin-1")) if are_bytes else line
            line = _TAG_OR_MARK.sub(lambda found: found[1] or " " * bool(found.start()), line)
        yield line
