"""`tilecode report`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from tilecode._cli import runs
from tilecode._text import as_typed, aside, printable


def report(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="FOLDER",
            help="Self-play folders, sweeps or record files; several are compared.",
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The page, or - for standard output.  [default: report.html; none with --json]",
        ),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="W", help="Threads that replay.  [default: one a core]")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace FILE even if it is not a report.")
    ] = False,
    as_json: runs.JsonOption = False,
) -> None:
    """Write a balance report on self-play games, as one HTML page with plots."""
    if out is None and not as_json:
        out = Path("report.html")
    to_stdout = runs.takes_standard_output(out, as_json)
    from tilecode._report.report import check_page, report

    if to_stdout:
        check_page(len(paths))
    file = None if to_stdout else out
    is_replaced = file is not None and file.exists()
    found = report(paths, out=file, workers=workers, force=force, progress=True)
    if is_replaced:
        aside(f"The page replaces an earlier {printable(as_typed(str(file)))}.")
    if to_stdout:
        print(found.html().encode("ascii", "xmlcharrefreplace").decode(), end="")
    elif as_json:
        print(json.dumps(found.as_dict(), allow_nan=False))
    else:
        print(f"{found}\nWrote {printable(as_typed(str(file)))}.")
