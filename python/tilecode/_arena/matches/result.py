"""A match's results: as figures, text, JSON, and tables and a plot for a notebook."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import asdict, astuple
from html import escape
from typing import TYPE_CHECKING, Any

from tilecode._arena import plots
from tilecode._arena.matches.anchor import Anchor, Rating, ratings
from tilecode._arena.matches.schedule import RoundRobin
from tilecode._arena.matches.scores import Hypothesis, Scoreboard, Standing
from tilecode._arena.ratings import Estimate, Sprt
from tilecode._game.game import Game
from tilecode._game.narrate import counted
from tilecode._game.pieces import PLAYERS, Player
from tilecode._game.rules import Rules
from tilecode._legacy.results import match_state
from tilecode._players.fixture import Forfeit, Played
from tilecode._players.openings import OWN, Openings
from tilecode._text import html_table, printable, text_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_Table = list[list[str]]
_MOST_PAIRINGS_SHOWN = 28  # In a notebook, until they are unfolded: those of eight players.


class Match:
    """What `match` found. `print` gives the command's tables, and a notebook adds a plot."""

    names: tuple[str, ...]
    """The players, in the order given."""
    rules: Rules
    seed: int
    openings: str
    """`own`, `random`, or the count and a digest of a file's."""
    own_picks: bool
    games: int
    """How many were played."""
    pairs: int
    """The distinct whole pairs, on which the intervals rest."""
    repeats: int
    """The pairs in which two players made the very moves of an earlier pair of theirs.

    They count in the scores like any other."""
    players: dict[str, Standing]
    """Each player against all the others."""
    pairings: dict[tuple[str, str], Standing]
    """The first of each two players against the second."""
    seats: dict[Player, Standing]
    """Each seat, whoever sat in it."""
    anchor: Anchor | None
    ratings: dict[str, Rating]
    """On the anchor's scale, for the players whom their results link to it."""
    llr: float
    """The SPRT's log-likelihood ratio."""
    verdict: Hypothesis | None
    """The hypothesis about the first player's lead that the SPRT accepted."""
    seconds: float
    interrupted: bool
    _board: Scoreboard

    __slots__ = tuple(__annotations__)

    def replay(self) -> Iterator[Game]:
        """The games, in order of number."""
        for played in self._board.games:
            fixture = self._board.schedule.fixture(played.number)
            game = fixture.begin(played.moves[len(fixture.opening.actions) :])
            if played.forfeit:
                played.forfeit.end(game)
            yield game

    def as_dict(self) -> dict[str, Any]:
        """What `tilecode match --json` prints."""
        board, sprt = self._board, self._board.sprt
        verdict = {"llr": self.llr, "verdict": self.verdict}
        return {
            "seed": self.seed,
            "rules": self.rules.text(),
            "openings": self.openings,
            "own_picks": self.own_picks,
            "games": self.games,
            "pairs": self.pairs,
            "repeats": self.repeats,
            "seconds": self.seconds,
            "players": [{"name": name} | _standing_dict(row) for name, row in self.players.items()],
            "pairings": [
                {"name": name, "opponent": opponent} | _standing_dict(row)
                for (name, opponent), row in self.pairings.items()
            ],
            "seats": {seat.name: _standing_dict(row) for seat, row in self.seats.items()},
            "forfeits": [
                {
                    "game": game.number,
                    "player": board.schedule.fixture(game.number).tags[game.forfeit.seat.name],
                    "seat": game.forfeit.seat.name,
                    "reason": game.forfeit.reason,
                }
                for game in board.games
                if game.forfeit
            ],
            "anchor": self.anchor and self.anchor[0],
            "ratings": {name: rating._asdict() for name, rating in self.ratings.items()},
            "sprt": sprt and asdict(sprt) | {"bounds": list(sprt.bounds)} | verdict,
            "interrupted": self.interrupted,
        }

    def plot(self) -> Figure:
        """Each player's score with its interval. It needs the `report` extra."""
        return plots.scores({name: row.overall for name, row in self._ranked()})

    def __str__(self) -> str:
        parts = [self._heading(), *map(text_table, self._tables()), *self._remarks()]
        return "\n\n".join(parts)

    def __repr__(self) -> str:
        scores = ", ".join(f"{name} {row.overall.score:.1%}" for name, row in self._ranked()[:4])
        return printable(f"<Match of {counted(self.games, 'game')}: {scores or 'no whole pair'}>")

    def _repr_html_(self) -> str:
        parts = [f"<p>{escape(text)}</p>" for text in (self._heading(), *self._remarks())]
        for table in self._tables():
            if table[0][0] == "pairing" and len(table) - 1 > _MOST_PAIRINGS_SHOWN:
                parts.append(f"<details><summary>Pairings</summary>{html_table(table)}</details>")
            else:
                parts.append(html_table(table))
        picture = plots.as_html(self.plot, "Each player's score") if self.pairs else ""
        return "".join(parts) + picture

    def __getstate__(self) -> dict[str, Any]:
        board, schedule = self._board, self._board.schedule
        return {
            "schedule": (schedule.players, schedule.seed, schedule.rules, schedule.digests),
            "openings": schedule.openings.saved(),
            "anchor": self.anchor,
            "sprt": board.sprt and astuple(board.sprt),
            "games": [(*game[:3], game.forfeit and tuple(game.forfeit)) for game in board.games],
            "seconds": self.seconds,
            "interrupted": self.interrupted,
        }

    def __setstate__(self, state: Any) -> None:
        state = match_state(state)
        players, seed, rules, digests = state["schedule"]
        schedule = RoundRobin(players, seed, rules, Openings.restored(state["openings"]), digests)
        board = Scoreboard(schedule, state["sprt"] and Sprt(*state["sprt"]))
        for number, actions, winner, forfeit in state["games"]:
            board.add(Played(number, actions, winner, forfeit and Forfeit(*forfeit)))
        self._take(board, state["anchor"], state["seconds"], state["interrupted"])

    def _take(
        self, board: Scoreboard, anchor: Anchor | None, seconds: float, interrupted: bool
    ) -> None:
        schedule, self._board = board.schedule, board
        self.names, self.rules, self.seed = schedule.names, schedule.rules, schedule.seed
        self.openings, self.own_picks = schedule.openings.name, schedule.openings == OWN
        self.anchor, self.seconds, self.interrupted = anchor, seconds, interrupted
        self.games, self.repeats = len(board.games), board.repeats
        self.pairs = len(board.pairs) - board.repeats
        self.players, self.pairings, self.seats = board.standings()
        leads = {two: row.overall for two, row in self.pairings.items()}
        self.ratings = ratings(anchor, leads) if anchor else {}
        self.llr, self.verdict = board.llr, board.verdict

    def _ranked(self) -> list[tuple[str, Standing]]:
        return sorted(self.players.items(), key=lambda item: -item[1].overall.score)

    def _heading(self) -> str:
        games = counted(self.games, "game")
        if not self.pairs:
            return f"{games}: there is no whole pair to rate."
        pairs = counted(self.pairs, "distinct pair" if self.repeats else "pair")
        return f"{games}, {pairs}, {self.seconds:.1f} s. Intervals are 95%."

    def _tables(self) -> Iterator[_Table]:
        if self.pairs:
            yield _table("player", self._ranked())
            if len(self.names) > 2:
                yield _table(
                    "pairing", [(" v ".join(two), row) for two, row in self.pairings.items()]
                )
            yield _table("seat", [(seat.name, row) for seat, row in self.seats.items()])
        if self.pairs and self.anchor:
            rows = [[printable(n), _rating_text(self.ratings.get(n))] for n, _ in self._ranked()]
            yield [["player", f"Elo, with {printable(self.anchor[0])} fixed"], *rows]

    def _remarks(self) -> Iterator[str]:
        if self.repeats:
            yield (
                f"{counted(self.repeats, 'pair')} repeated an earlier pair move for move. Repeats "
                "count in the scores, but the intervals are those of the distinct pairs alone. "
                "With --openings random, each pair is dealt a new CODE."
            )
        if (sprt := self._board.sprt) and self.pairs:
            lead = f"the lead of {printable(self.names[0])} is nearer"
            low, high = f"{sprt.elo0:g}", f"{sprt.elo1:g}"
            repeat = self._board.repeats_too_often
            verdicts = {
                "H0": f"H0 accepted: {lead} {low} Elo than {high}",
                "H1": f"H1 accepted: {lead} {high} Elo than {low}",
                None: "no verdict" + ": the players repeat their games" * repeat,
            }
            yield f"SPRT: {llr_text(sprt, self.llr)}, {verdicts[self.verdict]}."


def result_of(board: Scoreboard, anchor: Anchor | None, seconds: float, interrupted: bool) -> Match:
    result = Match()
    result._take(board, anchor, seconds, interrupted)
    return result


def llr_text(sprt: Sprt, llr: float) -> str:
    lower, upper = sprt.bounds
    return f"LLR {llr:.2f} [{lower:.2f}, {upper:.2f}]"


def _table(title: str, standings: list[tuple[str, Standing]]) -> _Table:
    seats = PLAYERS if standings[0][1].by_seat else ()
    rows = [[title, "W-D-L", "score", "Elo", *(f"as {seat}" for seat in seats), "forfeits"]]
    for name, row in standings:
        low, high = map(_elo_text, row.overall.elo_interval)
        rows.append(
            [
                printable(name),
                f"{row.wins}-{row.draws}-{row.losses}",
                str(row.overall),
                f"{_elo_text(row.overall.elo)} [{low}, {high}]",
                *(f"{row.by_seat[seat].score:.1%}" for seat in seats),
                str(row.forfeits),
            ]
        )
    return rows if any(row.forfeits for _, row in standings) else [cells[:-1] for cells in rows]


def _elo_text(elo: float) -> str:
    return f"{round(elo):+}" if math.isfinite(elo) else f"{elo:+}"


def _rating_text(rating: Rating | None) -> str:
    return "{:.0f} [{:.0f}, {:.0f}]".format(*rating) if rating else "out of reach"


def _standing_dict(row: Standing) -> dict[str, Any]:
    counts = ("games", "wins", "draws", "losses", "forfeits")
    by_seat = {f"as_{seat.name.lower()}": _estimate_dict(row.by_seat[seat]) for seat in row.by_seat}
    return {name: getattr(row, name) for name in counts} | _estimate_dict(row.overall) | by_seat


def _estimate_dict(estimate: Estimate) -> dict[str, Any]:
    # JSON has no infinity.
    elo, *interval = (
        elo if math.isfinite(elo) else None for elo in (estimate.elo, *estimate.elo_interval)
    )
    return {
        "score": estimate.score,
        "score_interval": [estimate.low, estimate.high],
        "elo": elo,
        "elo_interval": interval,
    }
