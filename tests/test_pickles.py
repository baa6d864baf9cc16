"""Each release's pickles still load, and new ones name only public paths.

Commit b5203c3 wrote pickles1.json, and a093c0e wrote pickles2.tar.xz: see pickled.py.
"""

import base64
import json
import os
import pickle
import re
import subprocess
import sys
import tarfile
import zlib
from pathlib import Path

import numpy as np
import pytest

import pickled
import tilecode as tc
from pickled import DATA, facts, values
from tilecode._legacy.pickles import MOVED
from tilecode.dataset import Dataset
from tilecode.envs import gymnasium

FIRST = {
    name: zlib.decompress(base64.b64decode(text))
    for name, text in json.loads((DATA / "pickles1.json").read_bytes()).items()
}
with tarfile.open(DATA / "pickles2.tar.xz") as archive:
    FILES = {entry.name: archive.extractfile(entry).read() for entry in archive}
FACTS = json.loads(FILES["facts.json"])
SECOND = {name: FILES[f"{name}.pickle"] for name in FACTS}
STILL_PRIVATE = re.compile("gymnasium|vector")


@pytest.fixture(scope="module", autouse=True)
def _among_the_files_that_the_samples_name(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("pickles"))
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        pickled.copy_inputs(".")
        Path("games").mkdir()
        for name in filter(re.compile("games/").match, FILES):
            Path(name).write_bytes(FILES[name])
        yield


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    """The samples' values, as made today."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("fresh"))
        pickled.copy_inputs(".")
        found = pickled.everything()
        Path(pickled.LOST_WEIGHTS).unlink()
    yield found
    for name, value in found.items():
        if name.startswith("gymnasium"):
            value.close()


def load(data):
    if b"numpy._core" in data and np.__version__.startswith("1."):
        pytest.skip("NumPy 2 wrote the sample, and NumPy 1 cannot read it")
    return pickle.loads(data)


def content(value):
    if isinstance(value, Exception):
        return value.args
    return facts(value) if isinstance(value, tc.Game | tc.Batch) else value


def use(name, value):
    """Play on in an environment. Of anything else, read all that a program could."""
    if name.startswith("gymnasium"):
        if name != "gymnasium before reset":
            value.step(np.flatnonzero(value.action_masks())[0])
            assert value.game.position.ply == 2
        value.reset(seed=1)
        value.step(960)
        value.close()
    elif name.startswith("vector"):
        value.step(value.action_masks().argmax(axis=1))
        assert [position.ply for position in value.batch] == [2, 2]
        value.reset(seed=1)
    elif name.startswith("pettingzoo"):
        value.step(960)
        assert value.unwrapped.game.moves == [tc.Move(960)]
    elif name.startswith("openspiel"):
        state = value if name.endswith("state") else value.new_initial_state().child(960)
        assert (state.history(), state.current_player()) == ([960], 1)
    else:
        for attribute in dir(value):
            if not attribute.startswith("_"):
                getattr(value, attribute)
        assert repr(value)
        str(value)
        if hasattr(value, "as_dict"):
            json.dumps(value.as_dict())


def private_paths(data):
    return set(re.findall(rb"tilecode(?:\.\w+)*\._[\w.]+", data))


@pytest.mark.parametrize("samples", [FIRST, SECOND], ids=["first", "second"])
@pytest.mark.parametrize("name", values())
def test_a_released_pickle_gives_the_same_value(name, samples):
    loaded = load(samples[name])
    assert type(loaded) is getattr(tc, name)
    assert content(loaded) == content(values()[name])


@pytest.mark.parametrize("name", FIRST)
def test_a_pickle_of_b5203c3_can_be_used(name):
    use(name, load(FIRST[name]))


def test_a_dataset_of_b5203c3_reads_its_folder():
    assert facts(load(FIRST["Dataset"])) == facts(Dataset("shards1"))
    assert load(FIRST["TrainingBatch"]).plies.tolist() == [0]


@pytest.mark.parametrize("name", SECOND)
def test_a_pickle_of_a093c0e_keeps_its_facts_and_can_be_used(name):
    value = load(SECOND[name])
    assert facts(value) == FACTS[name]
    use(name, value)


def test_released_machines_play_with_their_own_weights():
    def opinion(machine):
        return machine.analyse(tc.Position.from_text(pickled.POSITION), 5)

    shipped, own = opinion(tc.Machine(2, 7)), opinion(tc.Machine(2, 7, pickled.WEIGHTS))
    assert shipped != own
    assert opinion(load(FIRST["Machine"])) == opinion(load(SECOND["Machine"])) == shipped
    old = load(SECOND["Machine with weights"])
    assert opinion(old) == opinion(pickle.loads(pickle.dumps(old))) == own


@pytest.mark.parametrize("name", SECOND)
def test_a_new_pickle_names_only_public_paths(name, fresh):
    for value in (fresh[name], load(SECOND[name])):
        data = pickle.dumps(value)
        if private_paths(data) and STILL_PRIVATE.match(name):
            pytest.xfail(f"{private_paths(data)}")
        assert not private_paths(data)
        again = pickle.loads(data)
        assert facts(again) == facts(value)
        use(name, again)
        if isinstance(value, gymnasium.TilecodeEnv):
            value.close()


def test_a_result_is_public_even_if_its_classes_were_never_asked_for():
    program = """if True:
        import pickle, sys, tilecode as tc
        match = tc.match(["random", "random"], 2, rules="size=4 stock=3", workers=1)
        sys.stdout.buffer.write(pickle.dumps(match.players))
    """
    data = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout
    assert (b"Standing" in data, private_paths(data)) == (True, set())


@pytest.mark.parametrize("old", MOVED)
def test_each_old_name_leads_somewhere(old):
    module, name = old.split(":")
    assert callable(pickle.loads(f"ctilecode.{module}\n{name}\n.".encode()))


def test_other_names_are_still_missing():
    with pytest.raises(AttributeError, match="Nothing"):
        pickle.loads(b"ctilecode._rules\nNothing\n.")
    with pytest.raises(ModuleNotFoundError):
        pickle.loads(b"ctilecode._selfplay.nothing\nFolder\n.")
