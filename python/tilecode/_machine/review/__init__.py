"""Grades a game's moves (`grade`), says why the bad ones were bad (`reason`), and holds both."""

from tilecode._machine.review.annotate import annotate
from tilecode._machine.review.grade import review
from tilecode._machine.review.reason import Reason
from tilecode._machine.review.result import Review, Verdict

__all__ = ["Reason", "Review", "Verdict", "annotate", "review"]
