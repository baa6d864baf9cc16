/** NEW GAME. */

import { html, onPress, onSubmit, set, write } from "../dom.js";
import { recall, remember } from "../preferences.js";
import { savedGames } from "./saved-games.js";

/** @import {Page} from "../page.js" */
/** @import {Server, Settings} from "../types.js" */

const LEVELS = [
  "first game",
  "beginner",
  "easy",
  "casual",
  "steady",
  "club",
  "strong",
  "expert",
  "its best",
];
/** @type {Record<keyof Settings, string>} */
const MEANINGS = {
  size: "squares a side",
  stock: "tiles of each shape",
  event: "tiles that burn",
  patch: "price of a PATCH",
  komi: "B's head start",
};
const SETTINGS = /** @type {(keyof Settings)[]} */ (Object.keys(MEANINGS));
const CHOICES = ["mode", "player", "opponent", "seat", "preset", ...SETTINGS];

/** The machine's levels, and the host's own bot if there is one. @param {Server} server */
export const opponentOptions = ({ bot }) => [
  ...(bot ? [html("option", { value: "bot" }, bot)] : []),
  ...LEVELS.map((word, level) => html("option", { value: level }, `Level ${level}: ${word}`)),
];

/** @param {string} name @param {number} index */
const presetOption = (name, index) =>
  html(
    "label",
    {},
    html("input", { type: "radio", name: "preset", value: name, checked: index === 0 }),
    name[0].toUpperCase() + name.slice(1),
  );

/** A setting's field. `check` names a bad value beside it. @param {keyof Settings} name */
function settingField(name, /** @type {[number, number]} */ [min, max]) {
  const id = `${name}-error`;
  const input = html("input", { type: "number", name, min, max, "aria-describedby": id });
  const error = html("small", { id, class: "error", "aria-live": "polite" });
  function check() {
    const isBad = !input.value || !input.validity.valid;
    set(input, { "aria-invalid": isBad });
    error.textContent = isBad ? `${name} must be a whole number from ${min} to ${max}.` : "";
    return isBad ? [input] : [];
  }
  const label = html("label", {}, name, input, html("small", {}, MEANINGS[name]));
  return { label, error, check };
}

/** @param {Page} page */
export function mountNewGame(page) {
  const { byId, field, server, session, dialogs } = page;
  const form = /** @type {HTMLFormElement} */ (byId("new-form"));
  const control = (/** @type {string} */ name) =>
    /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  const settings = SETTINGS.map((name) => settingField(name, server.settings[name]));
  const badFields = () => settings.flatMap(({ check }) => check());
  const listSaved = savedGames(page);

  function adjust() {
    const mode = control("mode").value;
    const preset = server.presets[control("preset").value];
    set(byId("new-player-row"), { hidden: mode !== "machines" });
    set(byId("new-opponent-row"), { hidden: mode !== "machine" && mode !== "machines" });
    write(byId("new-opponent-label"), mode === "machines" ? "B" : "Level");
    set(byId("new-seat-row"), { hidden: mode === "screen" || mode === "machines" });
    if (preset) for (const name of SETTINGS) control(name).value = String(preset[name]);
    badFields();
  }

  async function start() {
    const chosen = Object.fromEntries(CHOICES.map((name) => [name, control(name).value]));
    const { mode, player, opponent } = chosen;
    const hasSeat = !byId("new-seat-row").hidden;
    remember("newGame", String(new URLSearchParams(chosen)));
    remember("name", field("new-name").value);
    await session.startGame({
      mode,
      player,
      opponent,
      seat: hasSeat ? chosen.seat : "A",
      name: hasSeat ? field("new-name").value : "",
      rules: SETTINGS.map((name) => `${name}=${Number(chosen[name])}`).join(" "),
    });
    if (mode === "friend" || (mode === "code" && !page.state.isMyMove)) dialogs.show("send");
  }

  if (server.reach === "none") byId("new-live").remove();
  byId("new-presets").append(...[...Object.keys(server.presets), "custom"].map(presetOption));
  byId("new-settings").append(
    ...settings.map(({ label }) => label),
    ...settings.map(({ error }) => error),
  );
  for (const name of ["player", "opponent"]) {
    control(name).append(...opponentOptions(server));
    control(name).value = server.bot ? "bot" : "1";
  }
  for (const [name, value] of new URLSearchParams(recall("newGame"))) {
    // What the host has named outranks the last choice.
    const isOutranked =
      name === "opponent" ? server.bot : name === "preset" && server.hasHouseRules;
    const isGone = value === "bot" && !server.bot;
    if (control(name) && !isOutranked && !isGone) control(name).value = value;
  }
  // The last game's house rules may not be this server's.
  if (recall("newGame").includes("preset=house") && !server.hasHouseRules) {
    control("preset").value = "custom";
  }
  write(byId("new-weights"), server.weights ? `The machine plays with ${server.weights}.` : "");
  set(byId("new-weights"), { hidden: !server.weights });
  byId("new-settings").addEventListener("input", () => (control("preset").value = "custom"));
  // Not on "change": a message that came or went with the focus would move START under the click.
  form.addEventListener("input", adjust);
  onSubmit(form, () => {
    const [bad] = badFields();
    if (!bad) return dialogs.attempt(start);
    bad.focus();
    byId("new-settings").scrollIntoView({ block: "center" });
  });

  for (const id of ["new", "menu-new"]) onPress(byId(id), () => dialogs.show("new"));
  onPress(byId("invite-by-code"), () => {
    control("mode").value = "code";
    dialogs.show("new");
  });
  dialogs.onShow("new", () => {
    set(field("new-name"), { maxlength: server.nameLength }).value = recall("name");
    set(byId("not-host"), { hidden: server.isHost });
    adjust();
    if (server.isHost) listSaved();
  });
}
