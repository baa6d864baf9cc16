"""One live game: who may do what to it, and what each link is shown."""

import asyncio
import copy
import random
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from dataclasses import asdict, replace
from typing import Any

from tilecode._game.frame import Frame
from tilecode._game.game import Game
from tilecode._game.move import Move
from tilecode._game.narrate import narrate_end
from tilecode._game.pieces import PLAYERS, Player
from tilecode._table import codes, guide, limits
from tilecode._table.names import typed_name
from tilecode._table.refusals import AbandonedError, RefusalError, Why
from tilecode._table.saved import WATCHER, Saved
from tilecode._table.services import Keeper, T
from tilecode._table.views import Json, draft_view, frame_views, state_view

MOVED_ON = "the game has moved on since then"


def play_random_picks(saved: Saved) -> None:
    """Make the picks that FILL has asked for, in a game that is about to be stored."""
    game = saved.game
    while not game.is_over and saved.is_random_pick(game.position):
        game.play(random.choice(game.position.legal_moves()))


def _course_of(saved: Saved) -> object:
    return saved.game.moves, saved.game.result, saved.path


class Table:
    """A saved game while it is in use. A `link` is an index into `saved.links`."""

    def __init__(self, store: Keeper, saved: Saved) -> None:
        self.saved = saved
        self.is_deleted = False
        self.listeners: dict[Callable[[], object], int] = {}
        """For each open page: what to call, from any thread, after a change; and its link."""
        self.review: Json | None = None
        self.reviewed = 0.0
        """The share of the moves that a running review has graded."""
        self._store = store
        self._lock = asyncio.Lock()
        self._searches: dict[str, asyncio.Task[Any]] = {}

    @property
    def game(self) -> Game:
        return self.saved.game

    def seats(self, link: int) -> list[Player]:
        return self.saved.seats(link)

    def require_seat(self, link: int) -> list[Player]:
        if seats := self.seats(link):
            return seats
        raise RefusalError(Why.FORBIDDEN, "this link only watches the game")

    def require_ply(self, ply: int) -> None:
        if ply != self.game.position.ply:
            raise RefusalError(Why.NOT_NOW, MOVED_ON)

    def require_move(self, link: int, ply: int) -> Player:
        """The mover, if this link may move at this ply."""
        seats = self.require_seat(link)
        self.require_ply(ply)
        mover = self.game.position.mover
        if mover is None or self.game.is_over:
            raise RefusalError(Why.NOT_NOW, "the game is over")
        if mover not in seats:
            raise RefusalError(
                Why.FORBIDDEN, f"it is {mover}'s move, and this link does not hold that seat"
            )
        return mover

    def off_script(self, move: Move) -> str | None:
        """Why the guided game does not accept this move."""
        if self.saved.mode != "guide" or str(move) == guide.scripted_move(self.game.position):
            return None
        return "that is a legal move, but not the one that this lesson asks for"

    def draft(self, link: int, ply: int, move: Move) -> Json:
        if self.seats(link) and ply != self.game.position.ply:  # COMMIT may overtake its draft.
            return {"refused": MOVED_ON}
        self.require_move(link, ply)
        draft = draft_view(self.game.position, move)
        return {**draft, "refused": draft["refused"] or self.off_script(move)}

    def wake(self) -> None:
        for listener in list(self.listeners):
            listener()

    def join(self, link: int, listener: Callable[[], object]) -> None:
        if list(self.listeners.values()).count(link) >= limits.CONNECTIONS_TO_A_LINK:
            raise RefusalError(Why.TOO_MANY, "this link is open in too many pages")
        self.listeners[listener] = link
        self.wake()

    def leave(self, listener: Callable[[], object]) -> None:
        del self.listeners[listener]
        if not self.listeners:
            self.abandon_searches()
        self.wake()

    def abandon_searches(self) -> None:
        for search in self._searches.values():
            search.cancel()
        self._searches.clear()

    async def once(self, name: str, start: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Run a search, or join it if it is running. A change to the game abandons it."""
        search: asyncio.Task[T] | None = self._searches.get(name)
        if search is None or search.done():
            search = self._searches[name] = asyncio.create_task(start())
        await asyncio.wait([search])
        if search.cancelled():
            raise AbandonedError(Why.NOT_NOW, MOVED_ON)
        return search.result()

    @asynccontextmanager
    async def editing(self) -> AsyncIterator[Game]:
        """Exclude other changes, and give a copy of the game for `save`."""
        async with self._lock:
            yield copy.copy(self.saved.game)

    async def save(self, game: Game, **changes: Any) -> None:
        """Store a change, and only then show it. Call it while `editing`."""
        await self._store_next(replace(self.saved, game=game, **changes))

    async def _store_next(self, wanted: Saved) -> None:
        play_random_picks(wanted)
        if stored := await self._store.update(wanted):
            self._show(stored)
            return
        self._show(await self._store.find(wanted.links[WATCHER]))
        raise RefusalError(Why.NOT_NOW, "this game was changed elsewhere first; try again")

    async def refresh(self) -> None:
        """Show what someone else has stored, such as another tab of the static page."""
        async with self._lock:
            self._show(await self._store.find(self.saved.links[WATCHER]))

    def _show(self, saved: Saved | str | None) -> None:
        if not isinstance(saved, Saved):
            self.close()
            return
        if _course_of(saved) != _course_of(self.saved):
            self.abandon_searches()
            self.review = None
        self.saved = saved
        self.wake()

    def close(self) -> None:
        """Tell the pages that the game is no longer stored."""
        self.is_deleted = True
        self.abandon_searches()
        self.wake()

    async def move(self, link: int, ply: int, move: Move) -> None:
        async with self.editing() as game:
            index = ply - game.start.ply
            repeated = 0 <= index < len(game.moves) and game.moves[index] == move
            if repeated and game.positions[index].mover in self.seats(link):
                return
            self.require_move(link, ply)
            if reason := game.position.why_illegal(move) or self.off_script(move):
                raise RefusalError(Why.INVALID, reason)
            game.play(move)
            await self.save(game)

    async def fill(self, link: int) -> None:
        """Make the remaining picks at random: all of them, or with a friend only one's own."""
        async with self.editing() as game:
            seats = self.seats(link) if self.saved.is_between_friends else PLAYERS
            if not self.may_fill(link):
                raise RefusalError(Why.NOT_NOW, "this link has no picks to make at random")
            asked = dict.fromkeys(seats, game.position.ply)
            await self.save(game, random_picks={**asked, **self.saved.random_picks})

    async def undo(self, link: int, ply: int) -> None:
        """Go back to before the last move that a person made. A FILL counts as one move."""
        async with self.editing() as game:
            # The machine may have moved while the request was on its way.
            since = [position for position in game.positions[:-1] if position.ply >= ply]
            if ply > game.position.ply or any(one.mover in self.seats(link) for one in since):
                raise RefusalError(Why.NOT_NOW, MOVED_ON)
            if not self.may_undo(link):
                raise RefusalError(Why.NOT_NOW, "there is no move that this link may undo")
            while game.undo() is not None and game.position.mover not in self.seats(link):
                pass
            random_picks = self.saved.random_picks
            if game.position.is_writing and random_picks:
                filled_at, random_picks = max(game.start.ply, min(random_picks.values())), {}
                while game.position.ply > filled_at:
                    game.undo()
            await self.save(game, random_picks=random_picks, rematch=None)

    async def resign(self, link: int) -> None:
        async with self.editing() as game:
            seats = self.require_seat(link)
            if self.saved.mode in ("analysis", "puzzle"):
                raise RefusalError(Why.NOT_NOW, "there is no game to resign")
            mover = game.position.mover
            game.resign(mover if mover is not None and mover in seats else seats[0])
            await self.save(game)

    async def rename(self, link: int, name: str) -> None:
        async with self.editing() as game:
            seats = self.require_seat(link)
            seat = seats[0] if len(seats) == 1 else PLAYERS[link]
            game.tags.pop(seat.name, None)
            if name := typed_name(name):
                game.tags[seat.name] = name
            await self.save(game)

    async def take_code(self, link: int, letter: codes.Letter) -> bool | None:
        """Take in what is new in a code. Whether it moved the game on; None if it is another's."""
        async with self._lock:
            old = self.saved
            if link == WATCHER or not codes.belongs(letter, old, link):
                return None
            new = codes.merged(letter, old, link)
            if replace(new, game=old.game) != old or new.game.record() != old.game.record():
                await self._store_next(new)
            return (self.game.moves, self.game.result) != (old.game.moves, old.game.result)

    def may_fill(self, link: int) -> bool:
        return (
            self.game.position.is_writing
            and not self.game.is_over
            and self.saved.mode != "guide"
            and any(seat not in self.saved.random_picks for seat in self.seats(link))
        )

    def may_undo(self, link: int) -> bool:
        seats = self.seats(link)
        if not seats or self.saved.mode not in ("machine", "screen"):
            return False
        moved = (position.mover in seats for position in self.game.positions[:-1])
        return self.game.termination is not None or any(moved)

    def may_hint(self, link: int) -> bool:
        return bool(self.seats(link)) and self.saved.mode != "friend"

    def may_analyse(self) -> bool:
        return self.game.is_over or self.saved.mode not in ("friend", "code", "guide")

    def update_for(self, link: int, sent: list[Frame]) -> Json:
        """The message for a page that holds the frames `sent`. Brings that list up to date."""
        game = self.game
        frames = game.trace[:]
        kept = min(len(sent), len(frames))
        while kept and sent[kept - 1] is not frames[kept - 1]:
            kept -= 1
        sent[kept:] = frames[kept:]
        return {
            "view": self.view(link),
            "start": None if kept else state_view(game.start),
            "kept": kept,
            "frames": frame_views(frames[kept:], frames[kept - 1].state if kept else game.start),
        }

    def view(self, link: int) -> Json:
        saved, game, position = self.saved, self.game, self.game.position
        mover = None if game.is_over else position.mover
        seats = self.seats(link)
        holder = seats[0] if len(seats) == 1 else mover  # Whose tile is in the page's hand.
        present = set(self.listeners.values())
        links = {"watch": saved.links[WATCHER]}
        if saved.mode == "friend" and link == saved.seat:
            links["friend"] = saved.links[saved.seat.opponent]
        return {
            "version": saved.version,
            "mode": saved.mode,
            "rules": asdict(position.rules),
            "players": {
                player.name: {
                    "name": saved.name_of(player),
                    "playedBy": saved.played_by(player),
                    "isPerson": saved.is_person(player),
                    "isPresent": player in present,
                }
                for player in PLAYERS
            },
            "seats": [player.name for player in seats],
            "isWatcher": link == WATCHER,
            "links": links,
            "rematch": saved.rematch[link] if saved.rematch else None,
            "position": position.text(),
            "ply": position.ply,
            "mover": None if mover is None else mover.name,
            "isWriting": position.is_writing,
            "state": state_view(position),
            "result": self._result(),
            "isConceded": game.termination is not None,
            "may": {
                "place": len(position.board) < position.rules.size**2,
                "patch": holder is not None and not game.is_over and position.may_patch(holder),
                "pass": mover is not None and position.is_legal("pass"),
                "fill": self.may_fill(link),
                "undo": self.may_undo(link),
                "hint": self.may_hint(link),
                "analyse": self.may_analyse(),
            },
            "lesson": self._lesson(),
            "reviewed": self.reviewed,
        }

    def _result(self) -> Json | None:
        game = self.game
        if not game.is_over:
            return None
        return {
            "winner": None if game.winner is None else game.winner.name,
            "why": game.trace[-1].text if game.termination else narrate_end(game.position),
        }

    def _lesson(self) -> Json | None:
        if self.saved.mode != "guide" or self.game.termination:
            return None
        index = guide.lesson_number(self.game.position)
        return {**guide.LESSONS[index]._asdict(), "number": index + 1, "of": len(guide.LESSONS)}
