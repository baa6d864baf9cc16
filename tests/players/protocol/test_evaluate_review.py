"""The protocol's `evaluate` and `review`."""

import json
from pathlib import Path

import pytest
from talk import Engine

import tilecode as tc

DATA = Path(__file__).parents[2] / "data"
GAME = list(tc.read_games(DATA / "format1.tcg"))[1]
MACHINE = tc.Machine(2, weights=DATA / "version1.weights")
WHERE = {"rules": GAME.start.rules.text(), "moves": list(map(str, GAME.moves))}


@pytest.fixture(scope="module")
def engine():
    with Engine("--level", "2", "--weights", MACHINE.weights) as started:
        yield started


def test_evaluate_gives_the_networks_opinion(engine):
    reply = engine.ask("evaluate", **WHERE)
    (lead,) = MACHINE.evaluate(tc.Batch.from_positions([GAME.position]))
    assert (reply["mover"], reply["points"]) == ("A", pytest.approx(lead, abs=0.01))
    assert 0 < reply["chance"] < 1


def test_a_search_at_another_level_keeps_the_weights(engine):
    (line,) = tc.Machine(3, 5, MACHINE.weights).analyse(GAME.position, 1)
    reply = engine.ask("analyse", level=3, seed=5, lines=1, **WHERE)
    assert reply["lines"][0]["chance"] == round(line.chance, 4)


@pytest.mark.parametrize("game", [WHERE, {"record": GAME.record()}], ids=["moves", "record"])
def test_review_gives_what_python_does(engine, game):
    expected = json.loads(json.dumps(tc.review(GAME, MACHINE).as_dict()))
    assert engine.ask("review", **game) == expected | {"cancelled": False}


def test_a_review_reports_its_progress_and_can_be_cancelled(engine):
    engine.send(id=1, command="review", report_every=0, level=1, **WHERE)
    assert engine.receive()["total"] == len(GAME.moves)
    while not engine.receive()["final"]:
        pass
    engine.send(id=2, command="review", nodes=10**15, **WHERE)
    engine.send(id=3, command="cancel", target=2)
    replies = {reply["id"]: reply for reply in (engine.receive(), engine.receive())}
    assert (replies[2]["cancelled"], replies[2]["complete"]) == (True, False)


@pytest.mark.parametrize(
    ("fields", "field", "cause"),
    [
        ({"record": 2 * GAME.record()}, "record", "one game, not several"),
        ({"record": ""}, "record", "one game, not none"),
        ({"record": "AF0@4.then pass"}, "record", "line 1: pass is illegal"),
        ({"record": GAME.record(), "moves": []}, "moves", "cannot go with record"),
        ({"among": ["pass"]}, "among", "no field"),
    ],
)
def test_a_bad_review_names_its_field(engine, fields, field, cause):
    reply = engine.ask("review", **fields)
    assert (reply["field"], cause in reply["error"]) == (field, True)


@pytest.mark.parametrize("level", [0, 1, 4])
def test_a_level_holds_beside_a_time_limit_and_among(engine, level):
    machine, position = tc.Machine(level, 0, MACHINE.weights), GAME.position
    some = list(map(str, position.legal_moves()[1:]))
    reply = engine.ask("choose", level=level, seconds=60, **WHERE)
    assert reply["move"] == str(machine.choose(position))
    reply = engine.ask("choose", level=level, among=some, **WHERE)
    assert reply["move"] == str(machine.choose(position, moves=some))


def test_each_line_has_its_nodes_and_whether_it_is_proven(engine):
    (game,) = tc.read_games(DATA / "false-proof.tcg")
    for position, is_proven in ((game.positions[1], True), (GAME.position, False)):
        lines = tc.Machine(5, 0, MACHINE.weights).analyse(position)
        reply = engine.ask("analyse", level=5, position=position.text())
        told = [(line["nodes"], line["is_proven"]) for line in reply["lines"]]
        assert told == [(line.nodes, is_proven) for line in lines]
