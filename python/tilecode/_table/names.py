"""Players' names, which come from anyone: typed into the page, or from a record's tags."""

import re

from tilecode._table import limits
from tilecode._table.refusals import RefusalError, Why

_JOINERS = "\u200c\u200d"  # Invisible, but Persian, Indic scripts and emoji are spelled with them.


def _one_line(name: str) -> str:
    """Without control characters, including those that turn text round."""
    kept = (c for c in name if c.isprintable() or c.isspace() or c in _JOINERS)
    return " ".join("".join(kept).split())


def typed_name(name: str) -> str:
    """The name to keep for what a player typed."""
    if len(name := _one_line(name)) > limits.NAME_LENGTH:
        raise RefusalError(Why.INVALID, f"a name has at most {limits.NAME_LENGTH} characters")
    return name


def shown_name(tag: str, *, is_person: bool) -> str:
    """What the page calls the player. The tag itself stays as it came, for the record."""
    name = _one_line(tag)
    if not is_person:
        name = re.sub(r"^level:(\d)$", r"Machine, level \1", name)
    return name if len(name) <= limits.NAME_LENGTH else f"{name[: limits.NAME_LENGTH - 1]}…"
