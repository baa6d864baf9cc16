/** Opens a game, keeps the state in step with it, and sends the player's actions. */

import { explain, Refusal, sentence } from "../connection.js";
import { recall, remember } from "../preferences.js";
import { showInAddress } from "./address.js";
import { isMove, withStates } from "./frames.js";
import { heldLinks, visit } from "./seats.js";

/** @import {Connection} from "../connection.js" */
/** @import {Update} from "../types.js" */
/** @import {State} from "./state.js" */

/** An answer that takes longer than this is seen to be waited for. */
export const SLOW_MS = 400;

export class Session {
  #state;
  #connection;
  #onOpen;
  #stopFollowing = () => {};

  /** @param {State} state @param {Connection} connection @param {() => void} onOpen */
  constructor(state, connection, onOpen) {
    this.#state = state;
    this.#connection = connection;
    this.#onOpen = onOpen;
  }

  /** @param {Update} update @param {boolean} replaysLastMove */
  #receive({ view, start, kept, frames: sent }, replaysLastMove) {
    const state = this.#state;
    const old = state.frames;
    state.start = start ?? state.start;
    const before = old[kept - 1]?.state ?? state.start;
    const frames = [...old.slice(0, kept), ...withStates(sent, before)];
    // After a reconnection the whole game comes again, and only what is new should be played.
    let same = kept;
    while (same < Math.min(old.length, frames.length) && old[same].text === frames[same].text) {
      frames[same] = old[same];
      same += 1;
    }
    if (!state.view) {
      const shown = replaysLastMove ? Math.max(0, frames.findLastIndex(isMove)) : frames.length;
      state.live = state.cursor = shown;
    }
    if (same < old.length) {
      state.live = state.cursor = Math.min(state.live, same);
      state.playing = state.review = null;
    }
    if (state.isOffline || view.version !== state.view?.version) {
      state.notice = null;
      state.isStalled = false;
    }
    Object.assign(state, { view, frames, isOffline: false });
    state.changed();
  }

  /** Shows the game that a link leads to. Leaving the last one ends its searches. */
  async openGame(/** @type {string} */ link, replaysLastMove = false, address = `game=${link}`) {
    const state = this.#state;
    this.#stopFollowing();
    state.reset(link);
    showInAddress(address);
    this.#onOpen();
    this.#stopFollowing = this.#connection.follow(link, {
      update: (update) => this.#receive(update, replaysLastMove),
      drop() {
        state.isOffline = true;
        state.changed();
      },
      end(why) {
        state.reset();
        if (recall("lastGame") === link) remember("lastGame", "");
        state.notify(sentence(why));
      },
    });
    state.changed();
    await state.until(() => state.link !== link || state.view !== null);
    if (state.link !== link || !state.view || !state.game.isSaved) return;
    if (state.view.tree && state.panel === "log") state.showPanel("analysis");
    const own = visit(state.view, link);
    remember("lastGame", own);
    if (own === link) return this.#giveName();
    if (state.view.isWatcher) return;
    state.ownLink = own;
    state.notify("This link is your friend's seat. A move here would be theirs.", false);
  }

  /** A guest's seat was made by their friend, who could not give it their name. */
  async #giveName() {
    const { view, mySeat } = this.#state;
    const name = recall("name").trim();
    const isGuest = view?.mode === "friend" && !view.links.friend && !view.result;
    if (isGuest && mySeat && name && !view.players[mySeat].name) await this.send("name", { name });
  }

  async rematch() {
    const answer = await this.act("rematch", { held: heldLinks().join(" ") });
    if (answer) this.openGame(answer.link);
  }

  /** Starts a game and opens it. Throws a refusal. @param {object} plan */
  async startGame(plan) {
    await this.openGame((await this.#connection.request("start", plan)).link);
  }

  /** Begins an attempt at a puzzle. Throws a refusal. @param {string} token */
  async openPuzzle(token) {
    const { link } = await this.#connection.request("puzzle", { token });
    await this.openGame(link, false, `puzzle=${token}`);
  }

  /** Opens a code in the saved game that it belongs to, or in a new one. Throws a refusal. */
  async openCode(/** @type {string} */ code) {
    const state = this.#state;
    const plan = { mode: "code", code, name: recall("name"), held: heldLinks().join(" ") };
    const { link, version, note } = await this.#connection.request("start", plan);
    if (link === state.link) {
      showInAddress(state.game.address);
      this.#onOpen();
    } else await this.openGame(link, !note);
    if ((await this.#arrival(link, version)) && note) state.notify(note, false);
  }

  /** Resolves, once this version has come, to whether the game is still open. */
  async #arrival(/** @type {string} */ link, /** @type {number} */ version) {
    const state = this.#state;
    await state.until(() => state.link !== link || (state.view?.version ?? 0) >= version);
    return state.link === link;
  }

  /**
   * Sends an action, and resolves once its effect has arrived. A refusal is shown, and gives null.
   * @param {string} action
   * @param {object} body
   */
  async send(action, body = {}) {
    const state = this.#state;
    const { link, view } = state;
    try {
      const answer = await this.#connection.request(action, { ply: view?.ply, ...body }, link);
      return (await this.#arrival(link, answer.version)) ? answer : null;
    } catch (error) {
      const isOvertaken = state.link !== link || state.view?.version !== view?.version;
      if (!(isOvertaken && error instanceof Refusal)) state.notify(explain(error));
      return null;
    }
  }

  /** As `send`, for what the player does: one action at a time. @param {string} action */
  async act(action, body = {}) {
    const state = this.#state;
    if (state.isBusy || !state.view) return null;
    const link = state.link;
    Object.assign(state, { isBusy: true, notice: null });
    state.changed();
    const timer = setTimeout(() => {
      state.isSlow = state.isBusy;
      state.changed();
    }, SLOW_MS);
    const answer = await this.send(action, body);
    clearTimeout(timer);
    if (state.link === link) state.isBusy = state.isSlow = false;
    state.changed();
    return answer;
  }
}
