"""Fuzzes weights files, and the checkpoints of training that hold one.

Each input is tried as a header, as layers under a true checksum, and repeated as the networks.
"""

import hashlib
import json
import zlib
from pathlib import Path

import tilecode as tc
from tilecode import _core
from tilecode._machine.evaluator import Evaluator
from tilecode._machine.search import Limits, Search
from tilecode._machine.variations import variations
from tilecode._machine.weights import Weights
from tilecode._training.checkpoint import Checkpoint

_SEEDS = {seed.read_bytes() for seed in Path(__file__).parent.glob("seeds/weights/*")}
_VERSION_1_BODY = bytes(122_928)


def check(data: bytes) -> int:
    """Returns how many files it accepted."""
    accepted = 0
    if data in _SEEDS or zlib.crc32(data) % 256 == 0:  # Under the sanitizers, a game takes seconds.
        pattern = data or b"\0"
        networks = (pattern * (1 + _core.WEIGHTS_BYTES // len(pattern)))[: _core.WEIGHTS_BYTES]
        _play(Evaluator(Weights.from_bytes(Weights(networks).to_bytes(), "file").networks))
        accepted += 1
    for reader, stored in (
        (Weights, data),
        (Weights, data + b"\n" + _VERSION_1_BODY),
        (Weights, _file_of(data)),
        (Checkpoint, data + b"\n" + _file_of(b"")),
    ):
        try:
            read = reader.from_bytes(stored, "file")
        except tc.TilecodeError as error:
            message = str(error)
        else:
            if isinstance(read, Weights):
                assert Weights.from_bytes(Weights(read.networks).to_bytes(), "file") == read
            accepted += 1
            continue
        assert message.startswith("file is "), message
        assert message.isprintable(), ascii(message)
    return accepted


def _file_of(layers: bytes) -> bytes:
    header = {"format": "tilecode weights", "version": 2, "bytes": len(layers)}
    checksum = {"sha256": hashlib.sha256(layers).hexdigest()}
    return json.dumps(header | checksum).encode() + b"\n" + layers


def _play(evaluator: Evaluator) -> None:
    """Any weights at all give legal moves and sound chances."""
    position = tc.Position("size=4 stock=4")
    while not position.is_over:
        branches = evaluator.run_one(Search(position, 0, Limits(1400)).branches())
        line = variations(evaluator, position, branches)[0]
        assert 0 <= line.chance <= 1
        position = position.play(line.moves[0])
