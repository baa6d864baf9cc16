"""An analysis board's tree, against a set of paths."""

import random

import pytest

import tilecode as tc
from tilecode._table import tree


def paths_of(line, before=()):
    found = set()
    for at in range(len(line.moves)):
        found.add((*before, *line.moves[: at + 1]))
        for side in line.variations.get(at, ()):
            found |= paths_of(side, (*before, *line.moves[:at]))
    return found


@pytest.mark.parametrize("seed", range(20))
def test_edits_keep_just_the_paths_that_they_should(seed):
    dice, root, paths = random.Random(seed), tc.Game(), set()
    for _ in range(60):
        path = dice.choice([(), *sorted(paths)])
        edit = dice.choice(["grow"] * 4 + ["promote", "prune"]) if path else "grow"
        if edit == "grow":
            position = root.start
            for move in path:
                position = position.play(move)
            paths.add(path := (*path, dice.choice(position.legal_moves()[::150])))
        elif edit == "prune":
            paths = {other for other in paths if other[: len(path)] != path}
        getattr(tree, edit)(root, path)
        assert paths_of(root) == paths
        assert edit != "promote" or tuple(root.moves[: len(path)]) == path
    assert paths_of(next(tc.parse_games(root.record()))) == paths
