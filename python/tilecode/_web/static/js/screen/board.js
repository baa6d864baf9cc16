/** The BOARD: its squares, the draft on it, and each instruction's animation. */

import { fill, html, onPress, set, useArrowKeys } from "../dom.js";
import { drawMarks } from "./marks.js";

/** @import {Page} from "../page.js" */
/** @import {Frame, Snapshot} from "../types.js" */

/** @type {Record<string, string | undefined>} */
const REMOVALS = { EVENT: "BURN", HACK: "HACK", SUB: "SUB" };

/** @param {Page} page @param {number} size */
function build({ byId, hand }, size) {
  byId("board-frame").style.setProperty("--size", String(size));
  const files = [..."abcdefgh".slice(0, size)];
  const ranks = files.map((_, index) => String(size - index));
  byId("files").replaceChildren(...files.map((file) => html("span", {}, file)));
  byId("ranks").replaceChildren(...ranks.map((rank) => html("span", {}, rank)));
  set(byId("marks"), { viewBox: `0 0 ${100 * size} ${100 * size}` });
  const cell = (/** @type {string} */ square) => {
    const button = html("button", { "data-square": square, tabindex: square === "c3" ? 0 : -1 });
    onPress(button, () => hand.chooseSquare(square));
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

/** What the marks on a square are drawn from. @param {Page} page */
function gather({ state, hand }) {
  const { history, snapshot } = state;
  return {
    real: snapshot,
    shown: hand.preview?.state ?? snapshot,
    before: history.at(-2)?.state ?? state.start,
    lit: hand.draft ? null : state.litFrame,
    last: state.lastMove,
    lines: overwritten(history),
    judged: hand.preview,
    drafted: hand.draft && !state.hand.isPatch ? state.hand.square : null,
    lesson: hand.lesson,
  };
}

/** @param {Page} page @param {HTMLElement} button @param {ReturnType<typeof gather>} scene */
function drawSquare({ state, hand, tiles }, button, scene) {
  const { real, shown, before, lit, last, lines, judged, drafted, lesson } = scene;
  const square = button.dataset.square ?? "";
  const isDraft = square === drafted && !real.board[square];
  const tile = isDraft ? hand.tile : real.board[square];
  const op = lit?.squares.includes(square) ? lit.op : null;
  const old = op ? before.board[square] : null;
  const effects = judged?.effects?.filter((effect) => effect.squares.includes(square)) ?? [];
  const written = effects.findLast((effect) => effect.tile);
  const fate = REMOVALS[op ?? ""] ?? effects.map((effect) => REMOVALS[effect.op]).find(Boolean);
  const isLast = !isDraft && Boolean(last?.squares.includes(square));
  const line = tile && !written ? lines[square] : null;
  const isTarget = lesson?.square === square;
  const mayHover = !tile && state.canMove && !hand.isForCode;
  const ghost = isTarget ? `A${lesson.shape}${lesson.turn}` : mayHover && hand.tile;
  const isAnimated = Boolean(op) && lit === state.playing;

  const label = [
    square,
    tile ? tiles.describe(tile) : "empty",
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
    old && tiles.draw(old, "old"),
    tile ? tiles.draw(tile, "new") : ghost && tiles.draw(ghost, "ghost"),
    isLast && html("span", { class: "last" }),
    line ? html("span", { class: "by-line" }, String(line)) : null,
    written?.tile &&
      html("span", { class: "becomes" }, `${written.line}`, tiles.draw(written.tile, "bare")),
    fate && html("span", { class: "fate" }, fate),
  ]);
}

/** @param {Page} page */
export function mountBoard(page) {
  const { root, byId, state, playback } = page;
  const grid = byId("board");
  useArrowKeys(grid);
  // The BOARD is the largest square that fits, and its marks are sized from that.
  new ResizeObserver(([{ contentRect }]) => {
    const side = Math.floor(Math.min(contentRect.width, contentRect.height));
    byId("board-panel").style.setProperty("--side", String(side));
  }).observe(byId("board-panel"));

  state.watch(() => {
    const { view, rules } = state;
    fill(grid, rules.size, () => build(page, rules.size));
    const scene = gather(page);
    const isPicking = Boolean(view?.isWriting && view.seats.length && !view.result);
    set(byId("primer"), { hidden: !isPicking || !state.game.hasPrimer });
    set(root, { "data-writing": isPicking }).style.setProperty("--beat", `${playback.beat}ms`);
    for (const button of grid.querySelectorAll("button")) drawSquare(page, button, scene);
    const { shown, judged, drafted } = scene;
    const placed = drafted && judged?.misfits ? { square: drafted, misfits: judged.misfits } : null;
    fill(byId("marks"), [shown, rules, placed], () => drawMarks(shown, rules, placed));
  });
}
