/** Keyboard shortcuts, which HELP lists, and where the focus goes. */

import { recall } from "../preferences.js";

/** @import {Page} from "../page.js" */

/** Held down, only these keys repeat. */
const REPEATING = [",", ".", "[", "]", "r", "e"];

/** @param {Page} page */
export function mountKeys({ root, byId, state, playback, hand, tiles, dialogs }) {
  /** @param {string} selector */
  const find = (selector) => /** @type {HTMLElement | null} */ (root.querySelector(selector));
  /** Presses a key of the page, if it is there to be pressed. @param {string} id */
  const press = (id) => () => byId(id).closest("[hidden]") || byId(id).click();
  /** @param {string} grid */
  const enter = (grid) => find(`#${grid} [tabindex='0']`)?.focus({ preventScroll: true });
  /** Goes to where the tile in hand would go. */
  const enterGrid = () => enter(hand.isForCode && !state.result ? "code" : "board");

  /** @type {Record<string, (() => unknown) | undefined>} */
  const actions = {
    ...Object.fromEntries(
      tiles.shapes.map((shape, at) => [
        at + 1,
        () => find(`[data-holds] [data-shape=${shape}]`)?.click(),
      ]),
    ),
    r: () => hand.turnTile(1),
    e: () => hand.turnTile(-1),
    f: () => hand.chooseColour(hand.tile[0] === "A" ? "B" : "A"),
    p() {
      hand.chooseKind(!state.hand.isPatch);
      enterGrid();
    },
    c: press("commit"),
    a: press("fill"),
    h: press("hint"),
    u: press("undo"),
    b: () => enter("board"),
    l() {
      if (root.dataset.drawer !== "code") byId("show-code").click();
      enter("code");
    },
    n: press("new"),
    d: press("debug"),
    s() {
      state.isStepping = !state.isStepping;
      state.showPanel("debug");
      if (state.isStepping) byId("step-forward").focus();
      else enterGrid();
    },
    t: press("theme"),
    m: press("menu"),
    "?": press("help"),
    y: press("tab-analysis"),
    "[": press("tree-back"),
    "]": press("tree-on"),
    ",": () => playback.stepBack(),
    ".": () => playback.stepForward(),
    home: () => playback.seek(0),
    end: () => playback.goLive(),
    escape: () => (state.isLookingBack ? playback.goLive() : hand.clearDraft()),
  };

  root.ownerDocument.addEventListener("keydown", (event) => {
    const { target, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey || dialogs.open) return;
    const key = event.key.toLowerCase();
    const isLetter = key.length === 1;
    // The speed control needs its own Home, End and Esc, but no letters.
    const ownsKey = isLetter ? "input, textarea" : "input, textarea, select";
    if (target instanceof Element && target.matches(ownsKey)) return;
    const action = actions[key];
    if (!action || (isLetter && recall("shortcuts") !== "on")) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.includes(key)) action();
  });

  // A key that goes away, as FILL does, would take the focus with it.
  /** @type {Element | null} */
  let focused = null;
  root.addEventListener("focusin", () => {
    if (!dialogs.open) focused = document.activeElement;
  });
  state.watch(() => {
    const isGone = focused && (!focused.isConnected || focused.closest("[hidden]"));
    if (isGone && !dialogs.open) enterGrid();
  });
}
