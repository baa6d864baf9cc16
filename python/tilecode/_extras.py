"""A one-line hint when an optional dependency is missing."""

from importlib.util import find_spec

from tilecode._core import TilecodeError


class MissingExtraError(TilecodeError, ImportError):
    """A package that an extra installs is not there."""


def require(extra: str, *packages: str) -> None:
    """Call this before importing packages that come with an extra."""
    for package in packages:
        if find_spec(package) is None:
            raise MissingExtraError(
                f'this needs {package}: run pip install ".[{extra}]" in the tilecode checkout'
            )
