"""One of each public class, with all that it can hold. Run as a script, it writes their pickles.

`python tests/pickled.py tests/data/pickles2.tar.xz`, with commit a093c0e installed, wrote that
sample. It uses only public names, so a later release can write its own.
"""

import io
import json
import os
import pickle
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np

import tilecode as tc
from tilecode.dataset import Dataset, TrainingBatch
from tilecode.envs import gymnasium, openspiel, pettingzoo

DATA = Path(__file__).absolute().parent / "data"
POSITION = (
    "size=4 stock=6 event=5 patch=2 komi=1 ply=31 board=..../..../AF0AF0../AF0AF0BQ0. "
    "code=AF,BQ,AF0/AH,BF,BF0/BH,AL,BH3/AL,BF,BL1/BF,AQ,BQ0/BH,AH,BL0/AF,BL,AL2/BF,AL,AH2 "
    "tiles=3,3,3,3,3/3,3,3,3,2 points=0/1 subs=0/0"
)
ENGINE = "engine:python -m tilecode engine --level 1"
SMALL = "size=4 stock=3"
WEIGHTS = "version1.weights"
LOST_WEIGHTS = "lost.weights"  # A file that is gone by the time the pickle is loaded.


class First:
    """A user's own player."""

    def choose(self, position):
        return position.legal_moves()[0]


class FirstOfEach:
    def choose_batch(self, batch):
        return batch.masks().argmax(axis=1)


class Passer:
    """It forfeits."""

    def choose(self, position):
        return "pass"


def values():
    """One of each public class that holds nothing but the game's own types."""
    position = tc.Position.from_text(POSITION)
    game = tc.Game(position, {"A": "Ada"})
    game.play("X0@d4")
    game.resign(tc.Player.B)
    frame = game.trace[-2]
    line = tc.Variation(tuple(game.moves), 1.5, 0.75)
    reason = tc.Reason("Because.", line.moves, (frame,))
    verdict = tc.Verdict(position, "blunder", line, line, reason)
    found = [position, position.rules, position.mover, position.board["a1"], position.code[0]]
    found += [*position.agents(), *position.code_writes(), tc.Copy(tc.Player.A, ("a1", "b1", "c1"))]
    found += [game, game.trace, *game.moves, frame, frame.state, *frame.removals]
    found += [line, reason, verdict, tc.Review((verdict,), (0.5, 0.25), True)]
    found += [tc.Machine(2, 7), tc.Symmetry(3, position.rules), tc.Batch.from_positions([position])]
    found += [tc.Step([0.0], [False]), tc.Playouts([[1, 2]], [1], [80])]
    found += [tc.TilecodeError("a"), tc.NotationError("b"), tc.IllegalMoveError("c")]
    return {type(value).__name__: value for value in found}


def machines():
    (game,) = tc.parse_games(f'[Start "{POSITION}"] X0@d4 # A burn.')
    shutil.copyfile(WEIGHTS, LOST_WEIGHTS)
    return {
        "Machine with weights": tc.Machine(2, 7, LOST_WEIGHTS),
        "Game with a comment": game,
        "Review of a game": tc.review(game, tc.Machine(1)),
        "SearchResult": tc.SearchResult(np.array([1]), np.array([[0.5]]), np.array([0.25])),
    }


def runs():
    run = {"rules": SMALL, "seed": 3, "workers": 1}
    match = tc.match(["level:1", "random"], 4, **run)
    data = tc.selfplay("random", games=3, out="games", **run)
    sweep = tc.sweep({"komi": [1, 2]}, "random", games=2, out="grid", **run)
    report = tc.report("shards1", workers=1)
    others = [f"level:1:{WEIGHTS}", First(), Passer(), tc.Machine(1, weights=WEIGHTS)]
    return {
        "Match": match,
        "Match of four": tc.match(others, 2, own_picks=True, **run),
        "Match with an SPRT": tc.match(["level:1", "random"], 4, sprt=(0, 50), **run),
        "Standing": match.players["level:1"],
        "Estimate": match.players["level:1"].overall,
        "Interrupted": tc.Interrupted(match),
        "Dataset from selfplay": data,
        "SelfplaySummary": data.summary,
        "Dataset": Dataset("shards1"),
        "Dataset of format 2": Dataset("shards2"),
        "TrainingBatch": next(Dataset("shards1").batches(1)),
        "Sweep": sweep,
        "SweepCell": next(iter(sweep.cells.values())),
        "Report": report,
        "Balance": report.balances[0],
    }


def environments():
    opponents = {name: name for name in ("random", "level:1", "level:1@0.001")}
    opponents |= {"weights": f"level:1:{WEIGHTS}", "Machine": tc.Machine(1, weights=WEIGHTS)}
    alone = {"python": "python:pickled:First", "object": First(), "engine": ENGINE}
    alone["python batches"] = "python:pickled:FirstOfEach"
    found = {"pettingzoo": pettingzoo.raw_env(), "pettingzoo wrapped": pettingzoo.env()}
    for name, opponent in (opponents | alone).items():
        found[f"gymnasium {name}"] = gymnasium.TilecodeEnv(opponent, seat="A")
    del opponents["level:1@0.001"]
    for name, opponent in (opponents | {"object": FirstOfEach()}).items():
        found[f"vector {name}"] = gymnasium.TilecodeBatchEnv(2, opponent, seat="A")
    for env in found.values():
        env.reset(seed=1)
    found["gymnasium before reset"] = gymnasium.TilecodeEnv("level:1", seat="A")
    found["openspiel game"] = openspiel.TilecodeGame()
    found["openspiel state"] = found["openspiel game"].new_initial_state().child(960)
    return found


def facts(value):
    """What a pickle of the value must keep, as JSON. Figures that are worked out may change."""
    match value:
        case tc.Game():
            return [value.record(), list(map(str, value.trace))]
        case tc.Batch():
            return [list(map(repr, value)), value.random_actions().tolist()]
        case tc.Machine():
            return [value.level, value.seed, value.weights]
        case tc.Review():
            return [[str(one.move), one.grade] for one in value.verdicts] + list(value.chances)
        case tc.Match():
            games = [[list(map(str, game.moves)), game.result] for game in value.replay()]
            standings = {name: facts(one) for name, one in value.players.items()}
            return [value.seed, value.llr, games, standings, value.as_dict()["forfeits"]]
        case tc.Standing():
            return [value.wins, value.draws, value.losses, value.forfeits, facts(value.overall)]
        case tc.Estimate():
            return [value.score, value.low, value.high]
        case tc.Interrupted():
            return facts(value.result)
        case Dataset():
            return [[game.record() for game in value], value.summary and facts(value.summary)]
        case tc.SelfplaySummary():
            return [value.a, value.b, value.games, value.a_wins, value.b_wins, value.moves]
        case tc.Sweep():
            return [[list(point), facts(cell)] for point, cell in value.cells.items()]
        case tc.SweepCell():
            return [value.rules.text(), value.a_wins, value.b_wins, value.draws, value.forfeits]
        case tc.Report():
            return list(map(facts, value.balances))
        case tc.Balance():
            return [value.games, value.a_score, list(value.interval), value.level_komi]
        case tc.SearchResult() | TrainingBatch():
            return value.actions.tolist()
        case gymnasium.TilecodeEnv() | pettingzoo.raw_env():
            return value.game.record()
        case gymnasium.TilecodeBatchEnv():
            return [list(map(repr, value.batch)), value.seats.tolist()]
    return None


def copy_inputs(folder):
    """The samples name these files, relative to the working folder."""
    shutil.copy(DATA / WEIGHTS, folder)
    for name in ("shards1", "shards2"):
        shutil.copytree(DATA / name, Path(folder, name))


def everything():
    """Needs `copy_inputs` in the working folder, and writes there."""
    return runs() | machines() | environments() | values()


class RelativePickler(pickle.Pickler):
    """Makes paths relative to the working folder, so that the sample loads in any checkout."""

    def reducer_override(self, value):
        if isinstance(value, Path) and value.is_relative_to(Path.cwd()):
            return Path, (value.relative_to(Path.cwd()).as_posix(),)
        return NotImplemented


def write_sample(target):
    with tempfile.TemporaryDirectory() as folder:
        copy_inputs(folder)
        os.chdir(folder)
        files, known = {}, {}
        for name, value in everything().items():
            RelativePickler(data := io.BytesIO()).dump(value)
            files[f"{name}.pickle"] = data.getvalue()
            known[name] = facts(value)
            if name.startswith("gymnasium"):
                value.close()
        files["facts.json"] = json.dumps(known).encode()
        files |= {path.as_posix(): path.read_bytes() for path in Path("games").glob("*.parquet")}
    with tarfile.open(target, "w:xz") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))


if __name__ == "__main__":
    import pickled  # So that the players' classes are not those of `__main__`.

    pickled.write_sample(Path(sys.argv[1]).absolute())
