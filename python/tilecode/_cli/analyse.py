"""`tilecode analyse`."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from tilecode._analysis.rows import Reviewer
from tilecode._analysis.sources import is_source
from tilecode._cli import runs
from tilecode._cli.source import Number, Place, Ply, Source, WeightsOption, load
from tilecode._core import TilecodeError
from tilecode._extras import require
from tilecode._formats.files import write_whole
from tilecode._formats.output import encoded, require_new
from tilecode._formats.read import read_games
from tilecode._game.game import Game
from tilecode._game.narrate import counted
from tilecode._game.pieces import PLAYERS
from tilecode._game.position import Position
from tilecode._machine.machine import TOP_LEVEL, Machine, Variation
from tilecode._machine.review import Review, Verdict, annotate, review
from tilecode._machine.review.grade import DEFAULT_LEVEL, default_level
from tilecode._machine.review.result import GRADES, describe_variation
from tilecode._machine.review.words import percent, tell_accuracy, tell_cost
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
        typer.Option(
            metavar="PATH",
            help="A record to write the review into; with --all, the Parquet folder to make "
            "or resume.",
        ),
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(metavar="W", help="With --all: processes that review.  [default: one a core]"),
    ] = None,
    cluster: runs.ClusterOption = None,
    force: runs.ForceOption = False,
) -> None:
    """Give the best lines in a position, or grade every move of a game, or of all games."""
    review_level = default_level(seconds) if level is None else level
    if force and (every_game or out is None):
        raise typer.BadParameter("--force needs --out FILE, without --all")
    if every_game:
        if out is None or str(out) == "-":
            raise typer.BadParameter("--all needs --out FOLDER")
        if out.suffix.lower() == ".tcg" and not out.is_dir():
            raise typer.BadParameter("--all writes a folder; leave it out to annotate one game")
        if (game, number, ply) != (None, None, None):
            raise typer.BadParameter("--all cannot go with --game, --number or --ply")
        machine = Machine(review_level, weights=weights)
        _review_all(source, out, Reviewer(machine, seconds, nodes), workers, cluster, as_json)
        return
    if (workers, cluster) != (None, None):
        raise typer.BadParameter("--workers and --cluster need --all")
    to_stdout = runs.takes_standard_output(out, as_json)
    found = load(source, game, number, ply)
    if isinstance(found, Game):
        reviewer = Reviewer(Machine(review_level, weights=weights, threads=None), seconds, nodes)
        if out is None or to_stdout:
            graded = _review_with_bar(found, reviewer)
        else:
            graded = _review_into(out, force, source, found, reviewer)
        if to_stdout:
            typer.echo(encoded(annotate(found, graded).record(), is_first=True), nl=False)
        elif as_json:
            print(json.dumps({"tags": found.tags, "result": found.result, **graded.as_dict()}))
        else:
            print(*_review_rows(found, graded), sep="\n")
        return
    if out is not None:
        raise typer.BadParameter("--out is for a game, and this is a position")
    machine = Machine(TOP_LEVEL if level is None else level, weights=weights, threads=None)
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


def _review_into(out: Path, force: bool, source: str, game: Game, reviewer: Reviewer) -> Review:
    """Whatever would keep the file from being written is found before the review."""
    from tilecode._runs.store import Store

    with Store(out, "file", "analyse"):
        require_new(out, force)
        if is_source(out, source) and not _holds_one_game(out):
            raise TilecodeError(f"{out} holds more than this game; choose another name with --out")
        graded = _review_with_bar(game, reviewer)
        write_whole(out, encoded(annotate(game, graded).record(), is_first=True))
    return graded


def _holds_one_game(file: Path) -> bool:
    try:
        return len(list(islice(read_games(file), 2))) == 1
    except TilecodeError:
        return False


def _review_with_bar(game: Game, reviewer: Reviewer) -> Review:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Reviewing", total=len(game.moves))
        return review(
            game,
            reviewer.machine,
            seconds=reviewer.seconds,
            nodes=reviewer.nodes,
            on_progress=lambda *_: bar.advance(task),
        )


def _moves(line: Variation) -> str:
    return " ".join(map(str, line.moves))


def _line_rows(position: Position, lines: Sequence[Variation]) -> Iterator[str]:
    yield position.status
    if lines:
        yield f"\n {position.mover}'s chance   lead      nodes  line"
    for line in lines:
        chance = _PROVEN[line.chance] if line.is_proven else percent(line.chance)
        yield f"{chance:>11}{line.points:>+7.1f}{line.nodes:>11,}  {_moves(line)}"


def _review_rows(game: Game, graded: Review) -> Iterator[str]:
    yield "ply  move          grade       A's chance after"
    for verdict, chance in zip(graded.verdicts, graded.chances[1:], strict=True):
        move = f"{verdict.player} {verdict.move}"
        bar = "#" * round(20 * chance)
        graph = f"{percent(chance):>4} |{bar:<20}|"
        yield f"{verdict.position.ply:>3}  {move:<14}{verdict.grade:<12}{graph}"
        if verdict.reason:
            yield from _fault_rows(verdict)
    yield "\n " + "".join(f"{grade:>{len(grade) + 2}}" for grade in GRADES)
    for player in PLAYERS:
        counts = "".join(f"{n:>{len(grade) + 2}}" for grade, n in graded.counts(player).items())
        yield f"{player}{counts}  {printable(game.tags.get(player.name, ''))}".rstrip()
    yield ""
    yield from (tell_accuracy(graded, player) for player in PLAYERS)


def _fault_rows(verdict: Verdict) -> Iterator[str]:
    for text in (
        tell_cost(verdict),
        str(verdict.reason),
        f"Played: {_moves(verdict.played)}",
        f"Better: {_moves(verdict.best)}",
    ):
        yield from textwrap.wrap(text, _WIDTH, initial_indent=" " * 7, subsequent_indent=" " * 9)
