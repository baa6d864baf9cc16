/** The page's one state, what follows from it, and the redrawing after a change. */

import { Board } from "../modes/board.js";
import { GameByCode, LiveGame } from "../modes/friends.js";
import { Game } from "../modes/game.js";
import { Guide } from "../modes/guide.js";
import { Puzzle } from "../modes/puzzle.js";
import { isMove } from "./frames.js";

/** @import {Mode} from "../modes/game.js" */
/** @import {Review} from "../modes/review.js" */
/** @import {Frame, Kind, Lines, Preview, Seat, Server, View} from "../types.js" */

/** @type {Record<Kind, typeof Game>} */
const GAMES = {
  machine: Game,
  machines: Game,
  screen: Game,
  friend: LiveGame,
  code: GameByCode,
  guide: Guide,
  analysis: Board,
  puzzle: Puzzle,
};

/** @type {Seat[]} */
export const SEATS = ["A", "B"];

/** Everything that belongs to one game. */
class GameState {
  /** @type {View | null} */
  view = null;
  /** @type {Frame[]} */
  frames = [];
  /** How many frames have executed on this page: the live end. */
  live = 0;
  /** How many frames are shown. It is below `live` while looking back. */
  cursor = 0;
  /** @type {Frame | null} The frame whose animation is running. */
  playing = null;
  hand = {
    shape: "Q",
    turn: 0,
    /** @type {Seat} */
    colour: "A",
    isPatch: false,
    /** @type {string | null} */
    square: null,
    /** @type {string | null} Such as "3.then". */
    slot: null,
  };
  /** @type {{position: string, seat: Seat, isMine: boolean} | null} The move that the hand is for. */
  handFor = null;
  /** @type {Preview & {move: string} | null} */
  preview = null;
  /** @type {Review | null} */
  review = null;
  /** @type {Lines | null} The latest that an analysis board was given. */
  lines = null;
  /** @type {{text: string, isError: boolean} | null} */
  notice = null;
  /** The link of this browser's own seat, while the page shows another seat of the same game. */
  ownLink = "";
  isBusy = false;
  /** The action that the page is busy with has had no answer for a while. */
  isSlow = false;
  isAsking = false;
  isHinting = false;
  isThinking = false;
  /** The machine failed to move, and is not asked again until the player says so. */
  isStalled = false;
  isOffline = false;

  /** @param {Server} server @param {string} link */
  constructor(server, link) {
    this.link = link;
    this.start = server.idle.state;
  }
}

export class State extends GameState {
  /** @type {"log" | "debug" | "review" | "analysis"} */
  panel = "log";
  isStepping = false;
  /** A game code or a puzzle from the address has yet to lead to its game. */
  isOpeningCode = false;
  /** @type {Set<() => void>} */
  #watchers = new Set();

  /** @param {Server} server @param {(text: string) => void} announce Tells screen readers. */
  constructor(server, announce) {
    super(server, "");
    this.server = server;
    this.announce = announce;
  }

  /** Forgets the game, ready for the one that this link leads to. */
  reset(link = "") {
    Object.assign(this, new GameState(this.server, link));
    if (this.panel !== "debug") this.panel = "log";
  }

  /** @param {() => void} watcher */
  watch(watcher) {
    this.#watchers.add(watcher);
  }

  /** Call this after changing the state. */
  changed() {
    for (const watcher of this.#watchers) watcher();
  }

  /** Resolves once the condition holds. @param {() => boolean} condition */
  until(condition) {
    return new Promise((resolve) => {
      const check = () => {
        if (!condition()) return;
        this.#watchers.delete(check);
        resolve(undefined);
      };
      this.watch(check);
      check();
    });
  }

  /** @param {string} text */
  notify(text, isError = true) {
    this.notice = { text, isError };
    this.announce(text);
    this.changed();
  }

  /** @param {State["panel"]} panel */
  showPanel(panel) {
    this.panel = panel;
    // Step mode ends with DEBUG, so that a game never stands still for no visible reason.
    if (panel !== "debug") this.isStepping = false;
    this.changed();
  }

  get isOpening() {
    return !this.view && (this.isOpeningCode || Boolean(this.link));
  }

  get rules() {
    return this.view?.rules ?? this.server.idle.rules;
  }

  /** The mode of this kind of game. It keeps nothing but the state. @returns {Game} */
  get game() {
    return new GAMES[this.view?.mode ?? "screen"](this);
  }

  /** The mode that has the BOARD. @returns {Mode} */
  get mode() {
    return this.review?.mistake ? this.review : this.game;
  }

  get isNow() {
    return this.mode.isNow;
  }

  get isLookingBack() {
    return this.mode.isLookingBack;
  }

  /** The one seat that this page holds: none for a watcher, or for two at one screen. */
  get mySeat() {
    return this.view?.seats.length === 1 ? this.view.seats[0] : null;
  }

  get isMyMove() {
    return Boolean(this.view?.mover && this.view.seats.includes(this.view.mover));
  }

  get canMove() {
    return this.isNow && this.isMyMove;
  }

  get isMachinesMove() {
    return Boolean(this.view?.mover && !this.view.players[this.view.mover].isPerson);
  }

  /** The result, once the frames that lead to it have been shown. */
  get result() {
    return (this.live === this.frames.length && this.view?.result) || null;
  }

  get history() {
    return this.mode.history;
  }

  /** How many frames come before the move at this ply. @param {number} ply */
  framesBefore(ply) {
    const index = this.frames.findIndex((frame) => frame.ply >= ply);
    return index < 0 ? this.frames.length : index;
  }

  get lastMove() {
    return this.history.findLast(isMove);
  }

  get snapshot() {
    return this.isNow && this.view ? this.view.state : (this.history.at(-1)?.state ?? this.start);
  }

  /** The frame whose squares and LINE are lit. */
  get litFrame() {
    return this.playing ?? (this.isNow && !this.isStepping ? null : (this.history.at(-1) ?? null));
  }
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Only a proven chance is 0 or 1, and rounding must not fake that. @param {number} chance */
export function percent(chance) {
  const rounded = Math.round(100 * chance);
  if (rounded === 0 && chance > 0) return "<1%";
  return rounded === 100 && chance < 1 ? ">99%" : `${rounded}%`;
}
