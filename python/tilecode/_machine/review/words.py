"""A review's figures in words, for the terminal and for an annotated record alike."""

from tilecode._game.pieces import Player
from tilecode._machine.review.result import Review, Verdict, accuracies


def percent(chance: float) -> str:
    """Rounding never makes a chance look certain."""
    text = f"{chance:.0%}"
    return text if chance in (0, 1) else {"0%": "<1%", "100%": ">99%"}.get(text, text)


def tell_cost(verdict: Verdict) -> str:
    return (
        f"{verdict.player}'s chance falls from {percent(verdict.best.chance)} to "
        f"{percent(verdict.played.chance)}, and it costs {verdict.points_lost:.1f} points."
    )


def tell_accuracy(review: Review, player: Player) -> str:
    found = accuracies(review, player)
    if (whole := found.pop("game")) is None:
        return f"{player} chose no move."
    parts = (f"{each:.0f} in the {part}" for part, each in found.items() if each is not None)
    return f"{player}'s accuracy is {whole:.0f}: {' and '.join(parts)}."
