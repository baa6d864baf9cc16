/**
 * Runs each search in a worker that does nothing else, as the server gives each a thread.
 *
 * A busy worker hears no message, and shared memory needs special headers. So a search is
 * cancelled by ending its worker.
 */

import { Python } from "./runtime.js";

/** @import {Runtime} from "./runtime.js" */

export class Thinkers {
  /** @type {Python | null} A worker that is kept ready, because one takes a while to start. */
  #spare = null;
  /** @type {Map<number, Python>} */
  #busy = new Map();
  #runtime;

  /** @param {Promise<Runtime>} runtime */
  constructor(runtime) {
    this.#runtime = runtime;
  }

  prepare() {
    return (this.#spare ??= new Python(this.#runtime, {}));
  }

  /**
   * Resolves to the search's result, and never settles if the search is abandoned.
   * @param {number} id
   * @param {string} work
   * @param {(...args: unknown[]) => unknown} report Takes the search's reports of its progress.
   */
  async think(id, work, report) {
    const thinker = this.prepare();
    this.#spare = null;
    this.#busy.set(id, thinker);
    thinker.serves = { report };
    const result = await thinker.call("think", work);
    if (this.#busy.delete(id)) this.#keep(thinker);
    return result;
  }

  /** @param {Python} thinker */
  #keep(thinker) {
    this.#spare?.worker.terminate();
    this.#spare = thinker;
  }

  /** @param {number} id */
  abandon(id) {
    this.#busy.get(id)?.worker.terminate();
    if (this.#busy.delete(id)) this.prepare();
  }
}
