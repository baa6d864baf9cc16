"""How the built site arrives, stays for use offline, and is replaced."""

import pytest
from hosting import SUBFOLDER

pytestmark = pytest.mark.slow

# Runs a pickle of eval("lambda _: …") in a worker of its own.
KERNELS = """
const [folder, done] = arguments;
import(`${location.pathname}${folder}/js/runtime.js`).then(async ({ download, Python }) => {
  const python = new Python(download(JSON.parse(build.textContent), () => {}), {});
  const job = "cbuiltins\\neval\\n(Vlambda _: __import__('tilecode._core')._core.ISAS[-1]\\ntR.";
  done(await python.call("think", job));
});
"""


def plays(visitor):
    visitor.new_game("machine")
    visitor.play("AQ@1.if", 0)
    visitor.at_ply(2)


def build_of(visitor):
    return visitor.ask("script[src$='check.js']", "it.getAttribute('src').split('/')[0]")


def test_the_page_is_drawn_and_shows_progress_before_the_engine_arrives(host, me):
    host.sends_engine.clear()
    me.driver.get(host.url)
    me.read("#banner", "Loading")
    me.until(lambda: 0.5 < me.ask("#banner-progress", "it.value") < 1)
    me.press("#start")
    host.sends_engine.set()
    me.play("AQ@1.if", 0)
    me.at_ply(2)
    assert not me.shows("#banner")
    assert all(address.startswith(SUBFOLDER) for address in host.asked)


def test_it_runs_the_128_bit_kernels(host, me):
    me.open(host.url)
    assert "simd128" in me.driver.execute_async_script(KERNELS, host.build.name)["answer"]


def test_after_one_visit_it_works_offline(host, me):
    me.open(host.url)
    me.until_kept_offline()
    host.is_up = False
    me.open(f"{host.url}index.html?from=a-chat")
    plays(me)
    me.driver.get(f"{host.url}LICENSES.txt")
    for part in ("Mozilla Public License", "Python Software Foundation", "pybind11", "Emscripten"):
        me.read("body", part)


def test_a_new_build_replaces_the_old_one_only_when_it_is_whole(host, me):
    old = host.build.name
    me.open(host.url)
    me.until_kept_offline()
    plays(me)

    host.publish("new-build")
    game = host.build / "engine" / "game.zip"
    whole = game.read_bytes()
    game.write_bytes(whole[:1000])
    me.open(host.url)
    me.until(lambda: any(address.endswith("new-build/engine/game.zip") for address in host.asked))
    is_installing = "navigator.serviceWorker.ready.then((one) => arguments[0](!!one.installing))"
    me.until(lambda: not me.driver.execute_async_script(is_installing))
    me.open(host.url)
    assert build_of(me) == old
    me.at_ply(2)

    # Firefox chooses when a visit's own check runs, and it may meet either file. So ask again.
    game.write_bytes(whole)
    check = "navigator.serviceWorker.ready.then((one) => one.update()).finally(arguments[0])"
    me.until(lambda: me.driver.execute_async_script(check) or me.shows("#banner"))
    me.read("#banner", "A new version")
    host.is_up = False
    me.open(host.url)
    assert build_of(me) == "new-build"
    me.at_ply(2)
    me.until(lambda: me.caches() == [f"tilecode {host.url} new-build"])


@pytest.mark.parametrize(
    ("script", "why"),
    [
        ("delete window.WebAssembly", "it lacks WebAssembly or"),
        ("WebAssembly.validate = (bytes) => !bytes.includes(253)", "(SIMD)"),
        ("WebAssembly.validate = (bytes) => bytes.includes(253)", "exceptions"),
        ("delete window.Worker", "Web Workers"),
    ],
)
def test_a_browser_that_cannot_run_it_is_told_why(host, me, script, why):
    host.run_first(script)
    me.driver.get(host.url)
    me.read("#loading", why)


def test_a_page_opened_from_disk_says_what_to_do(host, me):
    me.driver.get((host.folder / "index.html").as_uri())
    me.read("#loading", "web server")


@pytest.mark.parametrize("name", ["library.zip", "pyodide.asm.js"])
def test_a_missing_file_is_reported(host, me, name):
    (host.build / "engine" / name).unlink()
    me.open(host.url)
    me.read("#banner", name)
    me.press("#start")
    me.read("#new-dialog-error", "Reload")
