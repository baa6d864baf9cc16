"""Learns the evaluation from self-play: `python -m tilecode._machine.fit --help`."""
