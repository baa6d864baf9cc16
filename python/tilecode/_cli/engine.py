"""`tilecode engine`."""

import os
import sys
from typing import Annotated

import typer

from tilecode._cli.source import WeightsOption
from tilecode._core import MAX_THREADS, TilecodeError
from tilecode._machine.machine import TOP_LEVEL, Machine

_INPUT, _OUTPUT = 0, 1


def engine(
    level: Annotated[
        int, typer.Option(metavar="N", help="The level of a search that names none.")
    ] = TOP_LEVEL,
    seed: Annotated[
        int, typer.Option(metavar="S", help="The seed of a search that names none.")
    ] = 0,
    threads: Annotated[
        int,
        typer.Option(
            min=1, max=MAX_THREADS, metavar="N", help="Searches that run at once; the rest wait."
        ),
    ] = 8,
    batch: Annotated[
        bool,
        typer.Option("--batch", help="For a file of requests: finish every search before ending."),
    ] = False,
    weights: WeightsOption = None,
) -> None:
    """Answer JSON Lines requests on standard input."""
    from tilecode._players.protocol.server import Server

    for name, stream in (("input", sys.stdin), ("output", sys.stdout)):
        if stream is None:
            raise TilecodeError(f"standard {name} is closed")
    with os.fdopen(_INPUT, "rb", closefd=False) as requests:
        Server(_write, Machine(level, seed, weights, threads=None), threads, batch).serve(requests)


def _write(line: bytes) -> None:
    """Bypasses `sys.stdout`, whose lock a search's thread must not hold when Python exits."""
    while line:
        line = line[os.write(_OUTPUT, line) :]
