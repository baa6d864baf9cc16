"""Why one line is worse than another, told only from what their traces hold.

Each frame is put under a heading, such as "the opponent's AGENT EVENTS", with what it is worth to
the mover. The reason is the heaviest frame under the heading where the lines differ most. So
something that happens whichever move is played is never blamed on the move.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tilecode._game.frame import Frame
from tilecode._game.game import Game
from tilecode._game.move import Move
from tilecode._game.narrate import counted, listed
from tilecode._game.pieces import Player
from tilecode._game.position import Position
from tilecode._machine.review.effects import subject, tell
from tilecode._machine.review.prospects import PROSPECTS
from tilecode._machine.review.story import Story
from tilecode._machine.review.uses import gains, lets

_MISSES = "misses this:"
_MOVES_SPELLED_OUT = 3


@dataclass(frozen=True, slots=True)
class Reason:
    """A sentence, and the means to watch it happen."""

    text: str
    moves: tuple[Move, ...]
    """The line that shows it: the refutation or, for a missed gain, the better move's line."""
    frames: tuple[Frame, ...]
    """The frames that the sentence tells of, in a Game that plays `moves` from the position."""

    @property
    def is_missed_gain(self) -> bool:
        """Whether it tells of what the better move gains, and not of what the played one loses."""
        return self.text.partition(" ")[2].startswith(_MISSES)

    def as_dict(self) -> dict[str, Any]:
        """As plain values, ready for JSON."""
        return {
            "text": self.text,
            "missed_gain": self.is_missed_gain,
            "moves": [str(move) for move in self.moves],
            "frames": [
                {"address": frame.address, "op": frame.op, "squares": list(frame.squares)}
                for frame in self.frames
            ],
        }

    def __str__(self) -> str:
        return self.text


def concrete_reason(
    position: Position, played: Sequence[Move], better: Sequence[Move], least: float = 0
) -> Reason | None:
    """A loss that the better line avoids or a gain that the played one misses, above `least`."""
    bad, good = Story(position, played), Story(position, better)
    headings = sorted({swing.heading for swing in bad.swings + good.swings})
    shortfalls = {heading: good.total(heading) - bad.total(heading) for heading in headings}
    heading = max(headings, key=shortfalls.__getitem__, default=None)
    if heading is None or shortfalls[heading] <= max(least, 0):
        return None
    is_gain = heading[1]
    story, other = (good, bad) if is_gain else (bad, good)
    shared = {other.frames[swing.at].text for swing in other.swings}
    swing = max(
        (swing for swing in story.swings if swing.heading == heading),
        key=lambda swing: (story.frames[swing.at].text not in shared, abs(swing.worth)),
    )
    clause, frames = tell(story, swing.at, story.mover if is_gain else story.mover.opponent)
    return _reason(story, clause, frames, is_missed=is_gain)


def quiet_reason(position: Position, played: Sequence[Move], better: Sequence[Move]) -> Reason:
    """For lines with no `concrete_reason`: how what they leave behind differs."""
    bad, good = Story(position, played), Story(position, better)
    me, end = bad.mover, bad.frames[-1]
    if reason := _prospect_reason(bad, good):
        return reason
    for story, user in ((bad, me.opponent), (good, me)):
        if (patch := story.frames[0]).op == "PATCH":
            return _reason(story, _tell_line(patch, user), [patch], is_missed=story is good)
    # The difference may show earlier in the lines, before the replies hide it.
    for length in range(min(len(played), len(better)), 0, -1):
        stories = Story(position, played[:length]), Story(position, better[:length])
        if reason := _prospect_reason(*stories):
            return reason
    clause = (
        f"{me} has {counted(end.points[me], 'point')} to {me.opponent}'s "
        f"{end.points[me.opponent]}; the machine's preference for {better[0]} rests on its "
        "judgement of what follows"
    )
    return _reason(bad, clause, [end], is_missed=False)


def pick_reason(
    position: Position, picks: Sequence[Move], better: Move, games: Sequence[Game]
) -> Reason:
    """What a LINE will let the other player do, once `picks` have finished the CODE.

    `games` go on from there. A pick can spoil its own LINE, or leave open the LINE of the better
    pick or of the reply. The one to blame is the first of these that serves the other player.
    """
    story = Story(position, picks)
    other = story.mover.opponent
    finishing = {frame.line: frame for frame in story.frames if frame.op == "PICK"}
    suspects = [move.line for move in (picks[0], better, *picks[1:2]) if move.line]
    gained = {number: gains(games, number, other) for number in suspects}

    def harm(number: int) -> tuple[bool, bool]:
        then = story.game.position.code[number - 1].then
        is_plain = finishing[number].ply == position.ply  # The pick itself finished it.
        return bool(then and then.colour is other), is_plain or gained[number].is_any

    number = max(suspects, key=harm)
    told = [_tell_line(finishing[number], other), gained[number].sentence(other)]
    return _reason(story, ". ".join(filter(None, told)), [finishing[number]], is_missed=False)


def _prospect_reason(bad: Story, good: Story) -> Reason | None:
    """Something that the played line leaves the opponent more of, or the better line the mover."""
    if bad.game.is_over or good.game.is_over:
        return None
    for prospect in PROSPECTS:
        for player, story, other in ((bad.mover.opponent, bad, good), (bad.mover, good, bad)):
            amount, clause = prospect(story.game.position, player)
            if amount and amount > prospect(other.game.position, player)[0]:
                return _reason(story, clause, [story.frames[-1]], is_missed=story is good)
    return None


def _reason(story: Story, clause: str, frames: Sequence[Frame], is_missed: bool) -> Reason:
    """The clause, led by the moves that come before it."""
    made = [frame for frame in story.frames if frame.move and frame.ply <= frames[-1].ply]
    earlier = list(map(subject, made[:-1] if clause.startswith(subject(frames[0])) else made))
    if len(earlier) > _MOVES_SPELLED_OUT:
        earlier[1:] = [f"{len(earlier) - 1} more {'picks' if made[0].op == 'PICK' else 'moves'}"]
    text = f"after {listed(earlier)}, {clause}." if earlier else f"{clause}."
    if is_missed:
        text = f"{story.mover} {_MISSES} {text}"
    return Reason(text[0].upper() + text[1:], tuple(story.game.moves[: len(made)]), tuple(frames))


def _tell_line(frame: Frame, user: Player) -> str:
    """What the LINE that a pick finished, or a PATCH changed, lets a player do."""
    assert frame.line is not None
    line = frame.code[frame.line - 1]
    return f"LINE {frame.line} reads {line}. That {lets(line, user)}"
