/** The page's connection to `_table`, when that runs in this browser. */

import { Refusal } from "./connection.js";
import { Miscalculation, Python } from "./runtime.js";
import { SavedGames } from "./storage.js";
import { Thinkers } from "./thinkers.js";

/** @import {Connection} from "./connection.js" */
/** @import {Runtime} from "./runtime.js" */

/** @param {Error} error */
export const failure = (error) =>
  error instanceof Miscalculation
    ? "This browser cannot run tilecode, because it computes WebAssembly wrongly, as Safari 16.4 and 16.5 do. Update it, or use another."
    : `The engine has failed (${error.message.trim().split("\n").at(-1)}). Reload the page to try again.`;

/** A request's bytes as text, with a character for each. @param {object} body */
async function bytesOf(body) {
  const blob = body instanceof Blob ? body : new Blob([JSON.stringify(body)]);
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
}

/**
 * @param {Promise<Runtime>} runtime
 * @param {object} description The answer to "server", so that the page can be drawn at once.
 * @param {(warning: string) => void} warn Tells the player that games are not being saved.
 * @param {() => void} onSave Is not waited for, as the player may never answer what it asks.
 * @returns {{connection: Connection, started: Promise<void>}}
 */
export function startEngine(runtime, description, warn, onSave) {
  /** @type {Map<number, Parameters<Connection["follow"]>[1]>} */
  const followers = new Map();
  let lastId = 0;
  const games = new SavedGames(warn, (id) => table.call("refresh", id));
  const thinkers = new Thinkers(runtime);
  /** @type {Python} */
  const table = new Python(runtime, {
    all: () => games.all(),
    count: () => games.count(),
    find: (link) => games.find(link),
    put: (row) => games.put(row).finally(() => void onSave()),
    remove: (id) => games.remove(id),
    think: (id, work) => thinkers.think(id, work, (...args) => table.call("report", id, ...args)),
    abandon: (id) => thinkers.abandon(id),
    update: (id, update) => void followers.get(id)?.update(update),
    end: (id, why) => void followers.get(id)?.end(why),
  });

  /** @type {Connection} */
  const connection = {
    async request(name, body = {}, link = "") {
      if (name === "server") return description;
      const { answer, refused } = await table
        .call("request", name, link || null, await bytesOf(body))
        .catch((error) => ({ refused: failure(error) }));
      if (refused) throw new Refusal(refused);
      return answer;
    },
    follow(link, on) {
      const id = ++lastId;
      followers.set(id, on);
      const joined = table.call("follow", id, link);
      // The game is not gone, so this is no `end`. The banner says why the engine did not start.
      joined.catch(() => {});
      return () => {
        followers.delete(id);
        joined.then(() => table.call("leave", id)).catch(() => {});
      };
    },
  };
  return { connection, started: table.started.then(() => void thinkers.prepare()) };
}
