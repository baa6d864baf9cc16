"""Players with `choose_batch`, and the machine, in many games at once."""

import json
import os
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pyarrow.parquet as pq
import pytest

import selfplay_bots as bots
import selfplay_runs as runs
import tilecode as tc
from selfplay_runs import BOTS, TINY
from tilecode._arena import seats
from tilecode._players.entrant import Entrant
from tilecode._shards.settings import SelfPlay
from tilecode.dataset import Dataset

UNIFORM = BOTS + "Uniform"
FORMAT_2 = Path(__file__).parents[1] / "data" / "shards2"


def test_a_player_is_given_many_games_at_once(tmp_path, monkeypatch):
    monkeypatch.setenv("LOG", str(log := tmp_path / "log"))
    tc.selfplay(UNIFORM, "level:1", 70, rules=TINY, out=tmp_path / "games.tcg", workers=1)
    assert log.read_text().split() == ["64"] * 15 + ["6"] * 15
    log.unlink()
    match = tc.match([UNIFORM, BOTS + "First"], 20, rules=TINY, workers=1)
    assert (log.read_text().split(), match.as_dict()["forfeits"]) == (["10"] * 6, [])


def test_workers_and_resuming_do_not_change_its_games(tmp_path):
    schedule = SelfPlay((UNIFORM, BOTS + "UsesGlobals"), 0, TINY)
    runs.play(schedule, 20, tmp_path / "whole", workers=1, batch_size=8)
    runs.play(schedule, 20, tmp_path / "parts", workers=2, batch_size=8, shard_size=3)
    for shard in sorted((tmp_path / "parts").iterdir())[::2]:
        shard.unlink()
    assert runs.play(schedule, 20, tmp_path / "parts", workers=1, batch_size=8).games == 11
    games = runs.games_of(tmp_path / "whole")
    assert runs.games_of(tmp_path / "parts") == games
    assert len({actions for _, actions in games}) == 20


def assert_targets_are_uniforms(data, **options):
    [batch] = data.batches(**options)
    rows, legal = ~np.isnan(batch.values), batch.masks.sum(axis=1)
    assert rows.sum() == len(rows) // 2
    assert batch.values[rows] == pytest.approx(legal[rows] / 1000)
    assert np.allclose(batch.policies[rows], (batch.masks / legal[:, None])[rows])
    assert (batch.policies[~rows, batch.actions[~rows]] == 1).all()


def test_its_whole_policies_and_its_values_come_back_from_the_dataset(tmp_path):
    data = tc.selfplay(UNIFORM, "random", 3, rules=TINY, search=True, out=tmp_path, workers=1)
    assert_targets_are_uniforms(data)
    assert_targets_are_uniforms(data, shuffle=True, augment=True)
    [shard] = tmp_path.iterdir()
    assert json.loads(pq.read_metadata(shard).metadata[b"tilecode"])["format"] == 2


def test_a_folder_of_format_2_is_read():
    assert_targets_are_uniforms(Dataset(FORMAT_2))


def test_a_player_with_only_choose_batch_plays_single_games_too():
    assert tc.Position("standard").is_legal(
        Entrant.from_text(UNIFORM).load().choose(tc.Position("standard"))
    )


def test_a_subclass_of_machine_keeps_its_own_choose():
    class Contrary(tc.Machine):
        def choose(self, position):
            return position.legal_moves()[-1]

    game = next(tc.match([Contrary(), "random"], 2, rules=TINY, workers=1).replay())
    assert game.moves[25] == game.positions[25].legal_moves()[-1]


def spoiled(**fields):
    return lambda answer: SimpleNamespace(**vars(answer) | fields)


class FailsAtPly27(bots.Uniform):
    def __init__(self, fault):
        self.fault = fault

    def choose_batch(self, batch):
        answer = super().choose_batch(batch)
        return self.fault(answer) if batch[0].ply == 27 else answer


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (lambda _: 1 / 0, "crash: ZeroDivisionError"),
        (lambda answer: answer.actions[1:], "actions must have shape (3,), not (2,)"),
        (lambda _: None, "actions must have shape (3,), not ()"),
        (spoiled(values=[0, np.nan, 0]), "values must be finite"),
        (spoiled(policies=-np.ones((3, 1361))), "policies must be probabilities"),
    ],
)
def test_a_bad_answer_forfeits_every_game_in_the_call(fault, reason):
    schedule = SelfPlay(("object:FailsAtPly27", "random"), 0, TINY, search=True)
    outcomes = runs.played_here(schedule, 3, [FailsAtPly27(fault), "random"], in_step=True)
    assert [(len(each.actions), len(each.targets), each.winner) for each in outcomes] == [
        (27, 27, 1)
    ] * 3
    assert all(reason in each.forfeit.reason for each in outcomes)


def test_an_illegal_action_forfeits_only_its_own_game(tmp_path):
    player = FailsAtPly27(lambda answer: [answer.actions[0], -1, answer.actions[2]])
    data = tc.selfplay(player, "level:1", 3, rules=TINY, search=True, out=tmp_path, workers=1)
    assert [game.termination for game in data] == [None, "forfeit", None]
    assert data.game(1).tags["Reason"].startswith("illegal move: it chose -1")


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (lambda _: os._exit(3), "crash: its process exited with status 3"),
        (lambda _: time.sleep(600), "hang: it gave no answer in 2 s"),
    ],
)
def test_a_lost_worker_forfeits_the_games_of_that_call_and_the_others_go_on(fault, reason):
    match = tc.match([FailsAtPly27(fault), "random"], 6, rules=TINY, workers=1, timeout=2)
    found = [(len(game.moves), game.tags.get("Reason")) for game in match.replay()]
    assert found == [(27, reason), (30, None)] * 3


def test_an_opponent_that_dies_in_one_game_of_a_batch_forfeits_only_that_one(tmp_path):
    class DiesInGame2(bots.Dies):
        def __init__(self, seed):
            self.dies = seed == bots.derive_seed(0, 2, 1)

        def choose(self, position):
            return super().choose(position) if self.dies else position.legal_moves()[0]

    data = tc.selfplay(UNIFORM, DiesInGame2, 4, rules=TINY, out=tmp_path, workers=1)
    assert [len(game.moves) for game in data] == [30, 30, 26, 30]


def test_the_machine_searches_in_step_and_plays_as_it_does_alone(monkeypatch):
    sizes = []

    def counted(machine, positions, seeds):
        sizes.append(len(positions))
        return choose_each(machine, positions, seeds)

    choose_each = seats.choose_each
    monkeypatch.setattr(seats, "choose_each", counted)
    schedule = SelfPlay(("level:2", "level:1"), 4, TINY)
    outcomes = runs.played_here(schedule, 5, in_step=True)
    assert sizes == [5] * 30
    for number, outcome in enumerate(outcomes):
        position = tc.Position(TINY)
        machines = [tc.Machine(2 - seat, bots.derive_seed(4, number, seat)) for seat in (0, 1)]
        for action in outcome.actions:
            assert action == machines[position.mover].choose(position).action
            position = position.play(action)
