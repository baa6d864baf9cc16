/** What can be told from frames alone. */

/** @import {Frame, SentFrame, Snapshot} from "../types.js" */

/** @param {Frame} frame */
export const isMove = (frame) => ["PICK", "PLACE", "PATCH", "PASS"].includes(frame.op);

/** @param {Frame} frame */
export const isIdleLine = (frame) => frame.op === "LINE" && frame.squares.length === 0;

/** Gives every frame its state. @param {SentFrame[]} sent @param {Snapshot} before */
export const withStates = (sent, before) =>
  sent.map((frame) => ({ ...frame, state: (before = frame.state ?? before) }));
