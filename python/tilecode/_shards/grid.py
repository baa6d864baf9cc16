"""A sweep's folder: a self-play folder for each point of its grid, named by its settings."""

from __future__ import annotations

import re
from pathlib import Path

from tilecode import _core
from tilecode._game.rules import Rules

_NAME = re.compile(
    "-".join(f"{name}([0-9]{{1,2}})" for name in _core.SETTINGS) + "(?:-level([0-9]))?"
)


def point_name(rules: Rules, level: int | None) -> str:
    # Parquet readers would take "komi=3" in a folder's name for a column.
    name = rules.text().replace("=", "").replace(" ", "-")
    return name if level is None else f"{name}-level{level}"


def points_in(folder: Path) -> dict[Path, dict[str, int]]:
    """Those that hold games, in order, each with its settings."""
    named = ((path, _NAME.fullmatch(path.name)) for path in folder.glob("size*"))
    found = sorted(
        ([int(number) for number in name.groups("-1")], path)
        for path, name in named
        if name and any(path.glob("games-*.parquet"))
    )
    return {path: dict(zip(_core.SETTINGS, numbers, strict=False)) for numbers, path in found}
