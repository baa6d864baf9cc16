"""Misuses the Python API in every way we can think of. Any exception is fine; a crash is not.

`test_bad_input.py` runs this in a process of its own. The last line printed says where it was.
"""

import copyreg
import gc
import inspect
import itertools
import pickle
import random
import re
from contextlib import suppress

import numpy as np

import tilecode as tc
from tilecode import _core

TEXT = (
    "size=4 stock=3 event=3 patch=2 komi=0 ply=27 board=AF0BH1../.AL2../..BX0./AQ0... code="
    + "/".join(["AF,BH,AL2"] * 8)
    + " tiles=1,1,0,0,0/0,0,1,0,0 points=0/0 subs=1/1 standing=-"
)
POSITION = tc.Position.from_text(TEXT)


class Raises:
    def __index__(self):
        raise RuntimeError


class Reenters:
    def __index__(self):
        gc.collect()
        return int(POSITION.legal_actions()[0])


class Pretends:
    """Passes any `isinstance` check for a Position."""

    __class__ = tc.Position


class Careless(tc.Position):
    def __init__(self, *args):
        pass

    def __del__(self):
        self.legal_actions()


def forged(value, **attributes):
    for name, attribute in attributes.items():
        object.__setattr__(value, name, attribute)
    return value


def attempt(function, *args):
    try:
        return function(*args)
    except SystemError:  # The extension broke the interpreter's own conventions.
        raise
    except Exception:
        return None


def odd_states():
    """States that no game reaches, made by every route that avoids `Position.from_text`."""
    texts = [
        re.sub(rf"{field}=\S+", f"{field}={value}", TEXT)
        for field, values in {
            "ply": [0, 1, 23, 24, 29, 30, 31, 255],
            "board": ["/".join(["AF0" * 4] * 4), "/".join(["AL0BL1AL3BL2"] * 4)],
            "code": ["/".join([line] * 8) for line in ("-,-,-", "AF,AF,AF0", "AF,BH,-")],
            "tiles": ["0,0,0,0,0/0,0,0,0,0"],
            "points": [f"{n}/{n}" for n in (9999, 32767, 65535, 10**6, 10**9, 2**31 - 1)],
            "subs": [f"{n}/{n}" for n in (255, 9999, 65535, 10**6, 2**31 - 1)],
            "standing": ["Aa1h", "Ah8v", "Ab2h,Bb2h,Ab2v"],
        }.items()
        for value in values
    ]
    found = [attempt(_core.read_state, tc.Position, text) for text in texts]
    for kind in (_core.State, tc.Snapshot, tc.Position, Careless):
        found += [attempt(kind), attempt(object.__new__, kind), attempt(_core.State.__new__, kind)]
        found.append(attempt(copyreg._reconstructor, kind, object, None))
    found.append(attempt(tc.Position, forged(tc.Rules(), size=200, stock=-1)))
    # A frame's state may hold an event, and its ply may be one that the move has not left yet.
    game = tc.Game(POSITION)
    while not game.is_over:
        game.play(game.position.legal_moves()[0])
    found += [frame.state for frame in game.trace]
    return [state for state in found if state is not None]


def junk():
    return [
        *[None, True, -1, 0, 1, 2, 7, 8, 64, 960, 1360, 1361, 2**31, 2**63, 2**64, -(2**63)],
        *[1.5, float("nan"), "", "pass", "Q0@b1", "Q0@h8", "\0", "\ud800", "A" * 5000, b"pass"],
        *[(), [], {}, (8, 8, 6, 2, 3), (0,) * 5, (300,) * 5, object(), int, type, tc.Position],
        *[np.zeros(3), np.zeros((2, 2), np.int64), np.int64(3), np.array([-1, 5000])],
        *[Raises(), Reenters(), Pretends(), tc.Move(5), forged(tc.Move(5), _action=5000)],
        *[object.__new__(tc.Move), object.__new__(tc.Rules), TEXT, POSITION],
    ]


def methods(kind):
    for name in dir(kind):
        if not name.startswith("_") or name in ("__eq__", "__hash__", "__reduce__", "__repr__"):
            member = getattr(kind, name)
            yield name, member.__get__ if inspect.isdatadescriptor(member) else member


def main():
    rng, values, states = random.Random(0), junk(), odd_states()
    small = [0, 1, 2]
    # These run for as long as their arguments say, so they get small ones. A random game never
    # ends if a pick is due and none can be made, a state which `from_text` refuses.
    endless = [
        s for s in states if _core.ply(s) < 24 and not attempt(tc.Position.from_text, _core.text(s))
    ]
    for perft, playouts in [(tc.perft, tc.playouts), (_core.perft, _core.playouts)]:
        print("perft and playouts", flush=True)
        for first in [*states, *values]:
            attempt(perft, first, 2)
        for first in [state for state in states if state not in endless] + values:
            attempt(playouts, first, 20)
            for isa in range(-1, len(_core.ISAS) + 1):
                attempt(playouts, first, 20, 0, 1, isa)
        for value in values:
            attempt(perft, POSITION, value)  # Only three plies are left.
            attempt(playouts, POSITION, 3, value, value, 0)
    for first in [state for state in states if state not in endless] + values:
        attempt(_core.random_games, first, 0, 2**64 - 3, 9, len(_core.ISAS) - 1)
    for value in values:
        attempt(_core.random_games, POSITION, value, value, 3, value)
        attempt(_core.tally, POSITION, [value])
    long = ("perft", "playouts", "random_games")
    functions = [(name, function) for name, function in methods(_core) if name not in long]
    for kind in (tc.Position, tc.Move, tc.Rules):
        functions += [(kind.__name__, kind), *methods(kind)]
    for name, function in functions:
        if callable(function):
            print(name, flush=True)
            for first in [*states, *values]:
                attempt(function, first)
                for second in values if first is POSITION else rng.sample(values, 6) + small:
                    attempt(function, first, second)
            for count in range(2, 7):
                for _ in range(40):
                    pool = rng.choice([values, small])
                    attempt(function, rng.choice(states), *rng.choices(pool, k=count))
    print("the machine", flush=True)
    machine = tc.Machine(level=1)
    for first in [*states, *values]:
        attempt(machine.choose, first)
        attempt(tc.Machine, first)
    print("playing on", flush=True)
    for state, action in itertools.product(states, range(0, 1361, 17)):
        attempt(_core.action_list, attempt(_core.play, state, action))
    for state in [state for state in states if state not in endless]:
        for _ in range(300):
            state = (attempt(_core.trace, tc.Snapshot, state, None) or [state])[-1]
        attempt(_core.action_list, state)
        attempt(_core.playouts, state, 20, 0, 1, 0)
    print("changing class", flush=True)
    for kind in (object, int, tc.Move, tc.Snapshot, Careless):
        position = tc.Position("standard")
        with suppress(TypeError):
            position.__class__ = kind
        attempt(repr, position)
    print("damaged pickles", flush=True)
    data = pickle.dumps(POSITION)
    for index in range(data.index(b"size="), data.index(b"standing=")):
        attempt(pickle.loads, data[:index] + b"9" + data[index + 1 :])
    print("survived")


if __name__ == "__main__":
    main()
