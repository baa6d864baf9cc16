"""The two archives of Python code. Compiling it here saves most of a browser's start-up time."""

import importlib.util
import marshal
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

# `_table` and the parts that it imports. The package's own modules go in too.
PARTS = ("_game", "_formats", "_legacy", "_machine", "_analysis", "_table")
# The large parts of the standard library that a game has no use for.
UNUSED = """
_pydatetime _pyio _pyrepl argparse configparser ctypes dbm difflib doctest email ftplib http imaplib
mailbox multiprocessing optparse pdb pickletools plistlib poplib pydoc smtplib tarfile tomllib
unittest wsgiref xml xmlrpc zoneinfo
"""

Entry = tuple[str, bytes]


def _compiled(name: str, source: bytes, optimize: int) -> bytes:
    """A .pyc file of the kind that is never compared with its source (PEP 552)."""
    code = compile(source, name, "exec", dont_inherit=True, optimize=optimize)
    flags = (1).to_bytes(4, "little")
    return (
        importlib.util.MAGIC_NUMBER
        + flags
        + importlib.util.source_hash(source)
        + marshal.dumps(code)
    )


def _write(path: Path, entries: Iterator[Entry]) -> None:
    """With no dates, so that the same sources give the same build."""
    with ZipFile(path, "w") as archive:
        for name, data in sorted(entries):
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED, 9)


def _library(pyodide: Path) -> Iterator[Entry]:
    with ZipFile(pyodide / "python_stdlib.zip") as original:
        for name in original.namelist():
            if name.endswith("/") or name.partition("/")[0].removesuffix(".py") in UNUSED.split():
                continue
            if name.endswith(".py"):
                # Pyodide reads its own docstrings.
                yield (
                    f"{name}c",
                    _compiled(name, original.read(name), 0 if "pyodide" in name else 2),
                )
            else:
                yield name, original.read(name)


def _game(root: Path, stage: Path) -> Iterator[Entry]:
    package = root / "python" / "tilecode"
    ours = [
        *package.glob("*.py"),
        *(path for part in PARTS for path in package.glob(f"{part}/**/*")),
    ]
    files = {path.relative_to(package.parent).as_posix(): path for path in ours}
    files["engine.py"] = root / "site" / "engine.py"
    files["tilecode/_core.so"] = stage / "module" / "_core.so"
    for name, path in files.items():
        if path.is_file() and "__pycache__" not in name:
            yield name, path.read_bytes()
            if name.endswith(".py"):
                yield importlib.util.cache_from_source(name), _compiled(name, path.read_bytes(), 0)
    # These are seldom imported, and are smaller as source.
    for path in (stage / "packages").rglob("*.py"):
        if not (name := path.relative_to(stage / "packages").as_posix()).startswith("pybind11"):
            yield name, path.read_bytes()


def write_archives(root: Path, stage: Path, folder: Path) -> None:
    _write(folder / "library.zip", _library(stage / "pyodide"))
    _write(folder / "game.zip", _game(root, stage))
