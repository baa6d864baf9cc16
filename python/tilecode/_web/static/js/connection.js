/** What the page needs of whatever runs its games, and how it words a refusal. */

/** @import {Update} from "./types.js" */

/**
 * @typedef {object} Follower
 * @property {(update: Update) => void} update The whole game at first, and then each change.
 * @property {() => void} drop The connection is lost for now. The next update is a whole game.
 * @property {(why: string) => void} end There is no such game, and no more updates will come.
 */

/**
 * @typedef {object} Connection
 * @property {(name: string, body?: object, link?: string) => Promise<any>} request
 *   One of the requests of `_table/api.py`. Its body is a flat object or a file's Blob, and one
 *   that is about a game has its link. It rejects with a Refusal.
 * @property {(link: string, on: Follower) => () => void} follow Gives the function that stops it.
 */

/** A request that was not carried out. Its message is for the player. */
export class Refusal extends Error {}

/** A reason as a sentence. One that starts with a square or a bot's name keeps its case. */
export function sentence(/** @type {string} */ reason) {
  const text = reason.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
  return /[.?]$/.test(text) ? text : `${text}.`;
}

/** What to tell the player about a failed request. A fault of the page's own is thrown on. */
export function explain(/** @type {unknown} */ error) {
  if (error instanceof Refusal) return sentence(error.message);
  throw error;
}
