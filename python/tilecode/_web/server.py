"""Starts the server, and says where it is."""

import asyncio
import errno
import os
import socket
import sys
import threading
import webbrowser
from contextlib import closing, nullcontext
from pathlib import Path
from typing import NoReturn

import platformdirs
import uvicorn

from tilecode._core import TilecodeError
from tilecode._table.house import House
from tilecode._table.lobby import Lobby
from tilecode._web.addresses import Site, read_public_url
from tilecode._web.app import create_app
from tilecode._web.store import Store
from tilecode._web.thinking import Bot, Thinkers

SOCKET_MESSAGE_BYTES = 1024
SWITCH_SECONDS = 0.0002
"""How long a search may keep the GIL from a person's move, which needs it many times over."""


class _Server(uvicorn.Server):
    def __init__(self, store: Store, bot: Bot | None, house: House, site: Site) -> None:
        self._store, self._thinkers, self._bot = store, Thinkers(), bot
        self._lobby = Lobby(store, self._thinkers, bot, house)
        config = uvicorn.Config(
            create_app(self._lobby, site, store.host_key),
            log_level="warning",
            use_colors=False,  # Else it asks standard output, which may be closed.
            access_log=False,  # Paths hold the secrets of links.
            lifespan="off",
            proxy_headers=False,
            ws_max_size=SOCKET_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=1,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._lobby.stop()
        self._thinkers.stop()
        self._store.stop()
        # No waiting for slow clients: every change is stored, and pages catch up by themselves.
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        endings = [super().shutdown(sockets)]
        # Here, because after SIGTERM Uvicorn ends the process without unwinding.
        if self._bot:
            endings.append(asyncio.to_thread(self._bot.close))
        await asyncio.gather(*endings)


def _listen(host: str, port: int) -> socket.socket:
    try:
        # IPv4 first, where a name has both kinds of address.
        family, _, protocol, _, address = min(
            socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        )
        both = host == "::" and socket.has_dualstack_ipv6()
        listener = socket.create_server(
            (str(address[0]), port), family=family, backlog=2048, dualstack_ipv6=both
        )
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            raise TilecodeError(
                f"port {port} is in use, perhaps by another `tilecode play`; stop that one, or "
                "give another --port (0 takes any free one)"
            ) from None
        cause = os.strerror(number) if number and number > 0 else "no such address"
        raise TilecodeError(f"cannot listen on {host!r}, port {port}: {cause}") from None
    # asyncio turns off Nagle's delay only on sockets that name their protocol.
    return socket.socket(family, socket.SOCK_STREAM, protocol, listener.detach())


def serve(
    *,
    host: str,
    port: int,
    public_url: str | None,
    data: Path | None,
    opponent: str | None,
    house: House,
    open_browser: bool,
) -> NoReturn:
    """Serve until interrupted. The host's address is the one line on standard output."""
    public = None if public_url is None else read_public_url(public_url)
    folder = data or platformdirs.user_data_path("tilecode", appauthor=False)
    with (
        nullcontext() if opponent is None else closing(Bot(opponent)) as bot,
        _listen(host, port) as listener,
        closing(Store(folder)) as store,
    ):
        address, port = listener.getsockname()[:2]
        site = Site(host, address, port, public)
        url = f"{site.own_url}#host={store.host_key}"
        reach, bases = site.reach()
        print(url, flush=True)
        notes = [
            "That address is yours alone: it also opens the list of saved games.",
            "Only this computer can join; --host or --public-url lets a friend in."
            if reach == "computer"
            else f"Friends' links begin with {bases[0]}",
            f"Games are saved in {store.path}. Ctrl-C stops the server.",
        ]
        print(*notes, sep="\n", file=sys.stderr, flush=True)
        if open_browser:  # On a thread, because opening a text-mode browser blocks.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        sys.setswitchinterval(SWITCH_SECONDS)
        _Server(store, bot, house, site).run([listener])
    raise KeyboardInterrupt  # Uvicorn's own repeat of the signal is ignored in a background job.
