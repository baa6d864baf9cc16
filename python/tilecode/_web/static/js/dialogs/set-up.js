/** SET UP: a position, edited by hand or as its text. Whether it can be played is not judged here. */

import { fill, html, onPress, onSubmit, set, useArrowKeys } from "../dom.js";
import { recall } from "../preferences.js";
import { opponentOptions } from "./new-game.js";

/** @import {Page} from "../page.js" */

const PICKS = 24;
const SETTINGS = ["size", "stock", "event", "patch", "komi"];
/** The fields that hold A's and then B's. */
const PAIRS = ["points", "subs", "tiles"];
const SLOTS = ["IF", "THIS", "THEN"];

/** A position's text, in its parts. @param {string} text */
function parse(text) {
  const words = [...text.matchAll(/(\w+)=(\S+)/g)].map(([, key, value]) => [
    key.toLowerCase(),
    value,
  ]);
  /** @type {Record<string, string>} */
  const fields = Object.fromEntries(words);
  const rows = (/** @type {string} */ name) => (fields[name] ?? "").toUpperCase().split("/");
  const size = Math.min(8, Math.max(4, Number(fields.size) || 0));
  // Ranks are written from the top, so another size keeps the bottom left corner.
  const ranks = rows("board").reverse();
  const board = Array.from({ length: size }, (_, rank) => {
    const tiles = ranks[rank]?.match(/\.|[AB][QHXLF]\d?/g) ?? [];
    return Array.from({ length: size }, (_, file) => tiles[file] ?? ".");
  }).reverse();
  const code = Array.from({ length: 8 }, (_, line) =>
    SLOTS.map((_, slot) => rows("code")[line]?.split(",")[slot] ?? "-"),
  );
  return { fields, board, code };
}

/** After a change by hand, the standing copies are those of the BOARD. @param {ReturnType<typeof parse>} parts */
function format({ fields, board, code }) {
  const filled = code.flat().filter((tile) => tile !== "-").length;
  const ply = filled < PICKS ? filled : Math.max(PICKS, Number(fields.ply) || 0);
  return [
    ...SETTINGS.map((name) => `${name}=${fields[name] ?? ""}`),
    `ply=${ply}`,
    `board=${board.map((rank) => rank.join("")).join("/")}`,
    `code=${code.join("/")}`,
    ...["tiles", "points", "subs"].map((name) => `${name}=${fields[name] ?? ""}`),
  ].join(" ");
}

/** @param {Page} page */
export function mountSetUp({ byId, field, server, state, session, tiles, dialogs }) {
  const text = field("set-up-text");
  /** The tile that a click puts down, or nothing to take one away. */
  let held = "AQ0";

  /** @param {(parts: ReturnType<typeof parse>) => unknown} change */
  function edit(change) {
    const parts = parse(text.value);
    change(parts);
    text.value = format(parts);
    draw();
  }

  /** @param {string} label @param {string} value @param {(value: string) => void} onChange */
  function input(label, value, onChange, type = "number") {
    const box = html("input", { type, value, "data-name": label });
    box.addEventListener("change", () => onChange(box.value.replaceAll(" ", "")));
    return html("label", {}, label, box);
  }

  /** The fields are made once, so that typing in one keeps the focus. */
  const numbers = [
    ...SETTINGS.map((name) => ({
      label: name,
      read: (/** @type {Record<string, string>} */ fields) => fields[name],
      write: (/** @type {Record<string, string>} */ fields, value = "") => (fields[name] = value),
    })),
    ...PAIRS.flatMap((name) =>
      ["A", "B"].map((seat, at) => ({
        label: name === "tiles" ? `${seat}'s Q,H,X,L,F` : `${seat}'s ${name}`,
        read: (/** @type {Record<string, string>} */ fields) => fields[name]?.split("/")[at],
        write(/** @type {Record<string, string>} */ fields, value = "") {
          const pair = (fields[name] ?? "/").split("/");
          pair[at] = value;
          fields[name] = pair.join("/");
        },
      })),
    ),
  ].map(({ label, read, write }) => {
    const change = (/** @type {string} */ value) => edit(({ fields }) => write(fields, value));
    return { read, row: input(label, "", change, label.includes(",") ? "text" : "number") };
  });

  /** @param {string} id @param {string[][]} rows @param {(row: number, column: number) => string} name */
  function drawGrid(id, rows, name) {
    const part = id === "set-up-board" ? "board" : "code";
    const grid = byId(id);
    grid.style.setProperty("--columns", String(rows[0].length));
    fill(grid, rows.length, () =>
      rows.flatMap((cells, row) =>
        cells.map((_, column) =>
          onPress(html("button", { type: "button", tabindex: row + column ? -1 : 0 }), () =>
            edit((parts) => {
              const tile = part === "code" && column < 2 ? held.slice(0, 2) : held;
              const isCleared = !tile || parts[part][row][column] === tile;
              parts[part][row][column] = isCleared ? (part === "code" ? "-" : ".") : tile;
            }),
          ),
        ),
      ),
    );
    rows.flat().forEach((written, at) => {
      const tile =
        written.slice(1).padEnd(2, "0") in server.faces && /^[AB]/.test(written) ? written : "";
      const place = name(Math.floor(at / rows[0].length), at % rows[0].length);
      const key = set(grid.children[at], {
        title: place,
        "aria-label": `${place}, ${tile || "empty"}`,
      });
      fill(key, tile, () => [tile && tiles.draw(tile, "bare")]);
    });
  }

  function draw() {
    const { fields, board, code } = parse(text.value);
    drawGrid("set-up-board", board, (row, file) => `${"abcdefgh"[file]}${board.length - row}`);
    drawGrid("set-up-code", code, (line, slot) => `LINE ${line + 1} ${SLOTS[slot]}`);
    for (const { row, read } of numbers) {
      /** @type {HTMLInputElement} */ (row.lastChild).value = read(fields) ?? "";
    }
    const moves = Math.max(0, (Number(fields.ply) || 0) - PICKS);
    field("set-up-turn").value = String(1 + Math.floor(moves / 2));
    field("set-up-mover").value = String(moves % 2);
    for (const key of byId("set-up-tiles").children) {
      set(key, { "aria-pressed": key.getAttribute("data-tile") === held });
    }
  }

  const faces = Object.keys(server.faces);
  const palette = [...faces.map((face) => `A${face}`), "", ...faces.map((face) => `B${face}`)];
  byId("set-up-tiles").append(
    ...palette.map((tile, at) => {
      const label = tile ? tiles.describe(tile) : "Take a tile away";
      const attributes = { type: "button", "data-tile": tile, "aria-label": label, title: label };
      const picture = tile ? tiles.draw(tile, "bare") : "✕";
      return onPress(html("button", { ...attributes, tabindex: at ? -1 : 0 }, picture), () => {
        held = tile;
        draw();
      });
    }),
  );
  for (const id of ["tiles", "board", "code"]) useArrowKeys(byId(`set-up-${id}`));
  byId("set-up-numbers").append(...numbers.map(({ row }) => row));
  for (const id of ["set-up-turn", "set-up-mover"]) {
    field(id).addEventListener("change", () => {
      const moves =
        2 * (Number(field("set-up-turn").value) - 1) + Number(field("set-up-mover").value);
      edit(({ fields }) => (fields.ply = String(PICKS + moves)));
    });
  }
  text.addEventListener("input", draw);
  field("set-up-opponent").append(...opponentOptions(server));
  field("set-up-opponent").value = "3";

  /** @param {object} plan */
  const start = (plan) =>
    dialogs.attempt(() => session.startGame({ position: text.value, ...plan }));
  onSubmit(byId("set-up-form"), () => start({ mode: "analysis" }));
  onPress(byId("set-up-play"), () =>
    start({ mode: "machine", opponent: field("set-up-opponent").value, name: recall("name") }),
  );
  for (const id of ["new-set-up", "menu-set-up", "set-up"]) {
    onPress(byId(id), () => dialogs.show("set-up"));
  }
  dialogs.onShow("set-up", () => {
    text.value = state.view?.may.analyse ? state.view.position : server.idle.position;
    draw();
  });
}
