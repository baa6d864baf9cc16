"""Text for people to read."""

import os
import sys
from collections.abc import Sequence
from html import escape


def printable(text: str) -> str:
    """Someone's text with its control characters escaped, so that it cannot drive a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def describe_error(error: BaseException) -> str:
    """One short line for whatever someone's code raised."""
    text = printable(" ".join(str(error).split())[:200])
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def as_typed(name: str | os.PathLike[str]) -> str:
    """A name from the command line, the same whatever the locale.

    In an ASCII locale Python gives each byte of an accented letter as a lone surrogate.
    """
    text = os.fspath(name)
    try:
        return text.encode(errors="surrogateescape").decode(errors="surrogateescape")
    except UnicodeEncodeError:
        return text


def for_the_system(name: str) -> str:
    """The inverse of `as_typed`, for a name by which a file, a program or a module is found."""
    if sys.getfilesystemencoding() != "ascii":
        return name
    return os.fsdecode(name.encode(errors="surrogateescape"))


def name_game(number: int) -> str:
    """A game by its own number, with the option that opens it in `show`, `analyse` or `replay`."""
    return f"game {number} (--number {number})"


def aside(text: str) -> None:
    """Write to standard error. If nobody reads that any more, the run goes on."""
    if sys.stderr is None:
        return
    try:
        print(text, file=sys.stderr)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


def text_table(rows: Sequence[Sequence[str]]) -> str:
    """In columns, of which all but the first are set to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
    )


def html_table(rows: Sequence[Sequence[str]]) -> str:
    """For a notebook, with the first row as its heading. No cell is read as markup or TeX."""

    def line(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(printable(c))}</{tag}>" for c in cells) + "</tr>"

    heading, body = line(rows[0], "th"), "".join(line(row, "td") for row in rows[1:])
    classes = "tex2jax_ignore mathjax_ignore"
    return f'<table class="{classes}"><thead>{heading}</thead><tbody>{body}</tbody></table>'
