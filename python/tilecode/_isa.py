"""Which compiled kernels run: the widest that the processor has, unless TILECODE_ISA says."""

import os

from tilecode import _core


def chosen_isa() -> int:
    """An index into `_core.ISAS`."""
    name = os.environ.get("TILECODE_ISA") or _core.ISAS[-1]
    if name not in _core.ISAS:
        raise _core.TilecodeError(
            f"TILECODE_ISA is {name!r}, but this processor runs only {', '.join(_core.ISAS)}"
        )
    return _core.ISAS.index(name)
