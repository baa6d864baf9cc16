/** Which seat is this browser's own in each game that it has played, the latest first. */

import { recall, remember } from "../preferences.js";

/** @import {View} from "../types.js" */

const KEPT = 500;

/** A game is known by its watch-only link, which every seat is told. */
const held = () => [...new URLSearchParams(recall("seats"))];

export const heldLinks = () => held().map(([, link]) => link);

/** @param {string} game */
export const heldLink = (game) => new Map(held()).get(game);

/** @param {string} game @param {string} link */
export function holdSeat(game, link) {
  const seats = [[game, link], ...held().filter(([other]) => other !== game)];
  remember("seats", String(new URLSearchParams(seats.slice(0, KEPT))));
}

/** Each game's link, with that of the analysis board which was made from it. */
const boards = () => [...new URLSearchParams(recall("boards"))];

export const boardOf = (/** @type {string} */ game) => new Map(boards()).get(game) ?? "";

export const gameOf = (/** @type {string} */ board) =>
  boards().find(([, other]) => other === board)?.[0] ?? "";

/** @param {string} game @param {string} board */
export function noteBoard(game, board) {
  const pairs = [[game, board], ...boards().filter(([other]) => other !== game)];
  remember("boards", String(new URLSearchParams(pairs.slice(0, KEPT))));
}

/**
 * Notes that a link was opened, and gives the link that this browser should come back to.
 * Trying a friend's link, or the watch-only one, does not give up the seat that is already held.
 * @param {View} view
 * @param {string} link
 */
export function visit({ links, isWatcher }, link) {
  const isInviter = Boolean(links.friend);
  const own = (!isInviter && heldLink(links.watch)) || link;
  if (own !== link || !isWatcher) holdSeat(links.watch, own);
  return own;
}
