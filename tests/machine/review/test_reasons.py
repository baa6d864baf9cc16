"""Every reason is true: its sentence is read back, and each claim checked on a fresh replay."""

import json
import random
import re
from collections import Counter
from pathlib import Path

import tilecode as tc
from tilecode._machine.review.reason import concrete_reason, quiet_reason
from tilecode._machine.review.uses import lets

DATA = Path(__file__).parents[2] / "data"
MOVE = r"(?:pass|\w+@[\w.]*\w)"


def squares_in(text):
    return re.findall(r"\b[a-h][1-8]\b", text)


def check(position, reason):
    """Asserts all that the sentence says, and returns which sort of sentence it is."""
    game = tc.Game(position)
    for move in reason.moves:
        game.play(move)
    trace = list(game.trace)
    assert all(trace[0xFFFF - frame.address] == frame for frame in reason.frames)
    last = reason.frames[-1]
    at = trace.index(last)
    before, after = trace[at - 1].state if at else position, last.state
    gain = {p.name: after.points[p] - before.points[p] for p in tc.Player}
    gone = Counter(before.board[s].colour.name for s in before.board.keys() - after.board.keys())

    missed, lead, more, clause = re.fullmatch(
        rf"(?:([AB]) misses this: )?(?:[Aa]fter ((?:[AB]'s {MOVE}(?:, | and )?)+?)"
        r"(?:(\d+) more (?:moves|picks))?, (?![AB]'s \S+(?:, | and )))?(.*)\.",
        reason.text,
    ).groups()
    assert missed in (None, position.mover.name)
    assert reason.is_missed_gain == bool(missed)
    made = [f"{p.mover}'s {move}" for p, move in zip(game.positions, game.moves, strict=False)]
    told = re.findall(rf"[AB]'s {MOVE}", lead or "")
    assert len(told) <= 3
    told += made[1 : 1 + int(more or 0)]
    if found := re.match(rf"([AB]'s {MOVE}) ", clause):
        told.append(found[1])
        clause = clause[found.end() :]
    assert told == made
    helped = missed or position.mover.opponent.name  # Whom the thing told of must favour.

    if found := re.match(r"(LINE \d writes .*), which ", clause):
        writes = re.findall(r"LINE (\d) writes ([AB])'s (\w+) on (.*?)(?=LINE|$)", found[1])
        for (number, owner, face, squares), frame in zip(writes, reason.frames[:-1], strict=True):
            assert (frame.op, frame.line, frame.ply) == ("LINE", int(number), last.ply)
            assert set(squares_in(squares)) <= set(frame.squares) & set(last.squares)
            assert {str(before.board[square]) for square in squares_in(squares)} == {owner + face}
        clause = clause[found.end() :]
        sort = "CODE "
    else:
        sort = ""

    burns = (
        r"joins (\d+) of ([AB])'s tiles and burns them: \2 scores (\d+) points",
        r"closes a ring and burns (\d+) of ([AB])'s tiles: \2 scores (\d+) points",
        r"(\d+) of ([AB])'s tiles burn: \2 scores (\d+) points",
    )
    for by, pattern in zip(("size", "ring", None), burns, strict=True):
        if found := re.fullmatch(pattern, clause):
            assert (last.op, found[2]) == ("EVENT", helped)
            assert int(found[1]) == gone[helped] == int(found[3]) == gain[helped]
            assert not by or (by, helped) in [(r.by, r.owner.name) for r in last.removals]
            return f"{sort}{by or 'burn'}"
    if found := re.fullmatch(r".*HACK.* costs ([AB]) (\d+) tiles? and ([AB]) (\d+)", clause):
        assert (last.op, found[3]) == ("HACK", helped)
        assert gone[found[1]] == int(found[2]) > gone[found[3]] == int(found[4])
        hacks = {
            (r.owner.opponent.name, r.owner.name, "ring" if r.by == "ring" else str(len(r.cause)))
            for r in last.removals
        }
        assert set(re.findall(r"([AB]) hacks ([AB])'s (?:AGENT of )?(\w+)", clause)) == hacks
        return f"{sort}hack"
    if found := re.fullmatch(r"is a PATCH, which gives ([AB]) (\d+) points?", clause):
        assert (last.op, found[1], gain[helped]) == ("PATCH", helped, int(found[2]))
        return "patch"
    if found := re.fullmatch(r"LINE (\d) turns ([AB])'s (.*) into ([AB])'s (\w+)", clause):
        assert (last.op, last.line, found[4]) == ("LINE", int(found[1]), helped)
        for square in squares_in(found[3]):
            assert before.board[square].colour.name == found[2] != helped
            assert str(after.board[square]) == helped + found[5]
        return "line"
    if found := re.fullmatch(r"([AB]) takes (\d+) SUBs? and (\d+) points for the (.*)", clause):
        player = tc.Player[found[1]]
        assert (found[1], gain[helped]) == (helped, int(found[3]))
        assert after.subs[player] - before.subs[player] == int(found[2])
        assert not set(squares_in(found[4])) & after.board.keys()
        return "sub"
    if found := re.fullmatch(r"the game ends, and ([AB]) wins.*", clause):
        assert game.result == found[1] == helped
        return "end"
    if found := re.fullmatch(r"LINE (\d) reads (\S+)\. That (lets .*?)(\. In 8 quick .*)?", clause):
        line = game.position.code[int(found[1]) - 1]
        assert (str(line), lets(line, tc.Player[helped])) == (found[2], found[3])
        assert reason.moves[-1 if position.is_writing else 0].line == int(found[1])
        return "pick" if position.is_writing else "patched"
    if found := re.fullmatch(r"([AB]) has (\d+) points? to [AB]'s (\d+); the machine's .*", clause):
        player = tc.Player[found[1]]
        assert (after.points[player], after.points[1 - player]) == (int(found[2]), int(found[3]))
        return "judgement"
    return check_prospect(game.position, tc.Player[helped], clause)


def check_prospect(end, me, clause):
    you, agents = me.opponent, [agent.size for agent in end.agents() if agent.owner == me]
    if found := re.fullmatch(rf"{me} can play (\S+) and score (\d+) points?", clause):
        assert (end.mover, end.play(found[1]).points[me] - end.points[me]) == (me, int(found[2]))
        return "threat"
    if re.fullmatch(rf"{me} has a copy standing on .*, and takes a SUB unless {you} .*", clause):
        assert tc.Copy(me, tuple(squares_in(clause))) in set(end.standing) & set(end.copies())
        return "copy"
    if found := re.fullmatch(rf"{me} has an AGENT of (\d+) tiles, and (\d+) make .*", clause):
        assert (max(agents), end.rules.event) == (int(found[1]), int(found[2]))
        return "agent"
    if found := re.fullmatch(rf"{me} has (\d+) tiles joined in (\d+) AGENTS?", clause):
        assert (sum(agents), len(agents)) == (int(found[1]), int(found[2]))
        return "agents"
    if found := re.fullmatch(rf"LINE (\d) is set to turn {you}'s (.*) into {me}'s (\w+)", clause):
        (write,) = [write for write in end.code_writes() if write.line == int(found[1])]
        assert str(write.tile) == f"{me}{found[3]}"
        assert all(s in write.squares and end.board[s].colour == you for s in squares_in(found[2]))
        return "capture"
    taking = rf"LINE (\d) will take {you}'s (\w) on (.*) for {me} if {me}'s (\w) comes beside .*"
    if found := re.fullmatch(taking, clause):
        assert str(end.code[int(found[1]) - 1]).startswith(f"{me}{found[4]},{you}{found[2]},{me}")
        assert {end.board[square].kind for square in squares_in(found[3])} == {f"{you}{found[2]}"}
        return "exposed"
    found = re.fullmatch(rf"{me} has (\d+) tiles? more on the BOARD than {you}", clause)
    assert found, clause
    colours = [tile.colour for tile in end.board.values()]
    assert colours.count(me) - colours.count(you) == int(found[1])
    return "tiles"


def random_line(position, length, dice):
    line = []
    while len(line) < length and not position.is_over:
        line.append(tc.Move(dice.choice(position.legal_actions())))
        position = position.play(line[-1])
    return line


def test_reasons_of_every_sort_are_true_on_crowded_boards():
    dice = random.Random(1)
    rows = map(json.loads, (DATA / "steps.jsonl").read_text().splitlines())
    positions = [tc.Position.from_text(row["before"]) for row in rows]
    positions = [position for position in positions if not position.is_writing]
    sorts, missed = set(), 0
    for position in positions * 2:
        length = dice.randint(1, 4)
        lines = [random_line(position, length, dice) for _ in range(2)]
        reason = concrete_reason(position, *lines) or quiet_reason(position, *lines)
        sorts.add(check(position, reason))
        is_missed = "misses this" in reason.text
        assert list(reason.moves) == lines[is_missed][: len(reason.moves)]
        missed += is_missed
    assert missed > 100
    assert sorts >= {
        *("size", "ring", "hack", "CODE size", "CODE ring", "CODE hack"),
        *("patch", "line", "sub", "patched", "judgement"),
        *("threat", "copy", "agent", "agents", "capture", "exposed", "tiles"),
    }


def test_the_reasons_in_a_real_review_are_true():
    game = next(tc.read_games(DATA / "format1.tcg"))
    mistakes = tc.review(game, nodes=2000).mistakes
    assert mistakes
    for verdict in mistakes:
        check(verdict.position, verdict.reason)
        line = verdict.best if "misses this" in verdict.reason.text else verdict.played
        shared = min(len(line.moves), len(verdict.reason.moves))
        assert verdict.reason.moves[:shared] == line.moves[:shared]


THREAT = tc.Position.from_text(
    "size=5 stock=6 event=5 patch=2 komi=1 ply=30 board=...../...../...../AF0AF0.../AF0AF0... "
    f"code=AX,BX,BX0/AX,BX,BX0/AF,BQ,AF0{'/AX,BX,BX0' * 5} "
    "tiles=3,3,3,3,3/3,3,3,3,3 points=0/1 subs=0/0"
)


def moves(text):
    return [tc.Move(word) for word in text.split()]


def test_a_loss_through_the_code_names_the_line_and_the_square():
    reason = concrete_reason(THREAT, moves("Q1@c1 H0@e5"), moves("Q1@e1 H0@e5"))
    assert reason.text == (
        "After B's Q1@c1 and A's H0@e5, LINE 3 writes A's F0 on c1, "
        "which joins 5 of A's tiles and burns them: A scores 5 points."
    )
    assert [frame.op for frame in reason.frames] == ["LINE", "EVENT"]


def test_a_missed_gain_is_told_from_the_better_line():
    reason = concrete_reason(THREAT, moves("Q1@e1 H0@e5"), moves("F0@c1 H0@e5"))
    assert reason.text == (
        "B misses this: B's F0@c1 sets off a HACK: B hacks A's AGENT of 4. "
        "That costs A 4 tiles and B 1."
    )


def test_what_happens_in_both_lines_is_not_blamed_on_the_move():
    assert concrete_reason(THREAT, moves("Q1@e1 F0@c1"), moves("Q1@e5 F0@a3")) is None


def test_the_result_is_the_reason_when_nothing_else_differs():
    position = tc.Position.from_text(
        "size=4 stock=6 event=5 patch=0 komi=0 ply=59 board=BQ0.../..../..../AF0AF0BQ0. "
        f"code={'/'.join(['AX,BX,BX0'] * 8)} tiles=1,0,0,0,0/0,0,0,0,0 points=0/0 subs=0/0"
    )
    reason = concrete_reason(position, moves("AQ@1.if"), moves("Q0@d3"))
    assert check(position, reason) == "end"
