"""The puzzles that a run has so far, and their file, which is all that a later run needs to resume.

Games are added in their source's order. Each line notes its game's place, a checksum of the games
up to that one, and the machine that found it. So the file's latest line says where to go on.
"""

from __future__ import annotations

import json
from collections.abc import Iterable

from tilecode._analysis.puzzles.puzzle import Puzzle, identity, read_line
from tilecode._core import NotationError, TilecodeError
from tilecode._formats.lines import lines_of_file
from tilecode._runs.store import Store

_OPENING = '{"format": 1, "position": "'


class Collection:
    def __init__(self, store: Store | None, settings: dict[str, str], overwrite: bool) -> None:
        self.puzzles: list[Puzzle] = []
        self.checksums: dict[int, object] = {}
        """By their place, for the games that gave the puzzles which the file held."""
        self._store, self._settings = store, settings
        self._lines: list[str] = []
        self._seen: set[str] = set()
        self._is_written = False
        if store and not overwrite and store.path.is_file():
            self._read(store)

    def add(self, place: int, checksum: int, found: Iterable[Puzzle]) -> None:
        """A game's puzzles. Repeats are dropped, mirrored ones too."""
        for puzzle in found:
            if identity(puzzle.position) not in self._seen:
                origin = {"game": place, "checksum": checksum, **self._settings}
                self._keep(puzzle, json.dumps(puzzle.as_dict() | origin))
                self._is_written = False
        if self._store and self._store.is_due and self.puzzles:
            self.flush()

    def flush(self) -> None:
        if self._store and not self._is_written:
            self._store.write(f"{line}\n".encode() for line in self._lines)
            self._is_written = True

    def _keep(self, puzzle: Puzzle, line: str) -> None:
        self.puzzles.append(puzzle)
        self._lines.append(line)
        self._seen.add(identity(puzzle.position))

    def _read(self, store: Store) -> None:
        advice = "choose another file, or replace it with --force (in Python, overwrite=True)"
        lines = enumerate(lines_of_file(store.path), 1)
        self._is_written = True
        for number, line in lines:
            if not line.strip():
                continue
            try:
                puzzle, fields = read_line(line, f"{store.path}, line {number}")
            except NotationError as error:
                is_cut = _OPENING.startswith(line[: len(_OPENING)]) and line[-1] != "}"
                if not is_cut or next(lines, None):
                    raise NotationError(f"{error}; {advice}") from None
                self._is_written = False  # A copy that stopped short: its last game is done again.
                return
            if type(place := fields.get("game")) is not int or place < 1:
                raise TilecodeError(f"{store.path} holds puzzles that name no game; {advice}")
            store.require_same(fields, self._settings)
            self.checksums[place] = fields.get("checksum")
            self._keep(puzzle, line)
