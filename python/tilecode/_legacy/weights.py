"""Release 2 pickled a machine's weights without their file's header."""

from __future__ import annotations

import hashlib
import json


def weights_file(state: bytes | list[bytes]) -> bytes:
    """The file that a pickle of Weights stands for."""
    if isinstance(state, bytes):
        return state
    header = {"format": "tilecode weights", "version": 1, "architecture": "93f793576d72df1b"}
    checksum = {"sha256": hashlib.sha256(state[0]).hexdigest()}
    return json.dumps(header | checksum).encode() + b"\n" + state[0]
