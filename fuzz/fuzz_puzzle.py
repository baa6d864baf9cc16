"""Fuzzes the lines of a file of puzzles."""

import json

import tilecode as tc
from tilecode._analysis.puzzles.puzzle import read_line
from tilecode._formats.lines import lines_of_text


def check(data: bytes) -> int:
    """Returns how many puzzles it accepted."""
    accepted = 0
    for line in lines_of_text(data):
        try:
            puzzle, _ = read_line(line, "here")
        except tc.NotationError as error:
            message = str(error)
        else:
            assert read_line(json.dumps(puzzle.as_dict()), "here")[0] == puzzle
            accepted += 1
            continue
        assert message.startswith("here: ")
        assert message.isprintable(), ascii(message)
        assert len(message) < 1000, message
    return accepted
