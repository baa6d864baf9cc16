"""What the installed `tilecode` command runs.

It stands outside the package so that it can take over Ctrl-C before the imports. Python's own
handler would end them with a traceback, or have NumPy blame a broken installation.
"""

import gc
import os
import signal

_YOUNG_OBJECTS = 20_000
"""Between searches for garbage. At Python's own pace, they take a tenth of a short command."""


def main() -> None:
    is_heard = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if is_heard:
        signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    gc.set_threshold(_YOUNG_OBJECTS)
    from tilecode import _cli

    gc.freeze()
    if is_heard:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    _cli.main()
