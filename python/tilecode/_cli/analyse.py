"""`tilecode analyse`."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from tilecode._analysis.rows import Reviewer
from tilecode._cli import runs
from tilecode._cli.source import Number, Place, Ply, Source, WeightsOption, load
from tilecode._extras import require
from tilecode._game.game import Game
from tilecode._game.narrate import counted
from tilecode._game.pieces import PLAYERS
from tilecode._game.position import Position
from tilecode._machine.machine import TOP_LEVEL, Machine, Variation
from tilecode._machine.review import Review, Verdict, review
from tilecode._machine.review.grade import DEFAULT_LEVEL, default_level
from tilecode._machine.review.result import GRADES, describe_variation
from tilecode._text import as_typed, printable

_WIDTH = 79
_PROVEN = {0: "proven loss", 0.5: "proven draw", 1: "proven win"}


def analyse(
    source: Source,
    game: Place = None,
    ply: Ply = None,
    lines: Annotated[
        int, typer.Option(min=1, metavar="N", help="How many lines to give for a position.")
    ] = 3,
    level: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help=f"The machine's level; else {TOP_LEVEL}, or {DEFAULT_LEVEL} for a game without "
            "--seconds.",
        ),
    ] = None,
    seconds: Annotated[
        float | None,
        typer.Option(metavar="S", help="The most time for each search."),
    ] = None,
    nodes: Annotated[
        int | None,
        typer.Option(metavar="N", help="Nodes for each search, in place of the level's."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
    number: Number = None,
    weights: WeightsOption = None,
    every_game: Annotated[
        bool, typer.Option("--all", help="Review every game of the file or folder into --out.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="With --all: the Parquet folder to make or resume."),
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(metavar="W", help="With --all: processes that review.  [default: one a core]"),
    ] = None,
    cluster: runs.ClusterOption = None,
) -> None:
    """Give the best lines in a position, or grade every move of a game, or of all games."""
    review_level = default_level(seconds) if level is None else level
    if every_game:
        if out is None or str(out) == "-":
            raise typer.BadParameter("--all needs --out FOLDER")
        if (game, number, ply) != (None, None, None):
            raise typer.BadParameter("--all cannot go with --game, --number or --ply")
        machine = Machine(review_level, weights=weights)
        _review_all(source, out, Reviewer(machine, seconds, nodes), workers, cluster, as_json)
        return
    if (out, workers, cluster) != (None, None, None):
        raise typer.BadParameter("--out, --workers and --cluster need --all")
    found = load(source, game, number, ply)
    if isinstance(found, Game):
        machine = Machine(review_level, weights=weights)
        graded = _review_with_bar(found, machine, seconds, nodes)
        if as_json:
            print(json.dumps({"tags": found.tags, "result": found.result, **graded.as_dict()}))
        else:
            print(*_review_rows(found, graded), sep="\n")
        return
    machine = Machine(TOP_LEVEL if level is None else level, weights=weights)
    best = [] if found.is_over else machine.analyse(found, lines, seconds=seconds, nodes=nodes)
    if as_json:
        mover = None if found.mover is None else found.mover.name
        described = list(map(describe_variation, best))
        print(json.dumps({"position": found.text(), "mover": mover, "lines": described}))
    else:
        print(*_line_rows(found, best), sep="\n")


def _review_all(
    source: str,
    out: Path,
    reviewer: Reviewer,
    workers: int | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    require("parquet", "pyarrow")
    runs.use_system_allocator()
    from tilecode._analysis.run import Totals, review_all
    from tilecode._runs.interrupts import Interrupted

    def show(totals: Totals, interrupted: bool) -> None:
        name = as_typed(out)
        if as_json:
            print(
                json.dumps(
                    {"out": name, **asdict(totals), "skipped": 0, "interrupted": interrupted}
                )
            )
            return
        held = counted(totals.kept + totals.games, "game")
        print(
            f"Reviewed {counted(totals.moves, 'move')} of {counted(totals.games, 'game')} in "
            f"{totals.seconds:.1f} s. {printable(name)} holds {held}; --number K opens game K."
        )

    try:
        totals = review_all(source, out, reviewer, workers, cluster)
    except Interrupted as interruption:
        show(interruption.result, interrupted=True)
        raise
    show(totals, interrupted=False)


def _review_with_bar(
    game: Game, machine: Machine, seconds: float | None, nodes: int | None
) -> Review:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Reviewing", total=len(game.moves))
        return review(
            game, machine, seconds=seconds, nodes=nodes, on_progress=lambda *_: bar.advance(task)
        )


def _moves(line: Variation) -> str:
    return " ".join(map(str, line.moves))


def _percent(chance: float) -> str:
    """Rounding never makes a chance look certain."""
    text = f"{chance:.0%}"
    return text if chance in (0, 1) else {"0%": "<1%", "100%": ">99%"}.get(text, text)


def _line_rows(position: Position, lines: Sequence[Variation]) -> Iterator[str]:
    yield position.status
    if lines:
        yield f"\n {position.mover}'s chance   lead      nodes  line"
    for line in lines:
        chance = _PROVEN[line.chance] if line.is_proven else _percent(line.chance)
        yield f"{chance:>11}{line.points:>+7.1f}{line.nodes:>11,}  {_moves(line)}"


def _review_rows(game: Game, graded: Review) -> Iterator[str]:
    yield "ply  move          grade       A's chance after"
    for verdict, chance in zip(graded.verdicts, graded.chances[1:], strict=True):
        move = f"{verdict.player} {verdict.move}"
        bar = "#" * round(20 * chance)
        graph = f"{_percent(chance):>4} |{bar:<20}|"
        yield f"{verdict.position.ply:>3}  {move:<14}{verdict.grade:<12}{graph}"
        if verdict.reason:
            yield from _fault_rows(verdict)
    yield "\n " + "".join(f"{grade:>{len(grade) + 2}}" for grade in GRADES)
    for player in PLAYERS:
        counts = "".join(f"{n:>{len(grade) + 2}}" for grade, n in graded.counts(player).items())
        yield f"{player}{counts}  {printable(game.tags.get(player.name, ''))}".rstrip()


def _fault_rows(verdict: Verdict) -> Iterator[str]:
    for text in (
        f"{verdict.player}'s chance falls from {_percent(verdict.best.chance)} to "
        f"{_percent(verdict.played.chance)}, and it costs {verdict.points_lost:.1f} points.",
        str(verdict.reason),
        f"Played: {_moves(verdict.played)}",
        f"Better: {_moves(verdict.best)}",
    ):
        yield from textwrap.wrap(text, _WIDTH, initial_indent=" " * 7, subsequent_indent=" " * 9)
