from threading import Event

import tilecode as tc
from played import guided_game, random_game
from tilecode._table import guide, review
from tilecode._table.saved import Saved


def test_the_review_blames_nobody_for_picks_made_at_random(monkeypatch):
    def faults(random_picks):
        saved = Saved(
            ("a", "b", "w"), "screen", tc.Player.A, ("person",) * 2, 0, game, random_picks
        )
        view = review.review_view(tc.Machine(), saved, print, Event())
        return [mistake["ply"] for mistake in view["mistakes"]]

    for seed in range(100):
        game = random_game(seed=seed, rules="size=4 stock=3 event=3 patch=2 komi=1")
        found = tc.review(game, tc.Machine(level=2))
        plies = [verdict.position.ply for verdict in found.mistakes]
        if len(picks := [ply for ply in plies if ply < 24]) > 1 and plies != picks:
            break
    monkeypatch.setattr(review, "review", lambda *_, **__: found)
    assert faults({}) == plies
    assert faults(dict.fromkeys(tc.Player, 0)) == plies[len(picks) :]
    assert faults({tc.Player(picks[-1] % 2): picks[-1]}) == [p for p in plies if p != picks[-1]]


def test_the_review_does_not_blame_the_player_for_the_guides_moves(monkeypatch):
    game = guided_game(13)
    game.play(guide.scripted_move(game.position))
    quick = tc.review(game, tc.Machine(level=2))
    monkeypatch.setattr(review, "review", lambda *_, **__: quick)

    def blamed(mode):
        saved = Saved(("a", "b", "w"), mode, tc.Player.A, ("person", "guide"), 0, game, {})
        return {
            one["player"]
            for one in review.review_view(tc.Machine(), saved, print, Event())["mistakes"]
        }

    assert "A" in blamed("machine")
    assert "A" not in blamed("guide")
