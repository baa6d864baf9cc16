/** The BOARD: its squares, the draft on it, and each instruction's animation. */

import { byId, fill, html, onPress, set, useArrowKeys } from "./dom.js";
import { chooseSquare, draft, handFor, isWritingTile, preview, tileToPlace } from "./hand.js";
import { drawMarks } from "./marks.js";
import { canMove, history, litFrame, MOVE_OPS, rules, snapshot, state } from "./state.js";
import { describeTile, drawTile } from "./tiles.js";

/** @import {Frame, Snapshot} from "./types.js" */

/** @type {Record<string, string | undefined>} */
const REMOVALS = { EVENT: "BURN", HACK: "HACK", SUB: "SUB" };

const grid = byId("board");
useArrowKeys(grid);

/** @param {number} size */
function build(size) {
  byId("board-frame").style.setProperty("--size", String(size));
  const files = [..."abcdefgh".slice(0, size)];
  const ranks = files.map((_, index) => String(size - index));
  byId("files").replaceChildren(...files.map((file) => html("span", {}, file)));
  byId("ranks").replaceChildren(...ranks.map((rank) => html("span", {}, rank)));
  set(byId("marks"), { viewBox: `0 0 ${100 * size} ${100 * size}` });
  const cell = (/** @type {string} */ square) => {
    const button = html("button", { "data-square": square, tabindex: square === "c3" ? 0 : -1 });
    onPress(button, () => chooseSquare(square));
    return html("div", { role: "gridcell" }, button);
  };
  return ranks.map((rank) => html("div", { role: "row" }, ...files.map((f) => cell(f + rank))));
}

/** The LINE that overwrote each square in the CODE's latest run. @param {Frame[]} frames */
function overwritten(frames) {
  /** @type {Record<string, number | null>} */
  let lines = {};
  for (const frame of frames.slice(-30)) {
    if (frame.op === "LINE" && frame.line === 1) lines = {};
    for (const square of frame.squares) lines[square] = frame.op === "LINE" ? frame.line : null;
  }
  return lines;
}

/** @param {string} square @param {Snapshot} shown */
function describeGroups(square, { agents, copies }) {
  return [
    ...agents.filter((a) => a.squares.includes(square)).map((a) => `AGENT of ${a.squares.length}`),
    ...copies
      .filter((copy) => copy.squares.includes(square))
      .map((copy) => `${copy.owner}'s ${copy.standing ? "standing copy" : "copy"}`),
  ];
}

/** What the marks on a square are drawn from. */
function gather() {
  const frames = history();
  const judged = preview();
  const real = snapshot();
  const lesson = canMove() ? handFor(state.view?.lesson?.move ?? "") : null;
  return {
    real,
    shown: judged?.state ?? real,
    before: frames.at(-2)?.state ?? state.start,
    lit: draft() ? null : litFrame(),
    last: frames.findLast((frame) => MOVE_OPS.includes(frame.op)),
    lines: overwritten(frames),
    judged,
    drafted: draft() && !state.hand.isPatch ? state.hand.square : null,
    lesson,
  };
}

/** @param {HTMLElement} button @param {ReturnType<typeof gather>} scene */
function drawSquare(button, { real, shown, before, lit, last, lines, judged, drafted, lesson }) {
  const square = button.dataset.square ?? "";
  const isDraft = square === drafted && !real.board[square];
  const tile = isDraft ? tileToPlace() : real.board[square];
  const op = lit?.squares.includes(square) ? lit.op : null;
  const old = op ? before.board[square] : null;
  const effects = judged?.effects?.filter((effect) => effect.squares.includes(square)) ?? [];
  const written = effects.findLast((effect) => effect.tile);
  const fate = REMOVALS[op ?? ""] ?? effects.map((effect) => REMOVALS[effect.op]).find(Boolean);
  const isLast = !isDraft && Boolean(last?.squares.includes(square));
  const line = tile && !written ? lines[square] : null;
  const isTarget = lesson?.square === square;
  const mayHover = !tile && canMove() && !isWritingTile();
  const ghost = isTarget ? `A${lesson.shape}${lesson.turn}` : mayHover && tileToPlace();
  const isAnimated = Boolean(op) && lit === state.playing;

  const label = [
    square,
    tile ? describeTile(tile) : "empty",
    isDraft && "draft",
    isLast && "last move",
    line && `overwritten by LINE ${line}`,
    ...describeGroups(square, shown),
  ];
  set(button, {
    "aria-label": label.filter(Boolean).join(", "),
    "data-tile": real.board[square],
    "data-op": op,
    "data-fate": fate,
    "data-animated": isAnimated,
    "data-trigger": Boolean(lit?.triggers.includes(square)),
    "data-draft": square === drafted && (judged?.refused ? "refused" : "legal"),
    "data-target": isTarget && !isDraft,
  });
  fill(button, [tile, old, op && lit?.address, written, fate, isLast, line, !tile && ghost], () => [
    old && drawTile(old, "old"),
    tile ? drawTile(tile, "new") : ghost && drawTile(ghost, "ghost"),
    isLast && html("span", { class: "last" }),
    line ? html("span", { class: "by-line" }, String(line)) : null,
    written?.tile &&
      html("span", { class: "becomes" }, `${written.line}`, drawTile(written.tile, "bare")),
    fate && html("span", { class: "fate" }, fate),
  ]);
}

export function drawBoard() {
  const { size, event } = rules();
  fill(grid, size, () => build(size));
  const scene = gather();
  const { view } = state;
  const isPicking = Boolean(view?.isWriting && view.seats.length && !view.result);
  set(byId("primer"), { hidden: !isPicking || view?.mode === "guide" });
  set(document.body, { "data-writing": isPicking });
  for (const button of grid.querySelectorAll("button")) drawSquare(button, scene);
  const { shown, judged, drafted } = scene;
  const placed = drafted && judged?.misfits ? { square: drafted, misfits: judged.misfits } : null;
  fill(byId("marks"), [shown, size, event, placed], () => drawMarks(shown, rules(), placed));
}
