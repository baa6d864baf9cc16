"""What a player does on an analysis board and with puzzles, from a server or the static site."""

import json
import re
from pathlib import Path

from screen import board_of

import tilecode as tc
from played import random_game

GAME = random_game(32, 1, "quick")


def imported(me, record, opponent):
    me.page.keyboard.press("Escape")
    me.press("#menu")
    me.press("#import")
    me.page.fill("#import-text", record)
    me.page.select_option("#import-opponent", opponent)
    me.press("#import-open")
    me.see("#import-dialog").to_be_hidden()


def exported(me):
    me.press("#menu")
    with me.page.expect_download() as download:
        me.press("#export")
    me.page.keyboard.press("Escape")
    return next(tc.read_games(download.value.path()))


def use_a_board(me):
    imported(me, GAME.record(), "1")
    me.at_ply(32)
    me.press("#log li:has([data-op=PLACE]) >> nth=3")
    me.press("#tab-analysis")
    me.at_ply(28)
    position = GAME.positions[28]
    assert me.board == board_of(position)

    tried = next(move for move in position.legal_moves() if move != GAME.moves[28])
    me.play(tried, 28)
    me.at_ply(29)
    me.see("#chance-bar").to_have_attribute("aria-busy", "false")
    lines = tc.Machine().analyse(position.play(tried), nodes=2_500_000)
    me.see("#lines li >> nth=0").to_contain_text("".join(map(str, lines[0].moves[:2])))
    me.see("#chance-of-A").to_contain_text(f"{max(1, min(99, round(100 * lines[0].chance)))}%")
    me.press("#lines button >> nth=1")
    me.at_ply(31)
    side = [tried, *lines[0].moves[:2]]

    me.page.reload()
    me.at_ply(31)
    me.see("#tree [aria-current]").to_contain_text(str(side[-1]))
    saved = exported(me)
    assert (saved.moves, saved.variations[28][0].moves) == (GAME.moves, side)
    me.press("#promote")
    me.see("#promote").to_be_disabled()
    assert exported(me).moves == GAME.moves[:28] + side
    me.page.focus("#tree")
    for key, ply in (("ArrowLeft", 30), ("[", 29), ("ArrowDown", 29)):
        me.page.keyboard.press(key)
        me.at_ply(ply)
        me.see("#commit").not_to_have_attribute("aria-busy", "true")
    me.see("#tree [aria-current]").to_contain_text(str(GAME.moves[28]))
    assert me.board == board_of(GAME.positions[29])
    me.press("#prune")
    me.at_ply(28)
    assert not exported(me).variations

    me.press("#to-game")
    me.at_ply(32)
    assert (exported(me).moves, exported(me).variations) == (GAME.moves, {})
    imported(me, saved.record(), "analysis")
    me.see("#tree div").to_contain_text(str(tried))


def set_up_a_position(me):
    me.press("#new-set-up")
    me.page.fill("#set-up-text", GAME.positions[24].text())
    me.press("#set-up-tiles [data-tile=AF0]")
    for square in ("a1", "b1", "c1", "d1", "e1"):
        me.press(f"#set-up-board [title={square}]")
    me.press("#set-up-analyse")
    me.see("#set-up-dialog-error").to_contain_text("AGENT EVENT")
    me.forgive("422")
    me.press("#set-up-board [title=e1]")
    me.page.select_option("#set-up-mover", "1")
    me.press("#set-up-play")
    me.at_ply(25)
    me.holds("A")
    assert me.board == dict.fromkeys(["a1", "b1", "c1", "d1"], "AF0")
    me.play(tc.Machine(3).choose(exported(me).position), 25)
    me.at_ply(27)


def solve_puzzles(me, friend, folder):
    puzzles = sorted(tc.read_puzzles(), key=lambda each: each.difficulty)
    at, puzzle = next((at, each) for at, each in enumerate(puzzles) if each.accepted[1:])
    position = puzzle.position
    me.press("#new-puzzles")
    me.see("#puzzle-count").to_contain_text(f"0 of {len(puzzles)} solved")
    me.press(f"#puzzle-list button >> nth={at}")
    wrong = next(move for move in position.legal_moves() if move not in puzzle.accepted)
    me.play(wrong, position.ply)
    me.see("#headline").to_have_text("NOT THAT")
    me.see("#why").to_contain_text(f"{wrong} leaves {position.mover}")
    shown = exported(me)
    assert (shown.moves[0], me.board) == (wrong, board_of(shown.position))
    assert shown.moves[1:] or shown.is_over

    me.press("#again")
    me.at_ply(position.ply)
    me.press("#hint")
    me.see("#message").to_contain_text("Look at")
    me.play(next(move for move in puzzle.accepted if move != puzzle.solution[0]), position.ply)
    me.see("#headline").to_have_text("SOLVED")
    me.press("#send")
    link = me.page.input_value("#puzzle-link")
    me.page.reload()
    me.at_ply(position.ply)
    me.press("#send")
    me.see("#puzzle-count").to_contain_text("1 of")

    friend.page.goto(link[:-20])
    friend.see("#message").to_contain_text("damaged or cut short")
    friend.forgive("422")
    friend.page.goto(link)
    friend.play(puzzle.solution[0], position.ply)
    friend.see("#headline").to_have_text("SOLVED")
    friend.press("#next-puzzle")
    friend.see("#whose").to_have_text(re.compile("PUZZLE"))

    own = Path(folder, "mine.jsonl")
    own.write_text(f"{json.dumps(puzzles[-1].as_dict())}\r\n", "utf-16")
    me.page.set_input_files("#puzzle-file", own)
    me.see("#puzzle-count").to_contain_text("of 1 solved")
    own.write_text('{"format": 1}')
    me.page.set_input_files("#puzzle-file", own)
    me.see("#puzzles-dialog-error").to_contain_text("ine 1: a puzzle needs position")
    me.forgive("422")


def retry_a_mistake(me):
    puzzle = next(each for each in tc.read_puzzles() if each.is_proven and not each.solution[1:])
    game = tc.Game(puzzle.position)
    game.play(next(move for move in game.position.legal_moves() if move not in puzzle.accepted))
    imported(me, game.record(), "")
    me.press("#to-review")
    me.see("#accuracy").to_have_text(re.compile(r"Accuracy: A \d+ in turns; B made no choice"))
    me.press("#mistakes button")
    me.press("#try-mistake")
    me.see("#message").to_contain_text("better move")
    me.play(game.moves[0], game.start.ply)
    me.see("#headline").to_have_text("NOT THAT")
    me.press("#again")
    me.play(puzzle.accepted[-1], game.start.ply)
    me.see("#headline").to_have_text("SOLVED")
