/** The side panel's LOG and DEBUG: the same frames, as sentences and as a stack. */

import { html, onPress, set, write } from "../dom.js";
import { isIdleLine } from "../game/frames.js";
import { recall, remember } from "../preferences.js";

/** @import {Page} from "../page.js" */
/** @import {Frame} from "../types.js" */

/** @param {number} address */
const hex = (address) => `0x${address.toString(16).toUpperCase()}`;

/**
 * A list with a row for each executed frame. Returns the function that brings it up to date.
 * @param {Page} page
 * @param {HTMLElement} list
 * @param {(frame: Frame, before: Frame | undefined) => HTMLElement} drawRow
 */
function frameList({ state, playback }, list, drawRow) {
  /** @type {Frame[]} */
  const listed = [];
  let pointedAt = -1;
  list.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    if (event.key === "ArrowUp") playback.stepBack();
    else playback.stepForward();
  });
  // Not scrollIntoView, which would also scroll the page away from the BOARD.
  const showCurrent = () => {
    const row = list.querySelector("[aria-current]");
    if (!(row instanceof HTMLElement)) return;
    const lowest = row.offsetTop + row.offsetHeight - list.clientHeight + 8;
    list.scrollTop = Math.max(lowest, Math.min(list.scrollTop, row.offsetTop));
  };
  new ResizeObserver(showCurrent).observe(list);
  return () => {
    const { frames, live, cursor } = state;
    while (listed.length > live || listed.at(-1) !== frames[listed.length - 1]) {
      listed.pop();
      list.lastElementChild?.remove();
      pointedAt = -1;
    }
    for (const frame of frames.slice(listed.length, live)) {
      const count = listed.push(frame);
      list.append(onPress(drawRow(frame, frames[count - 2]), () => playback.seek(count)));
    }
    if (list.hidden) pointedAt = -1;
    if (list.hidden || cursor === pointedAt) return;
    pointedAt = cursor;
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const rows = /** @type {HTMLElement[]} */ ([...list.children]);
    const row = rows.slice(0, cursor).findLast((one) => !one.hidden);
    if (row) set(row, { "aria-current": true });
    showCurrent();
  };
}

/** @param {Page} page @param {Frame} frame @param {Frame | undefined} before */
function logRow({ tiles }, frame, before) {
  const { op, player, text, state } = frame;
  const stage = state.turn ? `TURN ${state.turn}` : "WRITING THE CODE";
  return html(
    "li",
    { hidden: isIdleLine(frame) },
    state.turn !== before?.state.turn && html("h3", {}, stage),
    html("p", { "data-op": op, class: `of-${player}` }, ...tiles.illustrate(text)),
  );
}

/** @param {Frame} frame */
const stackRow = (frame) =>
  html(
    "li",
    { "data-op": frame.op, "data-idle": isIdleLine(frame), title: frame.text },
    html("code", {}, hex(frame.address)),
    html("b", {}, `${frame.op} `),
    html("span", {}, frame.text.replace(/^LINE /, "")),
  );

/** @param {Page} page */
function drawPanel({ byId, state, playback }) {
  const hasReview = state.game.hasReview && Boolean(state.result);
  if (state.panel === "review" && !hasReview) state.panel = "log";
  const { panel, frames, cursor, live } = state;
  // On a tablet the panel lies below the BOARD.
  const isOpening = panel !== "log" && byId("side").dataset.panel !== panel;
  if (isOpening) byId("side").scrollIntoView({ block: "nearest" });
  set(byId("side"), { "data-panel": panel });
  set(byId("debug"), { "aria-pressed": panel === "debug" });
  for (const name of ["log", "debug", "review"]) {
    set(byId(`tab-${name}`), { "aria-pressed": panel === name });
  }
  set(byId("tab-review"), { hidden: !hasReview });
  set(byId("log"), { hidden: panel !== "log" });
  for (const id of ["stack", "debugger"]) set(byId(id), { hidden: panel !== "debug" });
  set(byId("step-mode"), { "aria-pressed": state.isStepping });
  set(byId("step-back"), { "aria-disabled": !state.mode.hasPrevious });
  set(byId("step-forward"), { "aria-disabled": !playback.canStepForward });
  set(byId("step-live"), { "aria-disabled": !state.isLookingBack });
  const address = cursor ? hex(frames[cursor - 1].address) : "------";
  write(byId("pointer"), `SP ${address} ${cursor === live ? "LIVE" : `-${live - cursor}`}`);
}

/** @param {Page} page */
export function mountTrace(page) {
  const { byId, field, state, playback } = page;
  onPress(byId("debug"), () => state.showPanel(state.panel === "debug" ? "log" : "debug"));
  onPress(byId("tab-log"), () => state.showPanel("log"));
  onPress(byId("tab-debug"), () => state.showPanel("debug"));
  onPress(byId("step-back"), () => playback.stepBack());
  onPress(byId("step-forward"), () => playback.stepForward());
  onPress(byId("step-live"), () => playback.goLive());
  onPress(byId("step-mode"), () => {
    state.isStepping = !state.isStepping;
    state.changed();
  });
  field("speed").value = recall("speed");
  field("speed").addEventListener("change", () => remember("speed", field("speed").value));
  state.watch(() => drawPanel(page));
  state.watch(frameList(page, byId("log"), (frame, before) => logRow(page, frame, before)));
  state.watch(frameList(page, byId("stack"), stackRow));
}
