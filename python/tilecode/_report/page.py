"""The report as one HTML page, which loads nothing and runs no script. See body.html."""

from __future__ import annotations

import base64
from collections.abc import Callable
from pathlib import Path

import jinja2

from tilecode._report import plots, words
from tilecode._report.estimates import Figures, compared
from tilecode._report.output import PREAMBLE
from tilecode._text import printable

_RANKED, _RANKED_GAMES = 5, 30


def render(report: Figures, most: int, is_fragment: bool = False) -> str:
    """Only the `most` fairest folders are shown in full, and any others get a sentence each.

    A fragment is for a notebook: it has no head, and its style reaches nothing outside it.
    """
    folders = report["folders"]
    others = sorted(folders, key=lambda f: abs(f["seats"]["a_score"]["value"] - 0.5))[most:]
    left_out = set(map(id, others))
    if others:
        report = report | {"folders": compared([f for f in folders if id(f) not in left_out])}
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(number=words.number, printable=printable, ranked=_ranked)
    templates.globals.update(report, words=words, plots=plots, image=_image)
    templates.globals.update(others=others, is_fragment=is_fragment, least_games=_RANKED_GAMES)
    if is_fragment:
        return templates.get_template("notebook.html").render()
    return f"{PREAMBLE}{templates.get_template('page.html').render()}\n"


def _image(draw: Callable[..., None], *arguments: object, size: tuple[float, float]) -> str:
    """A plot as an image's address, so that the ids of different plots cannot clash."""
    drawn = plots.svg(draw, *arguments, size=size)
    return "data:image/svg+xml;base64," + base64.b64encode(drawn).decode()


def _ranked(folder: Figures) -> list[Figures]:
    """The LINES whose intervals lie furthest above and below zero."""
    found = [
        each | {"line": line, "family": family}
        for family, lines in folder["lines"].items()
        for line, each in lines["by_line"].items()
        if each["edge"] and each["games"] >= _RANKED_GAMES
    ]
    best = sorted((f for f in found if f["edge"]["low"] > 0), key=lambda f: -f["edge"]["low"])
    worst = sorted((f for f in found if f["edge"]["high"] < 0), key=lambda f: -f["edge"]["high"])
    return best[:_RANKED] + worst[-_RANKED:]
