"""`tilecode play`: serves the game and opens it in the browser."""

import os
import threading
from pathlib import Path
from typing import Annotated

import typer

from tilecode._cli.errors import INTERRUPTED
from tilecode._cli.source import WeightsOption
from tilecode._game.rules import Rules
from tilecode._machine.machine import Machine

DEFAULT_PORT = 8453
_EXIT_SECONDS = 0.2


def play(
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 takes any free one.")
    ] = DEFAULT_PORT,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS", help="Where to listen; 0.0.0.0 lets in friends on your network."
        ),
    ] = "127.0.0.1",
    public_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The address of a tunnel or proxy, for friends' links."),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep saved games here, not in your data folder."),
    ] = None,
    opponent: Annotated[
        str | None,
        typer.Option(metavar="PLAYER", help="Offer this PLAYER, such as your own bot, to play."),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the game's address.")
    ] = False,
    rules: Annotated[
        str | None,
        typer.Option(metavar="R", help='Offer this preset, or settings such as "size=7", first.'),
    ] = None,
    weights: WeightsOption = None,
) -> None:
    """Serve the game and open it in the browser."""
    from tilecode._table.house import House
    from tilecode._web.server import serve

    house = House(
        None if rules is None else Rules.from_text(rules), Machine(weights=weights, threads=None)
    )
    try:
        serve(
            host=host,
            port=port,
            public_url=public_url,
            data=data,
            opponent=opponent,
            house=house,
            open_browser=not no_browser,
        )
    except KeyboardInterrupt:
        if opponent is not None:
            _exit_soon()
        raise


def _exit_soon() -> None:
    """Python would wait for threads that a bot has started. All of ours is closed by now."""
    timer = threading.Timer(_EXIT_SECONDS, os._exit, [INTERRUPTED])
    timer.daemon = True
    timer.start()
