"""Moves and positions as people type them mean what the clean ones do."""

import re
import sys
import unicodedata

import pytest

import cases
import tilecode as tc

TEXT = next(case["before"] for case in cases.load("steps") if "standing=-" not in case["before"])
POSITION = tc.Position.from_text(TEXT)
SPACES = [
    *(c for c in map(chr, range(sys.maxunicode)) if unicodedata.category(c).startswith("Z")),
    *"\t\n\v\f\r\x85\ufeff\u200b\u200e\u2060",
    "\r\n\r\n",
]


def test_every_kind_of_space():
    for space in SPACES:
        assert tc.Position.from_text(space + TEXT.replace(" ", space) + space) == POSITION
        assert tc.Move(f"{space}L2@d4{space}") == tc.Move("L2@d4")


@pytest.mark.parametrize(
    "retype",
    [
        str.upper,
        str.lower,
        lambda text: re.sub("[=/,]", r" \g<0> ", text),
        lambda text: text.replace("/", "/\r\n"),
        lambda text: re.sub("([QHXLF])0", r"\1", text),
        lambda text: re.sub("([QHXL]),", r"\g<1>1,", text).replace("F,", "F0,"),
    ],
    ids=["upper", "lower", "spaced", "wrapped", "no turn digit", "turned IF and THIS"],
)
def test_a_position_as_typed(retype):
    assert retype(TEXT) != TEXT
    assert tc.Position.from_text(retype(TEXT)) == POSITION


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("l@D4", "L0@d4"),
        ("al@3.THEN", "AL0@3.then"),
        ("bh3@3.If", "BH@3.if"),
        ("AX1@8.this", "AX@8.this"),
        ("Pass", "pass"),
    ],
)
def test_a_move_as_typed(typed, clean):
    assert str(tc.Move(typed)) == clean


def test_an_error_counts_characters_and_shows_the_stray_one():
    with pytest.raises(tc.NotationError, match=r"at character 5: .* found '\\uff20d4'"):
        tc.Move("\ufeff\xa0L2\uff20d4")
    text = "\ufeff" + TEXT.replace(" ", "\u202f").replace("subs=", "subs=\U0001f600")
    place = text.index("\U0001f600") + 1
    with pytest.raises(tc.NotationError, match=rf"subs= at character {place}: .* '\\U0001f600"):
        tc.Position.from_text(text)
