"""Says what a benchmark ran on."""

import os
import platform
from pathlib import Path

import tilecode as tc
from tilecode import _core
from tilecode._isa import chosen_isa


def describe() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return (
        f"{names[0] if names else platform.machine()}, {os.cpu_count()} cores; "
        f"tilecode {tc.__version__} with {_core.ISAS[chosen_isa()]} kernels; "
        f"Python {platform.python_version()}"
    )
