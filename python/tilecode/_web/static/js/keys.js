/** Keyboard shortcuts. HELP lists them. */

import { byId } from "./dom.js";
import { chooseColour, chooseKind, clearDraft, isWritingTile, turnTile } from "./hand.js";
import { goLive, seek } from "./playback.js";
import { recall } from "./preferences.js";
import { isLookingBack, state } from "./state.js";
import { SHAPES } from "./tiles.js";

/** Presses a key of the page, if it is there to be pressed. @param {string} id */
const press = (id) => () => byId(id).closest("[hidden]") || byId(id).click();

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector));

/** @type {Record<string, (() => unknown) | undefined>} */
const ACTIONS = {
  ...Object.fromEntries(
    SHAPES.map((shape, at) => [at + 1, () => find(`[data-shape=${shape}][aria-pressed]`)?.click()]),
  ),
  r: () => turnTile(1),
  e: () => turnTile(-1),
  f: () => isWritingTile() && chooseColour(state.hand.colour === "A" ? "B" : "A"),
  p: () => chooseKind(!state.hand.isPatch),
  c: press("commit"),
  a: press("fill"),
  h: press("hint"),
  u: press("undo"),
  b: () => find("#board [tabindex='0']")?.focus(),
  l: () => find("#code [tabindex='0']")?.focus(),
  n: press("new"),
  d: press("debug"),
  s: press("step-mode"),
  t: press("theme"),
  m: press("menu"),
  "?": press("help"),
  ",": press("step-back"),
  ".": press("step-forward"),
  home: () => seek(0),
  end: goLive,
  escape: () => (isLookingBack() ? goLive() : clearDraft()),
};

document.addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  const isTyping = target instanceof Element && target.matches("input, select, textarea");
  if (ctrlKey || metaKey || altKey || isTyping || find("dialog[open]")) return;
  const action = ACTIONS[key.toLowerCase()];
  if (!action || (key.length === 1 && recall("shortcuts") !== "on")) return;
  event.preventDefault();
  action();
});
