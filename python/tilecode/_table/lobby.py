"""All the games: starts them, finds them by link, and asks the machine for moves."""

import asyncio
import re
import secrets
from collections import deque
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import WeakValueDictionary

from tilecode._formats.gamecode import RandomPicks
from tilecode._game.game import Game
from tilecode._game.move import Move
from tilecode._game.narrate import counted
from tilecode._game.pieces import PLAYERS, Player
from tilecode._game.position import Position
from tilecode._machine.machine import Machine, varied
from tilecode._machine.search import Cancel
from tilecode._table import codes, guide, limits
from tilecode._table.board import DEPTHS, Board, as_tree, best_lines
from tilecode._table.house import House
from tilecode._table.puzzles import Attempt, from_token
from tilecode._table.refusals import RefusalError, Why
from tilecode._table.review import review_view
from tilecode._table.saved import (
    DAMAGED,
    GAME_IDS,
    WATCHER,
    Mode,
    Saved,
    machine_tag,
    might_hold,
    new_token,
)
from tilecode._table.services import Bot, Store, Thinkers
from tilecode._table.table import Table, play_random_picks
from tilecode._table.views import Json, listed_view

HINT_LEVEL = 7
_KEPT_IN_MEMORY = 64


@dataclass(frozen=True, slots=True)
class Plan:
    """What a new game is to be."""

    mode: Mode
    seat: Player
    players: tuple[str, str]
    game: Game
    random_picks: RandomPicks = field(default_factory=dict)
    game_id: int = 0


def _choose(machine: Machine, position: Position, cancel: Cancel) -> Move:
    return machine.choose(position, cancel=cancel)


def _advise(machine: Machine, position: Position, cancel: Cancel) -> Json:
    best = varied(machine, level=HINT_LEVEL).analyse(position, lines=1, cancel=cancel)[0]
    return {"move": str(best.moves[0]), "chance": best.chance}


class Lobby:
    def __init__(
        self, store: Store, thinkers: Thinkers, bot: Bot | None = None, house: House | None = None
    ) -> None:
        self.house = house or House()
        self.store = store
        self.bot = bot
        self.thinkers = thinkers
        # Whoever uses a Table keeps it alive, so a game never has two, and idle ones are freed.
        self._tables: WeakValueDictionary[str, Table] = WeakValueDictionary()
        self._recent: deque[Table] = deque(maxlen=_KEPT_IN_MEMORY)
        self._opening_code = asyncio.Lock()  # Two pages may open the same code at once.

    def stop(self) -> None:
        """Give up all work in hand, so that every request soon ends."""
        for table in list(self._tables.values()):
            table.abandon_searches()

    async def find(self, secret: str) -> tuple[Table, int]:
        """The game that a link leads to, and which of its links that is."""
        table = self._tables.get(secret)
        if table is None or table.is_deleted:
            saved = await self.store.find(secret) if re.fullmatch("[0-9a-f]{32}", secret) else None
            if saved is None:
                raise RefusalError(Why.MISSING, "no saved game has that link")
            if isinstance(saved, str):
                raise RefusalError(
                    Why.DAMAGED, f"this game is left as it is in {self.store.name}: {saved}"
                )
            table = self._tables.get(secret)
            if table is None or table.is_deleted:
                table = (Board if saved.mode == "analysis" else Table)(self.store, saved)
            self._hold(table)
        return table, table.saved.links.index(secret)

    def _hold(self, table: Table) -> None:
        self._tables.update(dict.fromkeys(table.saved.links, table))
        self._recent.append(table)

    def open_puzzle(self, token: str) -> str:
        """The link to a new attempt at it."""
        self._hold(attempt := Attempt(from_token(token), self.house.machine, self.thinkers))
        return attempt.saved.links[attempt.saved.seat]

    async def open_board(
        self, table: Table, path: Sequence[Move], known: str, by_host: bool
    ) -> str:
        """The link to an analysis board with the game on it: the `known` one, if it still suits."""
        if not table.may_analyse():
            raise RefusalError(Why.FORBIDDEN, "this game can be analysed once it is over")
        game, board = table.saved.game, None
        with suppress(RefusalError):
            board, _ = await self.find(known)
        if not isinstance(board, Board) or board.saved.game.start != game.start:
            plan = Plan("analysis", Player.A, ("person", "person"), as_tree(game))
            known = (await self.create(plan, by_host=by_host)).links[Player.A]
        board, link = await self.find(known)
        assert isinstance(board, Board)
        await board.go(link, path, beside=game.moves)
        return known

    async def lines(self, board: Board, depth: int) -> Json:
        if board.game.is_over or not 0 <= depth < len(DEPTHS):
            raise RefusalError(Why.NOT_NOW, "there is nothing more to search")
        work = partial(best_lines, self.house.machine, board.game.position, depth)
        return await self.thinkers.run(work, limits.MOVE_SECONDS)

    async def create(self, plan: Plan, *, by_host: bool, after: Saved | None = None) -> Saved:
        """Store a new game. One that comes `after` another belongs to whoever that did."""
        bot = self._require_bot().name if "bot" in plan.players else None
        for player, kind in zip(PLAYERS, plan.players, strict=True):
            if kind != "person":
                plan.game.tags.setdefault(player.name, machine_tag(kind, bot))
        if any(map(str.isdigit, plan.players)):
            self.house.mark(plan.game)
        links = new_token(), new_token(), new_token()
        saved = Saved(
            links,
            plan.mode,
            plan.seat,
            plan.players,
            secrets.randbits(48),
            plan.game,
            plan.random_picks,
            game_id=plan.game_id,
            by_host=after.by_host if after else by_host,
            bot=bot,
        )
        play_random_picks(saved)
        limit = limits.GAMES if by_host else limits.GAMES_FOR_VISITORS
        if not await self.store.add(saved, limit):
            raise RefusalError(
                Why.TOO_MANY,
                f"there are {limit:,} games already; some must be deleted from SAVED GAMES",
            )
        return saved

    def _require_bot(self) -> Bot:
        if self.bot is None:
            raise RefusalError(Why.NOT_NOW, "this server was started without --opponent")
        return self.bot

    async def open_code(
        self, letter: codes.Letter, plan: Plan, held: Collection[str], *, is_host: bool
    ) -> tuple[str, str]:
        """Continue the asker's own game that a code belongs to, or else carry out the plan.

        `held` is the links that the asker's browser holds. A code is no secret, so it never leads
        to anyone else's seat. Gives the link, and what to tell the player unless it is their move.
        """
        async with self._opening_code:
            test = might_hold(letter.game, letter.game_id, held, is_host=is_host)
            found = await self.store.matching(test, limits.GAMES_LIKE_A_CODE)
            note = ""
            games = (saved for saved in found if isinstance(saved, Saved))
            for saved in sorted(games, key=lambda saved: saved.mode != "code"):
                own = saved.links[saved.seat]
                secret = next((one for one in (own, *saved.links[:WATCHER]) if one in held), own)
                table, link = await self.find(secret)
                has_moved = await table.take_code(link, letter)
                if has_moved is not None:
                    is_older = len(letter.game.moves) < len(saved.game.moves)
                    age = "is an older one" if is_older else "holds no new move"
                    whose = codes.whose_move(table.saved, link)
                    return secret, "" if has_moved else f"That code {age}. {whose}"
                if saved.mode == plan.mode == "code" and letter.game_id == saved.game_id != 0:
                    plan = replace(plan, seat=saved.seat)
                    note = "That code differs from your saved game, so it opens as a second one. "
            saved = await self.create(plan, by_host=is_host)
            if note or saved.game.position.mover not in (None, *saved.seats(saved.seat)):
                note += codes.whose_move(saved, saved.seat)
            return saved.links[saved.seat], note

    async def rematch(
        self, table: Table, link: int, held: Collection[str], *, by_host: bool
    ) -> str:
        """The link to the next game, with the seats swapped. Both friends get the same game."""
        async with table.editing() as game:
            old = table.saved
            if old.rematch and await self.store.find(old.rematch[WATCHER]):
                return old.rematch[link]
            if link == WATCHER or old.mode in ("guide", "analysis", "puzzle") or not game.is_over:
                raise RefusalError(
                    Why.NOT_NOW, "only a player of a finished game can ask for a rematch"
                )
            named = (one for one in PLAYERS if old.is_person(one) and one.name in game.tags)
            fresh = Game(
                Position(game.start.rules),
                {one.opponent.name: game.tags[one.name] for one in named},
            )
            # Friends who play by code each make the rematch, and so both must come to one id.
            game_id = old.game_id and old.game_id % GAME_IDS + 1
            players = old.players[1], old.players[0]
            plan = Plan(old.mode, old.seat.opponent, players, fresh, game_id=game_id)
            begun = await self._begun_by_code(plan, held, by_host)
            a, b, watch = (begun or await self.create(plan, by_host=by_host, after=old)).links
            await table.save(game, rematch=(b, a, watch))
            return (b, a)[link]

    async def _begun_by_code(
        self, plan: Plan, held: Collection[str], is_host: bool
    ) -> Saved | None:
        """The asker's copy of this rematch, if their friend's code for it came first."""
        if not plan.game_id or plan.mode not in ("code", "screen"):
            return None
        test = might_hold(plan.game, plan.game_id, held, is_host=is_host)
        found = await self.store.matching(test, limits.GAMES_LIKE_A_CODE)
        games = (saved for saved in found if isinstance(saved, Saved))
        wanted = "code", plan.game_id, plan.seat
        return next((one for one in games if (one.mode, one.game_id, one.seat) == wanted), None)

    async def delete(self, table: Table) -> None:
        async with table.editing():
            await self.store.delete(table.saved)
            table.close()

    async def listing(self, skip: int = 0) -> Json:
        """A page of the saved games. The next begins at `next`."""
        found = await self.store.latest(limits.LISTED_GAMES + 1, skip)
        page = found[: limits.LISTED_GAMES]
        count = page.count(DAMAGED)
        warning = f"{self.store.name} also holds {counted(count, 'damaged game')}, left untouched."
        return {
            "games": [listed_view(saved) for saved in page if isinstance(saved, Saved)],
            "next": skip + len(page),
            "hasMore": len(found) > len(page),
            "warning": warning if count else "",
        }

    async def records(self) -> str:
        """Every saved game that is not damaged, as one record file."""
        found = await self.store.latest(limits.GAMES, 0)
        return "\n".join(saved.game.record() for saved in found if isinstance(saved, Saved))

    async def advance(self, table: Table, link: int, ply: int) -> None:
        """Have the machine make the move that is due.

        The page asks for each one. So DEBUG can hold the machine back, and a game that nobody
        has open costs nothing.
        """
        if link == WATCHER:
            raise RefusalError(Why.FORBIDDEN, "this link only watches the game")
        table.require_ply(ply)
        saved, position = table.saved, table.game.position
        mover = position.mover
        if mover is None or table.game.is_over or saved.is_person(mover):
            raise RefusalError(Why.NOT_NOW, "it is not the machine's move")

        async def choose() -> Move:
            kind = saved.players[mover]
            if kind == "guide":
                return Move(guide.scripted_move(position) or "pass")
            if kind == "bot":
                if (bot := self._require_bot()).name != saved.bot:
                    raise RefusalError(
                        Why.NOT_NOW, f"this game needs a server with --opponent {saved.bot}"
                    )
                return await bot.ask(position)
            machine = self.house.opponent(saved.game, int(kind), saved.seed + mover)
            return await self.thinkers.run(partial(_choose, machine, position), limits.MOVE_SECONDS)

        move = await table.once("move", choose)
        async with table.editing() as game:
            if game.position == position and not game.is_over:  # Two pages may have asked.
                game.play(move)
                await table.save(game)

    async def hint(self, table: Table, link: int, ply: int) -> Json:
        table.require_move(link, ply)
        if not table.may_hint(link):
            raise RefusalError(Why.FORBIDDEN, "there are no hints in a live game with a friend")
        position = table.game.position
        if isinstance(table, Attempt):
            return table.hint()
        if table.saved.mode == "guide":
            return {"move": guide.scripted_move(position), "chance": None}
        advise = partial(_advise, self.house.machine, position)
        return await table.once("hint", lambda: self.thinkers.run(advise, limits.MOVE_SECONDS))

    async def review(self, table: Table) -> Json:
        saved = table.saved
        if not saved.game.is_over:
            raise RefusalError(Why.NOT_NOW, "a game is reviewed once it is over")

        def progress(graded: int, total: int) -> None:
            table.reviewed = graded / total
            table.wake()

        async def grade() -> Json:
            table.reviewed = 0
            work = partial(review_view, self.house.machine, saved, progress)
            table.review = await self.thinkers.run(work, limits.REVIEW_SECONDS)
            return table.review

        return table.review or await table.once("review", grade)
