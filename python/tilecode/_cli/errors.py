"""How every command ends: 0 done, 1 bad input or failure, 2 bad usage, 128 + a signal's number."""

import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import typer
from typer.core import TyperGroup

from tilecode._core import TilecodeError
from tilecode._formats.output import is_broken_pipe
from tilecode._runs.interrupts import Interrupted
from tilecode._text import aside, printable

DONE, FAILED, INTERRUPTED = 0, 1, 130


class ReportingGroup(TyperGroup):
    """Runs the options and commands under `_reported`. Typer itself reports bad usage."""

    def make_context(self, *args: Any, **kwargs: Any) -> Any:
        with _reported():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: Any) -> Any:
        with _reported(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: complain(str(message))
            return super().invoke(ctx)


def tolerate_any_locale() -> None:
    """Have a character that the terminal lacks written as an escape, and not raise."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def complain(message: str) -> None:
    aside("tilecode: " + "\n".join(map(printable, message.split("\n"))))


@contextmanager
def _reported() -> Iterator[None]:
    try:
        try:
            yield
        except typer.Exit:
            print(end="", flush=True)
            raise
        except Exception as error:
            if _is_from_ctrl_c(error):
                raise KeyboardInterrupt from None
            raise
        print(end="", flush=True)  # So that a failure to write shows here, and not at exit.
    except KeyboardInterrupt as error:
        _end(128 + error.signal if isinstance(error, Interrupted) else INTERRUPTED, "interrupted")
    except TilecodeError as error:
        _end(FAILED, str(error))
    except MemoryError:
        _end(FAILED, "out of memory")
    except OSError as error:
        # A reader such as `head` may stop early. Any other broken pipe is a failure.
        if is_broken_pipe(error) and not _write_out("\n"):
            raise typer.Exit(DONE) from None
        cause = error.strerror or str(error)
        _end(FAILED, cause if error.filename is None else f"{error.filename}: {cause}")


def _is_from_ctrl_c(error: BaseException | None) -> bool:
    """Ctrl-C during an import can come out as a RuntimeError or an ImportError."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None


def _end(status: int, message: str) -> NoReturn:
    _write_out("")  # The results so far come before the message.
    complain(message)
    raise typer.Exit(status) from None


def _write_out(text: str) -> bool:
    """Write and flush. If that fails, discard what is waiting, so that it does not fail at exit."""
    try:
        print(text, end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    return True
