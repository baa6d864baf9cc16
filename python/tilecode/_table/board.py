"""An analysis board: a saved tree of moves, of which the page is shown one path."""

import copy
import random
from collections.abc import Callable, Sequence

from tilecode._game.game import Game
from tilecode._game.move import Move
from tilecode._game.position import Position
from tilecode._machine.machine import Machine
from tilecode._machine.review.result import describe_variation
from tilecode._machine.search import Cancel
from tilecode._table import codes, limits, tree
from tilecode._table.refusals import RefusalError, Why
from tilecode._table.saved import Saved
from tilecode._table.services import Store
from tilecode._table.table import Table
from tilecode._table.views import Json

_LINES = 3
DEPTHS = (20_000, 120_000, 600_000, 2_500_000)
"""The nodes of each search in turn. The page asks for the next while the position stays, so none
needs to be cancelled."""


def as_tree(game: Game) -> Game:
    """A copy that can be played on, with any resignation or forfeit as a comment."""
    root = copy.copy(game)
    if game.termination:
        root.undo()
        root._add_comment(len(root.moves), game.trace[-1].text)
    return root


def best_lines(machine: Machine, position: Position, depth: int, cancel: Cancel) -> Json:
    lines = machine.analyse(position, _LINES, nodes=DEPTHS[depth], cancel=cancel)
    return {
        "position": position.text(),
        "lines": list(map(describe_variation, lines)),
        "isFinal": depth + 1 == len(DEPTHS) or all(line.is_proven for line in lines),
    }


class Board(Table):
    def __init__(self, store: Store, saved: Saved) -> None:
        super().__init__(store, saved)
        self._line = Game(saved.game.start)

    @property
    def game(self) -> Game:
        """The path. It keeps the frames it shares with the last, which are not sent again."""
        path = list(self.saved.path)
        if self._line.moves != path:
            self._line = line = copy.copy(self._line)
            while line.moves != path[: len(line.moves)]:
                line.undo()
            for move in path[len(line.moves) :]:
                line.play(move)
        return self._line

    async def go(self, link: int, path: Sequence[Move], beside: Sequence[Move] = ()) -> None:
        """Show this path. It is added to the tree, after the path `beside`."""
        await self._edit(
            link, path, lambda root: [tree.grow(root, each) for each in (beside, path)]
        )

    async def promote(self, link: int, path: Sequence[Move]) -> None:
        await self._edit(link, path, lambda root: tree.promote(root, path))

    async def prune(self, link: int, path: Sequence[Move]) -> None:
        if not path:
            raise RefusalError(Why.NOT_NOW, "there is no move to delete")
        await self._edit(link, path[:-1], lambda root: tree.prune(root, path))

    async def move(self, link: int, ply: int, move: Move) -> None:
        self.require_move(link, ply)
        await self.go(link, [*self.saved.path, move])

    async def fill(self, link: int) -> None:
        line = copy.copy(self.game)
        while line.position.is_writing:
            line.play(random.choice(line.position.legal_moves()))
        await self.go(link, line.moves)

    async def take_code(self, link: int, letter: codes.Letter) -> None:
        """No code is a reply to a board."""

    def view(self, link: int) -> Json:
        path = list(map(str, self.saved.path))
        return super().view(link) | {"tree": tree.tree_view(self.saved.game), "path": path}

    async def _edit(
        self, link: int, path: Sequence[Move], change: Callable[[Game], object]
    ) -> None:
        self.require_seat(link)
        async with self.editing() as root:
            change(root)
            if len(root.record()) > limits.IMPORT_BYTES:  # Its record could not be imported.
                size = limits.IMPORT_BYTES // 1024
                raise RefusalError(Why.TOO_MANY, f"a board holds at most {size} KB; delete a line")
            await self.save(root, path=tuple(path))
