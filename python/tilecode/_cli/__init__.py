"""The `tilecode` command.

Each command is one function in a file of its own, and imports what is heavy inside that function.
It reports a user's mistake by raising TilecodeError or OSError, or typer.BadParameter for bad
usage; `errors` turns those into a message and an exit status.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from tilecode import __version__, _core
from tilecode._cli import (
    analyse,
    engine,
    match,
    play,
    puzzles,
    replay,
    report,
    selfplay,
    show,
    sweep,
    train,
)
from tilecode._cli.errors import ReportingGroup, tolerate_any_locale

app = typer.Typer(
    cls=ReportingGroup,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(play.play)
app.command()(selfplay.selfplay)
app.command()(replay.replay)
app.command()(show.show)
app.command()(analyse.analyse)
app.command()(puzzles.puzzles)
app.command()(match.match)
app.command()(sweep.sweep)
app.command()(train.train)
app.command()(report.report)
app.command()(engine.engine)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"tilecode {__version__}")
        raise typer.Exit


def _print_cmake_dir(wanted: bool) -> None:
    if wanted:
        # Beside the extension, which an editable install keeps apart from the Python files.
        print(Path(_core.__file__).resolve().parent / "lib" / "cmake" / "tilecode")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version and exit."
        ),
    ] = False,
    cmake_dir: Annotated[
        bool,
        typer.Option(
            "--cmake-dir",
            callback=_print_cmake_dir,
            is_eager=True,
            help="Print where the CMake package for C and C++ is, and exit.",
        ),
    ] = False,
) -> None:
    """The tile game whose players first write the CODE that rewrites the BOARD."""


def main(args: Sequence[str] | None = None) -> None:
    """Run the command line and exit with its status."""
    tolerate_any_locale()
    app(args, prog_name="tilecode")
