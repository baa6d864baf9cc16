"""Games stored by release 1, in which a ring round only the opponent's F did not burn."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import compress, pairwise, product

from tilecode import _core
from tilecode._core import IllegalMoveError
from tilecode._game.execute import Execution
from tilecode._game.frame import TOP_ADDRESS, Frame
from tilecode._game.game import Game
from tilecode._game.move import Move, MoveLike
from tilecode._game.pieces import SQUARES, Player
from tilecode._game.position import Position
from tilecode._game.snapshot import Snapshot

_SMALLEST_RING = 8  # The tiles that surround one square.
_NO_LONGER_FITS = "The stored moves no longer fit from here"


def ply_of_ring(game: Game) -> int | None:
    """When the game's first such ring burns. It explains a stored result that differs."""
    for position, move in zip(game.positions, game.moves, strict=False):
        if _gains_much(position, move) and any(
            map(_burns_round_f, Execution(position, move, TOP_ADDRESS).frames)
        ):
            return position.ply
    return None


def is_misfit(game: Game, move: MoveLike) -> bool:
    """Whether an illegal move was legal in release 1. Any other is a fault in what was stored."""
    if game.is_over or ply_of_ring(game) is None:
        return False
    return reduce(as_released, game.moves, game.start).is_legal(move)


def play_stored(game: Game, moves: Sequence[MoveLike]) -> list[Move]:
    """Play the moves up to the first misfit. Gives those that are left, for `keep_in_comment`."""
    for index, move in enumerate(moves):
        try:
            game.play(move)
        except IllegalMoveError:
            if not is_misfit(game, move):
                raise
            return list(map(Move, moves[index:]))
    return []


def keep_in_comment(
    game: Game, rest: Sequence[Move], result: str | None, termination: str | None = None
) -> None:
    """End the game's comments with the moves that no longer fit, and with how it was stored."""
    note = (
        f"{_NO_LONGER_FITS}: a ring round the opponent's F burns at ply {ply_of_ring(game)}, and "
        f"the tilecode that stored this game missed it. It went on {' '.join(map(str, rest))}"
    )
    if result not in (None, "*"):
        note += f", with the result {result}" + (f" by {termination}" if termination else "")
    count = len(game.moves)
    game.comments[count] = "\n".join(filter(None, [game.comments.get(count), f"{note}."]))


def why_unfinished(game: Game) -> str | None:
    """What `keep_in_comment` wrote, if the game still stops there."""
    if game.is_over or not game.comments:
        return None
    lines = game.comments.get(len(game.moves), "").splitlines()
    return next((line for line in lines if line.startswith(_NO_LONGER_FITS)), None)


def as_released(position: Position, move: Move | None) -> Position:
    """The position that release 1 reached. Its game codes number the next move there."""
    if move is not None and not _gains_much(position, move):
        return position.play(move)
    execution = Execution(position, move, TOP_ADDRESS)
    changed: set[str] = set()
    has_code_run = False
    for previous, frame in pairwise(execution.frames):
        if previous.op in ("SUB", "LINE") and not has_code_run:
            changed, has_code_run = set(), True
        changed.update(previous.squares)
        if _burns_round_f(frame) and not _was_noticed(previous.state, changed):
            # That CHECK stopped here. After A's move, the SUBs and the CODE were still to come.
            if position.mover is Player.A and not has_code_run:
                return as_released(_core.recast(Position, previous.state), None)
            text = previous.state.text().replace(f"ply={position.ply}", f"ply={position.ply + 1}")
            if has_code_run:
                copies = ",".join(map(str, previous.state.copies()))
                text = f"{text.partition('standing=')[0]}standing={copies or '-'}"
            return _core.read_state(Position, text)
    return execution.position


def _was_noticed(state: Snapshot, changed: Iterable[str]) -> bool:
    """Release 1 ran a CHECK only for a large AGENT, or for a pocket in the bright of both
    colours that lay on or next to a changed square."""
    if any(agent.size + len(agent.attached) >= state.rules.event for agent in state.agents()):
        return True
    gaps = set(product(range(-1, 17), range(-1, 17)))  # Quarters, with a margin round the BOARD.
    for square, tile in state.board.items():
        rank, file = divmod(SQUARES.index(square), 8)
        corners = product((2 * rank + 1, 2 * rank), (2 * file, 2 * file + 1))
        gaps -= set(compress(corners, tile.quarters))
    outside = {(-1, -1)}
    while outside:
        gaps -= outside
        outside = gaps & _around(outside)
    near = _around(divmod(SQUARES.index(square), 8) for square in changed)
    return any((y // 2, x // 2) in near for y, x in gaps)


def _around(cells: Iterable[tuple[int, int]]) -> set[tuple[int, int]]:
    return {(y + dy, x + dx) for y, x in cells for dy, dx in product((-1, 0, 1), repeat=2)}


def _gains_much(position: Position, move: Move) -> bool:
    """Whether the move scores enough for such a ring to have burned. Few do."""
    return sum(position.play(move).points) - sum(position.points) >= _SMALLEST_RING


def _burns_round_f(frame: Frame) -> bool:
    """Whether the frame burns a ring that has tiles on all four sides of an opponent's F."""
    return frame.op == "EVENT" and any(
        tile.shape == "F" and tile.colour != ring.owner and _surrounds(ring.cause, square)
        for ring in frame.removals
        if ring.by == "ring"
        for square, tile in frame.board.items()
    )


def _surrounds(ring: tuple[str, ...], square: str) -> bool:
    lines = ([other for other in ring if other[axis] == square[axis]] for axis in (0, 1))
    return all(line and min(line) < square < max(line) for line in lines)
