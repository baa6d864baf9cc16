/** NEW GAME, and the host's list of saved games. */

import { explain, request } from "./api.js";
import { byId, field, html, onPress, set, showDialog } from "./dom.js";
import { attempt, onSubmit } from "./forms.js";
import { recall, remember } from "./preferences.js";
import { openSend } from "./send.js";
import { openGame, startGame } from "./session.js";
import { server } from "./state.js";

/** @import {Listed, Settings} from "./types.js" */

const LEVELS = ["first game", "easy", "casual", "steady", "club", "strong", "expert", "its best"];
/** @type {Record<keyof Settings, string>} */
const MEANINGS = {
  size: "squares a side",
  stock: "tiles of each shape",
  event: "tiles that burn",
  patch: "price of a PATCH",
  komi: "B's head start",
};
const MODES = {
  machine: "machine",
  screen: "one screen",
  friend: "friend",
  code: "game codes",
  machines: "two machines",
  guide: "guided",
};
const SETTINGS = /** @type {(keyof Settings)[]} */ (Object.keys(server.settings));

const form = /** @type {HTMLFormElement} */ (byId("new-form"));
const control = (/** @type {string} */ name) =>
  /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** The machine's levels, and the host's own bot if there is one. */
export const opponentOptions = () => [
  ...(server.bot ? [html("option", { value: "bot" }, server.bot)] : []),
  ...LEVELS.map((word, at) => html("option", { value: at + 1 }, `Level ${at + 1}: ${word}`)),
];

function adjust() {
  const mode = control("mode").value;
  const preset = server.presets[control("preset").value];
  set(byId("new-player-row"), { hidden: mode !== "machines" });
  set(byId("new-opponent-row"), { hidden: mode !== "machine" && mode !== "machines" });
  byId("new-opponent-label").textContent = mode === "machines" ? "B" : "Level";
  set(byId("new-seat-row"), { hidden: mode === "screen" || mode === "machines" });
  if (preset) for (const name of SETTINGS) control(name).value = String(preset[name]);
}

for (const name of ["player", "opponent"]) control(name).append(...opponentOptions());
for (const name of SETTINGS) {
  const [min, max] = server.settings[name];
  const input = html("input", { type: "number", name, min, max, required: true });
  input.addEventListener("input", () => (control("preset").value = "custom"));
  byId("new-settings").append(html("label", {}, name, input, html("small", {}, MEANINGS[name])));
}
for (const [name, value] of new URLSearchParams(recall("newGame"))) {
  const isOutranked = name === "opponent" && server.bot;
  const isGone = value === "bot" && !server.bot;
  if (control(name) && !isOutranked && !isGone) control(name).value = value;
}
form.addEventListener("change", adjust);
adjust();

onSubmit("new-form", () =>
  attempt("new-dialog", async () => {
    const names = ["mode", "player", "opponent", "seat", "preset", ...SETTINGS];
    const chosen = Object.fromEntries(names.map((name) => [name, control(name).value]));
    const { mode, player, opponent } = chosen;
    const hasSeat = !byId("new-seat-row").hidden;
    remember("newGame", String(new URLSearchParams(chosen)));
    remember("name", field("new-name").value);
    await startGame({
      mode,
      player,
      opponent,
      seat: hasSeat ? chosen.seat : "A",
      name: hasSeat ? field("new-name").value : "",
      rules: SETTINGS.map((name) => `${name}=${Number(chosen[name])}`).join(" "),
    });
    if (mode === "friend") openSend();
  }),
);

export const startGuide = (/** @type {string} */ dialogId) =>
  attempt(dialogId, () => startGame({ mode: "guide" }));

onPress(byId("new-guide"), () => startGuide("new-dialog"));

/** @param {Listed} game */
function drawSaved({ link, mode, names, turn, turns, points, result, updated }) {
  const [a, b] = [names.A || "Player A", names.B || "Player B"];
  const title = `${a} – ${b}`;
  const stage = turn ? `turn ${turn} of ${turns}` : "writing the CODE";
  const progress = result === "*" ? stage : result === "draw" ? "a draw" : `${result} won`;
  const when = new Date(1000 * updated).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const open = html(
    "button",
    { class: "resume" },
    html("b", {}, html("bdi", {}, a), " – ", html("bdi", {}, b)),
    html("span", {}, `${MODES[mode]} · ${progress} · ${points.A}–${points.B} · ${when}`),
  );
  const remove = html("button", { class: "key", "aria-label": `Delete ${title}` }, "DELETE");
  onPress(open, () => openGame(link));
  onPress(remove, () => {
    if (remove.textContent === "DELETE") {
      set(remove, { "aria-label": `Really delete ${title}` }).textContent = "REALLY?";
      return;
    }
    attempt("new-dialog", () => request(`games/${link}`, undefined, "DELETE").then(listSaved));
  });
  return html("li", {}, open, remove);
}

async function listSaved() {
  const { games, warning } = await request("games");
  byId("saved-list").replaceChildren(...games.map(drawSaved));
  set(byId("saved-warning"), { hidden: !warning }).textContent = warning;
  set(byId("saved"), { hidden: !games.length && !warning });
}

export function openNewGame() {
  set(field("new-name"), { maxlength: server.nameLength }).value = recall("name");
  set(byId("not-host"), { hidden: server.isHost });
  showDialog("new-dialog");
  if (!server.isHost) return;
  listSaved().catch((refusal) => {
    set(byId("saved"), { hidden: true });
    byId("new-dialog-error").textContent = explain(refusal);
  });
}
