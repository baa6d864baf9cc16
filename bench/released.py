"""The latest release, built from git history: the baseline that the benchmarks compare with."""

import os
import subprocess
import sys
import venv
from pathlib import Path

COMMIT = "a093c0e"
ROOT = Path(__file__).resolve().parent.parent
HOME = Path(os.environ.get("TILECODE_RELEASED", ROOT / "build" / f"released-{COMMIT}"))
"""Where it is kept between runs."""


def released_python() -> Path:
    """The Python of an environment that has the release installed. The first call builds it."""
    scripts = HOME / ".venv" / ("Scripts" if sys.platform == "win32" else "bin")
    if not any(scripts.glob("tilecode*")):
        print(f"Building {COMMIT} in {HOME}", file=sys.stderr)
        if not (HOME / ".git").exists():
            subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, HOME], check=True)
        subprocess.run(["git", "-C", HOME, "checkout", "--quiet", COMMIT], check=True)
        venv.create(HOME / ".venv", with_pip=True)
        install = ["-m", "pip", "install", "--quiet", f"{HOME}[cluster,report]"]
        subprocess.run([scripts / "python", *install], check=True)
    return scripts / "python"
