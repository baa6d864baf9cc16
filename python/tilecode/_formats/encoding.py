"""The one place where bytes become text, for records and the engine protocol alike."""

import math
from functools import lru_cache

# The encodings that each text may be in. The last of each fits any bytes.
_LINE = ("utf_8", "cp1252", "latin_1")
_MARK = ("utf_16", "latin_1")
_START = ("utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "latin_1")


def to_text(line: bytes) -> str:
    """A line in UTF-8 or Windows-1252. Each line is judged alone, since files get joined."""
    return line.decode("ascii" if line.isascii() else _encoding_of(line, _LINE))


def wide_encoding(head: bytes) -> str | None:
    """The codec of a stream that begins so, if it is UTF-16 or UTF-32.

    Such a stream must be decoded before it is split into lines. Any other's lines go to `to_text`.
    """
    if head[:4].isascii() and 0 not in head[:4]:
        return None  # Nearly every stream, for which the library need not even be loaded.
    # With no zero byte, only a byte-order mark can tell, and the next character may be cut in two.
    found = _encoding_of(head[:4], _START) if 0 in head[:4] else _encoding_of(head[:2], _MARK)
    return found if found.startswith("utf") else None


@lru_cache(maxsize=32)  # Most of a game's tags are those of the games before.
def _encoding_of(data: bytes, candidates: tuple[str, ...]) -> str:
    from charset_normalizer import from_bytes

    # The library's scores are made for prose, and misread a line such as "# É", so they are turned
    # off. Our formats are nearly all ASCII: the right reading has the least of anything else.
    readings = from_bytes(
        data,
        cp_isolation=list(candidates),
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,  # Otherwise a comment such as "coding: latin-1" would count.
    )
    best = min(readings, key=lambda one: (_unusual(str(one)), candidates.index(one.encoding)))
    return best.encoding


def _unusual(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore")) + text.count("\0")
