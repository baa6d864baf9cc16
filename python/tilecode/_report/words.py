"""The report's figures in words, for the page and the terminal. All of it is plain text."""

from __future__ import annotations

from tilecode._report.estimates import Figures, Interval
from tilecode._text import printable

VARIOUS = "various"
"""In place of a name, where the games of a file have different players."""

MECHANISMS = {
    "size_event": "AGENT EVENTS by size",
    "ring_event": "AGENT EVENTS by ring",
    "size_hack": "HACKS by size",
    "ring_hack": "HACKS by ring",
    "sub": "SUBs",
    "patch": "PATCHES",
    "pass": "PASSES",
    "write": "LINES that write",
}
SQUARE_MAPS = {
    "placed": "Tiles placed",
    "overwritten": "Tiles overwritten by the CODE",
    "burned": "Tiles burned",
    "hacked": "Tiles removed by HACKS",
    "subbed": "Tiles removed by SUBs",
    "left": "Tiles left at the end",
}
FAMILIES = {
    "capture": "Their tile beside yours becomes yours.",
    "defect": "Their tile beside another of theirs becomes yours.",
    "reshape": "Your tile beside theirs changes shape.",
    "renew": "Your tile beside theirs keeps its shape, so a copy can stand for a SUB.",
}


def number(value: float, form: str = ".1f") -> str:
    """With a true minus sign, and none before a zero."""
    text = format(value, form)
    return text.replace("-", "\N{MINUS SIGN}") if text.strip("+-0.%") else text.lstrip("+-")


def rate(value: float) -> str:
    """Keeps two digits of a rare event's rate."""
    return next(
        (f"{value:.{places}f}" for places in range(2, 10) if value >= 10 ** (1 - places)), "0"
    )


def percent(estimate: Interval, sign: str = "") -> tuple[str, str]:
    """The value and its interval, to enough places to tell the limits apart."""
    form = f"{sign}.{1 if estimate['high'] - estimate['low'] > 0.004 else 2}%"
    low, high = number(estimate["low"], form), number(estimate["high"], form)
    return number(estimate["value"], form), f"{low} to {high}"


def mechanism(found: Figures) -> list[str]:
    """Times a game, in all and for A and B; the share of games; and the first one's turn."""
    share = found["games_share"]
    return [
        *map(rate, [found["per_game"], *found["per_game_by_seat"]]),
        percent(share)[0] if share["value"] else "0",
        str(found["median_first_turn"] or "\N{EN DASH}"),
    ]


def verdict(folder: Figures) -> str:
    """Who is ahead, and the komi that would level it."""
    estimate, komi = folder["seats"]["a_score"], folder["komi"]
    value, interval = percent(estimate)
    ahead = "A" if estimate["low"] > 0.5 else "B" if estimate["high"] < 0.5 else None
    games = f"{folder['games']:,} game{'' if folder['games'] == 1 else 's'}"
    sentences = [
        f"A scores {value} ({interval}) in {games}:",
        f"{ahead} is ahead." if ahead else "neither side is shown to be ahead.",
    ]
    if komi["level"] == folder["rules"]["komi"]:
        sentences.append(f"The komi played, {komi['level']}, is the most level.")
    else:
        sentences.append(
            f"The most level komi is {komi['level']}"
            f"{'' if komi['allowed'] else ', which the rules do not allow'}:"
            f" A would score {percent(komi['a_score'])[0]}."
        )
    if folder["a"] != folder["b"] or folder["a"] == VARIOUS:
        sentences.append("The players differ, so this measures them as well as the seats.")
    if folder["forfeits"]:
        sentences.append(f"Forfeited, and left out: {folder['forfeits']:,}.")
    if folder["repeats"]:
        repeats = f"Repeats of an earlier game, which widen the intervals: {folder['repeats']:,}."
        sentences.append(repeats)
    if folder["partial"]:
        sentences.append(f"Not played from start to end, and left out: {folder['partial']:,}.")
    return " ".join(sentences)


def name(folder: Figures) -> str:
    return printable(folder["folder"])
