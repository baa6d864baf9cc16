"""Records of format 2, which hold side lines and grades."""

import copy
import json
import pickle
from pathlib import Path

import pytest
from typer.testing import CliRunner

import tilecode as tc
from played import random_game
from tilecode._cli import app
from tilecode._formats.plain import describe_annotations, restore_annotations
from tilecode._game.annotations import MAX_DEPTH, MAX_SIDE_MOVES
from trees import branch, random_tree

SAMPLE = Path(__file__).parents[1] / "data" / "format2.tcg"
ONLY_PASSES = (
    f"size=4 stock=6 event=5 patch=2 komi=0 ply=53 board=..../..../..../.... "
    f"code={'/'.join(['AX,BX,BX0'] * 8)} tiles=0,0,0,0,0/0,0,0,0,0 points=0/0 subs=0/0"
)


def contents(game):
    return game.start, game.moves, game.result, describe_annotations(game)


def test_the_sample_opens_and_is_written_as_it_is():
    game, plain = tc.read_games(SAMPLE)
    assert (len(game.moves), game.grades, game.termination) == (6, {1: "??", 4: "!"}, "resignation")
    first, second = game.variations[1]
    assert (first.comments, len(second.moves)) == ({0: "Or:", 3: "A is safe.\nJust."}, 1)
    assert first.variations[2][0].grades == {1: "?!"}
    assert f"{game.record()}\n{plain.record()}" == SAMPLE.read_text(encoding="utf-8")


def test_only_grades_and_side_lines_need_format_2():
    game = random_game(4)
    game.comments[1], game.variations[0] = "a comment", []
    assert game.record().startswith('[Format "1"]')
    game.grades[0] = "!"
    assert game.record().startswith('[Format "2"]')


@pytest.mark.parametrize("seed", range(25))
def test_a_tree_survives_a_record_among_others_and_json(seed):
    game = random_tree(seed)
    next(iter(game.variations.values()))[0].comments[0] = "before\nits first move"
    for text in (game.record() * 2, "\r\n\r\n".join([game.record()] * 2).encode("utf-16")):
        assert list(map(contents, tc.parse_games(text))) == [contents(game)] * 2
    bare = random_game(len(game.moves), seed)
    restore_annotations(bare, json.loads(json.dumps(describe_annotations(game))))
    assert contents(bare) == contents(game)


@pytest.mark.parametrize("index", range(7))
def test_lines_of_passes_alone_are_not_taken_for_titles(index):
    game = tc.Game(tc.Position.from_text(ONLY_PASSES))
    while not game.is_over:
        game.play("pass")
    game.add_variation(index, ["pass"]).comments[1] = "forced"
    game.grades[index], game.comments[(index + 3) % 8] = "??", "note"
    assert list(map(contents, tc.parse_games(game.record()))) == [contents(game)]


@pytest.mark.parametrize(
    "text",
    [
        "AF0@4.then?(BQ@7.if AH@7.this!(AQ@7.this))BQ@1.if",
        '[Format "1"]\n[Result "*"]\naf@4.then ?\n(\n\nbq@7.if,\n'
        "AH@7.this !\n(AQ@7.this)\n)\nBQ@1.if",
        "My game (annotated!)\nAF0@4.then? ( BQ@7.if 1... AH@7.this! ( AQ@7.this ) ) BQ@1.if",
    ],
)
def test_side_lines_as_people_type_them(text):
    (game,) = tc.parse_games(text)
    assert game.record().partition("\n\n")[2] == (
        "AF0@4.then?\n  (BQ@7.if AH@7.this!\n    (AQ@7.this)\n  )\nBQ@1.if\n"
    )


BAD = {
    "illegal": (
        "AF0@4.then BQ@1.if\n(BQ@7.if\nAH@7.this (AH@7.if))",
        "line 3: at ply 2, in the side line from ply 2 that opens on line 3: AH@7.if is illegal",
    ),
    "illegal later": (
        "AF0@4.then\n(BQ@7.if\nAH@7.if)",
        "line 3: at ply 1, in the side line from ply 0 that opens on line 2: AH@7.if is illegal",
    ),
    "misspelt": ("AF0@4.then (better)", "line 1: at ply 0, .*cannot read the move 'better'"),
    "cut": ("AF0@4.then\n(BQ@7.if\nAH@7.this", r"line 3: .* opens on line 2 lacks its \)"),
    "unclosed": ('AF0@4.then (BQ@7.if\n[Format "1"]', r"line 2: .* opens on line 1 lacks its \)"),
    "unopened": ("AF0@4.then)", r"line 1: this \) closes no side line"),
    "empty": ("AF0@4.then (\n# words\n)", "line 3: .* has no moves"),
    "too early": ('[A "x"] (BQ@7.if)', "line 1: a side line must come after the move"),
    "doubled bracket": ("AF0@4.then ((BQ@7.if))", "line 1: a side line must come after the move"),
    "early grade": ("AF0@4.then (? BQ@7.if)", "line 1: a grade must come after the move"),
    "two grades": ("AF0@4.then? !", "line 1: AF0@4.then has two grades"),
    "unknown grade": ("AF0@4.then???", "line 1: a grade must be one of"),
    "deep": ("AF0@4.then" + "(BQ@7.if" * (MAX_DEPTH + 1), "line 1: .*the limit of 50"),
    "large": ("AF0@4.then" + "(BQ@7.if)" * (MAX_SIDE_MOVES + 1), "line 1: .*limit of 50,000"),
}


@pytest.mark.parametrize(("text", "cause"), BAD.values(), ids=BAD)
def test_a_fault_is_named_with_its_place(text, cause):
    error = tc.IllegalMoveError if "illegal" in cause else tc.NotationError
    with pytest.raises(error, match=f"^game 1, {cause}"):
        list(tc.parse_games(text))


def test_the_deepest_tree_can_be_written_and_copied_and_a_deeper_one_is_refused():
    game = line = random_game(1)
    for _ in range(MAX_DEPTH):
        line = branch(line, 0, 1)
    (again,) = tc.parse_games(game.record())
    for twin in (again, copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        assert contents(twin) == contents(game)
    branch(line, 0, 1)
    with pytest.raises(tc.TilecodeError, match="the limit of 50"):
        game.record()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"grades": {0: "blunder"}}, "a grade must be one of"),
        ({"grades": {2: "?"}}, "from 0 to 1, not 2"),
        ({"variations": {0: [tc.Game(tc.Position("standard"))]}}, "has no moves"),
        ({"variations": {1: [random_game(1)]}}, "starts from another position"),
        ({"variations": {0: [random_game(50)] * 1001}}, "limit of 50,000"),
    ],
)
def test_what_would_not_read_back_is_not_written(change, cause):
    vars(game := random_game(2)).update(change)
    with pytest.raises(tc.TilecodeError, match=cause):
        game.record()


def test_replay_gives_the_main_line_and_its_json_the_whole_tree():
    game, plain = tc.read_games(SAMPLE)
    assert CliRunner().invoke(app, ["replay", str(SAMPLE)]).stdout.splitlines() == [
        game.position.text(),
        plain.position.text(),
    ]
    printed = CliRunner().invoke(app, ["replay", str(SAMPLE), "--json"]).stdout
    first, second = map(json.loads, printed.splitlines())
    assert (first["grades"], "variations" in second) == ({"1": "??", "4": "!"}, False)
    inner = first["variations"]["1"][0]["variations"]["2"][0]
    assert inner["moves"] == list(map(str, game.variations[1][0].variations[2][0].moves))
