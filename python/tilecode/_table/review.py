"""A finished game's review as the page draws it."""

from collections.abc import Callable

from tilecode._game.game import Game
from tilecode._game.pieces import PLAYERS
from tilecode._machine.machine import Machine, varied
from tilecode._machine.review import Verdict, review
from tilecode._machine.review.grade import default_level
from tilecode._machine.review.result import accuracies
from tilecode._machine.search import Cancel
from tilecode._table.puzzles import from_mistake, to_token
from tilecode._table.refusals import RefusalError, Why
from tilecode._table.saved import Saved
from tilecode._table.views import Json, frame_views


def review_view(
    machine: Machine, saved: Saved, progress: Callable[[int, int], object], cancel: Cancel
) -> Json:
    found = review(
        saved.game, varied(machine, level=default_level(None)), on_progress=progress, cancel=cancel
    )
    if not found.is_complete:
        raise RefusalError(
            Why.TOO_SLOW, "the review ran out of time; try again when the machine is less busy"
        )
    is_guided = saved.mode == "guide"
    chosen = (
        verdict
        for verdict in found.mistakes
        if not saved.is_random_pick(verdict.position)
        and not (is_guided and saved.is_person(verdict.player))
    )
    return {
        "firstPly": saved.game.start.ply,
        "chances": found.chances,
        "accuracy": {player.name: accuracies(found, player) for player in PLAYERS},
        "mistakes": [_mistake_view(verdict) for verdict in chosen],
        "note": "The guide chose your moves, so only B's are judged." if is_guided else "",
    }


def _mistake_view(verdict: Verdict) -> Json:
    reason, position = verdict.reason, verdict.position
    assert reason is not None  # Every mistake has one.
    line = Game(position)
    for move in reason.moves:
        line.play(move)
    # The line stops on the frame that the reason is about, so that it stays lit.
    frames = [frame for frame in line.trace if frame.address >= reason.frames[-1].address]
    return {
        "ply": position.ply,
        "turn": position.turn,
        "player": verdict.player.name,
        "move": str(verdict.move),
        "grade": verdict.grade,
        "chanceLost": verdict.chance_lost,
        "pointsLost": verdict.points_lost,
        "isMissedGain": reason.is_missed_gain,
        "better": str(verdict.best.moves[0]),
        "reason": reason.text,
        "puzzle": to_token(from_mistake(verdict)),
        "frames": frame_views(frames, position),
    }
