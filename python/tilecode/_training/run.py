"""A training run.

Workers play games with the latest weights while another learns from earlier games. Now and then
the latest weights play a trial against those that the run began with. At the end, the best are
calibrated and play a closing match.
"""

from __future__ import annotations

import math
import os
import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle
from numbers import Real
from pathlib import Path
from typing import Any

from tilecode._arena.matches.run import match
from tilecode._checks import MAX_SEED, instance, whole_number
from tilecode._core import TilecodeError
from tilecode._game.rules import RulesLike, to_rules
from tilecode._machine.machine import LEVEL_NODES, machine_with
from tilecode._machine.weights import Weights, shipped
from tilecode._runs.interrupts import Interrupted
from tilecode._runs.pool import Pool
from tilecode._runs.run import Run
from tilecode._training import MINUTES, calibration
from tilecode._training.calibration import Forecasts, Rehearsal
from tilecode._training.experience import Experience, Practice
from tilecode._training.league import League
from tilecode._training.output import Output
from tilecode._training.summary import TrainingSummary
from tilecode._training.syllabus import Subject, Syllabus, any_rules
from tilecode._training.work import Learning, Lesson, Playing

MAX_MINUTES = 100_000
FIRST_RATE, LAST_RATE = 8e-4, 5e-5
EPOCHS = 4
"""How often each sample is learned from, unless the learner could not keep up with the workers."""
TRIAL_LEVEL = 3
TRIALS, TRIAL_SECONDS = 3, 300
"""A run has this many trials, or more if they would be further apart."""
CALIBRATION_SHARE, CALIBRATION_SECONDS = 0.05, 600
MATCH_SHARE, MATCH_SECONDS = 0.08, 120
"""The share of the time that goes to each, and the most."""


def train(
    rules: RulesLike | None = None,
    minutes: float = MINUTES,
    *,
    out: str | os.PathLike[str],
    weights: str | os.PathLike[str] | None = None,
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    force: bool = False,
    progress: bool = True,
) -> TrainingSummary:
    """Fit the machine to some rules by self-play, and write its weights, as `tilecode train` does.

    It starts from `weights`, or the shipped ones. Ctrl-C or SIGTERM raises Interrupted, whose
    `result` is the summary so far. After any stop, the same call goes on.
    """
    syllabus = Syllabus({to_rules(rules): 1})
    return train_on(syllabus, minutes, out, weights, seed, workers, cluster, force, progress)


def train_on(
    syllabus: Syllabus,
    minutes: float,
    out: str | os.PathLike[str],
    weights: str | os.PathLike[str] | None = None,
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    force: bool = False,
    progress: bool = True,
) -> TrainingSummary:
    seconds, seed = 60 * _minutes(minutes), whole_number("seed", seed, 0, MAX_SEED)
    path, source = _path("out", out), None if weights is None else _path("weights", weights)
    start = shipped() if source is None else Weights.load(source)
    is_in_place = source is not None and path.exists() and path.samefile(source)
    settings = {"--rules": syllabus.text(), "--minutes": seconds / 60, "--seed": seed}
    run = Run(math.ceil(seconds), workers, cluster, progress, "seconds")
    with (
        run,
        Output(path, start, settings, instance("force", force, bool) or is_in_place) as output,
    ):
        training = _Training(run, output, start, syllabus, seconds, seed)
        is_finished = training.learn() and training.close()
    best = output.written
    summary = TrainingSummary(
        out=os.fspath(out),
        rules=syllabus.text(),
        games=output.checkpoint.games,
        seconds=round(training.elapsed, 1),
        is_written=best is not None,
        is_changed=best is not None and best != start,
        match=training.match,
        interrupted=not is_finished,
    )
    run.stop.check(summary)
    if not is_finished:
        raise Interrupted(summary, training.signal)
    return summary


class _Training:
    """Each stage returns False if it was stopped."""

    def __init__(
        self,
        run: Run,
        output: Output,
        start: Weights,
        syllabus: Syllabus,
        seconds: float,
        seed: int,
    ) -> None:
        self.match: dict[str, Any] | None = None
        """The latest that the written weights played."""
        self.signal = 0
        """One that came during a match, which notes signals for itself."""
        self._run, self._output, self._start, self._syllabus = run, output, start, syllabus
        self._state, self._seconds = output.checkpoint, seconds
        self._earlier = self._state.seconds
        self._shown = int(min(self._earlier, seconds))
        self._match_begins = seconds - min(MATCH_SHARE * seconds, MATCH_SECONDS)
        self._lessons_end = self._match_begins - min(
            CALIBRATION_SHARE * seconds, CALIBRATION_SECONDS
        )
        # A run that goes on after a stop must not play its first games again.
        self._dice = random.Random(f"{seed} {self._state.games}")
        self._players = run.runner(Playing())
        run.progress.resume(self._shown)

    @property
    def elapsed(self) -> float:
        return self._earlier + self._run.seconds

    def learn(self) -> bool:
        state, run = self._state, self._run
        memory = int(min(max(1000 * self._seconds, 50_000), 500_000))
        learning = Learning(state.latest, self._dice.getrandbits(64), memory)
        learner = Pool(learning, 1, run.stop, run.progress.say)
        run.callback(learner.close)
        plies = int(min(max(20 * self._seconds, 300), 5000))
        league = League(self._start, self._syllabus, self._dice, plies)
        trials = max(TRIALS, math.ceil(self._lessons_end / TRIAL_SECONDS))
        between = self._lessons_end / trials

        def practices(until: float) -> Iterator[Practice]:
            while not state.games or self.elapsed < until:
                yield league.practice(state.latest)

        while True:
            number = min(trials, math.floor(self.elapsed / between + 1.5))
            for practice, experience in self._players.results(practices(number * between)):
                assert isinstance(practice, Practice)
                assert isinstance(experience, Experience)
                league.take(practice, experience)
                for _, latest in learner.results([self._lesson(experience)]):
                    state.latest, state.games = latest, state.games + len(practice.starts)
                self._tick()
            self._output.save()
            if run.stop() or not self._hold_trial(games=int(min(max(3 * between, 20), 400))):
                return False
            league.admit(state.latest)
            if number == trials:
                return True

    def close(self) -> bool:
        """Calibrate the best weights, and measure them in games that had no say in their choice."""
        best = self._output.written or self._start
        if best != self._start:
            games = self._rehearse(best)
            if self._run.stop():
                return False
            best = calibration.calibrated(best, games)
            self._output.write(best)
            durations = [game.seconds for game in games[self._syllabus.main_rules]]
            time_left = min(self._seconds - self.elapsed, MATCH_SECONDS)
            affordable = time_left * self._run.workers * len(durations) / sum(durations)
            if not (closing := self._play(best, calibration.LEVEL, int(max(affordable, 2)))):
                return False
            self.match = closing
        else:
            self._output.write(best)
        self._tick()
        self._output.finish()
        return True

    def _lesson(self, experience: Experience) -> Lesson:
        rate = FIRST_RATE + min(1, self.elapsed / self._lessons_end) * (LAST_RATE - FIRST_RATE)
        return Lesson(experience.samples, rate, min(EPOCHS, 4 * EPOCHS / self._players.workers))

    def _hold_trial(self, games: int) -> bool:
        """Later weights are nearly always better and trials are noisy, so the latest are kept if
        they win, unless they do clearly worse than earlier ones did."""
        state = self._state
        if not (trial := self._play(state.latest, TRIAL_LEVEL, games)):
            return False
        if trial["score"] >= 0.5 and trial["high"] >= state.top_score:
            self.match, state.top_score = trial, max(state.top_score, trial["score"])
            self._output.write(calibration.calibrated(state.latest, {}))
        return True

    def _play(self, weights: Weights, level: int, games: int) -> dict[str, Any] | None:
        """A match against the weights that the run began with, each side making its own picks."""
        try:
            played = match(
                [machine_with(weights, level, "new"), machine_with(self._start, level, "old")],
                games + games % 2,
                rules=self._syllabus.main_rules,
                seed=self._dice.getrandbits(63),
                own_picks=True,
                workers=self._run.workers,
                progress=False,
            )
        except Interrupted as interruption:
            self.signal = interruption.signal
            return None
        estimate = played.players[played.names[0]].overall
        interval = {"score": estimate.score, "low": estimate.low, "high": estimate.high}
        return {"games": played.games, "nodes": LEVEL_NODES[level]} | interval

    def _rehearse(self, weights: Weights) -> dict[Subject, list[Forecasts]]:
        """At least one game for each subject."""
        subjects, dice = self._syllabus.shares, self._dice

        def rehearsals() -> Iterator[Rehearsal]:
            for number, subject in enumerate(cycle(subjects)):
                if number >= len(subjects) and self.elapsed > self._match_begins:
                    return
                yield Rehearsal(weights, subject, subject or any_rules(dice), dice.getrandbits(64))

        games: dict[Subject, list[Forecasts]] = defaultdict(list)
        for rehearsal, forecasts in self._players.results(rehearsals()):
            assert isinstance(rehearsal, Rehearsal)
            assert isinstance(forecasts, Forecasts)
            games[rehearsal.subject].append(forecasts)
            self._tick()
        return games

    def _tick(self) -> None:
        self._state.seconds = self.elapsed
        if self._output.is_due:
            self._output.save()
        score = f"; the best so far scores {self.match['score']:.0%}" if self.match else ""
        self._run.progress.note(f"({self._state.games:,} games{score})")
        now = int(min(self.elapsed, self._seconds))
        self._run.progress.advance(now - self._shown)
        self._shown = now


def _minutes(minutes: object) -> float:
    if isinstance(minutes, bool) or not isinstance(minutes, Real):
        raise TypeError(f"minutes must be a number, not {type(minutes).__name__}")
    if not (minutes <= MAX_MINUTES and float(minutes) > 0):
        raise TilecodeError(f"minutes must be above 0 and at most {MAX_MINUTES:,}, not {minutes}")
    return float(minutes)


def _path(name: str, path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{name} must be a path, not {type(path).__name__}")
    return Path(path).expanduser()
