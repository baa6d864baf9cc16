"""Programs in C, C++ and Lua, built and run against the libraries in each way that they ship."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import cases
import tilecode as tc
from tilecode import _core

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples" / "embed"
CONFORMANCE = Path(__file__).with_name("conformance.c")
ABI1 = Path(__file__).with_name("abi1")
"""The header and the C example of release 0.1.0, which never change."""
OWN_CMAKE = shutil.which("cmake", path=sysconfig.get_path("scripts"))
CMAKE = os.environ.get("CMAKE_EXECUTABLE") or OWN_CMAKE or "cmake"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="names Linux's files and tools")


def run(*command, typed=""):
    done = subprocess.run(
        list(map(str, command)), input=typed, capture_output=True, text=True, timeout=1800
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(source, folder, *options):
    run(CMAKE, "-S", source, "-B", folder, *options)
    run(CMAKE, "--build", folder, "--parallel", os.cpu_count())


def check_examples(folder, *options):
    build(EXAMPLES, folder, *options)
    position = tc.Position("standard").play("AL2@3.then")
    moves, refusal, game = run(folder / "from_cpp").splitlines()
    assert moves == f"{len(position.legal_moves())} moves, {tc.perft(position, 2)} of two"
    assert refusal == position.why_illegal("pass")
    assert re.fullmatch(r"\d+ burns, and A leads by [-.\d]+", game)
    check_the_game(folder / "from_c")


def check_the_game(program):
    typed = "Q0@a1\nnonsense\n" + "x" * 200 + "\n al2@3.THEN\r\n" + "auto\n" * 39
    shown = run(program, "A", 1, typed=typed)
    assert tc.Position("standard").why_illegal("Q0@a1") in shown
    assert "'nonsense'" in shown
    assert shown.count("too long") == 1
    game = tc.Game(tc.Position("standard"))
    for move in re.findall(r"[AB] plays (\S+)", shown):
        game.play(move)
    assert game.is_over
    assert str(game.moves[0]) == "AL2@3.then"
    verdict = {"A": "You win.", "B": "You lose.", "draw": "A draw."}[game.result]
    assert shown.endswith("{}\n\nA {}, B {}\n".format(verdict, *game.position.points))
    rows = re.findall(r"^. \|.*\|", str(game.position), re.MULTILINE)
    assert len(rows) == 16
    assert re.findall(r"^. \|.*\|", shown, re.MULTILINE)[-16:] == rows
    assert run(program, "B", typed="quit\n").count(" plays ") == 1


def test_the_wheels_cmake_package(cmake_dir, tmp_path):
    check_examples(tmp_path, f"-Dtilecode_DIR={cmake_dir}")


@pytest.mark.slow
def test_an_installed_package_that_has_been_moved(tmp_path):
    no_python = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("Python", "pybind11")]
    build(ROOT, tmp_path / "build", *no_python)
    run(CMAKE, "--install", tmp_path / "build", "--prefix", tmp_path / "prefix")
    shutil.rmtree(tmp_path / "build")
    prefix = (tmp_path / "prefix").rename(tmp_path / "moved élsewhere")
    assert len(list(prefix.glob("lib*/libtilecode.so.1"))) == 1
    assert not list(prefix.rglob("_core*"))
    check_examples(tmp_path / "example", f"-DCMAKE_PREFIX_PATH={prefix}")


@pytest.mark.slow
def test_add_subdirectory(tmp_path):
    # SKBUILD is set where the parent project is itself a Python package.
    options = f"-DTILECODE_SOURCE={ROOT}", "-DCMAKE_BUILD_TYPE=Release", "-DSKBUILD=2"
    check_examples(tmp_path / "build", *options)
    run(CMAKE, "--install", tmp_path / "build", "--prefix", tmp_path / "prefix")
    assert not (tmp_path / "prefix").exists()


def compile_c(source, include, library, program, *options):
    strict = "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"
    paths = f"-I{include}", f"-Wl,-rpath,{library.parent}"
    run("cc", *strict, *paths, *options, source, library, "-o", program)
    return program


def conformance_lines():
    games, digest = tc.playouts(tc.Position("standard"), 1000, seed=1), 0
    for (a, b), winner in zip(games.points.tolist(), games.winners.tolist(), strict=True):
        digest = (31 * digest + 1000 * a + 3 * b + winner) % 2**32
    names = "examples", "illegal", "steps", "games", "perft"
    return [*(f"{name} {len(cases.load(name))}" for name in names), f"digest {digest}"]


def test_a_c_program_passes_the_cases_and_survives_misuse(library, tmp_path):
    program = compile_c(CONFORMANCE, library.parents[1] / "include", library, tmp_path / "program")
    *lines, last = run(program, ROOT / "tests" / "data").splitlines()
    assert lines == conformance_lines()
    assert last.startswith("opponent ")


def test_programs_compiled_against_the_second_header_run(library, tmp_path):
    program = compile_c(CONFORMANCE, ABI1.with_name("abi1-later"), library, tmp_path / "program")
    assert run(program, ROOT / "tests" / "data").splitlines()[:-1] == conformance_lines()


def test_programs_compiled_against_the_first_header_run(library, tmp_path):
    program = compile_c(CONFORMANCE, ABI1, library, tmp_path / "program", "-DFIRST_RELEASE")
    assert run(program, ROOT / "tests" / "data").splitlines() == conformance_lines()
    position = tc.Position("standard")
    while not position.is_over:
        position = position.play(position.legal_moves()[0])
    assert run(compile_c(ABI1 / "main.c", ABI1, library, program)).splitlines() == [
        "A {}, B {}".format(*position.points),
        "Q0@a1 is illegal: the game is over",
    ]


def test_the_header_keeps_every_declaration_of_the_first(library):
    def declarations(include):
        text = re.sub("//.*", "", (include / "tilecode" / "tilecode.h").read_text("utf-8"))
        found = re.findall(
            r"^(?:#define.*|(?:typedef|enum|TILECODE_API)(?:{[^}]*}|[^;])*;)", text, re.MULTILINE
        )
        return {" ".join(each.split()) for each in found}

    assert len(declarations(ABI1)) > 25
    assert declarations(ABI1) <= declarations(library.parents[1] / "include")


def test_the_library_exports_its_header_and_nothing_else(library):
    header = (library.parents[1] / "include" / "tilecode" / "tilecode.h").read_text("utf-8")
    exported = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()
    assert sorted(exported) == sorted(re.findall(r"^TILECODE_API .*?(\w+)\(", header, re.MULTILINE))


@pytest.mark.skipif(not shutil.which("luajit"), reason="needs LuaJIT")
def test_a_foreign_call_from_lua(library):
    a, b = tc.playouts(tc.Position("standard"), seed=7).points[0]
    assert run("luajit", EXAMPLES / "playouts.lua", library) == f"A {a}, B {b}\n"


def test_no_vector_code_can_stand_in_for_a_shared_function(library):
    """Of an inline function's copies the linker keeps any one, so none may need AVX2."""
    members = run("nm", "--defined-only", "--demangle", library.with_name("libtilecode_core.a"))
    vector = [text for text in members.split("\n\n") if re.search(r"detail::(avx|simd)\d+::", text)]
    assert len(vector) >= len(_core.ISAS) - 1
    for symbols in vector:
        weak = re.findall(r"^\w+ W (.*)", symbols, re.MULTILINE)
        assert [name for name in weak if not re.search("detail::(avx|simd)", name)] == []
