"""A record's side lines outlast an import, a move, a restart and an export."""

from served import Server

from played import random_game
from trees import branch


def test_an_imported_tree_is_exported_whole(tmp_path):
    game = random_game(30)
    side = branch(game, 27, 3)
    branch(side, 1, 2).comments[1] = "deep"
    game.grades[27], side.grades[0] = "??", "!"
    with Server(tmp_path / "data") as server:
        me = server.new_game("screen", record=game.record())
        game.play(game.position.legal_moves()[0])
        me.do("move", move=str(game.moves[-1]))
        server.kill()
        server.start()
        assert me.game.record() == game.record()
