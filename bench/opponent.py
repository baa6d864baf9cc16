"""The C library's opponent as a PLAYER, for strength.py; and its time for a move.

python bench/opponent.py
"""

import ctypes
import statistics
import sys
import time
from pathlib import Path

from hardware import describe

import tilecode as tc
from tilecode import _core

NAMES = {"win32": "tilecode.dll", "darwin": "libtilecode.dylib"}
LIBRARY = Path(_core.__file__).with_name("lib") / NAMES.get(sys.platform, "libtilecode.so")


class Opponent:
    def __init__(self, seed: int) -> None:
        self._c, self._seed = ctypes.CDLL(str(LIBRARY)), ctypes.c_uint64(seed)
        self.milliseconds: list[float] = []

    def choose(self, position: tc.Position) -> int:
        handle, action = ctypes.c_void_p(), ctypes.c_int32()
        self._c.tilecode_position_from_text(position.text().encode(), ctypes.byref(handle))
        start = time.process_time()
        status = self._c.tilecode_choose(handle, self._seed, ctypes.byref(action))
        self.milliseconds.append(1000 * (time.process_time() - start))
        self._c.tilecode_position_free(handle)
        assert status == 0
        return action.value


def main() -> None:
    times = []
    for seed in range(20):
        ours, position = Opponent(seed), tc.Position("fair")
        while not position.is_over:
            position = position.play(ours.choose(position))
        times += ours.milliseconds[_core.PICKS :]
    print(f"{describe()}\n{statistics.mean(times):.2f} ms a move, at most {max(times):.1f}")


if __name__ == "__main__":
    main()
