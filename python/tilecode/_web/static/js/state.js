/** The page's one state, what follows from it, and the redrawing after a change. */

import { request } from "./api.js";
import { takeHostKey } from "./host-key.js";

/** @import {Frame, Mistake, Preview, Review, Seat, SentFrame, Server} from "./types.js" */
/** @import {Snapshot, View} from "./types.js" */

/** @type {Seat[]} */
export const SEATS = ["A", "B"];
export const SLOTS = ["if", "this", "then"];
export const MOVE_OPS = ["PICK", "PLACE", "PATCH", "PASS"];

takeHostKey();

/** @type {Server} */
export const server = await request("server");

/** Everything that belongs to one game. */
export function freshGame(link = "") {
  return {
    link,
    /** @type {View | null} */
    view: null,
    start: server.idle.state,
    /** @type {Frame[]} */
    frames: [],
    /** How many frames have executed on this page: the live end. */
    live: 0,
    /** How many frames are shown. It is below `live` while looking back. */
    cursor: 0,
    /** @type {Frame | null} The frame whose animation is running. */
    playing: null,
    /** @type {{mistake: Mistake, frames: Frame[], base: number, cursor: number} | null} */
    refutation: null,
    hand: {
      shape: "Q",
      turn: 0,
      /** @type {Seat} */
      colour: "A",
      isPatch: false,
      /** @type {string | null} */
      square: null,
      /** @type {string | null} Such as "3.then". */
      slot: null,
    },
    /** @type {Preview & {move: string} | null} */
    preview: null,
    /** @type {Review | "waiting" | null} */
    review: null,
    /** @type {{text: string, isError: boolean} | null} */
    notice: null,
    isBusy: false,
    isAsking: false,
    /** The machine failed to move, and is not asked again until the player says so. */
    isStalled: false,
    isOffline: false,
  };
}

export const state = {
  ...freshGame(),
  /** @type {"log" | "debug" | "review"} */
  panel: "log",
  isStepping: false,
};

/** @type {(() => void)[]} */
const watchers = [];

/** @param {(() => void)[]} added */
export const watch = (...added) => watchers.push(...added);

/** Call this after changing the state. */
export function changed() {
  for (const watcher of watchers) watcher();
}

/** @param {string} text */
export function notify(text, isError = true) {
  state.notice = { text, isError };
  changed();
}

/** Gives every frame its state. @param {SentFrame[]} sent @param {Snapshot} before */
export const withStates = (sent, before) =>
  sent.map((frame) => ({ ...frame, state: (before = frame.state ?? before) }));

export const rules = () => state.view?.rules ?? server.idle.rules;

/** Whether the page shows the game as it is now. */
export const isNow = () => !state.refutation && state.cursor === state.frames.length;

export const isLookingBack = () => Boolean(state.refutation) || state.cursor < state.live;

/** The one seat that this page holds: none for a watcher, or for two at one screen. */
export const mySeat = () => (state.view?.seats.length === 1 ? state.view.seats[0] : null);

export const isMyMove = () =>
  Boolean(state.view?.mover && state.view.seats.includes(state.view.mover));

export const canMove = () => isNow() && isMyMove();

export const isMachinesMove = () =>
  Boolean(state.view?.mover && !state.view.players[state.view.mover].isPerson);

/** The result, once the frames that lead to it have been shown. */
export const result = () => (state.live === state.frames.length && state.view?.result) || null;

/** The frames that lead to what is shown. */
export function history() {
  const { refutation, frames, cursor } = state;
  if (!refutation) return frames.slice(0, cursor);
  return [...frames.slice(0, refutation.base), ...refutation.frames.slice(0, refutation.cursor)];
}

export const snapshot = () =>
  isNow() && state.view ? state.view.state : (history().at(-1)?.state ?? state.start);

/** The frame whose squares and LINE are lit. */
export const litFrame = () =>
  state.playing ?? (isNow() && !state.isStepping ? null : (history().at(-1) ?? null));

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
