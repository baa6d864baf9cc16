"""The database of saved games: sound, damaged, foreign, locked and shared."""

import asyncio
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
from served import Link, Server

import tilecode as tc
from tilecode._table.lobby import Lobby
from tilecode._table.refusals import RefusalError
from tilecode._table.requests import read_plan
from tilecode._web.store import FILE_NAME, Store, _uri
from tilecode._web.thinking import Thinkers

SAMPLE = Path(__file__).parents[1] / "data" / "games1.sqlite3"
SOUND = SAMPLE.read_bytes()
PAGE = 4096


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copyfile(SAMPLE, tmp_path / FILE_NAME))


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if "-shm" not in file.name}


def assert_refused(path, why):
    before = contents(path.parent)
    with pytest.raises(tc.TilecodeError, match=f"{FILE_NAME}: .*{why}"):
        Store(path.parent)
    assert contents(path.parent) == before


def test_the_stored_sample_of_schema_1_can_be_resumed(tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(SAMPLE, tmp_path / "data" / FILE_NAME)
    with Server(tmp_path / "data") as server:
        unfinished, resigned = server.http.get("games", headers=server.as_host).json()["games"]
        assert (resigned["mode"], resigned["result"]) == ("machine", "B")
        game = Link(server, unfinished["link"])
        game.do("move", move="H2@d3")
        assert game.game.position.points == (5, 1)


@pytest.mark.parametrize(
    ("script", "why"),
    [
        ("PRAGMA user_version = 2; DROP TABLE games", "newer tilecode"),
        ("PRAGMA application_id = 0", "another program's"),
        ("PRAGMA application_id = 7; DROP TABLE games; DROP TABLE host", "another program's"),
        ("DROP TABLE games", "damaged"),
        ("DELETE FROM host", "damaged"),
    ],
)
def test_a_database_that_is_not_as_we_left_it_is_named_and_left_untouched(path, script, why):
    run_sql(path, script)
    assert_refused(path, why)


@pytest.mark.parametrize(
    "data",
    [
        b"These are not saved games. " * 99,
        SOUND.replace(b"CREATE TABLE games", b"CREATE TABL\xff games"),
        *(SOUND[:size] for size in (1, 100, 9000, len(SOUND) - PAGE, len(SOUND) - 1)),
        *(SOUND[:at] + bytes(PAGE) + SOUND[at + PAGE :] for at in range(0, len(SOUND), PAGE)),
    ],
    ids=len,
)
def test_a_damaged_file_is_named_and_left_untouched(path, data):
    path.write_bytes(data)
    assert_refused(path, "damaged")


def test_the_log_of_a_killed_newer_server_is_not_merged_into_its_file(path, tmp_path):
    (tmp_path / "killed").mkdir()
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 2")
        for name in (FILE_NAME, f"{FILE_NAME}-wal"):
            shutil.copyfile(tmp_path / name, tmp_path / "killed" / name)
    assert_refused(tmp_path / "killed" / FILE_NAME, "newer tilecode")


def test_a_locked_database_is_named_and_left_untouched(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("BEGIN EXCLUSIVE")
        assert_refused(path, "another program has locked it")


def test_a_read_only_database_is_named_and_left_untouched(path):
    path.chmod(0o400)
    if os.access(path, os.W_OK):  # Root may write anything. SQLite also obeys the file's header.
        path.write_bytes(SOUND[:18] + b"\3" + SOUND[19:])
    assert_refused(path, "read-only")


@pytest.mark.parametrize("damage", [b"F0@b4", b"F0\xff\0\0"], ids=["still legal", "not text"])
def test_a_damaged_game_is_reported_and_hides_no_other(path, damage):
    async def scenario(lobby):
        listing = await lobby.listing()
        assert [game["mode"] for game in listing["games"]] == ["machine"]
        assert f"{FILE_NAME} also holds 1 damaged game" in listing["warning"]
        with pytest.raises(RefusalError, match=f"{FILE_NAME}: it is damaged"):
            await lobby.find(link)

    with closing(sqlite3.connect(path)) as database:
        (link,) = database.execute("SELECT link_a FROM games WHERE result = '*'").fetchone()
    path.write_bytes(damaged := SOUND.replace(b"F0@b3", damage))
    with closing(Store(path.parent)) as store:
        asyncio.run(scenario(Lobby(store, Thinkers())))
    assert path.read_bytes() == damaged


def test_games_stored_with_a_missed_ring_are_corrected_or_open_as_far_as_they_fit(tmp_path):
    sample = SAMPLE.with_stem("games1-missed-ring")
    (tmp_path / "data").mkdir()
    path = Path(shutil.copyfile(sample, tmp_path / "data" / FILE_NAME))
    with closing(sqlite3.connect(path)) as database:
        stored = dict(database.execute("SELECT result, link_a FROM games"))
    with Server(path.parent) as server:
        assert Link(server, stored["B"]).view["result"]["winner"] == "A"
        (cut,) = tc.parse_games(server.http.get(f"games/{stored['*']}/record").text)
        assert "no longer fit" in cut.comments[len(cut.moves)]
        listing = server.http.get("games", headers=server.as_host).json()
        assert [game["result"] for game in listing["games"]] == ["*", "A"]
        assert not listing["warning"]
    assert path.read_bytes() == sample.read_bytes()


def test_a_move_that_cannot_be_stored_is_not_made(tmp_path):
    async def scenario(lobby):
        saved = await lobby.create(read_plan({"mode": "screen"}), by_host=True)
        table, link = await lobby.find(saved.links[0])
        lobby.store._db.execute("PRAGMA query_only = ON")
        with pytest.raises(RefusalError, match="nothing has changed"):
            await table.move(link, 0, tc.Move("AQ@1.if"))
        assert table.game.moves == []

    with closing(Store(tmp_path)) as store:
        asyncio.run(scenario(Lobby(store, Thinkers())))


def test_a_game_that_was_changed_elsewhere_is_never_overwritten(tmp_path):
    async def scenario(first, second):
        secret = (await first.create(read_plan({"mode": "screen"}), by_host=True)).links[0]
        (one, link), (other, _) = await first.find(secret), await second.find(secret)
        await one.move(link, 0, tc.Move("AQ@1.if"))
        with pytest.raises(RefusalError, match="changed elsewhere"):
            await other.move(link, 0, tc.Move("AH@2.if"))
        assert other.game.moves == one.game.moves
        await first.delete(one)
        await other.refresh()
        assert other.is_deleted

    with closing(Store(tmp_path)) as store:
        asyncio.run(scenario(Lobby(store, Thinkers()), Lobby(store, Thinkers())))


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\nas\my share\g#.db"), "file:////nas/my%20share/g%23.db"),
        (PureWindowsPath(r"C:\Zoë\g.db"), "file:///C:/Zo%C3%AB/g.db"),
        (PurePosixPath("/a?b/g.db"), "file:///a%3Fb/g.db"),
    ],
)
def test_the_databases_uri_names_no_host(path, uri):
    assert _uri(path) == uri


def test_a_path_that_begins_with_two_slashes_opens(tmp_path):
    with closing(Store(Path(f"/{tmp_path}") if os.name == "posix" else tmp_path)):
        assert (tmp_path / FILE_NAME).stat().st_size


def test_each_change_is_synced_to_the_disk_itself(tmp_path):
    with closing(Store(tmp_path)) as store:
        settings = store._db.execute("SELECT * FROM pragma_synchronous, pragma_fullfsync")
        assert settings.fetchall() == [(2, 1)]
