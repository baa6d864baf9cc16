"""Weights files, and machines that use them."""

import copy
import hashlib
import json
import pickle
import shutil
import zlib

import numpy as np
import pytest

import tilecode as tc
from machine_games import DATA, SAMPLE_WEIGHTS, game_of, lively
from tilecode import _core
from tilecode._machine.evaluator import Evaluator
from tilecode._machine.weights import SHIPPED, Weights

OLD = SAMPLE_WEIGHTS.read_bytes()
HEADER = OLD.index(b"\n")
NEW = (DATA / "version2.weights").read_bytes()
BIASES = b"writing.policy.last.biases reads nothing int32 1x1\n"


def file_of(body, **fields):
    header = {"format": "tilecode weights", "version": 2, "bytes": len(body)}
    header |= {"sha256": hashlib.sha256(body).hexdigest()} | fields
    return json.dumps(header).encode() + b"\n" + body


def judged(stored):
    evaluator = Evaluator(Weights.from_bytes(stored, "file").networks)
    positions = [lively(ply) for ply in (7, 40, 61)]
    return [
        (lead, round(evaluator.chance(position, logit), 4))
        for position, (lead, logit, _) in zip(
            positions, evaluator.estimates(positions), strict=True
        )
    ]


def test_the_samples_judge_as_they_did():
    assert judged(OLD) == [(-116, 0.4767), (-1552, 0.1541), (-731, 0.2444)]
    assert judged(NEW) == [(-256, 0.3457), (-2221, 0.0048), (-1024, 0.4343)]


def test_level_3_plays_a093c0es_game_with_its_weights_so_that_such_runs_resume():
    game = game_of(*2 * [tc.Machine(3, 1, SAMPLE_WEIGHTS)], tc.Position("standard"))
    assert zlib.crc32(" ".join(map(str, game.moves)).encode()) == 151469708


def test_weights_are_written_in_version_2_and_lose_nothing():
    for stored in (OLD, NEW, SHIPPED.read_bytes()):
        weights = Weights.from_bytes(stored, "file")
        assert weights.digest == json.loads(stored.partition(b"\n")[0])["sha256"]
        written = Weights(weights.networks).to_bytes()
        assert written == file_of(written.partition(b"\n")[2])
        assert Weights.from_bytes(written, "file") == weights
    assert Weights(Weights.from_bytes(NEW, "file").networks).to_bytes() == NEW
    assert SHIPPED.stat().st_size < 1_000_000


def test_the_named_layers_cover_the_weights_once():
    uses = np.zeros(_core.WEIGHTS_BYTES, int)
    for _, size, rows, columns, offset in _core.layers():
        uses[offset : offset + size * rows * columns] += 1
    assert (uses.max(), (uses == 0).sum()) == (1, 3)  # A byte of padding follows the LINES' scores.


def test_layers_come_in_any_order_and_those_left_out_are_zeros():
    layers = [BIASES + b"\1\2\3\4", BIASES.replace(b"writing", b"a_to_move") + b"\5\6\7\10"]
    one, other = (Weights.from_bytes(file_of(b"".join(x)), "file") for x in (layers, layers[::-1]))
    assert one == other
    assert one.networks.replace(b"\0", b"") == bytes(range(1, 9))


def test_a_header_may_be_laid_out_in_any_way_and_hold_more():
    header = json.loads(OLD[:HEADER]) | {"note": {"by": ['a "b", c}', 1]}}
    line = json.dumps(header, sort_keys=True, separators=(" ,", ":\t")).encode()
    assert judged(line + OLD[HEADER:]) == judged(OLD)


def test_the_checksum_is_sha256_at_every_length():
    for length in range(1, 140):
        with pytest.raises(tc.TilecodeError, match="has no place for its layer 'x"):
            Weights.from_bytes(file_of(b"x" * length), "file")


def test_a_machine_plays_by_its_file_and_carries_it_along(tmp_path):
    path = shutil.copy(SAMPLE_WEIGHTS, tmp_path / "mine.weights")
    machine, position = tc.Machine(4, 1, weights=path), lively(40)
    lines = machine.analyse(position)
    assert lines != tc.Machine(4, 1).analyse(position)
    assert tc.Machine(4, 1, SHIPPED).analyse(position) == tc.Machine(4, 1).analyse(position)
    path.unlink()
    for again in (pickle.loads(pickle.dumps(machine)), copy.deepcopy(machine), copy.copy(machine)):
        assert (again, again.analyse(position)) == (machine, lines)
    assert repr(machine) == f"Machine(level=4, seed=1, weights={str(path)!r})"


BAD_FILES = [
    (b"", "is not a weights file"),
    (b"[Rules standard]\n", "is not a weights file"),
    (b"[" * 5000, "is not a weights file"),
    (b'{"format": 1}\n', "is not a weights file"),
    (OLD[:9], "is cut short"),
    (OLD[: HEADER - 9], "is cut short"),
    (OLD[:-1], "is cut short"),
    (NEW[:-1], "is cut short"),
    (OLD + b"\n", "is damaged"),
    (OLD[:-9] + bytes([OLD[-9] ^ 1]) + OLD[-8:], "is damaged"),
    (OLD.replace(b"\n", b"\r\n"), "is damaged"),
    (NEW.replace(b"\n", b"\r\n"), "is damaged"),
    (OLD.replace(b'"version":', b'"version"', 1), "is damaged"),
    (file_of(b"", version=3), "of version 3"),
    (file_of(b"", bytes=2**40), "length below 16 MiB"),
    (file_of(b"", bytes=-1), "length below 16 MiB"),
    (OLD.replace(b"93f793576d72df1b", 16 * b"0", 1), "is for another network"),
    (file_of(BIASES.replace(b"1x1", b"2x1") + bytes(8)), "no place for its layer 'writing.policy"),
    (file_of(BIASES.replace(b"nothing", b"other") + bytes(4)), "no place for its layer"),
    (file_of(2 * (BIASES + bytes(4))), "no place for its layer"),
    (file_of(BIASES + bytes(3)), "cut short, in its layer writing.policy.last.biases"),
]


@pytest.mark.parametrize(("stored", "cause"), BAD_FILES, ids=range(len(BAD_FILES)))
def test_a_bad_file_is_refused_by_name(tmp_path, stored, cause):
    (tmp_path / "bad.weights").write_bytes(stored)
    with pytest.raises(tc.TilecodeError, match=f"bad.weights .*{cause}"):
        tc.Machine(weights=tmp_path / "bad.weights")


def test_so_are_a_missing_file_a_folder_and_a_wrong_type(tmp_path):
    for path in (tmp_path / "missing.weights", tmp_path):
        with pytest.raises(tc.TilecodeError, match=f"cannot read the weights .*{path.name}"):
            tc.Machine(weights=path)
    with pytest.raises(TypeError, match="weights must be a path"):
        tc.Machine(weights=OLD)
