"""Fits the networks to a set of rules by self-play: `tilecode train`."""

MINUTES = 5
"""How long a run takes, unless it is told otherwise."""
