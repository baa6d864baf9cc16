"""The `[Name "value"]` tags of a record: their limits, and how they are written and read."""

import re
from functools import lru_cache

from tilecode._checks import instance
from tilecode._core import NotationError, TilecodeError

PLAIN_FORMAT = 1
TREE_FORMAT = 2
"""Only for a record with grades or side lines, so that older readers can open every other."""
MAX_TAGS = 200
MAX_NAME = 64
MAX_VALUE = 10_000

GAME_TAGS = ("Format", "Rules", "Start", "Result", "Termination")
"""These are the game itself, and so are never in `Game.tags`."""
_SPELLINGS = {name.lower(): name for name in (*GAME_TAGS, "A", "B")}

_NAME = re.compile(rf"\w[\w.-]{{0,{MAX_NAME - 1}}}")
_OPENING = re.compile(rf"\[\s*({_NAME.pattern})\s*")
_PLAIN_VALUE = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"\s*\]')
_PLAIN_LINE = re.compile(rf'\[({_NAME.pattern}) "([^"\\\0]{{0,{MAX_VALUE}}})"\]')
# As typed: any quotes, and bare ones inside. Such a value may not reach into the next tag.
_QUOTE = "[\"'\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb]"
_TYPED_VALUE = re.compile(rf"{_QUOTE}(.*?){_QUOTE}\s*\]")
_NEXT_TAG = re.compile(r"\]\s*\[")

# There is no \n or \t, so that a Windows path typed into a tag means what it says.
_NEEDS_ESCAPE = re.compile(r'["\\\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff]')
_ESCAPE = re.compile(r'\\(["\\]|u[0-9a-fA-F]{4})')


def format_tag(name: str, value: str) -> str:
    """One of a user's tags as a line. Raises if it would not read back the same."""
    if not _NAME.fullmatch(instance("a tag's name", name, str)):
        raise TilecodeError(
            f"a tag's name must be one word of up to {MAX_NAME} characters, not {name[:80]!r}"
        )
    spelling = _SPELLINGS.get(name.lower(), name)
    if spelling in GAME_TAGS:
        raise TilecodeError(f"the {spelling} tag comes from the game itself, and cannot be set")
    if spelling != name:
        raise TilecodeError(f"the tag {name} must be spelled {spelling}")
    if len(instance(f"the {name} tag", value, str)) > MAX_VALUE:
        raise TilecodeError(_too_long(name))
    return f'[{name} "{_NEEDS_ESCAPE.sub(_escape, value)}"]\n'


@lru_cache(maxsize=32)  # Most of a game's tags are those of the game before.
def read_plain_tag(line: str) -> tuple[str, str] | None:
    """The name and value, if the line is one tag with no escape in it. Faster than `read_tag`."""
    found = _PLAIN_LINE.fullmatch(line)
    return found and (_SPELLINGS.get(found[1].lower(), found[1]), found[2])


def read_tag(line: str, at: int) -> tuple[str, str, int]:
    """The name and value of the tag that opens at `line[at]`, and the index after it."""
    opening = _OPENING.match(line, at)
    quoted = opening and (
        _PLAIN_VALUE.match(line, opening.end()) or _TYPED_VALUE.match(line, opening.end())
    )
    if not opening or not quoted or (quoted.re is _TYPED_VALUE and _NEXT_TAG.search(quoted[1])):
        found = line[at : at + 60].rstrip()
        raise NotationError(f'expected a whole tag, such as [A "Ada"], found {found!r}')
    name = _SPELLINGS.get(opening[1].lower(), opening[1])
    value = _ESCAPE.sub(_unescape, quoted[1])
    if len(value) > MAX_VALUE:
        raise NotationError(_too_long(name))
    return name, value, quoted.end()


def _too_long(name: str) -> str:
    return f"the {name} tag is longer than the limit of {MAX_VALUE:,} characters"


def _escape(found: re.Match[str]) -> str:
    return f"\\{found[0]}" if found[0] in '"\\' else f"\\u{ord(found[0]):04x}"


def _unescape(found: re.Match[str]) -> str:
    return chr(int(found[1][1:], 16)) if found[1][0] == "u" else found[1]
