"""What the runs over a whole record file or self-play folder share."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from tilecode._core import TilecodeError
from tilecode._formats.lines import STANDARD_INPUT, lines_of_file, name_of
from tilecode._formats.read import entries_in
from tilecode._shards.source import Numbered, games_of, is_folder, numbered

Reader = Callable[[], Iterator[Numbered]]


def reader_of(source: str, stack: ExitStack) -> Reader:
    """A function that reads the source from its start. A pipe is copied, so that it can be."""
    if is_folder(source) or (source != STANDARD_INPUT and Path(source).is_file()):
        return partial(games_of, source)
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), "games.tcg")
    with copy.open("w", encoding="utf-8", errors="replace") as file:

        def copied() -> Iterator[str]:
            for line in lines_of_file(source):
                print(line, file=file)
                yield line

        for _ in entries_in(copied(), name_of(source)):  # It stops at what is not a record.
            pass
    return lambda: numbered(entries_in(lines_of_file(copy), name_of(source)))


def is_source(out: Path, source: str) -> bool:
    try:
        return out.is_file() and out.samefile(source)
    except OSError:  # The source is a pipe, a game code or missing.
        return False


def require_apart(out: Path, source: str) -> None:
    """Raise TilecodeError if results that are written to `out` would spoil their source."""
    if is_source(out, source):
        raise TilecodeError(f"{out} would replace the games; choose another name with --out")
    place, games = out.resolve(), Path(source).resolve()
    is_inside = is_folder(source) and place.is_relative_to(games)
    # Readers of Parquet would take the results for shards, unless their name starts with this.
    if is_inside and not place.relative_to(games).as_posix().startswith("_"):
        raise TilecodeError(f"{out} would lie among the shards; choose another place with --out")
