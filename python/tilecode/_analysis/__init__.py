"""Runs over every game of a file or folder: reviews into Parquet (`run`), and `puzzles`."""
