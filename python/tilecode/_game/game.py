"""Game flow: the moves so far, their side lines, the trace, undo and the result."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
    """A game with its history. `Game()` has the default rules, `fair`.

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
        self.grades: dict[int, str] = {}
        """Marks such as "??", each under its move's index in `moves`."""
        self.variations: dict[int, list[Game]] = {}
        """The side lines, each under the index of the move that it stands in place of."""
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
        """Take back the last move with its frames, comment, grade and side lines, and return it.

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
        self.grades.pop(len(self._moves) - 1, None)
        self.variations.pop(len(self._moves) - 1, None)
        self._positions.pop()
        while self._frames and self._frames[-1].ply >= self._positions[-1].ply:
            self._frames.pop()
        return self._moves.pop()

    def add_variation(self, index: int, moves: str | Iterable[MoveLike]) -> Game:
        """Add a side line in place of `self.moves[index]`, and return it.

        A side line is itself a Game, which starts from `self.positions[index]`. So it can be played
        on, and can have comments, grades and side lines of its own.

        >>> game = Game()
        >>> game.play("AF0@4.then")
        >>> game.add_variation(0, "BQ@7.if AH@7.this").moves
        [Move('BQ@7.if'), Move('AH@7.this')]
        """
        if not self._moves:
            raise TilecodeError("a side line stands in place of a move, and there is none yet")
        index = whole_number("index", index, 0, len(self._moves) - 1)
        line = Game(self._positions[index])
        for move in moves.split() if isinstance(moves, str) else moves:
            try:
                line.play(move)
            except TilecodeError as error:
                raise type(error)(f"at ply {line.position.ply} of the side line: {error}") from None
        if not line._moves:
            raise TilecodeError("a side line needs at least one move")
        self.variations.setdefault(index, []).append(line)
        return line

    def remove_variation(self, line: Game) -> None:
        """Delete a side line, however deep it lies, with all that branches from it."""
        parent, index = self._branchings(line)[-1]
        parent.variations[index].remove(line)
        if not parent.variations[index]:
            del parent.variations[index]

    def promote_variation(self, line: Game) -> None:
        """Make a side line, however deep it lies, this game's main line.

        The moves that it displaces become a side line, where a resignation or forfeit is kept as a
        comment. To raise a line by one level only, call this on the line that it branches from.
        """
        branchings = self._branchings(line)
        path = [*(parent for parent, _ in branchings[1:]), line]
        if any(each._pending or not each._moves for each in (self, *path)):
            raise TilecodeError("a line with no moves, or one still executing, cannot be promoted")
        for each in path:
            index = each.start.ply - self.start.ply
            others = [other for other in self.variations[index] if other is not each]
            displaced = self._cut(index)
            self._extend(each)
            self.variations[index] = [displaced, *others, *self.variations.get(index, ())]

    def record(self) -> str:
        """The game as the text of a record. Records can be joined to make a file of many games.

        >>> game = Game(Position("standard"), {"A": "Ada"})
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
        return format_game(self.start, self._moves, self.tags, result, self.termination, self)

    def _branchings(self, line: Game) -> list[tuple[Game, int]]:
        """The way down to a side line: each line that is left, and at which of its moves."""
        instance("a side line", line, Game)
        ways: list[tuple[Game, list[tuple[Game, int]]]] = [(self, [])]
        while ways:
            game, way = ways.pop()
            if game is line and way:
                return way
            for index, sides in game.variations.items():
                ways += [(side, [*way, (game, index)]) for side in sides]
        raise TilecodeError("that is not one of this game's side lines")

    def _cut(self, index: int) -> Game:
        """Take off the moves from this one on, as a line with their annotations.

        The side lines in place of the first are dropped.
        """
        tail = Game(self._positions[index])
        tail._moves, tail._positions = self._moves[index:], self._positions[index:]
        tail.comments = {at - index: text for at, text in self.comments.items() if at > index}
        tail.grades = {at - index: mark for at, mark in self.grades.items() if at >= index}
        tail.variations = {at - index: sides for at, sides in self.variations.items() if at > index}
        if self._concession:
            tail._add_comment(len(tail._moves), _narrate.narrate_concession(*self._concession))
        while len(self._moves) > index:
            self.undo()
        return tail

    def _extend(self, line: Game) -> None:
        """Go on with a line that starts where this game ends."""
        index = len(self._moves)
        self._moves += line._moves
        self._positions += line._positions[1:]
        self._concession = line._concession
        for at, text in line.comments.items():
            self._add_comment(index + at, text)
        self.grades |= {index + at: mark for at, mark in line.grades.items()}
        self.variations |= {index + at: list(sides) for at, sides in line.variations.items()}

    def _add_comment(self, at: int, text: str) -> None:
        self.comments[at] = f"{self.comments[at]}\n{text}" if at in self.comments else text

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
        twin.variations = {at: list(map(copy.copy, sides)) for at, sides in self.variations.items()}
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
