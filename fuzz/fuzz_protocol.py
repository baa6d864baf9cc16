"""Fuzzes the input of `tilecode engine`, served in this process with short searches."""

import io
import json
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any

from play_on import play_position

import tilecode as tc
from tilecode._formats.encoding import to_text, wide_encoding
from tilecode._machine.search import Limits
from tilecode._players.protocol import client, requests, server, wire
from tilecode._players.protocol.wire import Message

_MOST_NODES = 1500


class _Hasty(tc.Machine):
    def _limits(self, *given: Any) -> Limits:
        limits = super()._limits(*given)
        return replace(limits, nodes=min(limits.nodes, _MOST_NODES))


class _Trickle(io.BytesIO):
    """Gives a few bytes at a time, as a pipe may."""

    def read1(self, size: int | None = -1, /) -> bytes:
        return self.read(1 + self.tell() % 61)


def check(data: bytes) -> int:
    """Returns how many requests it carried out."""
    written: list[bytes] = []
    engine = server.Server(written.append, _Hasty(1), threads=2, batch=len(data) % 2 == 0)
    engine.serve(_Trickle(data))
    assert all(re.fullmatch(rb"[ -\x7f]+\n", line) for line in written)
    replies = [json.loads(line, parse_constant=_not_json) for line in written]
    finals = [reply for reply in replies if reply["final"]]

    lines = _lines(data)
    assert len(finals) == len(lines)
    sent = [each for each in map(_with_an_id, lines) if each]
    asked = Counter(request["id"] for request in sent)
    assert not Counter(reply["id"] for reply in finals if reply["id"] is not None) - asked
    for request in sent:
        if asked[request["id"]] == 1:
            *partial, final = [reply for reply in replies if reply["id"] == request["id"]]
            assert final["final"]
            assert not any(reply["final"] for reply in partial)
            if "error" not in final:
                _check_result(requests.Request(request), final)
    for reply in finals:
        if "error" in reply:
            assert not reply["error"].startswith("the engine"), reply
            assert len(reply["error"]) < 3000, reply

    for line in lines:  # The same bytes, as a bot's replies.
        with suppress(tc.TilecodeError):
            client._final_reply(line, 1)
    return sum("error" not in reply for reply in finals)


def _not_json(word: str) -> None:
    raise AssertionError(f"a reply holds {word}")


def _lines(data: bytes) -> list[bytes]:
    """Those that are not blank, found without `read_lines`."""
    if len(data) >= 4 and (wide := wide_encoding(data)):
        data = data.decode(wide, errors="replace").encode()
    return [line for line in data.splitlines() if to_text(line).removeprefix("\ufeff").strip()]


def _with_an_id(line: bytes) -> Message | None:
    try:
        message = wire.decode(line)
        requests.Request(message or {}).identifier("id")
    except tc.TilecodeError:
        return None
    return message


def _check_result(request: requests.Request, reply: Message) -> None:
    command = request.command()
    if command in ("version", "cancel"):
        return
    position = request.game().position
    if command == "legal":
        assert reply["actions"] == position.legal_actions().tolist()
    elif command == "evaluate":
        assert 0 <= reply["chance"] <= 1
    elif command == "review":
        moves = [str(move) for move in request.game().moves]
        graded = [verdict["move"] for verdict in reply["verdicts"]]
        assert graded == (moves if reply["complete"] else moves[: len(graded)])
    elif command == "play":
        position = position.play(request.move())
        assert reply["trace"]
    else:
        among = request.among(position) or position.legal_moves()
        lines = [[reply["move"]]] if command == "choose" else [x["moves"] for x in reply["lines"]]
        assert lines
        for moves in lines:
            assert tc.Move(moves[0]) in among
            game = tc.Game(position)
            for move in moves:
                game.play(move)
    if "position" in reply:
        assert reply["position"] == position.text()
    play_position(position)
