"""The error that tells the page why a request was not carried out."""

from enum import Enum, auto

from tilecode._core import TilecodeError


class Why(Enum):
    """The kinds of refusal. Any other TilecodeError counts as INVALID."""

    MALFORMED = auto()  # The page would never send this.
    INVALID = auto()  # What the player gave is wrong.
    FORBIDDEN = auto()  # This link, or this visitor, may not.
    MISSING = auto()
    NOT_NOW = auto()  # The game is not in a state for it.
    TOO_MANY = auto()
    DAMAGED = auto()
    BOT_FAILED = auto()
    BUSY = auto()
    TOO_SLOW = auto()
    NOT_STORED = auto()


class RefusalError(TilecodeError):
    def __init__(self, why: Why, message: str) -> None:
        super().__init__(message)
        self.why = why


class AbandonedError(RefusalError):
    """A search was given up, because its game changed or nobody has it open."""
