/** MENU, THEME, and the question before a resignation. */

import {
  announce,
  byId,
  closeDialogs,
  field,
  onPress,
  revealBoard,
  set,
  showDialog,
} from "./dom.js";
import { openNewGame } from "./new-game.js";
import { recall, remember } from "./preferences.js";
import { act } from "./session.js";
import { mySeat, server, state } from "./state.js";

const themes = [...byId("themes").querySelectorAll("input")];

/** @param {string} theme */
function applyTheme(theme) {
  document.documentElement.dataset.theme = theme;
  for (const input of themes) input.checked = input.value === theme;
}

/** @param {HTMLInputElement} input */
function chooseTheme({ value }) {
  remember("theme", value);
  applyTheme(value);
}

applyTheme(document.documentElement.dataset.theme ?? "dark");
for (const input of themes) input.addEventListener("change", () => chooseTheme(input));
onPress(byId("theme"), () => {
  const next = themes[(themes.findIndex((input) => input.checked) + 1) % themes.length];
  chooseTheme(next);
  announce(`Theme: ${next.value}.`);
});

onPress(byId("menu"), () => {
  set(field("menu-name"), { maxlength: server.nameLength }).value = recall("name");
  field("shortcuts").checked = recall("shortcuts") === "on";
  set(byId("export"), { "aria-disabled": !state.view });
  showDialog("menu-dialog");
});
for (const id of ["new", "menu-new"]) onPress(byId(id), openNewGame);
byId("version").textContent = `tilecode ${server.version}`;
field("shortcuts").addEventListener("change", () => {
  remember("shortcuts", field("shortcuts").checked ? "on" : "off");
});
field("menu-name").addEventListener("change", () => {
  const name = field("menu-name").value;
  remember("name", name);
  if (mySeat()) act("name", { name });
});

onPress(byId("resign"), () => {
  byId("resigner").textContent = mySeat() ?? state.view?.mover ?? "";
  showDialog("resign-dialog");
});
onPress(byId("really-resign"), () => {
  closeDialogs();
  act("resign").then(revealBoard);
});

for (const button of document.querySelectorAll("[data-close]")) onPress(button, closeDialogs);
for (const dialog of document.querySelectorAll("dialog")) {
  // A press on the backdrop has the dialog itself as its target.
  dialog.addEventListener("mousedown", ({ target }) => target === dialog && dialog.close());
}
