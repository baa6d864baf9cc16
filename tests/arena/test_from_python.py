"""`tc.selfplay`, `tc.match` and `tc.sweep`: from a script, from a notebook, and with objects."""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading

import pytest

import selfplay_bots as bots
import selfplay_runs as runs
import tilecode as tc
from selfplay_runs import BOTS, TINY
from tilecode._machine.weights import Weights, shipped
from tilecode.dataset import Dataset

RULES = TINY.text()


def without_time(found):
    return found | {"seconds": 0}


def test_the_functions_give_what_the_commands_print(command, tmp_path):
    options = ["--games", 6, "--rules", RULES, "--seed", 3, "--workers", 1, "--json"]
    settings = {"games": 6, "rules": RULES, "seed": 3, "workers": 1}
    printed = json.loads(command("match", "level:1", "random", "--sprt", "0,9", *options)[1])
    match = tc.match(["level:1", "random"], sprt=(0, 9), **settings)
    assert without_time(match.as_dict()) == without_time(printed)
    assert pickle.loads(pickle.dumps(match)).as_dict() == match.as_dict()

    out = tmp_path / "games.tcg"
    printed = json.loads(command("selfplay", "--b", "random", "--out", out, *options)[1])
    written = out.read_text()
    summary = tc.selfplay("level:1", "random", out=out, overwrite=True, **settings)
    assert (without_time(summary.as_dict()), out.read_text()) == (without_time(printed), written)

    data = tc.selfplay(tc.Machine(1), "random", out=tmp_path / "games", **settings)
    assert isinstance(data, Dataset)
    assert "\n".join(game.record() for game in data) == written
    assert (data.summary.a_wins, Dataset(data.path).summary) == (summary.a_wins, None)


def test_a_machine_is_seeded_for_each_game_and_its_own_seed_counts(tmp_path):
    machines = [tc.Machine(1, seed=seed) for seed in (1, 2)]
    one, two = (
        tc.selfplay(each, games=5, rules=TINY, out=tmp_path / str(each.seed), workers=1)
        for each in machines
    )
    assert one.players == ("level:1 seed=1",) * 2
    assert len({game.position for game in [*one, *two]}) == 10


def test_a_player_may_name_weights_and_a_folder_notices_a_change_in_them(tmp_path):
    file, options = tmp_path / "my own.weights", {"games": 3, "rules": "quick", "workers": 1}
    file.write_bytes(Weights(bytes(len(shipped().networks))).to_bytes())
    named = tc.selfplay(f"level:3:{file}", out=tmp_path / "named", **options)
    for number, game in enumerate(named):
        machines = [tc.Machine(3, bots.derive_seed(0, number, seat), file) for seat in (0, 1)]
        assert game.moves == [machines[each.mover].choose(each) for each in game.positions[:-1]]

    machine = tc.Machine(3, weights=file)
    file.write_bytes(file.read_bytes()[:-9])
    given = tc.selfplay(machine, out=tmp_path / "given", **options)
    assert [game.moves for game in given] == [game.moves for game in named]
    with pytest.raises(tc.TilecodeError, match=r"own\.weights"):
        tc.match([f"level:3:{file}", "random"])
    file.write_bytes(runs.WEIGHTS.read_bytes())
    with pytest.raises(
        tc.TilecodeError, match=r"--a level:3:.* is another player now, since its weights"
    ):
        tc.selfplay(f"level:3:{file}", out=tmp_path / "named", **options)


def test_objects_classes_and_functions_play_under_names_of_their_own():
    class Nth:
        def __init__(self, index=0, name=None):
            self.index, self.name = index, name

        def choose(self, position):
            return position.legal_moves()[self.index]

    players = [Nth(0), Nth(-1), Nth(0, "<b>$x$</b>"), bots.First, lambda seed: bots.Seeded(seed)]
    match = tc.match(players, 2, rules=TINY, workers=1)
    names = ("Nth #1", "Nth #2", "<b>$x$</b>", "First", "<lambda>")
    assert match.names == tuple(f"object:{name}" for name in names)
    for game in match.replay():
        for position, move in list(zip(game.positions, game.moves, strict=False))[24:]:
            index = -1 if game.tags[position.mover.name] == "object:Nth #2" else 0
            assert move == position.legal_moves()[index]
    assert "<td>object:&lt;b&gt;$x$&lt;/b&gt;</td>" in match._repr_html_()
    pytest.importorskip("matplotlib")
    assert len(match.plot().axes[0].get_yticklabels()) == 5


def test_bad_arguments_are_refused_before_any_game(tmp_path):
    class Locked(bots.First):
        lock = threading.Lock()

    out = tmp_path / "games"
    for player, options, kind, cause in [
        (7, {}, TypeError, "a player must be .*, not int"),
        (Locked(), {}, tc.TilecodeError, "object:Locked cannot be sent to a worker"),
        (lambda position: 0, {}, tc.TilecodeError, "cannot load object:<lambda>: TypeError"),
        ("random", {"timeout": "1"}, TypeError, "timeout must be a number"),
        ("random", {"batch_size": 4097}, tc.TilecodeError, "batch size must be from 1 to 4096"),
        ("random", {"rules": "slow"}, tc.TilecodeError, "no preset is named"),
        (bots.first, {"search": True}, tc.TilecodeError, "or one with choose_batch"),
    ]:
        with pytest.raises(kind, match=cause):
            tc.selfplay(player, out=out, workers=1, **options)
    with pytest.raises(TypeError, match="players must be a list"):
        tc.match("level:1")
    assert not out.exists()


SCRIPT = """
import tilecode as tc

print("started")
LAST = -1

class Mine:
    def choose(self, position):
        return position.legal_moves()[LAST]

match = tc.match([Mine(), "python:__main__:Mine"], 2, rules="quick", workers=2, progress=False)
print(match.games, match.as_dict()["forfeits"])
"""


def test_a_script_needs_no_guard_and_is_run_once(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, timeout=90)
    assert (done.stdout.split(), done.stderr) == ([b"started", b"2", b"[]"], b"")


@runs.posix_only
def test_a_signal_raises_with_the_results_after_the_programs_own_handler(tmp_path):
    class Signals(bots.First):
        parent, games = os.getpid(), 0

        def choose(self, position):
            self.games += position.ply == 0
            if self.games == 4:
                os.kill(self.parent, signal.SIGTERM)
                threading.Event().wait(60)
            return super().choose(position)

    heard = []
    previous = signal.signal(signal.SIGTERM, lambda *_: heard.append(len(Dataset(tmp_path))))
    try:
        with pytest.raises(tc.Interrupted) as stopped:
            tc.selfplay(Signals(), "random", rules=TINY, out=tmp_path, workers=1)
    finally:
        signal.signal(signal.SIGTERM, previous)
    assert (heard, stopped.value.result.games, stopped.value.result.interrupted) == ([3], 3, True)


@runs.posix_only
def test_a_notebook_shows_progress_tables_and_plots(tmp_path):
    from jupyter_client import KernelManager

    manager = KernelManager(transport="ipc", ip=str(tmp_path / "k"))
    manager.start_kernel(cwd=str(tmp_path), env=os.environ | {"IPYTHONDIR": str(tmp_path)})
    client, messages = manager.client(), []
    try:
        client.start_channels()
        client.wait_for_ready(90)
        for cell in (
            SCRIPT.partition("match =")[0],
            "tc.match([Mine(), 'random'], 4, rules='quick', workers=1)",
            "tc.selfplay(Mine(), 'random', 3, out='games', workers=1)",
        ):
            reply = client.execute_interactive(cell, timeout=90, output_hook=messages.append)
            assert reply["content"]["status"] == "ok", reply["content"]
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)

    def shown(kind):
        return [
            each["content"]["data"]["text/html"] for each in messages if each["msg_type"] == kind
        ]

    assert [html.count("<progress") for html in shown("display_data")] == [1, 1]
    assert any('value="4" max="4"' in html for html in shown("update_display_data"))
    match, data = shown("execute_result")
    assert ("<td>object:Mine</td>" in match, "data:image/svg+xml" in match) == (True, True)
    assert "<th>A wins</th>" in data


def test_a_sweep_is_self_play_at_each_point_and_resumes(command, tmp_path):
    pytest.importorskip("matplotlib")
    options = {"a": "random", "rules": "quick", "out": tmp_path}
    tc.sweep({"komi": [2]}, games=30, **options)
    [kept] = tmp_path.glob("*/*.parquet")
    written_at = kept.stat().st_mtime_ns
    sweep = tc.sweep({"patch": [2, 0], "komi": range(3)}, games=50, **options)
    assert kept.stat().st_mtime_ns == written_at
    assert list(sweep.cells) == [(patch, komi) for patch in (2, 0) for komi in range(3)]
    for (patch, komi), cell in sweep.cells.items():
        rules = tc.Rules.from_text(f"quick patch={patch} komi={komi}")
        winners = tc.playouts(tc.Position(rules), 50).winners.tolist()
        assert cell.a_score == tc.Estimate.of({0: 1, 1: 0, -1: 0.5}[each] for each in winners)
        assert (cell.rules, len(Dataset(cell.folder))) == (rules, 50)
    texts = [each.get_text() for each in sweep.plot().axes[0].texts]
    assert texts[::2] == [f"{cell.a_score.score:.0%}" for cell in sweep.cells.values()]
    assert tc.sweep({"komi": 2}, games=10, **options).cells[2,].games == 10

    args = ["--a", "random", "--rules", "quick", "--games", 50, "--out", tmp_path, "--json"]
    status, stdout, _ = command("sweep", "PATCH = 2,", "0", "komi=0..2", *args)
    assert (status, json.loads(stdout)) == (0, sweep.as_dict())
    assert b"<svg" in (tmp_path / "sweep.svg").read_bytes()


def test_a_sweep_leaves_forfeits_out_of_the_score(tmp_path):
    sweep = tc.sweep({"komi": [0]}, BOTS + "Raises", games=2, rules=TINY, out=tmp_path, workers=1)
    assert (sweep.cells[0,].forfeits, sweep.cells[0,].a_score) == (2, None)
    assert "<th>forfeits</th>" in sweep._repr_html_()


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        ("komi", "not a setting with its values"),
        ("komi=3..1", "not a setting with its values"),
        ("komi=1 komi=2", "given twice"),
        ("kami=1", "no setting is named 'kami'"),
        ("komi=0..999999999", "komi must be from 0 to 99, not 100"),
        ("komi=0..99 patch=0..9 size=4,5", "from 1 to 1000 points, not 2000"),
    ],
)
def test_a_bad_grid_is_refused(command, tmp_path, grid, cause):
    status, _, stderr = command("sweep", grid, "--out", tmp_path / "sweep")
    assert (status, cause in stderr, list(tmp_path.iterdir())) == (1, True, [])
