"""Every public name, argument and flag is a promise, and tests/data/api.txt lists them all.

`python tests/test_api.py` prints the list. A release may add to it, but must keep all that it has.
"""

import importlib
import inspect
import pkgutil
from pathlib import Path

import typer

import tilecode as tc
from tilecode._cli import app

PROMISED = Path(__file__).parent / "data" / "api.txt"


def is_ours(thing):
    return getattr(thing, "__module__", "").partition(".")[0] == "tilecode"


def arguments(function):
    if not inspect.isfunction(function):
        return ""
    signature = inspect.signature(function)
    kept = [
        each.replace(annotation=each.empty)
        for each in signature.parameters.values()
        if each.name not in ("self", "cls", "_cls")
    ]
    return str(inspect.Signature(kept))


def class_lines(name, kind):
    members = {}
    for base in filter(is_ours, reversed(kind.__mro__)):
        members |= vars(base)
    maker = members.get("__init__") or members.get("__new__")
    is_enum = hasattr(kind, "__members__")
    yield name + ("" if is_enum else arguments(getattr(maker, "__func__", maker)))
    for key, member in sorted(members.items()):
        if not key.startswith("_"):
            # The loop's members are native, so their arguments cannot be read.
            yield f"{name}.{key}{arguments(getattr(member, '__func__', member))}"


def python_lines():
    found = (module.name for module in pkgutil.walk_packages(tc.__path__, "tilecode."))
    for name in ["tilecode", *sorted(name for name in found if "._" not in name)]:
        if name == "tilecode.envs.sb3":  # It needs PyTorch, so tests/pytorch checks its names.
            continue
        module = importlib.import_module(name)
        for key in getattr(module, "__all__", ()):
            value = getattr(module, key)
            if isinstance(value, type):
                yield from class_lines(f"{name}.{key}", value)
            else:
                yield f"{name}.{key}{arguments(value)}"


def command_lines():
    group = typer.main.get_command(app)
    for name, command in [("", group), *sorted(group.commands.items())]:
        for parameter in command.params:
            spelling = parameter.opts[0] if parameter.opts[0][0] == "-" else parameter.metavar
            yield " ".join(filter(None, ["tilecode", name, spelling]))


def test_the_public_names_are_those_that_are_promised():
    promised = PROMISED.read_text(encoding="utf-8").splitlines()
    assert [*python_lines(), *command_lines()] == promised


def test_the_package_shows_no_other_name():
    shown = {name for name in dir(tc) if not name.startswith("_")}
    assert shown - {"dataset", "envs"} == set(tc.__all__) - {"__version__"}


if __name__ == "__main__":
    print(*python_lines(), *command_lines(), sep="\n")
