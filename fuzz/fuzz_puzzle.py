"""Fuzzes the lines of a file of puzzles, and a puzzle's link."""

import base64
import json
import zlib
from contextlib import suppress

import tilecode as tc
from tilecode._analysis.puzzles.puzzle import read_line
from tilecode._formats.lines import lines_of_text
from tilecode._table.puzzles import from_token, to_token


def check(data: bytes) -> int:
    """Returns how many puzzles it accepted."""
    accepted = 0
    for packed in (data, zlib.compress(data)):
        with suppress(tc.TilecodeError):
            from_token(base64.urlsafe_b64encode(packed).decode())
    for line in lines_of_text(data):
        try:
            puzzle, _ = read_line(line, "here")
        except tc.NotationError as error:
            message = str(error)
        else:
            assert read_line(json.dumps(puzzle.as_dict()), "here")[0] == puzzle
            assert from_token(to_token(puzzle)) == puzzle or len(line) > 10_000
            accepted += 1
            continue
        assert message.startswith("here: ")
        assert message.isprintable(), ascii(message)
        assert len(message) < 1000, message
    return accepted
