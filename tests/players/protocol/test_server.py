"""`tilecode engine`, as a real process."""

import io
import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from functools import reduce
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from talk import COMMAND, ENDLESS, PATIENCE, Engine

import cases
import tilecode as tc
from tilecode._players.protocol import requests, server, wire

GAME = cases.load("games")[0]
MOVES = GAME["moves"].split()

MIDDLE = reduce(tc.Position.play, MOVES[:40], tc.Position("standard"))
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


@pytest.fixture(scope="module")
def engine():
    with Engine("--level", "2", "--seed", "5", "--threads", "2") as engine:
        yield engine
        assert engine.finish() == []


def serve(*messages, **options):
    """The replies of a server in this process."""
    written = []
    stream = io.BytesIO(b"".join(map(wire.encode, messages)))
    server.Server(written.append, tc.Machine(1), **{"threads": 1, **options}).serve(stream)
    return list(map(json.loads, written))


def test_version(engine):
    reply = engine.ask("version")
    assert (reply["protocol"], reply["version"], reply["rules_version"]) == (1, tc.__version__, 1)


def test_legal_moves_from_any_way_of_giving_a_position(engine):
    reply = engine.ask("legal", position=MIDDLE.text())
    assert reply["moves"] == [str(move) for move in MIDDLE.legal_moves()]
    assert reply["actions"] == MIDDLE.legal_actions().tolist()
    assert (reply["mover"], reply["ply"], reply["result"]) == ("B", 40, "*")
    assert engine.ask("legal", moves=MOVES[:40], position=None) == reply
    actions = [tc.Move(move).action for move in MOVES[:40]]
    assert engine.ask("legal", rules="standard", moves=actions) == reply


def test_playing_a_game_gives_its_trace(engine):
    game, frames = tc.Game(tc.Position("standard")), []
    for ply, move in enumerate(MOVES):
        reply = engine.ask("play", moves=MOVES[:ply], move=move)
        game.play(move)
        frames += reply["trace"]
        assert reply["position"] == game.position.text()
    assert (reply["mover"], reply["result"]) == (None, GAME["winner"])
    assert [(f["address"], f["op"], f["text"], f["state"]) for f in frames] == [
        (f.address, f.op, f.text, f.state.text()) for f in game.trace
    ]


def test_choose_is_the_machine(engine):
    for fields, machine in [({}, tc.Machine(2, 5)), ({"level": 3, "seed": 0}, tc.Machine(3, 0))]:
        for position in (tc.Position("standard"), MIDDLE):
            move = machine.choose(position)
            reply = engine.ask("choose", position=position.text(), **fields)
            assert reply == {"move": str(move), "action": move.action, "cancelled": False}


def test_analyse_is_the_machine(engine):
    lines = engine.ask("analyse", position=MIDDLE.text(), lines=2, nodes=2e4)["lines"]
    for line, expected in zip(
        lines, tc.Machine(2, 5).analyse(MIDDLE, 2, nodes=20_000), strict=True
    ):
        assert line["moves"] == [str(move) for move in expected.moves]
        assert line["points"] == pytest.approx(expected.points, abs=0.01)
        assert line["chance"] == pytest.approx(expected.chance, abs=0.001)


def test_among_restricts_the_first_move(engine):
    among = ["AQ@1.if", "BX@8.this"]
    assert engine.ask("choose", among=among)["move"] in among
    assert sorted(line["moves"][0] for line in engine.ask("analyse", among=among)["lines"]) == among


def test_requests_overlap_and_a_cancelled_search_gives_its_best():
    with Engine("--threads", "2") as engine:
        engine.send(id=1, **ENDLESS, report_every=0)
        partial = engine.receive()
        assert (partial["id"], partial["final"], len(partial["lines"])) == (1, False, 3)

        def finals(count):
            found = {}
            while len(found) < count:
                if (reply := engine.receive())["final"]:
                    found[reply["id"]] = reply
            return found

        engine.send(id="1", command="choose", level=1)
        assert not finals(1)["1"]["cancelled"]
        engine.send(id=1, command="version")
        assert finals(1)[None]["field"] == "id"

        engine.send(id=2, **ENDLESS)
        engine.send(id=3, command="choose", nodes=10**15)  # It waits for a thread.
        for target, field in ((3, "move"), (1, "lines"), (2, "lines")):
            engine.send(id="stop", command="cancel", target=target)
            replies = finals(2)
            assert replies["stop"]["found"]
            assert replies[target]["cancelled"]
            assert replies[target][field]
        assert engine.ask("cancel", target=1) == {"found": False}
        assert engine.finish() == []


def test_the_end_of_input_ends_every_search_with_one_reply():
    with Engine() as engine:
        for number in range(40):
            engine.send(id=number, **ENDLESS)
        engine.write(b'{"id": 40, "command": "version"}')
        replies = sorted(engine.finish(), key=lambda reply: reply["id"])
    assert [reply["id"] for reply in replies] == list(range(41))
    assert all(reply["cancelled"] and reply["lines"] for reply in replies[:40])


def test_too_many_searches_are_refused_but_a_batch_waits(monkeypatch):
    monkeypatch.setattr(server, "MAX_SEARCHES", 2)
    monkeypatch.setattr(server, "GRACE_SECONDS", 0)
    refusal, *rest = serve(*({"id": number, **ENDLESS} for number in range(3)))
    assert (refusal["id"], len(rest)) == (2, 2)
    assert "2 searches are open" in refusal["error"]
    replies = serve(*({"id": n, "command": "choose", "level": 4} for n in range(6)), batch=True)
    assert [(reply["id"], reply["cancelled"]) for reply in replies] == [
        (number, False) for number in range(6)
    ]


@pytest.mark.parametrize(
    ("error", "text"),
    [(MemoryError, "the engine ran out of memory"), (KeyError, "the engine failed: KeyError()")],
)
def test_a_search_that_fails_still_gets_its_reply(error, text, monkeypatch):
    def choose(*_, **__):
        raise error

    monkeypatch.setattr(tc.Machine, "choose", choose)
    (reply,) = serve({"id": 1, "command": "choose"})
    assert (reply["id"], reply["error"]) == (1, text)


@pytest.mark.parametrize(
    ("command", "fields", "field", "cause"),
    [
        (None, {}, "command", "one of version, legal"),
        (["legal"], {}, "command", "one of"),
        ("legal", {"positon": ""}, "positon", "it takes id, command, position"),
        ("legal", {"position": 3}, "position", "a string, not 3"),
        ("legal", {"position": "size=9"}, "position", "size"),
        ("legal", {"position": "\ud800"}, "position", "cannot read"),
        ("legal", {"rules": "slow"}, "rules", "no preset"),
        ("legal", {"rules": "quick", "position": MIDDLE.text()}, "rules", "cannot go with"),
        ("legal", {"moves": "pass"}, "moves", "a list of moves, not a string"),
        ("legal", {"moves": [960, 960]}, "moves", "moves[1]: AQ@1.if is illegal"),
        ("legal", {"moves": [True]}, "moves", "not true"),
        ("play", {}, "move", "missing"),
        ("play", {"move": 1361}, "move", "1360"),
        ("play", {"move": "pass"}, "move", "may PASS only"),
        ("choose", {"position": GAME["end"]}, "position", "the game is over"),
        ("choose", {"level": -1}, "level", "from 0 to 8"),
        ("choose", {"level": True}, "level", "an integer"),
        ("choose", {"seed": -1}, "seed", "from 0"),
        ("choose", {"nodes": 1.5}, "nodes", "an integer"),
        ("choose", {"seconds": float("nan")}, "seconds", "not NaN"),
        ("choose", {"among": []}, "among", "at least one"),
        ("choose", {"among": ["pass"]}, "among", "among[0]: pass is illegal"),
        ("analyse", {"lines": 0}, "lines", "from 1"),
        ("analyse", {"report_every": "1"}, "report_every", "a number"),
        ("cancel", {"target": [1]}, "target", "a string"),
    ],
)
def test_a_bad_field_is_named(engine, command, fields, field, cause):
    reply = engine.ask(command, **fields)
    assert reply["field"] == field
    assert field in reply["error"]
    assert cause in reply["error"]


BAD_LINES = {
    "not JSON, at column": b'{"id":1,}',
    "an object, not a list": b"[]",
    "UTF-16": '{"id": 1}'.encode("utf-16-le"),
    r"column 7 ('\xa01}')": '{"id":\xa01}'.encode(),
    "nested more than 32": b"[" * 500_000,
    "32 levels deep": b'{"id": 1, "moves": ' + b"[" * 32 + b"]" * 32 + b"}",
    "too many digits": b'{"id": ' + b"9" * 5000 + b"}",
    "longer than": b" " * (3 * wire.MAX_LINE) + b"{}",
    "id is missing": b'{"command": "version"}',
    "id must be": b'{"id": true, "command": "version"}',
}


@pytest.mark.parametrize("cause", BAD_LINES)
def test_a_bad_line_gets_one_error_and_the_engine_goes_on(engine, cause):
    engine.write(BAD_LINES[cause] + b"\n")
    reply = engine.receive()
    assert (reply["id"], reply["final"]) == (None, True)
    assert cause in reply["error"]
    assert engine.ask("version")["protocol"] == 1


def test_lines_as_editors_save_them(engine):
    engine.write('\ufeff{"id": "é", "command": "play", "move": " aq@1.IF"}\r\n \r\n\n'.encode())
    reply = engine.receive()
    assert (reply["id"], reply["ply"]) == ("é", 1)
    assert engine.ask("version")["protocol"] == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"], ids=ascii)
def test_a_file_in_any_encoding_even_a_byte_at_a_time(encoding, ending):
    class Trickle(io.BytesIO):
        def read1(self, size):
            return self.read(1)

    data = ending.join(["", '{"id": "é😀"}', "\t\xa0", "", '{"id": 2}']).encode(encoding)
    for stream in (io.BytesIO(data), Trickle(data)):
        messages = filter(None, map(wire.decode, wire.read_lines(stream)))
        assert list(messages) == [{"id": "é😀"}, {"id": 2}]


def test_a_reply_does_not_wait_for_more_input():
    with Engine(env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}) as engine:
        engine.write(b"{}\r")
        assert engine.receive()["field"] == "id"
        engine.write('{"id": "é", "command": "version"}\r'.encode())
        assert engine.receive()["id"] == "é"
        engine.write(b"x" * (wire.MAX_LINE + 1))
        assert "longer than" in engine.receive()["error"]
        assert engine.finish() == []


def test_a_line_may_reach_each_limit():
    nested = '{"a": ' + "[" * 31 + "]" * 31 + "}"
    (line,) = wire.read_lines(io.BytesIO(nested.ljust(wire.MAX_LINE).encode() + b"\r\n"))
    assert wire.decode(line) == json.loads(nested)


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
def test_with_little_memory_it_refuses_what_is_too_much_and_serves_the_rest():
    import resource

    with Engine("--threads", "256") as engine:
        assert engine.ask("choose", level=1)["move"]
        pages = int(Path(f"/proc/{engine.process.pid}/statm").read_text().split()[0])
        cap = pages * resource.getpagesize() + 100 * 2**20
        resource.prlimit(engine.process.pid, resource.RLIMIT_AS, (cap, cap))
        for _ in range(200):
            engine.write(b"[" * 2**20)
        engine.write(b"\n")
        assert "longer than" in engine.receive()["error"]
        assert "is illegal" in engine.ask("legal", moves=[960] * 200_000)["error"]
        assert engine.finish() == []


def test_a_search_waits_its_turn_when_no_more_threads_will_start(monkeypatch):
    start, allowed = threading.Thread.start, [True]

    def start_once(thread):
        if not allowed:
            raise RuntimeError("can't start new thread")
        allowed.pop()
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_once)
    monkeypatch.setattr(server, "GRACE_SECONDS", 0)
    replies = serve(*({"id": number, **ENDLESS} for number in range(3)), threads=3)
    assert [reply["cancelled"] for reply in replies] == [True] * 3
    assert "will not start a thread" in serve({"id": 1, **ENDLESS})[0]["error"]


SCALARS = st.sampled_from([None, True, 1, 960, 0.5, "quick", "AQ@1.if", MIDDLE.text(), 10**400])
VALUES = SCALARS | st.text(max_size=9) | st.floats() | st.lists(SCALARS, max_size=3)


@given(st.sampled_from(list(requests.FIELDS)), st.data())
def test_any_request_gets_one_final_reply_and_any_error_names_its_field(command, data):
    optional = dict.fromkeys(set(requests.FIELDS[command]) - {"seconds", "nodes"}, VALUES)
    fields = data.draw(st.fixed_dictionaries({}, optional=dict(sorted(optional.items()))))
    if command in ("choose", "analyse"):
        fields["nodes"] = 1
    (reply,) = [each for each in serve({"id": 1, "command": command, **fields}) if each["final"]]
    assert reply["id"] == 1
    assert "error" not in reply or reply["field"] in requests.FIELDS[command]


@posix_only
def test_ctrl_c_ends_it_during_a_search():
    with Engine(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as engine:
        engine.send(id=1, **ENDLESS, report_every=0)
        engine.receive()
        engine.process.send_signal(signal.SIGINT)
        # Python sees a signal that comes just as a read begins only once that read returns.
        with suppress(BrokenPipeError):
            os.write(engine.process.stdin.fileno(), b"\n")
        assert engine.process.wait(PATIENCE) == 130
        assert engine.process.stderr.read() == b"tilecode: interrupted\n"


@posix_only
def test_a_closed_output_ends_even_a_batch_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        done = subprocess.run(
            [*COMMAND, "--batch"],
            input=wire.encode({"id": 1, **ENDLESS, "report_every": 0}),
            stdout=pipe,
            stderr=subprocess.PIPE,
            timeout=PATIENCE,
        )
    assert (done.returncode, done.stderr) == (0, b"")


@posix_only
@pytest.mark.parametrize(("number", "name"), [(0, "input"), (1, "output")])
def test_a_stream_that_was_never_open_is_named(number, name):
    done = subprocess.run(
        COMMAND,
        input=b"{}",
        stderr=subprocess.PIPE,
        preexec_fn=lambda: os.close(number),
        timeout=PATIENCE,
    )
    assert (done.returncode, done.stderr.decode()) == (1, f"tilecode: standard {name} is closed\n")
