/** Moves through the frames: by itself at the chosen speed, or a step at a time. */

import { recall } from "../preferences.js";
import { isIdleLine, isMove } from "./frames.js";

/** @import {Frame} from "../types.js" */
/** @import {Session} from "./session.js" */
/** @import {State} from "./state.js" */

/** @type {Record<string, number | undefined>} How long each op is shown at normal speed. */
const MILLISECONDS = { PICK: 260, PATCH: 1100, LINE: 950, EVENT: 1500, HACK: 1700, SUB: 1500 };
const OTHER_MILLISECONDS = 420;
const IDLE_LINE_MILLISECONDS = 55;
/** With more frames than this still to show, the page hurries. */
const BACKLOG = 14;

export class Playback {
  /** How many milliseconds the frame that is playing is shown for. */
  beat = 0;
  #state;
  #session;
  #timer = 0;

  /** @param {State} state @param {Session} session */
  constructor(state, session) {
    this.#state = state;
    this.#session = session;
    state.watch(() => this.#runOn());
  }

  /** Shows a frame's animation. The caller has moved a cursor past it. @param {Frame} frame */
  #play(frame, isHurried = false) {
    const state = this.#state;
    const normal = isIdleLine(frame)
      ? IDLE_LINE_MILLISECONDS
      : (MILLISECONDS[frame.op] ?? OTHER_MILLISECONDS);
    this.beat = normal * (Number(recall("speed")) || 0.3) * (isHurried ? 0.2 : 1);
    if (!isIdleLine(frame) || state.isStepping) state.announce(frame.text);
    state.playing = frame;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      state.playing = null;
      state.changed();
    }, this.beat);
  }

  #execute() {
    const state = this.#state;
    const backlog = state.frames.length - state.live;
    const frame = state.frames[state.live];
    state.cursor = state.live += 1;
    this.#play(frame, !state.isStepping && backlog > (frame.op === "PICK" ? 2 : BACKLOG));
  }

  /** Goes to the newest frame without animation. The caller redraws. */
  catchUp() {
    const state = this.#state;
    const told = state.frames.slice(state.live).filter((frame) => !isIdleLine(frame));
    for (const frame of told) state.announce(frame.text);
    state.cursor = state.live = state.frames.length;
    state.playing = null;
    state.review?.leave();
  }

  /** @param {boolean} isStep Whether ▶ asks, and so the move is to execute when it comes. */
  async #askMachine(isStep) {
    const state = this.#state;
    const { link, view } = state;
    state.isAsking = true;
    const answer = await this.#session.send("advance");
    if (state.link !== link) return;
    state.isAsking = false;
    state.isStalled = !answer && state.view?.version === view?.version;
    const hasMoved = answer && !answer.isAbandoned && state.live < state.frames.length;
    if (isStep && hasMoved && state.isStepping && !state.isLookingBack) this.#execute();
    state.changed();
  }

  get #mayAskMachine() {
    const { isMachinesMove, view, isAsking, isOffline } = this.#state;
    return isMachinesMove && !view?.isWatcher && !isAsking && !isOffline;
  }

  /** Keeps the game running. */
  #runOn() {
    const state = this.#state;
    const { frames } = state;
    const next = !state.playing && state.mode.runOn();
    if (next) this.#play(next);
    // A resignation is no instruction, so it waits for no step.
    if (state.view?.isConceded && state.live < frames.length) this.catchUp();
    if (state.isStepping || state.isLookingBack) return;
    if (state.live < frames.length && !state.playing) {
      if (recall("speed") === "0" || document.hidden) this.catchUp();
      else this.#execute();
    }
    // It may think while the CODE is still running on the page, but never gets a move ahead.
    const isMoveUnseen = frames.slice(state.live).some(isMove);
    if (this.#mayAskMachine && !state.isStalled && !isMoveUnseen) this.#askMachine(false);
  }

  get canStepForward() {
    return this.#state.mode.hasNext || this.#mayAskMachine;
  }

  /** ▶: replays the next recorded frame or, at the live end, executes the next instruction. */
  stepForward() {
    if (!this.canStepForward) return;
    const state = this.#state;
    state.notice = null;
    const frame = state.mode.stepForward();
    if (frame) this.#play(frame);
    else if (state.live < state.frames.length) this.#execute();
    else this.#askMachine(true);
    state.changed();
  }

  /** Shows and tells where a cursor has jumped to. */
  #arrive() {
    const state = this.#state;
    state.playing = state.notice = null;
    const frame = state.history.at(-1);
    state.announce(state.isLookingBack ? (frame?.text ?? "The start of the game.") : "Live.");
    state.changed();
  }

  /** Shows the game as it was after this many frames. @param {number} count */
  seek(count) {
    const state = this.#state;
    const cursor = Math.max(0, Math.min(count, state.live));
    if (!state.review?.leave() && cursor === state.cursor) return;
    state.cursor = cursor;
    this.#arrive();
  }

  stepBack() {
    const { mode } = this.#state;
    if (!mode.hasPrevious) return;
    mode.stepBack();
    this.#arrive();
  }

  goLive() {
    this.seek(this.#state.live);
  }
}
