"""Play by game code: the label that follows a code, and which saved game a code belongs to."""

import copy
import struct
from dataclasses import replace
from typing import NamedTuple

from tilecode._core import NotationError
from tilecode._formats import gamecode
from tilecode._game.game import Game
from tilecode._game.pieces import PLAYERS, Player
from tilecode._table.names import shown_name
from tilecode._table.saved import WATCHER, Saved

_LABEL = struct.Struct("<IB")  # The game's id, and the sender. The two names follow.
_SENDERS = (None, *PLAYERS)


class Letter(NamedTuple):
    """A game code and its label. The label's names are the game's tags."""

    game: Game
    random_picks: gamecode.RandomPicks
    game_id: int = 0
    """0 if the code has no label."""
    sender: Player | None = None
    """None unless it comes from one of two friends."""

    @property
    def recipient(self) -> Player:
        if self.sender is not None:
            return self.sender.opponent
        return self.game.position.mover or Player.A


def write(saved: Saved, link: int) -> str:
    """The code that this link sends."""
    is_player = saved.is_between_friends and link != WATCHER
    sender = saved.seats(link)[0] if is_player else None
    # Whoever opens a game against the machine takes a side that is not theirs, and not its name.
    names = [saved.name_of(one) if all(map(saved.is_person, PLAYERS)) else "" for one in PLAYERS]
    label = _LABEL.pack(saved.game_id, _SENDERS.index(sender)) + "\n".join(names).encode()
    return gamecode.encode(saved.game, saved.random_picks, label)


def read(text: str) -> Letter:
    (game, random_picks), label = gamecode.decode_labelled(text)
    if not label:
        return Letter(game, random_picks)
    try:
        game_id, sender = _LABEL.unpack_from(label)
        for player, name in zip(PLAYERS, label[_LABEL.size :].decode().split("\n"), strict=True):
            if name := shown_name(name, is_person=True):
                game.tags[player.name] = name
        return Letter(game, random_picks, game_id, _SENDERS[sender])
    except (struct.error, ValueError, IndexError):
        raise NotationError(gamecode.DAMAGED) from None


def belongs(letter: Letter, saved: Saved, link: int) -> bool:
    """Whether the code is this game as it was, as it is, or with moves that this link may add."""
    known, sent = saved.game.moves, letter.game.moves
    shared = min(len(known), len(sent))
    if letter.game.start != saved.game.start or known[:shared] != sent[:shared]:
        return False
    if letter.game_id and saved.game_id:
        if letter.game_id != saved.game_id:
            return False
    elif not shared:
        # Every game begins alike, so only one that still waits for its first move can be meant.
        is_answer = not sent or letter.recipient == saved.seat
        return saved.mode == "code" and not known and is_answer
    has_news = len(sent) > shared or letter.game.termination not in (None, saved.game.termination)
    if saved.mode == "friend" and has_news:
        # Whoever started a live game holds both links, and so may enter the other side's moves.
        added = letter.game.positions[shared:-1]
        is_mine = any(one.mover == link and not saved.is_random_pick(one) for one in added)
        return link == saved.seat and not is_mine
    if saved.mode == "machine":
        return letter.sender is None and not has_news
    return saved.mode in ("code", "screen", "friend")


def merged(letter: Letter, saved: Saved, link: int) -> Saved:
    """The saved game with all that is new in a code that `belongs` to it."""
    sent = letter.game
    # A friend may resign before they have seen the latest move, so that code is not stale.
    is_stale = len(sent.moves) < len(saved.game.moves) and not sent.termination
    is_guest = saved.mode == "friend" and link != saved.seat
    if is_stale or is_guest or saved.game.is_over or saved.mode == "machine":
        return saved
    game = copy.copy(saved.game)
    for move in sent.moves[len(game.moves) :]:
        game.play(move)
    game.comments |= sent.comments
    if sent.termination and sent.winner is not None:
        game.resign(sent.winner.opponent)
    is_reply = letter.sender is not None or (not letter.game_id and game.moves != saved.game.moves)
    if saved.mode == "screen" and is_reply:
        saved = replace(saved, mode="code", seat=letter.recipient)
    for player in PLAYERS:
        if player not in saved.seats(link) and player.name in sent.tags:
            game.tags[player.name] = sent.tags[player.name]
    return replace(saved, game=game, random_picks={**letter.random_picks, **saved.random_picks})


def whose_move(saved: Saved, link: int) -> str:
    mover = saved.game.position.mover
    if mover is None or saved.game.is_over:
        return "The game is over."
    if saved.seats(link) == [mover]:
        return f"You are {mover}, and it is your move."
    if saved.is_between_friends:
        return f"You are {mover.opponent}, and it is {mover}'s move: wait for your friend."
    return f"It is {mover}'s move."
