"""A bad shard is named and left alone by a resume, by the reader and by the report."""

import json
import os
import re
import shutil
import zlib

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import tilecode as tc
from selfplay_runs import RANDOM, TINY, contents, play
from tilecode._shards import checksum
from tilecode._shards.settings import SelfPlay
from tilecode.dataset import Dataset

FIRST = "games-000000000-000000009.parquet"
SECOND = "games-000000010-000000019.parquet"


@pytest.fixture
def folder(tmp_path):
    play(SelfPlay(("random", "random"), 0, TINY), 30, tmp_path / "games", shard_size=10)
    return tmp_path / "games"


def write_sealed(table, path):
    """As a faulty writer would: with a checksum that is right."""
    table = table.replace_schema_metadata({"tilecode": table.schema.metadata[b"tilecode"]})
    with pq.ParquetWriter(path, table.schema) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({checksum.KEY: checksum.BLANK})
    path.write_bytes(checksum.sealed(path.read_bytes()))


def change_settings(path, **changes):
    table = pq.read_table(path)
    found = json.loads(table.schema.metadata[b"tilecode"])
    write_sealed(table.replace_schema_metadata({"tilecode": json.dumps(found | changes)}), path)


def change_type(path):
    table = pq.read_table(path)
    index = table.schema.get_field_index("winner")
    write_sealed(table.set_column(index, "winner", table["winner"].cast(pa.string())), path)


def change_row(path, column, change, write=write_sealed):
    table = pq.read_table(path)
    rows = table.to_pylist()
    rows[7][column] = change(rows[7][column])
    write(pa.Table.from_pylist(rows, table.schema), path)


def repeat_a_pick(actions):
    return [actions[0], *actions[:-1]]


def overwrite(path, at, data):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(data)


def flip(path, at):
    overwrite(path, at, bytes([path.read_bytes()[at] ^ 1 << at % 8]))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: os.truncate(path, 500), "is damaged"),
        (lambda path: os.truncate(path, 0), "is damaged"),
        (lambda path: overwrite(path, 0, bytes(path.stat().st_size)), "is damaged"),
        (lambda path: overwrite(path, 100, bytes(512)), "is damaged: its checksum"),
        (lambda path: flip(path, 700), "is damaged: its checksum"),
        (lambda path: change_row(path, "actions", repeat_a_pick, pq.write_table), "is damaged"),
        (change_type, "is damaged: it lacks a shard's columns"),
        (lambda path: change_settings(path, rules="size=1"), "is damaged: its settings"),
        (lambda path: change_settings(path, search=True), "is damaged: it lacks"),
        (lambda path: change_settings(path, format=4, rules=None), "is in format 4"),
        (lambda path: change_settings(path, seed=7), "is from another run"),
        (lambda path: shutil.copy(path.with_name(FIRST), path), "was renamed"),
        (lambda path: pq.write_table(pa.table({"x": [1]}), path), "is not a self-play shard"),
    ],
)
def test_everything_that_reads_a_bad_shard_names_it(command, folder, tmp_path, spoil, cause):
    spoil(folder / SECOND)
    held = contents(folder)
    for args in (["selfplay", *RANDOM, "--rules", TINY.text(), "--out"], ["report", "--json"]):
        status, stdout, stderr = command(*args, folder)
        assert (status, stdout) == (1, "")
        assert f"{SECOND} {cause}" in stderr
    for read in (Dataset.games, Dataset.batches, lambda data: data.export(tmp_path / "all.tcg")):
        with pytest.raises(tc.TilecodeError, match=f"{SECOND} {cause}"):
            list(read(Dataset(folder)))
    assert (contents(folder), list(tmp_path.iterdir())) == (held, [folder])


def test_a_flipped_bit_is_noticed_anywhere_and_blamed_on_its_own_shard(folder):
    for at in range(0, (folder / FIRST).stat().st_size, 13):
        flip(folder / FIRST, at)
        with pytest.raises(tc.TilecodeError, match=f"{FIRST} is "):
            Dataset(folder)
        flip(folder / FIRST, at)


@pytest.mark.parametrize(
    ("column", "change", "cause"),
    [
        ("actions", repeat_a_pick, ".* is illegal"),
        ("actions", lambda a: [-5, *a[1:]], "there is no action -5"),
        ("actions", lambda a: a[:-1], "(there are not 30 actions|the actions do not lead)"),
        ("winner", lambda winner: 1 - abs(winner), "the actions do not lead"),
    ],
)
def test_games_are_replayed_even_under_a_right_checksum(command, folder, column, change, cause):
    change_row(folder / SECOND, column, change)
    cause = f"{SECOND} is damaged: in game 17 .--number 17., {cause}"
    assert re.search(cause, command("report", "--json", folder)[2])
    with pytest.raises(tc.TilecodeError, match=cause):
        list(Dataset(folder))
    if column == "actions":
        with pytest.raises(tc.TilecodeError, match=f"{SECOND} is damaged"):
            list(Dataset(folder).batches())


@pytest.mark.parametrize(
    ("column", "change", "cause"),
    [
        ("actions", lambda a: [None, *a[1:]], "in game 17 .--number 17., .*None"),
        (
            "points_a",
            lambda points: points + 1,
            "in game 17 .--number 17., the actions do not lead",
        ),
    ],
)
def test_the_report_checks_every_value_that_it_uses(command, folder, column, change, cause):
    change_row(folder / SECOND, column, change)
    assert re.search(f"{SECOND} is damaged: {cause}", command("report", "--json", folder)[2])


def test_a_footer_that_would_abort_pyarrow_is_named(folder):
    data = (folder / SECOND).read_bytes()
    at = data.index(b"\x15\x04\x25\x00\x18\x04game")  # The schema's entry for `game`: an INT64.
    # Its type in the first row group is the next field 1 with that value, after a struct opens.
    overwrite(folder / SECOND, data.index(b"\x1c\x15\x04", at) + 2, b"\x0c")  # A BYTE_ARRAY.
    with pytest.raises(tc.TilecodeError, match=f"{SECOND} is damaged"):
        list(Dataset(folder))


def test_a_shard_under_any_other_name_is_told_its_own(folder):
    (folder / SECOND).rename(folder / "copy.parquet")
    with pytest.raises(tc.TilecodeError, match=f"renamed: its games belong in {SECOND}"):
        Dataset(folder)


def test_the_checksum_is_as_the_manual_defines_it(folder):
    digits = pq.read_metadata(folder / FIRST).metadata[b"tilecode_crc32"]
    assert zlib.crc32((folder / FIRST).read_bytes().replace(digits, b"0" * 8)) == int(digits, 16)
