"""Self-play over a grid of settings, to see which make a good game."""
