/** The side panel's LOG and DEBUG: the same frames, as sentences and as a stack. */

import { byId, field, html, onPress, set, write } from "./dom.js";
import { canStepForward, goLive, isIdleLine, seek, stepBack, stepForward } from "./playback.js";
import { recall, remember } from "./preferences.js";
import { changed, isLookingBack, result, state } from "./state.js";
import { illustrated } from "./tiles.js";

/** @import {Frame} from "./types.js" */

/** @param {number} address */
const hex = (address) => `0x${address.toString(16).toUpperCase()}`;

/** @param {typeof state.panel} panel */
export function showPanel(panel) {
  state.panel = panel;
  // Step mode ends with DEBUG, so that a game never stands still for no visible reason.
  if (panel !== "debug") state.isStepping = false;
  changed();
  if (panel !== "log") byId("side").scrollIntoView({ block: "nearest" });
}

onPress(byId("debug"), () => showPanel(state.panel === "debug" ? "log" : "debug"));
onPress(byId("tab-log"), () => showPanel("log"));
onPress(byId("tab-debug"), () => showPanel("debug"));
onPress(byId("step-back"), stepBack);
onPress(byId("step-forward"), stepForward);
onPress(byId("step-live"), goLive);
onPress(byId("step-mode"), () => {
  state.isStepping = !state.isStepping;
  changed();
});
field("speed").value = recall("speed");
field("speed").addEventListener("change", () => remember("speed", field("speed").value));

/**
 * A list with a row for each executed frame. Returns the function that brings it up to date.
 * @param {HTMLElement} list
 * @param {(frame: Frame, before: Frame | undefined) => HTMLElement} drawRow
 */
function frameList(list, drawRow) {
  /** @type {Frame[]} */
  const listed = [];
  let pointedAt = -1;
  list.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    (event.key === "ArrowUp" ? stepBack : stepForward)();
  });
  // Not scrollIntoView, which would also scroll a phone's page away from the BOARD.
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
      list.append(onPress(drawRow(frame, frames[count - 2]), () => seek(count)));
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

const drawLog = frameList(byId("log"), (frame, before) => {
  const { turn } = frame.state;
  const heading = turn !== before?.state.turn && (turn ? `TURN ${turn}` : "WRITING THE CODE");
  return html(
    "li",
    { hidden: isIdleLine(frame) },
    heading && html("h3", {}, heading),
    html("p", { "data-op": frame.op, class: `of-${frame.player}` }, ...illustrated(frame.text)),
  );
});

const drawStack = frameList(byId("stack"), (frame) =>
  html(
    "li",
    { "data-op": frame.op, "data-idle": isIdleLine(frame), title: frame.text },
    html("code", {}, hex(frame.address)),
    html("b", {}, `${frame.op} `),
    html("span", {}, frame.text.replace(/^LINE /, "")),
  ),
);

export function drawTrace() {
  if (state.panel === "review" && !result()) state.panel = "log";
  const { panel, frames, cursor, live } = state;
  set(byId("side"), { "data-panel": panel });
  set(byId("debug"), { "aria-pressed": panel === "debug" });
  for (const name of ["log", "debug", "review"]) {
    set(byId(`tab-${name}`), { "aria-pressed": panel === name });
  }
  set(byId("tab-review"), { hidden: !result() });
  set(byId("log"), { hidden: panel !== "log" });
  for (const id of ["stack", "debugger"]) set(byId(id), { hidden: panel !== "debug" });
  set(byId("step-mode"), { "aria-pressed": state.isStepping });
  set(byId("step-back"), { "aria-disabled": !(state.refutation?.cursor ?? cursor) });
  set(byId("step-forward"), { "aria-disabled": !canStepForward() });
  set(byId("step-live"), { "aria-disabled": !isLookingBack() });
  const address = cursor ? hex(frames[cursor - 1].address) : "------";
  write(byId("pointer"), `SP ${address} ${cursor === live ? "LIVE" : `-${live - cursor}`}`);
  drawLog();
  drawStack();
}
