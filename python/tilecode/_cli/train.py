"""`tilecode train`."""

from __future__ import annotations

import json
import math
import os
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tilecode._checks import MAX_SEED, whole_number
from tilecode._cli import runs
from tilecode._core import TilecodeError
from tilecode._formats.files import write_whole
from tilecode._game.rules import Rules
from tilecode._machine.weights import Weights, shipped
from tilecode._runs.interrupts import StopSignals
from tilecode._text import printable

if TYPE_CHECKING:
    from tilecode._machine.train.training import RulesSource

MAX_MINUTES = 100_000


def train(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the weights.")],
    rules: runs.RulesOption = "standard",
    minutes: Annotated[
        float, typer.Option(metavar="M", help="How long to take, with the closing match.")
    ] = 5,
    weights: Annotated[
        Path | None,
        typer.Option(
            "--weights", "--from", metavar="FILE", help="Start from these.  [default: the shipped]"
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="Chooses the games' CODES.")] = 0,
    workers: runs.WorkersOption = None,
    force: runs.ForceOption = False,
    as_json: runs.JsonOption = False,
) -> None:
    """Fit the machine to some rules by self-play, and write a weights file."""
    settings = Rules.from_text(rules)
    if not 0 < minutes <= MAX_MINUTES:
        raise TilecodeError(f"minutes must be above 0 and at most {MAX_MINUTES:,}, not {minutes}")
    start = shipped() if weights is None else Weights.load(weights)
    if out.exists() and not force and not (weights and out.samefile(weights.expanduser())):
        raise TilecodeError(f"{out} already exists; choose another name, or use --force")
    with StopSignals() as stop:
        result = fit(start, lambda _: settings, 60 * minutes, out, stop, seed, workers)
    result["rules"] = settings.text()
    print(json.dumps(result) if as_json else described(result))
    stop.check(result)


def fit(
    start: Weights,
    rules: RulesSource,
    seconds: float,
    out: Path,
    stop: StopSignals,
    seed: int = 0,
    workers: int | None = None,
) -> dict[str, Any]:
    """Train until the time is up or a signal comes. `out` always holds the best weights so far."""
    # The workers take every core, so threads that NumPy started would only wait for each other.
    for library in ("OPENBLAS", "MKL", "OMP"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    from tilecode._arena.ratings import Estimate
    from tilecode._machine.train.training import Training, work
    from tilecode._runs.pool import Pool
    from tilecode._runs.progress import progress_for
    from tilecode._runs.run import worker_count
    from tilecode._runs.runner import Call

    workers = worker_count(workers)
    training = Training(start, rules, seconds, whole_number("seed", seed, 0, MAX_SEED), workers)
    saved, shown, total = start, 0, math.ceil(seconds)
    write_whole(out, saved.to_bytes())
    with (
        progress_for(True, total, "seconds") as progress,
        closing(Pool(Call(work), workers, stop, progress.say)) as pool,
    ):
        for tasks in (training.lessons(), training.closing_match()):
            for task, result in pool.results(tasks):
                training.take(task, result)
                best = training.best
                if best.weights != saved:
                    write_whole(out, (saved := best.weights).to_bytes())
                progress.note(
                    f"({training.games:,} games; the best so far scores {best.score:.0%})"
                )
                progress.advance((now := min(total, int(training.elapsed))) - shown)
                shown = now
    best = training.best
    summary: dict[str, Any] = {"out": str(out), "games": training.games, "match": None}
    summary |= {"seconds": round(training.elapsed, 1), "is_changed": best.weights != start}
    if best.pairs:
        score = Estimate.of(best.pairs)
        summary["match"] = {"games": 2 * len(best.pairs), "nodes": best.nodes}
        summary["match"] |= {"score": score.score, "low": score.low, "high": score.high}
    return summary


def described(result: dict[str, Any]) -> str:
    out, match = printable(result["out"]), result["match"]
    played = f"after {result['games']:,} games in {result['seconds'] / 60:.1f} minutes"
    if not result["is_changed"]:
        return f"Wrote {out} with the weights that it began with: none did better {played}."
    return (
        f"Wrote {out} {played}.\n"
        f"Against the weights that it began with, it scores {match['score']:.1%} "
        f"(95% interval {match['low']:.1%} to {match['high']:.1%}) "
        f"in {match['games']:,} games at {match['nodes']:,} nodes a move."
    )
