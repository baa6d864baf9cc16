"""The machine: a search in Python over a native call that evaluates all of a position's moves."""
