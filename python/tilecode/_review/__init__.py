"""Grades a game's moves (`grade`), says why the bad ones were bad (`reason`), and holds both."""

from tilecode._review.grade import review
from tilecode._review.reason import Reason
from tilecode._review.result import Review, Verdict

__all__ = ["Reason", "Review", "Verdict", "review"]
