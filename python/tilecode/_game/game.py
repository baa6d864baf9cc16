"""Game flow: the moves so far, the trace, undo and the result."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, overload

from tilecode import _core
from tilecode._checks import instance, whole_number
from tilecode._core import IllegalMoveError, TilecodeError
from tilecode._game import narrate as _narrate
from tilecode._game.execute import Execution
from tilecode._game.frame import TOP_ADDRESS, Frame
from tilecode._game.move import MOVES, Move, MoveLike
from tilecode._game.pieces import Player
from tilecode._game.position import Position
from tilecode._game.record import format_game
from tilecode._game.snapshot import Snapshot
from tilecode._legacy.pickles import game_state

Termination = Literal["resignation", "forfeit"]


class Game:
    """A game with its history. `Game()` is a standard game.

    >>> game = Game()
    >>> game.play("AF0@4.then")
    >>> print(game.trace[0])
    0xFFFF  PICK   A picks AF0 for LINE 4's THEN.
    >>> game.undo()
    Move('AF0@4.then')
    """

    def __init__(
        self, position: Position | None = None, tags: Mapping[str, str] | None = None
    ) -> None:
        start = Position() if position is None else instance("position", position, Position)
        self.tags: dict[str, str] = dict(tags or {})
        """The record's tags, such as "A" and "B", other than those that the game itself gives."""
        self.comments: dict[int, str] = {}
        """The record's comments, each under the number of moves that come before it."""
        self._positions = [start]
        self._moves: list[Move] = []
        self._concession: tuple[Player, Termination] | None = None
        # Frames are built only when someone looks, so bulk play and replay never pay for them.
        self._frames: list[Frame] = []
        self._pending: list[Frame] = []  # What a submitted move has left to execute, last first.
        self._behind = 0  # How many frames the cursor is behind the newest one.

    @property
    def start(self) -> Position:
        return self._positions[0]

    @property
    def position(self) -> Position:
        """The latest position. A submitted move changes it when its last instruction executes."""
        return self._positions[-2 if self._pending else -1]

    @property
    def moves(self) -> list[Move]:
        """The committed moves, as a new list."""
        return list(self._moves)

    @property
    def positions(self) -> list[Position]:
        """The start and each position since, so that `moves[k]` was played in `positions[k]`."""
        return self._positions[: -1 if self._pending else None]

    @property
    def trace(self) -> Trace:
        return Trace(self)

    @property
    def is_executing(self) -> bool:
        """Whether a submitted move still has instructions for `step` to execute."""
        return bool(self._pending)

    @property
    def is_over(self) -> bool:
        return self._concession is not None or self.position.is_over

    @property
    def winner(self) -> Player | None:
        """None for a draw or an unfinished game."""
        return self._concession[0].opponent if self._concession else self.position.winner

    @property
    def result(self) -> str:
        """As in a record: "A", "B", "draw", or "*" for an unfinished game."""
        return self._result_at(self.position)

    @property
    def termination(self) -> Termination | None:
        """How the game ended early, if it did."""
        return self._concession[1] if self._concession else None

    def play(self, move: MoveLike) -> None:
        """Commit a move and execute all that follows it."""
        self._require_move_due()
        action = _core.action_of(move)
        self._commit(MOVES[action], self._positions[-1].play(action))

    def submit(self, move: MoveLike) -> Frame:
        """Commit a move alone, and return its frame. `step` executes what follows it."""
        self._require_move_due()
        chosen = MOVES[_core.action_of(move)]
        frames = self._stack()
        execution = Execution(self.position, chosen, TOP_ADDRESS - len(frames))
        self._commit(chosen, execution.position)
        self._pending = execution.frames[:0:-1]
        frames.append(execution.frames[0])
        return frames[-1]

    def step(self) -> Frame | None:
        """Execute one instruction and return its frame; None if a move is due or the game over."""
        if not self._pending:
            return None
        self._frames.append(self._pending.pop())
        self._behind = 0
        return self._frames[-1]

    def resign(self, player: Player) -> None:
        """End the game with a win for the other player."""
        self._concede(player, "resignation")

    def forfeit(self, player: Player) -> None:
        """End the game against a player who broke the conditions of play, such as a time limit."""
        self._concede(player, "forfeit")

    def undo(self) -> Move | None:
        """Take back the last move with its frames and its comment, and return it.

        After a resignation or forfeit, take back only that, and return None.
        """
        if not self._moves and not self._concession:
            raise TilecodeError("there is no move to undo")
        self._behind = 0
        if self._concession:
            self._concession = None
            if self._frames and self._frames[-1].op == "END":
                self._frames.pop()
            return None
        self._pending = []
        self.comments.pop(len(self._moves), None)
        self._positions.pop()
        while self._frames and self._frames[-1].ply >= self._positions[-1].ply:
            self._frames.pop()
        return self._moves.pop()

    def record(self) -> str:
        """The game as the text of a record. Records can be joined to make a file of many games.

        >>> game = Game(tags={"A": "Ada"})
        >>> game.play("AF0@4.then")
        >>> print(game.record())
        [Format "1"]
        [Rules "size=8 stock=8 event=6 patch=2 komi=3"]
        [A "Ada"]
        [Result "*"]
        <BLANKLINE>
        AF0@4.then
        <BLANKLINE>
        """
        result = self._result_at(self._positions[-1])  # After a submitted move has executed.
        return format_game(
            self.start, self._moves, self.tags, result, self.termination, self.comments
        )

    def _result_at(self, position: Position) -> str:
        if self._concession:
            return self._concession[0].opponent.name
        if position.winner is not None:
            return position.winner.name
        return "draw" if position.is_over else "*"

    def _require_move_due(self) -> None:
        if self._pending:
            raise IllegalMoveError("the last move is still executing; step() until it gives None")
        if self._concession:
            raise IllegalMoveError(f"the game is over: it ended by {self._concession[1]}")

    def _play_written(self, text: str) -> bool:
        """Play moves that are spelled as `record` writes them, many times as fast as `play` would.

        It plays all or none: False means that there are none, or that one is spelled otherwise.
        """
        moves, positions = _core.play_written(self._positions[-1], text, MOVES) or ([], [])
        self._moves += moves
        self._positions += positions
        return bool(moves)

    def _commit(self, move: Move, position: Position) -> None:
        self._moves.append(move)
        self._positions.append(position)
        self._behind = 0

    def _concede(self, player: Player, how: Termination) -> None:
        loser = Player(whole_number("player", player, Player.A, Player.B))
        self._require_move_due()
        if self.is_over:
            raise IllegalMoveError("the game is over")
        self._concession = loser, how
        self._behind = 0

    def _stack(self) -> list[Frame]:
        """All the frames. New ones go on a copy, so that threads may look at one game together."""
        frames = self._frames
        traced = frames[-1].ply + 1 - self.start.ply if frames else 0
        lacks_end = self._concession and not (frames and frames[-1].op == "END")
        if traced >= len(self._moves) and not lacks_end:
            return frames
        frames = list(frames)
        for position, move in zip(self._positions[traced:], self._moves[traced:], strict=False):
            frames += Execution(position, move, TOP_ADDRESS - len(frames)).frames
        if self._concession:
            address = TOP_ADDRESS - len(frames)
            text = _narrate.narrate_concession(*self._concession)
            state = _core.recast(Snapshot, self.position)
            frames.append(Frame(address, "END", text, state, state.ply, player=self.winner))
        self._frames = frames
        return frames

    def _repr_svg_(self) -> str:
        played = self._moves[: len(self.positions) - 1]
        return self.position.svg((played and played[-1].square) or ())

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(game_state(state))

    def __copy__(self) -> Game:
        twin = type(self).__new__(type(self))
        state: dict[str, Any] = vars(self)
        for name, value in state.items():
            setattr(twin, name, value.copy() if isinstance(value, list | dict) else value)
        return twin

    def __repr__(self) -> str:
        moves, rules = len(self._moves), self.start.rules.text()
        return f"<Game {rules!r} moves={moves} points={self.position.points} result={self.result}>"


class Trace(Sequence[Frame]):
    """A game's stack of frames, oldest first, and a cursor over it. It follows the game.

    The first frame has address 0xFFFF, and each push takes the next address down. Moving the
    cursor never changes the game, and any change to the game returns the cursor to the live end.
    """

    # A Trace is a view: the frames and the cursor belong to its Game.
    def __init__(self, game: Game) -> None:
        self._game = game

    @property
    def cursor(self) -> Frame | None:
        """The frame that is being looked at; None before the first one."""
        index = len(self) - 1 - self._game._behind
        return self[index] if index >= 0 else None

    @property
    def is_live(self) -> bool:
        """Whether the cursor is at the newest frame."""
        return self._game._behind == 0

    def back(self) -> Frame | None:
        """Move one frame older, or to before the first, and return the cursor."""
        self._game._behind = min(self._game._behind + 1, len(self))
        return self.cursor

    def forward(self) -> Frame | None:
        """Replay the next recorded frame or, at the live end, execute as `Game.step` does."""
        if self.is_live:
            return self._game.step()
        self._game._behind -= 1
        return self.cursor

    def seek(self, address: int) -> Frame:
        """Move to the frame with this address."""
        if not self:
            raise TilecodeError("the trace is empty")
        newest = self[-1].address
        address = whole_number("address", address, newest, TOP_ADDRESS)
        self._game._behind = address - newest
        return self[TOP_ADDRESS - address]

    def to_live(self) -> Frame | None:
        """Return to the live end."""
        self._game._behind = 0
        return self.cursor

    @overload
    def __getitem__(self, index: int) -> Frame: ...
    @overload
    def __getitem__(self, index: slice) -> list[Frame]: ...
    def __getitem__(self, index: int | slice) -> Frame | list[Frame]:
        return self._game._stack()[index]

    def __iter__(self) -> Iterator[Frame]:
        return iter(tuple(self._game._stack()))

    def __len__(self) -> int:
        return len(self._game._stack())

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, Trace | list) else NotImplemented

    def __str__(self) -> str:
        return "\n".join(map(str, self))

    def __repr__(self) -> str:
        return f"<Trace of {len(self)} frames, cursor at {self.cursor!r}>"
