"""The analysis board, SET UP and puzzles."""

import pytest
import studies


def test_a_board(server, visit):
    studies.use_a_board(visit(server.url))


def test_setting_up(server, visit):
    studies.set_up_a_position(visit(server.url))


def test_puzzles(server, visit, tmp_path):
    studies.solve_puzzles(visit(server.url), visit(server.url), tmp_path)


def test_a_mistake_is_tried_again(server, visit):
    studies.retry_a_mistake(visit(server.url))


@pytest.mark.parametrize("mode", ["friend", "code"])
def test_a_game_with_a_friend_is_analysed_only_once_it_is_over(server, mode):
    link = server.new_game(mode, record=studies.GAME.record())
    for asker in (link, link.other("watch")):
        assert not asker.view["may"]["analyse"]
        assert asker.post("analyse", path="").status_code == 403
    link.do("resign")
    board = link.do("analyse", path="")["link"]
    assert link.do("analyse", path="AQ@1.if", board=board)["link"] == board


def test_a_board_outlasts_the_server_and_its_watcher_changes_nothing(server):
    board = server.new_game("analysis")
    board.do("go", path="AQ@1.if BX@2.this")
    board.do("go", path="AH@1.if")
    assert board.post("go", path="AH@1.if AH@1.if").status_code == 422
    assert board.other("watch").post("prune", path="AH@1.if").status_code == 403
    before = board.view
    server.kill()
    server.start()
    assert board.view == before
    assert (before["path"], before["ply"], len(before["tree"][0]["sides"])) == (["AH@1.if"], 1, 1)
