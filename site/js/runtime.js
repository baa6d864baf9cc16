/** Downloads Python and the game once, and starts workers that run them. */

import { exchangeCalls } from "./calls.js";

/** @import {Call} from "./calls.js" */

/**
 * @typedef {object} Runtime
 * @property {WebAssembly.Module} module Pyodide's interpreter.
 * @property {Blob} library Python's standard library.
 * @property {Blob} game The package `tilecode`, and engine.py.
 * @property {object} lockFileContents Pyodide's list of optional packages, which is empty.
 * @property {number} knownAnswer What engine.py's `known_answer` gave when the site was built.
 */

/**
 * @param {{bytes: number, lockFileContents: object, knownAnswer: number}} build
 * @param {(share: number) => void} onProgress
 * @returns {Promise<Runtime>}
 */
export async function download({ bytes, lockFileContents, knownAnswer }, onProgress) {
  let received = 0;

  /** The type is our own, because some hosts do not know WebAssembly's. */
  async function fetchFile(/** @type {string} */ name, /** @type {string} */ type) {
    const response = await fetch(new URL(`../engine/${name}`, import.meta.url));
    if (!response.ok) throw new Error(`${name} got the answer ${response.status}`);
    const counter = new TransformStream({
      transform(chunk, controller) {
        received += chunk.length;
        onProgress(received / bytes);
        controller.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(counter), { headers: { "Content-Type": type } });
  }

  const fetchZip = async (/** @type {string} */ name) =>
    (await fetchFile(name, "application/zip")).blob();
  const [module, library, game] = await Promise.all([
    WebAssembly.compileStreaming(fetchFile("pyodide.asm.wasm", "application/wasm")),
    fetchZip("library.zip"),
    fetchZip("game.zip"),
  ]);
  return { module, library, game, lockFileContents, knownAnswer };
}

export class Miscalculation extends Error {}

/** engine.py in a worker of its own. Calls wait until it has started. */
export class Python {
  /** @param {Promise<Runtime>} runtime @param {Record<string, (...args: any[]) => unknown>} serves */
  constructor(runtime, serves) {
    this.worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.serves = serves;
    this.send = exchangeCalls(this.worker, (name, ...args) => this.serves[name](...args));
    /** @type {Promise<void>} */
    this.started = new Promise((resolve, reject) => {
      this.worker.onerror = ({ message }) => reject(new Error(message ?? "a file did not arrive"));
      runtime
        .then((files) => this.send("start", files))
        .then((isSound) => (isSound ? resolve() : reject(new Miscalculation())), reject);
    });
    this.started.catch(() => this.worker.terminate()); // The first call reports it.
  }

  /** @type {Call} */
  call = async (name, ...args) => {
    await this.started;
    return this.send(name, ...args);
  };
}
