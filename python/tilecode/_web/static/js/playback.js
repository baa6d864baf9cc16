/** Moves through the frames: by itself at the chosen speed, or a step at a time. */

import { announce } from "./dom.js";
import { recall } from "./preferences.js";
import { send } from "./session.js";
import { changed, isLookingBack, isMachinesMove, MOVE_OPS, state, withStates } from "./state.js";

/** @import {Frame, Mistake} from "./types.js" */

/** @type {Record<string, number | undefined>} How long each op is shown at normal speed. */
const MILLISECONDS = { PICK: 260, PATCH: 1100, LINE: 950, EVENT: 1500, HACK: 1700, SUB: 1500 };
const OTHER_MILLISECONDS = 420;
const IDLE_LINE_MILLISECONDS = 55;
/** With more frames than this still to show, the page hurries. */
const BACKLOG = 14;

let timer = 0;
let isRefutationRunning = false;

/** @param {Frame} frame */
export const isIdleLine = (frame) => frame.op === "LINE" && frame.squares.length === 0;

/** Shows a frame's animation. The caller has moved a cursor past it. @param {Frame} frame */
function play(frame, isHurried = false) {
  const normal = isIdleLine(frame)
    ? IDLE_LINE_MILLISECONDS
    : (MILLISECONDS[frame.op] ?? OTHER_MILLISECONDS);
  const duration = normal * (Number(recall("speed")) || 0.3) * (isHurried ? 0.2 : 1);
  document.documentElement.style.setProperty("--beat", `${duration}ms`);
  if (!isIdleLine(frame) || state.isStepping) announce(frame.text);
  state.playing = frame;
  clearTimeout(timer);
  timer = setTimeout(() => {
    state.playing = null;
    changed();
  }, duration);
}

function execute() {
  const backlog = state.frames.length - state.live;
  const frame = state.frames[state.live];
  state.cursor = state.live += 1;
  play(frame, !state.isStepping && backlog > (frame.op === "PICK" ? 2 : BACKLOG));
}

/** Goes to the newest frame without animation. The caller redraws. */
export function catchUp() {
  for (const frame of state.frames.slice(state.live)) if (!isIdleLine(frame)) announce(frame.text);
  state.cursor = state.live = state.frames.length;
  state.playing = state.refutation = null;
}

async function askMachine() {
  const { link, view } = state;
  state.isAsking = true;
  const answer = await send("advance");
  if (state.link !== link) return;
  state.isAsking = false;
  state.isStalled = !answer && state.view?.version === view?.version;
  if (answer && state.isStepping && !isLookingBack() && state.live < state.frames.length) execute();
  changed();
}

const mayAskMachine = () =>
  isMachinesMove() && !state.view?.isWatcher && !state.isAsking && !state.isOffline;

/** Keeps the game running. It is called after every change, before anything is drawn. */
export function runOn() {
  const { refutation, frames } = state;
  if (refutation && isRefutationRunning && !state.playing) {
    if (refutation.cursor < refutation.frames.length) play(refutation.frames[refutation.cursor++]);
  }
  if (state.isStepping || isLookingBack()) return;
  if (state.live < frames.length && !state.playing) {
    if (recall("speed") === "0" || document.hidden) catchUp();
    else execute();
  }
  // It may think while the CODE is still running on the page, but never gets a move ahead.
  const isMoveUnseen = frames.slice(state.live).some((frame) => MOVE_OPS.includes(frame.op));
  if (mayAskMachine() && !state.isStalled && !isMoveUnseen) askMachine();
}

export function canStepForward() {
  const { refutation } = state;
  if (refutation) return refutation.cursor < refutation.frames.length;
  return state.cursor < state.frames.length || mayAskMachine();
}

/** ▶: replays the next recorded frame or, at the live end, executes the next instruction. */
export function stepForward() {
  if (!canStepForward()) return;
  const { refutation } = state;
  isRefutationRunning = false;
  state.notice = null;
  if (refutation) play(refutation.frames[refutation.cursor++]);
  else if (state.cursor < state.live) play(state.frames[state.cursor++]);
  else if (state.live < state.frames.length) execute();
  else askMachine();
  changed();
}

/** Shows the game as it was after this many frames. @param {number} count */
export function seek(count) {
  state.cursor = Math.max(0, Math.min(count, state.live));
  state.playing = state.refutation = state.notice = null;
  changed();
}

export function stepBack() {
  const { refutation } = state;
  if (!refutation) return seek(state.cursor - 1);
  isRefutationRunning = false;
  refutation.cursor = Math.max(0, refutation.cursor - 1);
  state.playing = null;
  changed();
}

export const goLive = () => seek(state.live);

/** How many frames come before the move at this ply. @param {number} ply */
export function framesBefore(ply) {
  const index = state.frames.findIndex((frame) => frame.ply >= ply);
  return index < 0 ? state.frames.length : index;
}

/** Plays the line that shows why a move was bad, beside the game. @param {Mistake} mistake */
export function showRefutation(mistake) {
  const base = framesBefore(mistake.ply);
  const frames = withStates(mistake.frames, state.frames[base - 1]?.state ?? state.start);
  state.refutation = { mistake, frames, base, cursor: 0 };
  state.cursor = base;
  state.playing = state.notice = null;
  isRefutationRunning = true;
  changed();
}
