"""Fuzzes files of openings."""

import tempfile
from pathlib import Path

import tilecode as tc
from tilecode._players.openings import Openings, to_openings


def check(data: bytes) -> int:
    """Returns how many openings it accepted."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "openings")).write_bytes(data)
        try:
            openings, rules = to_openings(path, None)
        except tc.TilecodeError as error:
            message = str(error)
        else:
            assert Openings.restored(openings.saved()) == openings
            for opening in openings.listed.values():
                assert opening.position.rules == rules
                assert opening.position.legal_moves()
            return openings.count
    assert str(path) in message, message
    assert message.isprintable(), ascii(message)
    return 0
