"""A match's plot, and what a sweep's shares with it. Matplotlib is imported only to draw one."""

from __future__ import annotations

import base64
import io
from collections.abc import Callable, Mapping
from html import escape
from typing import TYPE_CHECKING

from tilecode._arena.ratings import Estimate
from tilecode._extras import MissingExtraError, require
from tilecode._text import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LONGEST_LABEL = 40


def scores(estimates: Mapping[str, Estimate]) -> Figure:
    """A row for each name, from the top."""
    figure = new_figure(6.4, 0.9 + 0.32 * len(estimates))
    axes, rows = figure.add_subplot(), range(len(estimates))
    found = list(estimates.values())
    axes.axvline(50, color="grey", linewidth=0.8)
    axes.hlines(rows, [100 * each.low for each in found], [100 * each.high for each in found])
    axes.plot([100 * each.score for each in found], rows, "o", clip_on=False)
    axes.set_yticks(rows, [_label(name) for name in estimates], parse_math=False)
    axes.set(xlim=(0, 100), ylim=(len(rows) - 0.4, -0.6), xlabel="score in %, with 95% interval")
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def as_svg(figure: Figure) -> bytes:
    out = io.BytesIO()
    figure.savefig(out, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Type"]))
    return out.getvalue()


def as_html(draw: Callable[[], Figure], description: str) -> str:
    """The figure for a notebook, or else how to install what draws it."""
    try:
        data = base64.b64encode(as_svg(draw())).decode()
    except MissingExtraError as error:
        return f"<p>For a plot, {escape(str(error))}.</p>"
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{data}">'


def new_figure(width: float, height: float) -> Figure:
    require("report", "matplotlib")
    from matplotlib.figure import Figure

    class Shown(Figure):
        """A notebook shows a plain Figure only once pyplot has been used."""

        def _repr_svg_(self) -> str:
            return as_svg(self).decode()

    return Shown(figsize=(width, height), layout="constrained")


def _label(name: str) -> str:
    text, half = printable(name), _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL else f"{text[: half - 1]}…{text[-half:]}"
