"""Fuzzes the bytes of a record file."""

import re

from play_on import essence, play_game

import tilecode as tc
from tilecode._formats.plain import describe_annotations


def check(data: bytes) -> int:
    """Returns how many games it accepted."""
    games, refusal = _read(data)
    for game in games:
        (again,) = tc.parse_games(game.record().encode())
        assert _contents(again) == _contents(game)
        play_game(game)
    if (text := _plain_text(data)) is not None:
        # Saved by another editor, it must give the same games, and fail in the same place.
        saved = "\ufeff" + re.sub(r"\r\n?|\n", "\r\n", text)
        others, other_refusal = _read(saved.encode("utf-16-le"))
        assert list(map(_contents, others)) == list(map(_contents, games))
        assert other_refusal == refusal
    return len(games)


def _read(data: bytes) -> tuple[list[tc.Game], str | None]:
    """The games before any fault, and the place of that."""
    games: list[tc.Game] = []
    try:
        games += tc.parse_games(data)
    except (tc.NotationError, tc.IllegalMoveError) as error:
        message = str(error)
    else:
        return games, None
    place = re.match(rf"game {len(games) + 1}, line [1-9]\d*", message)
    assert place, message
    assert message.isprintable(), ascii(message)
    assert len(message) < 1000, message
    return games, place[0]


def _contents(game: tc.Game) -> tuple[object, ...]:
    return essence(game), game.tags, describe_annotations(game)


def _plain_text(data: bytes) -> str | None:
    try:
        return None if b"\0" in data else data.decode()
    except UnicodeDecodeError:
        return None
