"""Defers Ctrl-C and SIGTERM until a run can stop without losing games."""

from __future__ import annotations

import signal
import threading
from typing import Any

# SIGHUP comes when a terminal closes, and SIGBREAK is Ctrl-Break on Windows.
_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM stopped a run, and its finished games were kept."""

    def __init__(self, result: Any, signal: int = int(signal.SIGINT)) -> None:
        super().__init__()
        self.result = result
        """The results so far."""
        self.signal = signal

    def __reduce__(self) -> tuple[type[Interrupted], tuple[Any, int]]:
        return type(self), (self.result, self.signal)


class StopSignals:
    """A context in which the signals that ask a program to end are only noted.

    So none can land in the middle of a write. Calling it tells whether one came. A signal that is
    ignored, as under `nohup`, stays so.
    """

    def __init__(self) -> None:
        self._noted: int | None = None
        self._previous: dict[int, Any] = {}

    def __enter__(self) -> StopSignals:
        if threading.current_thread() is threading.main_thread():
            for number in _SIGNALS:
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    self._previous[number] = signal.signal(number, self._note)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._previous.items():
            signal.signal(number, handler)

    def __call__(self) -> bool:
        return self._noted is not None

    def check(self, result: object) -> None:
        """If a signal came, call the program's own handler for it, and raise Interrupted."""
        if self._noted is not None:
            handler = self._previous[self._noted]
            if callable(handler) and self._noted != signal.SIGINT:
                handler(self._noted, None)
            raise Interrupted(result, self._noted)

    def _note(self, number: int, _: object) -> None:
        self._noted = self._noted or number
