/**
 * Saved games, in IndexedDB. docs/formats.md gives the format.
 *
 * A game that the database does not take is kept in memory, so that it can be played and exported.
 */

const NAME = "tilecode";
const VERSION = 1;

/**
 * @typedef {object} Row Only engine.py reads its other properties.
 * @property {string} id
 * @property {string[]} links
 * @property {number} version
 */

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function openDatabase() {
  const request = indexedDB.open(NAME, VERSION);
  request.onupgradeneeded = () =>
    request.result
      .createObjectStore("games", { keyPath: "id" })
      .createIndex("links", "links", { multiEntry: true });
  const database = await resultOf(request);
  database.onversionchange = () => database.close(); // Else a newer page could not upgrade it.
  return database;
}

/** With cookies blocked, Firefox refuses a channel. Tabs then share no games either. */
function openChannel() {
  try {
    return new BroadcastChannel(NAME);
  } catch {
    return null;
  }
}

/**
 * Whether the browser has promised not to delete the games. Asking may show the player a question.
 * @param {"persist" | "persisted"} how The first asks for the promise, and the second only looks.
 */
export async function isKeptForGood(how) {
  try {
    return await navigator.storage[how]();
  } catch {
    return false; // There is no such promise on plain http, or where storage is blocked.
  }
}

/** @param {any} error */
function warningFor(error) {
  const causes = new Map([
    ["QuotaExceededError", "This browser's storage is full"],
    ["VersionError", "This browser's storage holds games from a newer tilecode"],
  ]);
  const cause = causes.get(error?.name) ?? "This browser's storage is blocked";
  return `${cause}, so games are not being saved. You can play on; EXPORT a game to keep it.`;
}

export class SavedGames {
  /** @type {Map<string, {row: Row, stored: number}>} With the version that the database has. */
  #unsaved = new Map();
  #otherTabs = openChannel();
  #warn;

  /**
   * @param {(warning: string) => void} warn An empty warning means that all is saved again.
   * @param {(id: string) => void} onChange Called when another tab has changed a game.
   */
  constructor(warn, onChange) {
    this.#warn = warn;
    this.#otherTabs?.addEventListener("message", ({ data }) => onChange(data));
    this.#transact("readonly", async () => {}); // So that the player is warned before a game.
  }

  /**
   * Resolves once the work is committed; to undefined, with a warning, if it cannot be.
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(games: IDBObjectStore) => Promise<T>} work
   */
  async #transact(mode, work) {
    let database;
    try {
      // Opened each time, because a browser may close it while the page is in the background.
      database = await openDatabase();
      const transaction = database.transaction("games", mode);
      const committed = new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      return (await Promise.all([work(transaction.objectStore("games")), committed]))[0];
    } catch (error) {
      this.#warn(warningFor(error));
      return undefined;
    } finally {
      database?.close();
    }
  }

  /** @returns {Promise<Row[]>} */
  async all() {
    const stored = (await this.#transact("readonly", (games) => resultOf(games.getAll()))) ?? [];
    const unsaved = [...this.#unsaved.values()].map(({ row }) => row);
    return [...stored.filter(({ id }) => !this.#unsaved.has(id)), ...unsaved];
  }

  async count() {
    return (await this.#transact("readonly", (games) => resultOf(games.count()))) ?? 0;
  }

  /** @param {string} link @returns {Promise<Row | undefined>} */
  async find(link) {
    const unsaved = [...this.#unsaved.values()].find(({ row }) => row.links.includes(link));
    if (unsaved) return unsaved.row;
    return this.#transact("readonly", (games) => resultOf(games.index("links").get(link)));
  }

  /**
   * Keeps a new game, or the next version of one. False if another tab changed or deleted it first.
   * @param {Row} row
   */
  async put(row) {
    const stored = this.#unsaved.get(row.id)?.stored ?? row.version - 1;
    const isWritten = await this.#transact("readwrite", async (games) => {
      if (((await resultOf(games.get(row.id)))?.version ?? 0) !== stored) return false;
      games.put(row);
      return true;
    });
    if (isWritten) this.#settle(row.id);
    else if (isWritten === false && !this.#unsaved.has(row.id)) return false;
    else this.#unsaved.set(row.id, { row, stored });
    return true;
  }

  /** @param {string} id Resolves to whether the game is gone. */
  async remove(id) {
    const isGone =
      (await this.#transact("readwrite", async (games) => Boolean(games.delete(id)))) ??
      this.#unsaved.get(id)?.stored === 0;
    if (isGone) this.#settle(id);
    return isGone;
  }

  /** @param {string} id A game of which the database now has the last word. */
  #settle(id) {
    this.#unsaved.delete(id);
    if (!this.#unsaved.size) this.#warn("");
    this.#otherTabs?.postMessage(id);
  }
}
