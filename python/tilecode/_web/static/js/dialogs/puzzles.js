/** PUZZLES: the shipped ones or those of a file, which are solved, and the open one's link. */

import { explain, Refusal } from "../connection.js";
import { html, onPress, onSinglePress, set, write } from "../dom.js";
import { recall, remember } from "../preferences.js";

/** @import {Page} from "../page.js" */
/** @import {Puzzle} from "../types.js" */

const SOLVED_KEPT = 20_000;

const solved = () => new Set(recall("solved").split(" "));

/** @param {Page} page */
export function mountPuzzles({ byId, field, server, connection, state, session, dialogs }) {
  /** @type {Puzzle[]} Easy ones first. */
  let all = [];
  const theme = field("puzzle-theme");
  const chosen = () => all.filter(({ themes }) => !theme.value || themes.includes(theme.value));

  /** @param {string} request @param {object} [body] */
  async function load(request, body) {
    all = (await connection.request(request, body)).puzzles;
    const themes = [...new Set(all.flatMap((puzzle) => puzzle.themes))].sort();
    const options = themes.map((name) => html("option", { value: name }, name));
    theme.replaceChildren(html("option", { value: "" }, "all"), ...options);
    if (themes.includes(recall("puzzleTheme"))) theme.value = recall("puzzleTheme");
    draw();
  }

  const loadOnce = () => (all.length ? Promise.resolve() : load("puzzles"));

  function draw() {
    const [done, puzzles] = [solved(), chosen()];
    const keys = puzzles.map(({ id, token, difficulty }, at) => {
      const label = `Puzzle ${at + 1}, level ${difficulty}${done.has(id) ? ", solved" : ""}`;
      const attributes = { "aria-label": label, title: label, "data-solved": done.has(id) };
      const key = html("button", { class: "key", ...attributes }, done.has(id) ? "✓" : `${at + 1}`);
      return onPress(key, () => dialogs.attempt(() => session.openPuzzle(token)));
    });
    byId("puzzle-list").replaceChildren(...keys);
    const count = puzzles.filter(({ id }) => done.has(id)).length;
    write(byId("puzzle-count"), `${count} of ${puzzles.length} solved. The easy ones come first.`);
  }

  /** The next that is not solved, after the open one and round again. */
  async function openNext() {
    await loadOnce();
    const [done, puzzles] = [solved(), chosen()];
    const after = 1 + puzzles.findIndex(({ id }) => id === state.view?.puzzle?.id);
    const order = [...puzzles.slice(after), ...puzzles.slice(0, after)];
    const next = order.find(({ id }) => !done.has(id));
    if (!next)
      throw new Refusal("all of these are solved; choose another theme or file in PUZZLES");
    await session.openPuzzle(next.token);
  }

  async function readFile() {
    const file = field("puzzle-file").files?.[0];
    field("puzzle-file").value = "";
    if (!file) return;
    if (file.size > server.puzzleBytes) {
      throw new Refusal(
        `that is over ${server.puzzleBytes / 1024} KB; split it into smaller files`,
      );
    }
    await load("puzzle-file", file);
  }

  for (const id of ["new-puzzles", "menu-puzzles"])
    onPress(byId(id), () => dialogs.show("puzzles"));
  dialogs.onShow("puzzles", () => {
    const base = field("send-base").value;
    const puzzle = state.view?.puzzle;
    set(byId("puzzle-link-row"), { hidden: !puzzle });
    field("puzzle-link").value = puzzle ? `${base}#${state.game.address}` : "";
    if (all.length) draw();
    else dialogs.attempt(loadOnce);
  });
  theme.addEventListener("change", () => {
    remember("puzzleTheme", theme.value);
    draw();
  });
  field("puzzle-file").addEventListener("change", () => dialogs.attempt(readFile));
  onPress(byId("puzzle-start"), () => dialogs.attempt(openNext));
  onSinglePress(byId("next-puzzle"), () =>
    openNext().catch((refusal) => state.notify(explain(refusal))),
  );
  onPress(byId("again"), () => session.act("undo"));
  state.watch(() => {
    const puzzle = state.view?.puzzle;
    if (!puzzle?.isSolved || recall("solved").includes(puzzle.id)) return;
    remember("solved", [...solved(), puzzle.id].slice(-SOLVED_KEPT).join(" ").trim());
  });
}
