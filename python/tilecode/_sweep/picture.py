"""A sweep's scores as heat maps: one of the last two axes, for each point of the others."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

from tilecode._arena.plots import new_figure
from tilecode._arena.ratings import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_WIDEST = 14
"""Inches, unless one map is wider."""


def heat_maps(
    grid: Mapping[str, Sequence[int]], scores: Mapping[tuple[int, ...], Estimate | None]
) -> Figure:
    """A's score in each cell, with its interval. An even score is white."""
    names = list(grid)
    outer, down, across = names[:-2], names[-2:-1], names[-1]
    panels, rows = (list(product(*map(grid.__getitem__, some))) for some in (outer, down))
    width, height = 0.8 + 0.85 * len(grid[across]), 0.9 + 0.55 * len(rows)
    width = max(width, 0.75 * len(outer))  # Its title must fit.
    # A row of maps is the innermost of the other axes, if that fits.
    fitting = max(1, int(_WIDEST / width))
    columns = min(len(grid[outer[-1]]), fitting) if outer else 1
    lines = math.ceil(len(panels) / columns)
    figure = new_figure(max(4.5, 1.4 + columns * width), max(2.2, 0.4 + lines * height))
    for index, panel in enumerate(panels, 1):
        axes = figure.add_subplot(lines, columns, index)
        mesh = _heat_map(axes, [[scores[(*panel, *row, x)] for x in grid[across]] for row in rows])
        axes.set_xticks([x + 0.5 for x in range(len(grid[across]))], map(str, grid[across]))
        axes.set_yticks([y + 0.5 for y in range(len(rows))], ["".join(map(str, r)) for r in rows])
        axes.set(xlabel=across, ylabel="".join(down), ylim=(len(rows), 0))
        axes.set_title(" ".join(map("{}={}".format, outer, panel)), size=10)
    figure.suptitle("A's score and 95% interval; bold may be even", size=10)
    figure.colorbar(mesh, ax=figure.axes, format="%.0f%%", shrink=min(1, 4 / (lines * height)))
    return figure


def _heat_map(axes: Axes, cells: Sequence[Sequence[Estimate | None]]) -> Any:
    shades = [[100 * each.score if each else float("nan") for each in row] for row in cells]
    mesh = axes.pcolormesh(shades, cmap="RdBu_r", vmin=0, vmax=100, edgecolors="white")
    for y, row in enumerate(cells):
        for x, each in enumerate(row):
            if not each:
                axes.text(x + 0.5, y + 0.5, "no games", ha="center", va="center", size=8)
                continue
            colour = "white" if abs(each.score - 0.5) > 0.3 else "black"
            weight = "bold" if each.low <= 0.5 <= each.high else "normal"
            score, interval = f"{each.score:.0%}", f"{100 * each.low:.0f} to {100 * each.high:.0f}"
            axes.text(x + 0.5, y + 0.5, score, ha="center", va="bottom", c=colour, weight=weight)
            axes.text(x + 0.5, y + 0.56, interval, ha="center", va="top", c=colour, size=8)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return mesh
