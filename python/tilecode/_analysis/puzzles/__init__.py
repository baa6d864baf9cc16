"""Puzzles: `ideas` tests a position, `find` searches a game, and `run` does a whole source."""
