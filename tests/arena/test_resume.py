"""`tilecode match --resume` ends as an unbroken match does."""

import json
from types import SimpleNamespace

import pytest

import selfplay_runs as runs
import tilecode as tc
from selfplay_runs import BOTS, TINY
from tilecode._arena.matches import passages
from tilecode._arena.matches.resume import MatchFile
from tilecode._arena.matches.schedule import RoundRobin
from tilecode._players.identity import Identity
from tilecode._players.openings import RANDOM
from tilecode._runs.store import Store

PLAYERS = ["level:1", "random", BOTS + "Raises"]
OPTIONS = {"games": 4, "rules": TINY, "workers": 1}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    out = tmp_path_factory.mktemp("match") / "match.tcg"
    return tc.match(PLAYERS, out=out, resume=True, **OPTIONS), out.read_bytes()


def figures(match):
    return match.as_dict() | {"seconds": 0}


def without(data, numbers):
    return "\n".join(g.record() for k, g in enumerate(tc.parse_games(data)) if k not in numbers)


@pytest.mark.parametrize(
    "stopped",
    [
        lambda data: data,
        lambda data: data[: len(data) // 2] + bytes(100),
        lambda data: without(data, {0, 5, 6, 11}).encode(),
        lambda data: (without(data, {3}) + "\n" + without(data, set(range(12)) - {3})).encode(),
        lambda data: without(data, {11}).replace("\n", "\r\n").encode("utf-16"),
    ],
    ids=["whole", "power cut", "gaps", "out of order", "saved on Windows"],
)
def test_it_gives_the_same_results_and_the_same_file(unbroken, tmp_path, stopped):
    (out := tmp_path / "match.tcg").write_bytes(stopped(unbroken[1]))
    assert figures(tc.match(PLAYERS, out=out, resume=True, **OPTIONS)) == figures(unbroken[0])
    assert (out.read_bytes(), list(tmp_path.iterdir())) == (unbroken[1], [out])


@pytest.mark.parametrize(
    ("players", "options", "cause"),
    [
        (PLAYERS, {"seed": 1}, "game 0 has Seed 0, not 1"),
        (PLAYERS, {"rules": "quick"}, "game 0 has --rules"),
        (PLAYERS, {"own_picks": True}, "--openings random, not own"),
        (PLAYERS[:2], {}, "in game 2, B python:selfplay_bots:Raises, not random"),
    ],
)
def test_another_match_is_refused(unbroken, tmp_path, players, options, cause):
    (out := tmp_path / "match.tcg").write_bytes(unbroken[1])
    with pytest.raises(tc.TilecodeError, match=cause):
        tc.match(players, out=out, resume=True, **OPTIONS | options)
    assert out.read_bytes() == unbroken[1]


def test_other_files_and_damage_are_left_alone(unbroken, tmp_path):
    out = tmp_path / "match.tcg"
    own_game = b'[Format "1"]\n[A "Ada"]\n\nAF0@4.then\n'
    damaged = unbroken[1].replace(b"@", b"@@", 1)
    for data in (b"precious", b"# notes", b"AF0@4.then", own_game, unbroken[1] + own_game, damaged):
        out.write_bytes(data)
        with pytest.raises(tc.TilecodeError, match=r"match\.tcg"):
            tc.match(PLAYERS, out=out, resume=True, **OPTIONS)
        assert out.read_bytes() == data


@runs.posix_only
def test_an_sprt_that_was_stopped_ends_at_the_same_pair(command, gate, tmp_path):
    out = tmp_path / "match.tcg"
    args = ["match", BOTS + "Gated", "level:1", "--rules", "quick", "--sprt", "-150,0", "--json"]
    with runs.launched(*args, "--out", out, "--workers", 1) as process:
        runs.waiting_at(gate, process)
        assert json.loads(runs.ctrl_c(process)[0])["games"] == 10
    unbroken, resumed, again = (
        json.loads(command(*args, *more)[1]) | {"seconds": 0}
        for more in ([], ["--out", out, "--resume"], ["--out", out, "--resume"])
    )
    assert unbroken == resumed == again
    assert (resumed["sprt"]["verdict"], resumed["games"]) == ("H0", len(list(tc.read_games(out))))


def records_of(data):
    return [game.record().encode() for game in tc.parse_games(data)]


def stored_games(out):
    """What a resume would take from the file, short of playing any game again."""
    schedule = RoundRobin(tuple(PLAYERS), 0, TINY, RANDOM)
    identities = {name: Identity(name) for name in PLAYERS}
    file = MatchFile(Store(out, "file", "match"), SimpleNamespace(identities=identities), schedule)
    file._recogniser.replay = lambda *_: None
    return file.read(12)[1], file._notes


def test_a_file_that_is_cut_anywhere_keeps_its_whole_games_and_no_other(unbroken, tmp_path):
    out, records = tmp_path / "match.tcg", records_of(unbroken[1])[1:3]
    assert b"forfeit" in records[1]
    out.write_bytes(data := b"\n".join(records))
    games = stored_games(out)[0]
    for length in range(len(data)):
        out.write_bytes(data[:length])
        whole = sum(len(b"\n".join(records[: k + 1])) - 1 <= length for k in range(2))
        assert stored_games(out) == (games[:whole], ""), data[:length]


@pytest.mark.parametrize("cut", [3, 40, 300, -30, -3])
def test_a_users_notes_stay_wherever_the_last_game_is_cut(unbroken, tmp_path, cut):
    first, second, third = records_of(unbroken[1])[:3]
    notes = [b"# at the top", b"Club night", b"# a good pick", b'[Site "home"]', b"# the next"]
    notes += [b"Round two", b"# the power went"]
    first = first.replace(b".if", b".if  " + notes[2] + b"\n", 1).replace(
        b"[A ", notes[3] + b"\n[A "
    )
    text = [*notes[:2], first, second, *notes[4:6], third[:cut], notes[6]]
    (out := tmp_path / "match.tcg").write_bytes(b"\n".join(text))
    assert figures(tc.match(PLAYERS, out=out, resume=True, **OPTIONS)) == figures(unbroken[0])
    assert [note for note in notes if out.read_bytes().count(note) != 1] == []
    assert [game.moves for game in tc.read_games(out)] == [g.moves for g in unbroken[0].replay()]


def test_notes_go_with_their_games_when_gaps_are_filled(unbroken, tmp_path):
    records = records_of(unbroken[1])
    text = [b"Club night\n" + records[1], b"# the best game\n" + records[3]]
    (out := tmp_path / "match.tcg").write_bytes(b"\n".join(text))
    tc.match(PLAYERS, out=out, resume=True, **OPTIONS)
    records[0], records[3] = b"Club night\n" + records[0], text[1]
    assert out.read_bytes() == b"\n".join(records)


def test_a_file_of_another_match_is_refused_at_its_first_game(unbroken, tmp_path, monkeypatch):
    def endless(_):
        yield from unbroken[1].decode().splitlines()[:40]
        pytest.fail("it read on")

    monkeypatch.setattr(passages, "lines_of_file", endless)
    (out := tmp_path / "match.tcg").touch()
    with pytest.raises(tc.TilecodeError, match="game 0 has Seed 0, not 1"):
        tc.match(PLAYERS, out=out, resume=True, seed=1, **OPTIONS)


@runs.posix_only
def test_a_second_match_is_refused_and_a_kill_loses_nothing(command, gate, tmp_path):
    args = ["match", BOTS + "Gated", "random", "--rules", TINY.text(), "--games", 14, "--resume"]
    args += ["--workers", 1, "--out"]
    with runs.launched(*args, out := tmp_path / "match.tcg") as process:
        runs.waiting_at(gate, process)
        status, _, stderr = command(*args, out)
        assert (status, "another match run is writing" in stderr) == (1, True)
        process.kill()
        process.communicate(timeout=30)
    assert command(*args, out)[0] == command(*args, tmp_path / "unbroken.tcg")[0] == 0
    assert out.read_bytes() == (tmp_path / "unbroken.tcg").read_bytes()
