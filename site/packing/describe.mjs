// Starts the packed engine under Node, and prints its answer to "server" and its known answer.
// Usage: node describe.mjs PYODIDE_FOLDER ENGINE_FOLDER

import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

// Node's own report would quote all of Pyodide, which is one line.
process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

const [pyodideFolder, engineFolder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(resolve(pyodideFolder, "pyodide.mjs")).href);
const pyodide = await loadPyodide({ stdLibURL: resolve(engineFolder, "library.zip") });
pyodide.unpackArchive(new Uint8Array(await readFile(resolve(engineFolder, "game.zip"))), "zip");
const engine = pyodide.pyimport("engine").connect(async () => "null");
const server = await engine("request", JSON.stringify(["server", null, "{}"]));
console.log(`[${server}, ${await engine("known_answer", "[]")}]`);
