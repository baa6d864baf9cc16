"""Many games as NumPy arrays, for learners."""
