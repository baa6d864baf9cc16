"""A second implementation of the rules: slow, obvious, and on a plain grid of quarters.

It shares no code with the engine. A square is (file, rank) from 0, a tile is text such as "AL2",
and a kind is the first two letters of a tile.
"""

from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

PICTURE = """
Q0 Q1 Q2 Q3   H0 H1 H2 H3   X0 X1   L0 L1 L2 L3   F0
#. .# .. ..   ## .# .. #.   #. .#   ## .# #. ##   ##
.. .. .# #.   .. .# ## #.   .# #.   .# ## ## #.   ##
"""
FACES, _TOPS, _BOTTOMS = (row.split() for row in PICTURE.strip().splitlines())
BRIGHT = {
    face: frozenset((x, y) for y, row in enumerate(rows) for x in (0, 1) if row[x] == "#")
    for face, *rows in zip(FACES, _BOTTOMS, _TOPS, strict=True)
}
SHAPES = "QHXLF"
SLOTS = ("if", "this", "then")
SETTINGS = ("size", "stock", "event", "patch", "komi")
OTHER = {"A": "B", "B": "A"}
EDGES = ((1, 0), (0, 1), (-1, 0), (0, -1))
EDGES_AND_CORNERS = (*EDGES, (1, 1), (1, -1), (-1, 1), (-1, -1))


@dataclass
class State:
    size: int
    stock: int
    event: int
    patch: int
    komi: int
    ply: int
    board: dict
    code: list
    tiles: dict
    points: dict
    subs: dict
    standing: set = field(default_factory=set)

    def clone(self):
        return replace(
            self,
            board=dict(self.board),
            code=[list(line) for line in self.code],
            tiles={player: dict(stock) for player, stock in self.tiles.items()},
            points=dict(self.points),
            subs=dict(self.subs),
            standing=set(self.standing),
        )


class Removal(NamedTuple):
    owner: str
    by: str
    cause: frozenset
    squares: frozenset


class Step(NamedTuple):
    """One instruction: the squares that it touched, and the state after it."""

    op: str
    squares: set
    state: State
    details: set


# Notation


def name(square):
    return "abcdefgh"[square[0]] + str(square[1] + 1)


def square_named(text):
    return "abcdefgh".index(text[0]), int(text[1]) - 1


def read(line):
    fields = dict(word.split("=") for word in line.split(" "))
    board = {}
    for rank, row in enumerate(reversed(fields["board"].split("/"))):
        row = row.replace(".", "...")
        for file in range(len(row) // 3):
            if row[3 * file] != ".":
                board[file, rank] = row[3 * file : 3 * file + 3]

    def by_player(key, convert):
        return dict(zip("AB", map(convert, fields[key].split("/")), strict=True))

    state = State(
        *(int(fields[key]) for key in (*SETTINGS, "ply")),
        board,
        [[None if s == "-" else s for s in row.split(",")] for row in fields["code"].split("/")],
        by_player("tiles", lambda t: dict(zip(SHAPES, map(int, t.split(",")), strict=True))),
        by_player("points", int),
        by_player("subs", int),
    )
    given = fields.get("standing")
    state.standing = set(copies(state)) if given is None else set(given.split(",")) - {"-"}
    return state


def write(state):
    span = range(state.size)
    ranks = ("".join(state.board.get((x, y), ".") for x in span) for y in reversed(span))
    fields = {key: getattr(state, key) for key in (*SETTINGS, "ply")} | {
        "board": "/".join(ranks),
        "code": "/".join(",".join(slot or "-" for slot in line) for line in state.code),
        "tiles": "/".join(",".join(str(state.tiles[p][s]) for s in SHAPES) for p in "AB"),
        "points": "/".join(str(state.points[p]) for p in "AB"),
        "subs": "/".join(str(state.subs[p]) for p in "AB"),
        "standing": ",".join(sorted(state.standing)) or "-",
    }
    return " ".join(f"{key}={value}" for key, value in fields.items())


def start(size, stock, event, patch, komi):
    code = [[None] * 3 for _ in range(8)]
    tiles = {player: dict.fromkeys(SHAPES, stock) for player in "AB"}
    points, subs = {"A": 0, "B": komi}, {"A": 0, "B": 0}
    return State(size, stock, event, patch, komi, 0, {}, code, tiles, points, subs)


def _all_moves():
    for rank, file, face in product(range(8), range(8), FACES):
        yield f"{face}@{name((file, rank))}"
    for line, slot in product(range(1, 9), SLOTS):
        for colour, tile in product("AB", FACES if slot == "then" else SHAPES):
            yield f"{colour}{tile}@{line}.{slot}"
    yield "pass"


MOVES = list(_all_moves())
"""Every move's text, by action number."""


def is_playable(state):
    """Whether a well-formed text of this state is accepted."""
    filled = sum(slot is not None for line in state.code for slot in line)
    if events(state) or hacks(state) or any(map(is_one_colour, state.code)):
        return False
    if filled != min(state.ply, 24) or state.ply > 10 * state.stock:
        return False
    if state.ply < 24:
        picks = ["AB"[ply % 2] for ply in range(state.ply, 24)]
        if state.board or any(sum(state.tiles[p].values()) < picks.count(p) for p in "AB"):
            return False
    return (state.ply > 24 and state.ply % 2 == 1) or state.standing == set(copies(state))


# AGENTS and rings


@cache
def around(cell, steps):
    return tuple((cell[0] + dx, cell[1] + dy) for dx, dy in steps)


def flood(first, neighbours):
    found, waiting = {first}, [first]
    while waiting:
        for cell in neighbours(waiting.pop()):
            if cell not in found:
                found.add(cell)
                waiting.append(cell)
    return frozenset(found)


@cache
def quarters(square):
    return tuple((2 * square[0] + x, 2 * square[1] + y) for x in (0, 1) for y in (0, 1))


def is_bright(board, quarter):
    x, y = quarter
    return (x % 2, y % 2) in BRIGHT[board[x // 2, y // 2][1:]]


def flush_with(board, square):
    """The tiles, of either colour, that are flush with this one."""
    found = []
    for dx, dy in EDGES:
        other = square[0] + dx, square[1] + dy
        if other in board:
            across = [((x, y), (x + dx, y + dy)) for x, y in quarters(square)]
            touching = [(ours, theirs) for ours, theirs in across if theirs in quarters(other)]
            if all(is_bright(board, ours) == is_bright(board, theirs) for ours, theirs in touching):
                found.append(other)
    return found


def group(board, first):
    colour = board[first][0]
    return flood(first, lambda at: [s for s in flush_with(board, at) if board[s][0] == colour])


def agents(board):
    """Each AGENT as its owner, its tiles, and the opponent's tiles that are flush with it."""
    found, seen = [], set()
    for square, tile in board.items():
        if square not in seen:
            tiles = group(board, square)
            seen |= tiles
            attached = frozenset(s for own in tiles for s in flush_with(board, own)) - tiles
            if len(tiles) >= 2:
                found.append((tile[0], tiles, attached))
    return found


def wall_of(board, colours):
    owned = (square for square, tile in board.items() if tile[0] in colours)
    return frozenset(q for square in owned for q in quarters(square) if is_bright(board, q))


@lru_cache
def pockets(size, wall):
    space = set(product(range(2 * size), repeat=2)) - wall
    found, left = [], set(space)
    while left:
        region = flood(min(left), lambda at: space.intersection(around(at, EDGES_AND_CORNERS)))
        left -= region
        if all(0 < x < 2 * size - 1 and 0 < y < 2 * size - 1 for x, y in region):
            found.append(region)
    return found


@lru_cache
def ring(size, wall, pocket):
    passable = set(product(range(-1, 2 * size + 1), repeat=2)) - pocket
    reached = flood((-1, -1), lambda at: passable.intersection(around(at, EDGES)))
    touching = {cell for quarter in pocket for cell in around(quarter, EDGES_AND_CORNERS)}
    return wall & touching & reached


def rings(state, colours):
    """The tiles of each ring whose wall is the bright quarters of these colours."""
    wall = wall_of(state.board, colours)
    return [
        frozenset((x // 2, y // 2) for x, y in ring(state.size, wall, pocket))
        for pocket in pockets(state.size, wall)
    ]


def with_groups(board, tiles, player):
    return tiles.union(*(group(board, s) for s in tiles if board[s][0] == player))


def events(state):
    found = {
        Removal(owner, "size", tiles, tiles)
        for owner, tiles, _ in agents(state.board)
        if len(tiles) >= state.event
    }
    for player in "AB":
        for tiles in rings(state, player):
            found.add(Removal(player, "ring", tiles, with_groups(state.board, tiles, player)))
    return found


def hacks(state):
    found = {
        Removal(owner, "size", tiles, tiles | attached)
        for owner, tiles, attached in agents(state.board)
        if len(tiles) < state.event <= len(tiles) + len(attached)
    }
    for tiles, player in product(rings(state, "AB"), "AB"):
        own = sum(state.board[square][0] == player for square in tiles)
        if 4 <= own < len(tiles):
            found.add(Removal(player, "ring", tiles, with_groups(state.board, tiles, player)))
    return found


def check(state):
    """Run a CHECK in place, and return a Step for each round."""
    steps = []
    while True:
        op, found = "EVENT", events(state)
        if not found:
            op, found = "HACK", hacks(state)
        if not found:
            return steps
        squares = {square for removal in found for square in removal.squares}
        for square in squares:
            owner = state.board.pop(square)[0]
            if op == "EVENT":
                state.points[owner] += 1
        steps.append(Step(op, squares, state.clone(), found))


# The CODE


def is_one_colour(line):
    return None not in line and len({slot[0] for slot in line}) == 1


def copies(state):
    """The three squares of each copy, by its text."""
    patterns = [[slot[:2] for slot in line] for line in state.code if None not in line]
    found = {}
    for (x, y), (dx, dy, direction) in product(state.board, [(1, 0, "h"), (0, 1, "v")]):
        squares = (x - dx, y - dy), (x, y), (x + dx, y + dy)
        kinds = [state.board.get(square, "")[:2] for square in squares]
        if kinds in patterns or kinds[::-1] in patterns:
            owner = "A" if sum(kind[0] == "A" for kind in kinds) >= 2 else "B"
            found[f"{owner}{name((x, y))}{direction}"] = squares
    return found


def take_subs(state):
    taken = {text: squares for text, squares in copies(state).items() if text in state.standing}
    for text in taken:
        state.subs[text[0]] += 1
        state.points[text[0]] += 3
    squares = {square for three in taken.values() for square in three}
    for square in squares:
        del state.board[square]
    return [Step("SUB", squares, state.clone(), set(taken))] if taken else []


def run_code(state):
    steps = []
    for if_, this, then in state.code:
        pairs = [
            (square, other)
            for square, tile in state.board.items()
            for other in around(square, EDGES)
            if tile[:2] == this and state.board.get(other, "")[:2] == if_
        ]
        written, triggers = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
        state.board.update(dict.fromkeys(written, then))
        steps.append(Step("LINE", written, state.clone(), triggers))
    return steps


# Moves


def mover(state):
    if state.ply == 10 * state.stock:
        return None
    return ("AB" if state.ply < 24 else "BA")[state.ply % 2]


def winner(state):
    if mover(state):
        return None
    a, b = ((state.points[p], sum(tile[0] == p for tile in state.board.values())) for p in "AB")
    return "A" if a > b else "B" if b > a else None


def may_patch(state, player):
    return state.subs[player] > 0 or any(owner == player for owner, *_ in agents(state.board))


def slot_named(text):
    line, slot = text.split(".")
    return int(line) - 1, SLOTS.index(slot)


def legal_moves(state):
    player = mover(state)
    if player is None:
        return []
    writing, patching = state.ply < 24, may_patch(state, player)

    def is_legal(move):
        tile, target = move.split("@")
        if "." not in target:
            square = square_named(target)
            is_free = max(square) < state.size and square not in state.board
            return not writing and is_free and state.tiles[player][tile[0]] > 0
        index, slot = slot_named(target)
        line = list(state.code[index])
        old, line[slot] = line[slot], tile
        allowed = old is None if writing else patching and old != tile
        return allowed and state.tiles[player][tile[1]] > 0 and not is_one_colour(line)

    return [move for move in MOVES[:-1] if is_legal(move)] or ["pass"]


def play(before, move):
    """The state after a legal move and all that follows it, and the Steps on the way."""
    state, player, squares = before.clone(), mover(before), set()
    tile, _, target = move.partition("@")
    if move == "pass":
        op = "PASS"
    elif "." in target:
        op = "PICK" if state.ply < 24 else "PATCH"
        index, slot = slot_named(target)
        state.code[index][slot] = tile
        state.tiles[player][tile[1]] -= 1
        if op == "PATCH":
            state.points[OTHER[player]] += state.patch
    else:
        op, squares = "PLACE", {square_named(target)}
        state.board[square_named(target)] = player + tile
        state.tiles[player][tile[0]] -= 1
    steps = [Step(op, squares, state.clone(), set())]
    if op != "PICK":
        steps += check(state)
        if player == "A":
            steps += take_subs(state)
            steps += run_code(state)
            steps += check(state)
            state.standing = set(copies(state))
    state.ply += 1
    if mover(state) is None:
        steps.append(Step("END", set(), state.clone(), set()))
    return state, steps
