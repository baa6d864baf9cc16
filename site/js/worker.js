/** A Web Worker that runs Python, and passes calls between the page and engine.py as JSON. */

import { exchangeCalls } from "./calls.js";

/** @import {Runtime} from "./runtime.js" */

/** @type {(name: string, args: string) => Promise<string>} */
let engine;

const page = exchangeCalls(self, async (name, ...args) =>
  name === "start" ? start(args[0]) : JSON.parse(await engine(name, JSON.stringify(args))),
);

/** @param {string} name @param {string} args */
const callPage = async (name, args) =>
  JSON.stringify((await page(name, ...JSON.parse(args))) ?? null);

/** Resolves to whether this browser computes what the build did. @param {Runtime} runtime */
async function start({ module, library, game, lockFileContents, knownAnswer }) {
  const indexURL = new URL("../engine/", import.meta.url).href;
  const { loadPyodide } = await import(`${indexURL}pyodide.js`);
  const pyodide = await new Promise((resolve, reject) => {
    // Pyodide has no option to take files that are already here, so the two functions that it loads
    // them with are replaced. It could not ask another host for anything even if it tried.
    self.fetch = async (url) => new Response(String(url).endsWith(".zip") ? library : null);
    WebAssembly.instantiateStreaming = async (_, imports) => {
      const instance = WebAssembly.instantiate(module, imports);
      instance.catch(reject); // Pyodide would only log this, and wait for ever.
      return { module, instance: await instance };
    };
    loadPyodide({ indexURL, lockFileContents }).then(resolve, reject);
  });
  pyodide.unpackArchive(await game.arrayBuffer(), "zip");
  engine = pyodide.pyimport("engine").connect(callPage);
  return JSON.parse(await engine("known_answer", "[]")) === knownAnswer;
}
