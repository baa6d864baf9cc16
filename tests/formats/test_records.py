"""Records round-trip, and a bad one is reported with its place and cause."""

import io
import json
import sys
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tilecode as tc

DATA = Path(__file__).parents[1] / "data"
SAMPLE = (DATA / "format1.tcg").read_text(encoding="utf-8")
WHOLE = SAMPLE[: SAMPLE.index("\n[Format", 1)]


def essence(games):
    return [(game.start, game.moves, game.tags, game.result, game.termination) for game in games]


def test_the_format_1_sample_reads_and_is_written_back_unchanged():
    games = list(tc.read_games(DATA / "format1.tcg"))
    assert [(len(game.moves), game.result, game.termination) for game in games] == [
        (80, "B", None),
        (31, "B", "resignation"),
        (0, "A", "forfeit"),
        (4, "*", None),
    ]
    assert games[0].tags == {"A": "Zoë Müller", "B": "random", "Event": "Club night"}
    assert games[0].position.points == (12, 19)
    assert games[3].start == games[1].position
    assert "\n".join(game.record() for game in games) == SAMPLE


def test_games_under_varied_settings_round_trip():
    cases = [json.loads(line) for line in (DATA / "games.jsonl").read_text().splitlines()]
    records = []
    for case in cases:
        game = tc.Game(tc.Position.from_text(case["start"]))
        for move in case["moves"].split():
            game.play(move)
        records.append(game.record())
    ends = [game.position.text() for game in tc.parse_games("".join(records))]
    assert ends == [case["end"] for case in cases]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text(st.characters(exclude_categories=()) | st.sampled_from('"\\[]#u0\n\r\u201d')))
def test_any_name_survives(name):
    record = tc.Game(tags={"A": name, "x-note": name}).record()
    (game,) = tc.parse_games(record.encode("utf-8"))
    assert game.tags == {"A": name, "x-note": name}


def test_games_with_no_moves_stay_apart():
    games = [tc.Game(tags={"A": name}) for name in "xyz"]
    games[1].play("AF0@4.then")
    games.append(tc.Game(tc.Position("standard")))
    assert essence(tc.parse_games("".join(game.record() for game in games))) == essence(games)


def test_a_bare_list_is_a_standard_game():
    (game,) = tc.parse_games("AF0@4.then BQ@7.if")
    assert (game.start, len(game.moves), game.result) == (tc.Position("standard"), 2, "*")


@pytest.mark.parametrize("text", ["", "\n\n", "# nothing yet\n", "\ufeff"])
def test_an_empty_file_holds_no_games(text):
    assert list(tc.parse_games(text)) == []


def test_a_record_made_while_the_last_move_executes_reads_back():
    (game,) = tc.parse_games(WHOLE)
    game.submit(game.undo())
    assert game.is_executing
    assert game.record() == WHOLE


def test_a_conceded_game_that_was_read_has_its_end_frame_and_can_be_resumed():
    game = list(tc.parse_games(SAMPLE))[1]
    assert game.undo() is None
    assert game.trace[-1].op == "PLACE"
    game.resign(tc.Player.B)
    assert [frame.text for frame in game.trace if frame.op == "END"] == ["B resigns. A wins."]
    game.undo()
    assert game.trace[-1].op == "PLACE"


@pytest.mark.parametrize(
    ("tags", "error", "cause"),
    [
        ({"Result": "A"}, tc.TilecodeError, "comes from the game itself"),
        ({"two words": "x"}, tc.TilecodeError, "one word"),
        ({"a": "x"}, tc.TilecodeError, "spelled A"),
        ({"Round": 3}, TypeError, "the Round tag must be a str"),
        ({"A": "x" * 10_001}, tc.TilecodeError, "limit of 10,000"),
        ({f"T{n}": "" for n in range(201)}, tc.TilecodeError, "limit of 200"),
    ],
)
def test_tags_that_would_not_read_back_are_refused(tags, error, cause):
    with pytest.raises(error, match=cause):
        tc.Game(tags=tags).record()


START = tc.Position(tc.Rules.named("quick")).text()
BAD = {
    "misspelt move": ("AF0@4.then\nBQ@7.iff", 2, "cannot read the move 'BQ@7.iff'"),
    "illegal move": ("AF0@4.then\n\nBF0@4.then", 3, "BF0@4.then is illegal: LINE 4"),
    "move after the end": (WHOLE + "pass", 18, "pass is illegal: the game is over"),
    "text after the end": (WHOLE + "well played", 18, "tags or moves, found 'well played'"),
    "wrong winner": (WHOLE.replace('Result "B"', 'Result "A"'), 6, "end in a win for B"),
    "no winner": (WHOLE.replace('Result "B"', 'Result "*"'), 6, "end in a win for B"),
    "early winner": ('[Result "A"]\nAF0@4.then', 1, "stop at ply 1 of 80"),
    "unknown result": ('[Result "1-0"]\nAF0@4.then', 1, "Result must be"),
    "late resignation": ('[Termination "resignation"]\n' + WHOLE, 1, "end in a win for B"),
    "nobody resigned": ('[Termination "resignation"]\nAF0@4.then', 1, "must name the winner"),
    "unknown termination": ('[Result "A"]\n[Termination "rain"]', 2, "resignation or forfeit"),
    "newer format": ('[Format "3"]\n{"moves": []}', 1, "format 3, which is newer"),
    "bad format": ('[Format "one"]', 1, "version number"),
    "bad rules": ('[Rules "size=9"]\n\nAF0@4.then', 1, "size must be from 4 to 8"),
    "bad start": ('[A ""]\n[Start "size=6"]\nAF0@4.then', 2, "cannot read the position"),
    "rules and start": (f'[Rules "standard"]\n[Start "{START}"]\npass', 2, "Rules differs"),
    "doubled tag": ('[A "x"]\n[a "y"]', 2, "A tag is given twice"),
    "open tag": ('[A "x\nAF0@4.then', 1, "expected a whole tag"),
    "missing quote": ('[A "x] [B "y"]', 1, "expected a whole tag"),
    "long tag": (f'[A "{"x" * 10_001}"]', 1, "limit of 10,000"),
    "many tags": ("".join(f'[T{n} ""]' for n in range(201)), 1, "limit of 200"),
    "long line": ("\n#" + "x" * 1_000_000, 2, "limit of 1,000,000"),
    "prose": ("Dear Ada,\nhow are you?", 1, "expected a record's tags or moves"),
    "binary": ("PK\x03\x04\0\0", 1, "not a text file"),
}


@pytest.mark.parametrize(("text", "line", "cause"), BAD.values(), ids=BAD)
def test_a_bad_record_is_reported_with_its_place_and_cause(tmp_path, text, line, cause):
    path = tmp_path / "bad.tcg"
    path.write_text(text, encoding="utf-8")
    error = tc.IllegalMoveError if "illegal" in cause else tc.NotationError
    with pytest.raises(error, match=rf"bad\.tcg, game 1, line {line}: .*{cause}"):
        list(tc.read_games(path))


def test_the_games_before_a_bad_one_are_given():
    games = tc.parse_games(WHOLE + WHOLE + '[Format "1')
    assert [next(games).result, next(games).result] == ["B", "B"]
    with pytest.raises(tc.NotationError, match=r"^game 3, line 35: "):
        next(games)


def test_a_file_cut_anywhere_in_a_finished_game_is_reported():
    for length in range(1, len(WHOLE.rstrip())):
        with pytest.raises(tc.NotationError, match="game 2"):
            list(tc.parse_games(WHOLE + WHOLE[:length]))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.integers(0, len(SAMPLE)), st.integers(0, 5), st.binary(max_size=5))
def test_damage_is_either_reported_or_leaves_games_that_round_trip(at, cut, junk):
    data = SAMPLE.encode()
    try:
        games = list(tc.parse_games(data[:at] + junk + data[at + cut :]))
    except tc.TilecodeError:
        return
    assert essence(tc.parse_games("".join(game.record() for game in games))) == essence(games)


def test_an_endless_line_is_refused_in_bounded_memory(monkeypatch):
    class Endless(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            buffer[:] = b"x" * len(buffer)
            return len(buffer)

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Endless())))
    with pytest.raises(tc.NotationError, match=r"standard input, game 1, line 1: .*limit"):
        next(tc.read_games("-"))
    assert not sys.stdin.closed


def test_reading_streams(tmp_path):
    def peak(games):
        path = tmp_path / f"{games}.tcg"
        path.write_text(WHOLE * games, encoding="utf-8")
        tracemalloc.start()
        try:
            assert sum(1 for _ in tc.read_games(path)) == games
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(300) < 2 * peak(30)


@pytest.mark.parametrize("read", [tc.read_games, tc.parse_games])
def test_a_wrong_type_is_refused_at_once(read):
    with pytest.raises(TypeError, match="not int"):
        read(0)
