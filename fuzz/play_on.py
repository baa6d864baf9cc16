"""What the Python harnesses require of each game and position that a parser accepts."""

import copy

import tilecode as tc


def essence(game: tc.Game) -> tuple[object, ...]:
    """All of a game but its tags."""
    return game.start, game.moves, game.position, game.result, game.termination


def play_position(position: tc.Position) -> None:
    """It must reach the end by legal moves, and its text must read back at both ends."""
    assert tc.Position.from_text(position.text()) == position
    luck = hash(position)
    while not position.is_over:
        actions = position.legal_actions()
        position = position.play(actions[luck % len(actions)])
    assert position.ply == 10 * position.rules.stock
    assert tc.Position.from_text(position.text()) == position


def play_game(game: tc.Game) -> None:
    """Its moves must lead to its position, and stepping one more must agree with playing it."""
    position = game.start
    for move in game.moves:
        position = position.play(move)
    assert position == game.position
    play_position(position)
    if not game.is_over:
        actions = position.legal_actions()
        move = actions[hash(position) % len(actions)]
        played, stepped = copy.copy(game), tc.Game(position)
        played.play(move)
        stepped.submit(move)
        while stepped.step():
            pass
        assert stepped.position == played.position
