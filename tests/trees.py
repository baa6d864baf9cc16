"""Games with side lines, for the tests of games, records and the table."""

import random

from played import random_game

COMMENTS = ["plain", "", "two\nlines", '(not a line) ?? [A "nor a tag"] # )', "pass"]


def branch(game, index, length, dice=None):
    """Add a side line of moves that no other line there begins with."""
    dice, position, moves = dice or random.Random(index), game.positions[index], []
    taken = {game.moves[index], *(side.moves[0] for side in game.variations.get(index, ()))}
    while len(moves) < length and not position.is_over:
        legal = position.legal_moves()
        moves.append(dice.choice(legal if moves else sorted(set(legal) - taken)))
        position = position.play(moves[-1])
    return game.add_variation(index, moves)


def random_tree(seed):
    dice = random.Random(seed)
    lines = [random_game(dice.choice([3, 30, None]), seed)]
    for _ in range(12):
        line = dice.choice(lines)
        lines.append(branch(line, dice.randrange(len(line.moves)), dice.randint(1, 12), dice))
    for line in lines:
        line.comments[dice.randint(1, len(line.moves))] = dice.choice(COMMENTS)
        line.grades[dice.randrange(len(line.moves))] = dice.choice(["!!", "!", "!?", "?!", "??"])
    return lines[0]


def every_way(line, before=()):
    """For each move of the tree: the moves up to it, its grade and comment, and its line."""
    for index in range(len(line.moves)):
        notes = line.grades.get(index), line.comments.get(index + 1)
        yield (*before, *line.moves[: index + 1]), notes, line
        for side in line.variations.get(index, ()):
            yield from every_way(side, (*before, *line.moves[:index]))
