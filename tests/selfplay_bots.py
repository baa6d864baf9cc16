"""Players for the tests, most of them badly behaved."""

import functools
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from tilecode._players.choosers import derive_seed


class First:
    """Plays the first legal move, which beats random play: it never gives away a PATCH's points."""

    def choose(self, position):
        return position.legal_moves()[0]


first = First()


class Seeded(First):
    def __init__(self, seed):
        self.seed = seed


def make_first():
    return First()


class UsesGlobals:
    def choose(self, position):
        actions = position.legal_actions()
        return random.choice([np.random.choice(actions), int(actions[0])])


class Chatty(First):
    def choose(self, position):
        print("thinking")
        os.write(1, b"deeply\n")
        return super().choose(position)


class Faulty(First):
    """Goes wrong at its second move after the picks."""

    def choose(self, position):
        return self.fail() if position.ply >= 26 else super().choose(position)


class Raises(Faulty):
    def fail(self):
        raise ValueError('no "good"\nmove')


class Exits(Faulty):
    def fail(self):
        sys.exit(4)


class Dies(Faulty):
    def fail(self):
        os._exit(3)


class Spins(Faulty):
    def fail(self):
        sum(range(10**15))  # Holds the GIL, as a native player might.


class Passes(Faulty):
    def fail(self):
        return "pass"


class Silent(Faulty):
    def fail(self):
        return None


class SometimesDies:
    def __init__(self, seed):
        self.dies = seed % 40 == 1

    def choose(self, position):
        if self.dies and position.ply >= 26:
            os._exit(3)
        return position.legal_moves()[0]


class SlowInOneGame(First):
    def __init__(self, seed):
        if seed == derive_seed(0, 20, 0):  # As A in game 20 of seed 0.
            time.sleep(1)


def dies_loading():
    os._exit(5)


def loads_only_for_the_check(seed):
    if seed:
        raise MemoryError
    return First()


class Stalls(First):
    """Finishes three games in each worker, then starts a child, notes both ids, and hangs."""

    games = 0

    def __init__(self):
        Stalls.games += 1

    def choose(self, position):
        if Stalls.games > 4:
            child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
            Path(os.environ["STALLED"], f"{os.getpid()}-{child.pid}").touch()
            sum(range(10**10))  # For minutes, and holding the GIL as a native player might.
        return super().choose(position)


class Gated(UsesGlobals):
    """As A in game 10 of seed 0, it waits if the file $GATE exists, and says who is waiting."""

    def __init__(self, seed):
        gate = Path(os.environ.get("GATE", "no gate"))
        if seed == derive_seed(0, 10, 0) and gate.exists():
            gate.rename(gate.with_name(f"waiting-{os.getpid()}-{os.getppid()}"))
            time.sleep(120)


class KillsItself(Faulty):
    def fail(self):
        os.kill(os.getpid(), 9)


class Closable(First):
    """Notes each making and closing in the file $LOG, and cannot play once it is closed."""

    def __init__(self):
        self.is_open = True
        self.note("made")

    def choose(self, position):
        assert self.is_open
        return super().choose(position)

    def close(self):
        self.is_open = False
        self.note("closed")

    def note(self, what):
        with Path(os.environ["LOG"]).open("a") as log:
            print(what, file=log)


@functools.cache
def one_closable():
    return Closable()


class Last:
    def choose(self, position):
        return position.legal_moves()[-1]


class Forks(First):
    """Forks at every step of its life. The copy exits, raises, or goes on playing."""

    def __init__(self):
        self.fork(lambda: None)

    def choose(self, position):
        endings = {24: lambda: sys.exit(7), 26: lambda: 1 / 0, 28: lambda: None}
        if ending := endings.get(position.ply):
            assert self.fork(ending) in (None, {24: 7, 26: 1, 28: 0}[position.ply])
        return super().choose(position)

    def close(self):
        self.fork(sys.exit)

    def fork(self, ending):
        if child := os.fork():
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return ending()


class DiesLeavingAChild(Faulty):
    def fail(self):
        if os.fork():
            os._exit(3)
        time.sleep(120)


class NeverCloses(First):
    def close(self):
        time.sleep(600)


never_closes = NeverCloses()


class HangsClosingOnce(First):
    def __init__(self, seed):
        self.hangs = seed == derive_seed(0, 1, 0)

    def close(self):
        time.sleep(600 * self.hangs)


class DiesClosing(First):
    def close(self):
        os._exit(3)


class SlowToClose(Closable):
    def close(self):
        time.sleep(1.5)
        super().close()


@functools.cache
def slow_to_close():
    return SlowToClose()


class Uniform:
    """Moves in batches, by a draw that depends on the slot, and notes each batch's size in $LOG."""

    def choose_batch(self, batch):
        if "LOG" in os.environ:
            with Path(os.environ["LOG"]).open("a") as log:
                print(len(batch), file=log)
        masks = batch.masks()
        return SimpleNamespace(
            actions=batch.random_actions(),
            policies=masks / masks.sum(axis=1, keepdims=True),
            values=masks.sum(axis=1) / 1000,
        )


class Lapsing(First):
    """Plays one and the same game, but for one in four, in which it moves at random."""

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.lapses = self.dice.random() < 0.25

    def choose(self, position):
        return self.dice.choice(position.legal_moves()) if self.lapses else super().choose(position)
