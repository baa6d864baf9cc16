"""What a training run did."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from tilecode._text import printable


@dataclass(frozen=True)
class TrainingSummary:
    """What `train` did. `print` gives the command's text."""

    out: str
    rules: str
    games: int
    """That it learned from. Like `seconds`, it includes those before any earlier stop."""
    seconds: float
    is_written: bool
    """False if it was stopped before it had anything to put in place of an older file."""
    is_changed: bool
    """Whether it wrote other weights than it began with."""
    match: dict[str, Any] | None
    """Their latest match against those: `games`, `nodes`, `score`, `low` and `high`."""
    interrupted: bool

    def as_dict(self) -> dict[str, Any]:
        """What `tilecode train --json` prints."""
        return asdict(self)

    def __str__(self) -> str:
        out, match = printable(self.out), self.match
        played = f"after {self.games:,} games in {self.seconds / 60:.1f} minutes"
        if self.is_changed:
            lines = [f"Wrote {out} {played}."]
        elif self.is_written:
            lines = [f"Wrote {out} with the weights that it began with: none did better {played}."]
        else:
            lines = [f"Left {out} as it was: no weights had passed a trial {played}."]
        if self.is_changed and match:
            lines.append(
                f"Against the weights that it began with, it scores {match['score']:.1%} "
                f"(95% interval {match['low']:.1%} to {match['high']:.1%}) "
                f"in {match['games']:,} games at {match['nodes']:,} nodes a move."
            )
        return "\n".join(lines + ["The same command goes on from here."] * self.interrupted)
