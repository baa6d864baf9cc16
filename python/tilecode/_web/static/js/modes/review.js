/** A finished game's review. It is the page's mode while it shows the line of a mistake. */

import { withStates } from "../game/frames.js";

/** @import {State} from "../game/state.js" */
/** @import {Frame, Grades, Mistake} from "../types.js" */
/** @import {Mode} from "./game.js" */

/** @implements {Mode} */
export class Review {
  /** @type {Grades | null} Null while the machine works. */
  grades = null;
  /** @type {Mistake | null} The one whose line is on the BOARD. */
  mistake = null;
  heading = "WHAT IF";
  isNow = false;
  isLookingBack = true;
  result = null;
  #state;
  /** @type {Frame[]} */
  #line = [];
  /** How many of the line's frames are shown. */
  #cursor = 0;
  #isRunning = false;

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
  }

  /** Plays the line that shows why a move was bad, beside the game. @param {Mistake} mistake */
  show(mistake) {
    const state = this.#state;
    state.cursor = state.framesBefore(mistake.ply);
    this.mistake = mistake;
    this.#line = withStates(mistake.frames, state.game.history.at(-1)?.state ?? state.start);
    this.#cursor = 0;
    this.#isRunning = true;
    state.playing = state.notice = null;
    state.changed();
  }

  /** Gives the BOARD back to the game, and says whether it had it. */
  leave() {
    const wasShown = Boolean(this.mistake);
    this.mistake = null;
    return wasShown;
  }

  get history() {
    return [...this.#state.game.history, ...this.#line.slice(0, this.#cursor)];
  }

  get hasNext() {
    return this.#cursor < this.#line.length;
  }

  get hasPrevious() {
    return this.#cursor > 0;
  }

  stepForward() {
    this.#isRunning = false;
    return this.#line[this.#cursor++];
  }

  stepBack() {
    this.#isRunning = false;
    this.#cursor -= 1;
  }

  runOn() {
    return this.#isRunning && this.hasNext ? this.#line[this.#cursor++] : null;
  }
}
