"""Fuzzes weights files. Each input is tried as a header, and repeated as the networks' bytes."""

import zlib
from pathlib import Path

import tilecode as tc
from tilecode import _core
from tilecode._machine.evaluator import Evaluator
from tilecode._machine.search import Limits, Search
from tilecode._machine.variations import variations
from tilecode._machine.weights import Weights

_SEEDS = {seed.read_bytes() for seed in Path(__file__).parent.glob("seeds/weights/*")}


def check(data: bytes) -> int:
    """Returns how many files it accepted."""
    pattern = data or b"\0"
    weights = Weights((pattern * (1 + _core.WEIGHTS_BYTES // len(pattern)))[: _core.WEIGHTS_BYTES])
    whole = weights.to_bytes()
    assert Weights.from_bytes(whole, "file") == weights
    if data in _SEEDS or zlib.crc32(data) % 256 == 0:  # Under the sanitizers, a game takes seconds.
        _play(Evaluator(weights.networks))
    accepted = 1
    for stored in (data, data + b"\n" + weights.networks, whole[: len(data)]):
        try:
            accepted += Weights.from_bytes(stored, "file") == weights
        except tc.TilecodeError as error:
            message = str(error)
        else:
            continue
        assert message.startswith("file is "), message
        assert message.isprintable(), ascii(message)
    return accepted


def _play(evaluator: Evaluator) -> None:
    """Any weights at all give legal moves and sound chances."""
    position = tc.Position("size=4 stock=4")
    while not position.is_over:
        branches = evaluator.run_one(Search(position, 0, Limits(1400)).branches())
        line = variations(evaluator, position, branches)[0]
        assert 0 <= line.chance <= 1
        position = position.play(line.moves[0])
