"""Short texts are the ones that an encoding detector gets wrong."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tilecode as tc
from tilecode._formats.encoding import to_text
from tilecode._formats.lines import lines_of_text
from tilecode._players.protocol import wire

WESTERN = ["René", "Zoë", "Åsa", "Muñoz", "É", "Ñ", "éé", "O\u2019Neil", "Žižek", "€5", "½"]
OTHERS = ["Ян", "李上", "č", "😀", "🎲", "♞→♟", "محمد", "é # coding: latin-1"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"]


@pytest.mark.parametrize("encoding", ["cp1252", *UNICODE])
def test_one_name_reads_the_same_in_a_record_and_in_a_request(encoding):
    for name in WESTERN + OTHERS * (encoding != "cp1252"):
        (game,) = tc.parse_games(f'[A "{name}"]\n# {name}'.encode(encoding))
        assert (game.tags, game.comments) == ({"A": name}, {0: name})
        lines = wire.read_lines(io.BytesIO(f'{{"id":"{name}"}}'.encode(encoding)))
        assert list(map(wire.decode, lines)) == [{"id": name}]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_file_may_begin_with_any_character(encoding):
    for name in WESTERN + OTHERS * (encoding != "cp1252"):
        assert list(lines_of_text(f"{name}\r\nx".encode(encoding))) == [name, "x"]
        assert list(lines_of_text(name.encode(encoding))) == [name]
    assert not any(lines_of_text("".encode(encoding)))


@given(st.text())
def test_utf8_is_never_taken_for_anything_else(text):
    assert to_text(text.encode()) == text


@given(st.binary())
def test_any_other_line_is_windows_1252_or_at_least_loses_no_byte(line):
    for encoding in ("utf-8", "cp1252", "latin-1"):
        if line.decode(encoding, "ignore").encode(encoding) == line:
            assert to_text(line) == line.decode(encoding)
            break


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_an_accent_far_into_a_file(encoding):
    *_, game = tc.parse_games(('[Format "1"]\n' * 10_000 + '[A "Zoë"]').encode(encoding))
    assert game.tags == {"A": "Zoë"}
