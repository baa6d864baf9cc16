"""Games stored by the first release, in which a ring round only the opponent's F did not burn."""

from collections.abc import Iterable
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


class MissedRingError(IllegalMoveError):
    """A stored move no longer fits, because such a ring now burns."""


def missed_ring(game: Game) -> str | None:
    """A sentence about the game's first such ring, to explain a stored move or result."""
    for position, move in zip(game.positions, game.moves, strict=False):
        frames = (
            Execution(position, move, TOP_ADDRESS).frames if _gains_much(position, move) else []
        )
        if any(map(_burns_round_f, frames)):
            return (
                f"a ring round the opponent's F burns at ply {position.ply}, but the earlier "
                "tilecode that stored this game missed such rings"
            )
    return None


def play_stored(game: Game, move: MoveLike) -> None:
    """As `game.play`, but raises MissedRingError if such a ring may be why the move is illegal."""
    try:
        game.play(move)
    except IllegalMoveError as error:
        if game.is_over or not (cause := missed_ring(game)):
            raise
        raise MissedRingError(f"{error}; {cause}") from None


def as_released(position: Position, move: Move | None) -> Position:
    """The position that the first release reached. Its game codes number the next move there."""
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
    """The first release ran a CHECK only for a large AGENT, or for a pocket in the bright of both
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
