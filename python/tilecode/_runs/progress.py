"""What a run tells its user as it goes."""

from __future__ import annotations

import sys
import time
from html import escape
from typing import Any

from tilecode._checks import instance
from tilecode._text import aside, printable

_LOG_SECONDS = 30  # Between lines in a log, where a bar cannot be redrawn.
_NOTEBOOK_SECONDS = 0.25


class Progress:
    """A context that counts the work done, and shows only what the user must know."""

    def __init__(self, total: int | None = None, unit: str = "games") -> None:
        self._total, self._unit, self._note = total, unit, ""
        self._resumed = self._done = 0
        self._began = self._drawn_at = time.perf_counter()

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def resume(self, count: int) -> None:
        """This many more were done before the run began."""
        self._resumed += count

    def advance(self, count: int) -> None:
        """This many more have been done."""
        self._done += count
        self._draw()

    def note(self, text: str) -> None:
        """Show this at the end of the bar."""
        self._note = text

    def say(self, text: str) -> None:
        aside(printable(text))

    def _draw(self) -> None:
        pass

    def _is_due(self, seconds: float) -> bool:
        if is_due := (now := time.perf_counter()) - self._drawn_at > seconds:
            self._drawn_at = now
        return is_due

    @property
    def _count(self) -> int:
        return self._resumed + self._done

    def _words(self) -> str:
        rate, left = self._done / max(time.perf_counter() - self._began, 1e-9), "-:--:--"
        if self._total is None:
            return f"{self._count} {self._unit}, {rate:,.1f}/s {self._note}".rstrip()
        if rate:
            minutes, seconds = divmod(round(max(0, self._total - self._count) / rate), 60)
            left = f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        counted = f"{self._count}/{self._total} {self._unit}"
        return f"{counted}, {rate:,.1f}/s, {left} left {self._note}".rstrip()


def progress_for(shown: bool | None, total: int | None, unit: str = "games") -> Progress:
    """A bar in a notebook or a terminal, or lines in a log; unless `shown` is False."""
    if shown is not None and not instance("progress", shown, bool):
        return Progress(total, unit)
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        return _InNotebook(total, unit)
    if not (sys.stderr and sys.stderr.isatty()):
        return _InLog(total, unit)
    from rich.console import Console

    return (_InTerminal if Console(stderr=True).is_interactive else _InLog)(total, unit)


class _InLog(Progress):
    def __exit__(self, *_: object) -> None:
        if self._done:
            aside(self._words())

    def _draw(self) -> None:
        if self._is_due(_LOG_SECONDS):
            aside(self._words())


class _InTerminal(Progress):
    def __enter__(self) -> Progress:
        from rich.console import Console
        from rich.live import Live

        console = Console(stderr=True)
        self._live = Live(console=console, get_renderable=self._bar, redirect_stdout=False)
        self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.transient = not self._done  # A run that is refused leaves no trace of the bar.
        self._live.stop()

    def _bar(self) -> Any:
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        row = Table.grid(padding=(0, 1))
        row.add_row(ProgressBar(self._total, self._count, width=20), Text(self._words()))
        return row


class _InNotebook(Progress):
    """Plain HTML that is updated in place, which needs no widgets."""

    def __enter__(self) -> Progress:
        from IPython.display import display

        self._output = display(self._bar(), raw=True, display_id=True)
        return self

    def __exit__(self, *_: object) -> None:
        self._output.update(self._bar(), raw=True)

    def _draw(self) -> None:
        if self._is_due(_NOTEBOOK_SECONDS):
            self._output.update(self._bar(), raw=True)

    def _bar(self) -> dict[str, str]:
        share = "" if self._total is None else f' value="{self._count}" max="{self._total}"'
        bar = f"<progress{share}></progress>"
        return {"text/plain": self._words(), "text/html": f"{bar} {escape(self._words())}"}
