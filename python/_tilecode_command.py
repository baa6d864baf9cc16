"""What the installed `tilecode` command runs.

It stands outside the package so that it can take over Ctrl-C before the imports. Python's own
handler would end them with a traceback, or have NumPy blame a broken installation.
"""

import os
import signal


def main() -> None:
    is_heard = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if is_heard:
        signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    from tilecode import _cli

    if is_heard:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    _cli.main()
