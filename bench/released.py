"""The releases, built from git history: the baselines that the benchmarks compare with."""

import os
import subprocess
import sys
import venv
from pathlib import Path

COMMIT = "b5203c3"
SECOND_COMMIT = "a093c0e"
ROOT = Path(__file__).resolve().parent.parent
HOME = Path(os.environ.get("TILECODE_RELEASED", ROOT / "build" / "released"))
"""Where the first is kept between runs. Any other is beside it, with its commit in its name."""


def released_python(commit: str = COMMIT) -> Path:
    """The Python of an environment that has the release installed. The first call builds it."""
    home = HOME if commit == COMMIT else HOME.with_name(f"{HOME.name}-{commit}")
    scripts = home / ".venv" / ("Scripts" if sys.platform == "win32" else "bin")
    if not any(scripts.glob("tilecode*")):
        print(f"Building {commit} in {home}", file=sys.stderr)
        if not (home / ".git").exists():
            subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, home], check=True)
        subprocess.run(["git", "-C", home, "checkout", "--quiet", commit], check=True)
        venv.create(home / ".venv", with_pip=True)
        install = ["-m", "pip", "install", "--quiet", f"{home}[parquet]"]
        subprocess.run([scripts / "python", *install], check=True)
    return scripts / "python"
