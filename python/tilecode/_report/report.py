"""`tc.report`, and the Report that it gives."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from tilecode._checks import instance
from tilecode._core import TilecodeError
from tilecode._extras import require
from tilecode._formats.files import write_whole
from tilecode._game.rules import Rules
from tilecode._legacy.results import complete_report
from tilecode._report import words
from tilecode._report.estimates import Figures
from tilecode._report.output import check_target
from tilecode._runs.progress import progress_for
from tilecode._runs.run import worker_count
from tilecode._shards.grid import points_in
from tilecode._shards.source import is_folder, open_shards

MAX_FOLDERS = 8
"""On one page. A plot can keep no more apart."""


class _HasPath(Protocol):
    @property
    def path(self) -> Path: ...


Source: TypeAlias = str | os.PathLike[str] | _HasPath


@dataclass(frozen=True, slots=True)
class Balance:
    """The main figures for one folder or file. `Report.as_dict` has all the rest."""

    source: str
    rules: Rules
    players: tuple[str, str]
    games: int
    """Those that were played to the end. The other figures are of these alone."""
    a_score: float
    """From 0 to 1, with a draw as half."""
    interval: tuple[float, float]
    """The 95% interval of `a_score`."""
    level_komi: int
    """The komi that would bring `a_score` nearest to a half."""


class Report:
    """A balance report. It prints as a sentence for each source, and shows whole in Jupyter."""

    __slots__ = ("_figures",)

    def __init__(self, figures: dict[str, Any]) -> None:
        """From what `as_dict` or `tilecode report --json` gave."""
        self._figures: Figures = copy.deepcopy(instance("figures", figures, dict))
        complete_report(self._figures)

    @property
    def balances(self) -> tuple[Balance, ...]:
        """One for each source, in the order given."""
        return tuple(map(_balance, self._figures["folders"]))

    def as_dict(self) -> dict[str, Any]:
        """Every figure, as `tilecode report --json` prints them."""
        return copy.deepcopy(self._figures)

    def html(self) -> str:
        """The whole page, with its plots."""
        return self._render(is_fragment=False)

    def _repr_html_(self) -> str | None:
        try:
            return self._render(is_fragment=True)
        except TilecodeError:  # The notebook then shows the sentences.
            return None

    def _render(self, is_fragment: bool) -> str:
        check_page(1)
        from tilecode._report.page import render

        return render(self._figures, MAX_FOLDERS, is_fragment)

    def __setstate__(self, state: Any) -> None:
        self._figures = state[1]["_figures"]
        complete_report(self._figures)

    def __str__(self) -> str:
        return "\n".join(f"{words.name(f)}: {words.verdict(f)}" for f in self._figures["folders"])

    def __repr__(self) -> str:
        return f"<Report {self}>"


def report(
    *sources: Source | Iterable[Source],
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    force: bool = False,
    progress: bool | None = None,
) -> Report:
    """Replay self-play folders, sweeps' folders, Datasets or records, and say how fair they are.

    Several are compared. With `out`, the page is written there; `force` lets it replace a file
    that is not a report. `workers` threads replay. `progress` is shown in a terminal or notebook,
    unless it says otherwise.
    """
    require("report", "pyarrow")
    from tilecode._report.sources import count
    from tilecode._report.summary import summarise

    paths, threads = _paths(sources), worker_count(workers)
    if out is not None:
        check_page(len(paths))
    paths = [each for path in paths for each in points_in(path) or [path]]
    opened = [open_shards(path) if _names_a_folder(path) else path for path in paths]
    if out is not None:
        check_target(Path(out), paths, instance("force", force, bool))
    sizes = [None if isinstance(source, Path) else source.games for source in opened]
    total = None if None in sizes else sum(filter(None, sizes))
    with progress_for(progress, total) as bar:
        found = Report(summarise([count(source, threads, bar.advance) for source in opened]))
    if out is not None:
        write_whole(Path(out), found.html().encode())
    return found


def check_page(sources: int) -> None:
    """Raises TilecodeError unless a page can be drawn for so many."""
    require("report", "jinja2", "matplotlib")
    if sources > MAX_FOLDERS:
        raise TilecodeError(
            f"a page compares at most {MAX_FOLDERS} folders, not {sources}; --json takes more"
        )


def _paths(given: Iterable[Any]) -> list[Path]:
    paths = []
    for each in given:
        is_one = isinstance(each, str | os.PathLike) or hasattr(each, "path")
        for source in [each] if is_one or not isinstance(each, Iterable) else each:
            path = getattr(source, "path", source)
            if not isinstance(path, str | os.PathLike):
                raise TypeError(f"a source must be a path or a Dataset, not {type(path).__name__}")
            paths.append(Path(path))
    if not paths:
        raise TilecodeError("a report needs a self-play folder or a record file")
    return paths


def _names_a_folder(path: Path) -> bool:
    """A name that is missing counts, unless it is a record file's, for the advice it then gets."""
    return is_folder(path) or not (path.exists() or path.suffix or str(path) == "-")


def _balance(figures: Figures) -> Balance:
    score = figures["seats"]["a_score"]
    return Balance(
        figures["folder"],
        Rules(**figures["rules"]),
        (figures["a"], figures["b"]),
        figures["games"],
        score["value"],
        (score["low"], score["high"]),
        figures["komi"]["level"],
    )
