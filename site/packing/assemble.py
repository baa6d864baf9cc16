"""Puts the site together from the server's page, site/ and what release/site has built.

All but index.html, the service worker and the notices go in a folder named by their hash, so that
no cache can mix two builds.
"""

import base64
import gzip
import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

from archives import write_archives
from notices import notices

SITE = Path(__file__).parents[1]
PAGE = SITE.parent / "python" / "tilecode" / "_web" / "static"
MAX_GZIPPED = 7_000_000
OLDEST_SAFARI = "Safari 16.6"  # 16.4 and 16.5 have WebAssembly's SIMD, but get some of it wrong.
POLICY = (
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; form-action 'none'"
)


def replace_once(text: str, old: str, new: str) -> str:
    if text.count(old) != 1:
        sys.exit(f"expected to find this once, and replace it: {old}")
    return text.replace(old, new)


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def hashes(folder: Path) -> dict[str, str]:
    """In the form that browsers check."""
    return {
        path.relative_to(folder).as_posix(): "sha256-"
        + base64.b64encode(hashlib.sha256(path.read_bytes()).digest()).decode()
        for path in files_in(folder)
    }


def gather(stage: Path, folder: Path) -> None:
    shutil.copytree(PAGE, folder, ignore=shutil.ignore_patterns("index.html", "main.js", "http.js"))
    shutil.copytree(SITE / "js", folder / "js", dirs_exist_ok=True)
    engine = folder / "engine"
    engine.mkdir()
    for name in ("pyodide.asm.js", "pyodide.asm.wasm"):
        shutil.copyfile(stage / "pyodide" / name, engine / name)
    # Some hosts do not know that .mjs is JavaScript.
    shutil.copyfile(stage / "pyodide" / "pyodide.mjs", engine / "pyodide.js")
    write_archives(SITE.parent, stage, engine)


def index_page(stage: Path, folder: Path) -> str:
    engine = folder / "engine"
    command = ["node", str(SITE / "packing" / "describe.mjs"), str(stage / "pyodide"), str(engine)]
    server, known_answer = json.loads(subprocess.check_output(command))
    lock = json.loads((stage / "pyodide" / "pyodide-lock.json").read_bytes())
    build = {
        "description": {**server["answer"], "reach": "none"},
        "folder": folder.name,
        "knownAnswer": known_answer,
        "bytes": sum(path.stat().st_size for path in engine.iterdir() if path.suffix != ".js"),
        "lockFileContents": {**lock, "packages": {}},
    }
    data = json.dumps(build).replace("<", r"\u003c")
    # Without these hints, each level of imports would wait for the level above it.
    modules = [
        f'<link rel="modulepreload" href="{path.relative_to(folder).as_posix()}" />'
        for path in files_in(folder / "js")
        if path.stem not in ("check", "worker", "types")
    ]
    scripts = [
        f'<script type="application/json" id="build">{data}</script>',
        '<script defer src="js/check.js"></script>',
        *modules,
    ]
    page = (PAGE / "index.html").read_text(encoding="utf-8")
    entry = '<script type="module" src="js/main.js"></script>'
    page = replace_once(page, entry, "\n    ".join(scripts))
    page = replace_once(page, "Safari 15.4", OLDEST_SAFARI)
    policy = f'<meta http-equiv="Content-Security-Policy" content="{POLICY}" />'
    page = replace_once(page, "<title>", f"{policy}\n    <title>")
    for start in ('="css/', '="js/', '="icon.svg'):
        page = page.replace(start, f'="{folder.name}/{start[2:]}')
    return page


def main(stage: Path, target: Path) -> None:
    site = stage / "assembled"
    shutil.rmtree(site, ignore_errors=True)
    gather(stage, site / "files")
    (site / "LICENSES.txt").write_text(
        notices(stage), encoding="utf-8-sig"
    )  # Hosts give no charset.
    sources = [hashes(site), hashes(PAGE), Path(__file__).read_text(encoding="utf-8")]
    folder = site / hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:12]
    (site / "files").rename(folder)

    build = json.dumps({"folder": folder.name, "files": hashes(site)})
    worker = (SITE / "service-worker.js").read_text(encoding="utf-8")
    worker = replace_once(worker, 'JSON.parse("release/site puts the build here")', build)
    (site / "service-worker.js").write_text(worker, encoding="utf-8")
    (site / "index.html").write_text(index_page(stage, folder), encoding="utf-8")

    size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in files_in(site))
    if size > MAX_GZIPPED:
        sys.exit(f"the site is {size:,} bytes gzipped, and may be at most {MAX_GZIPPED:,}")
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(site, target)
    print(f"{target} is ready: {size / 1e6:.1f} MB gzipped.")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
