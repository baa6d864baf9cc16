/** Opens a game, keeps the state in step with the server's, and sends the player's actions. */

import { explain, follow, Refusal, request } from "./api.js";
import { closeDialogs } from "./dom.js";
import { recall, remember } from "./preferences.js";
import { changed, freshGame, notify, state, watch, withStates } from "./state.js";

/** @import {Update} from "./types.js" */

let stopFollowing = () => {};

/** @type {Set<() => void>} */
const waiting = new Set();
watch(() => waiting.forEach((check) => check()));

/** Resolves once the condition holds. @param {() => boolean} condition */
function until(condition) {
  return new Promise((resolve) => {
    const check = () => {
      if (!condition()) return;
      waiting.delete(check);
      resolve(undefined);
    };
    waiting.add(check);
    check();
  });
}

/** @param {Update} update */
function receive({ view, start, kept, frames: sent }) {
  const old = state.frames;
  state.start = start ?? state.start;
  const frames = [...old.slice(0, kept), ...withStates(sent, old[kept - 1]?.state ?? state.start)];
  // After a reconnection the whole game comes again, and only what is new should be played.
  let same = kept;
  while (same < Math.min(old.length, frames.length) && old[same].text === frames[same].text) {
    frames[same] = old[same];
    same += 1;
  }
  if (!state.view) state.live = state.cursor = frames.length;
  if (same < old.length) {
    state.live = state.cursor = Math.min(state.live, same);
    state.playing = state.refutation = state.review = null;
  }
  if (state.isOffline || view.version !== state.view?.version) {
    state.notice = null;
    state.isStalled = false;
  }
  Object.assign(state, { view, frames, isOffline: false });
  changed();
}

/** Shows the game that a link leads to. Resolves to whether there is one. @param {string} link */
export async function openGame(link) {
  stopFollowing();
  Object.assign(state, freshGame(link));
  if (state.panel === "review") state.panel = "log";
  const hash = `#game=${link}`;
  if (location.hash !== hash) history[location.hash ? "pushState" : "replaceState"](null, "", hash);
  closeDialogs();
  scrollTo(0, 0);
  stopFollowing = follow(link, {
    update: receive,
    drop() {
      state.isOffline = true;
      changed();
    },
    end(why) {
      Object.assign(state, freshGame());
      if (recall("lastGame") === link) remember("lastGame", "");
      notify(why);
    },
  });
  changed();
  await until(() => state.link !== link || state.view !== null);
  if (state.link === link) remember("lastGame", link);
  return state.link === link;
}

/** Starts a game and opens it. Throws the server's refusal. @param {object} plan */
export async function startGame(plan) {
  await openGame((await request("games", plan)).link);
}

/**
 * Sends an action, and resolves once its effect has arrived. A refusal is shown, and gives null.
 * @param {string} action
 * @param {object} body
 */
export async function send(action, body = {}) {
  const { link, view } = state;
  try {
    const answer = await request(`games/${link}/${action}`, { ply: view?.ply, ...body });
    await until(() => state.link !== link || (state.view?.version ?? 0) >= answer.version);
    return state.link === link ? answer : null;
  } catch (error) {
    const isOvertaken = state.link !== link || state.view?.version !== view?.version;
    if (!(isOvertaken && error instanceof Refusal)) notify(explain(error));
    return null;
  }
}

/** As `send`, for what the player does: one action at a time. @param {string} action */
export async function act(action, body = {}) {
  if (state.isBusy || !state.view) return null;
  const link = state.link;
  Object.assign(state, { isBusy: true, notice: null });
  changed();
  const answer = await send(action, body);
  if (state.link === link) state.isBusy = false;
  changed();
  return answer;
}
