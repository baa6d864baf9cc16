/** Sets the theme before the rest of the page has heard from the server. */

import { recall } from "./preferences.js";

/** @param {string} query */
const prefers = (query) => matchMedia(`(prefers-${query})`).matches;

document.documentElement.dataset.theme =
  recall("theme") || (prefers("contrast: more") ? "contrast" : "dark");
