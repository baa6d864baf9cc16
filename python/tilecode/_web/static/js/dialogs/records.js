/** EXPORT and IMPORT of game records. IMPORT takes a game code too. */

import { Refusal } from "../connection.js";
import { html, onPress, onSubmit, set } from "../dom.js";
import { opponentOptions } from "./new-game.js";

/** @import {Page} from "../page.js" */

/** Safari reads a download's address only once the player has agreed to save it. */
const DOWNLOAD_MS = 60_000;

/** @param {string} name @param {string} text */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/** @param {Page} page */
export function mountRecords({ byId, field, server, connection, state, session, dialogs }) {
  /** So that a huge file is not even sent. @param {number} size */
  function requireSmall(size) {
    if (size <= server.importBytes) return;
    const limit = server.importBytes / 1024;
    throw new Refusal(`that is over ${limit} KB; copy the game that you want out of it`);
  }

  async function readFile() {
    const file = field("import-file").files?.[0];
    if (!file) return;
    field("import-text").value = "";
    requireSmall(file.size);
    field("import-text").value = (await connection.request("file", file)).text;
  }

  async function importText() {
    const text = field("import-text").value;
    const opponent = field("import-opponent").value;
    requireSmall(text.length);
    if ((await connection.request("kind", { text })).isCode) return session.openCode(text);
    const number = Number(field("import-number").value);
    const mode = opponent === "analysis" ? opponent : opponent ? "machine" : "screen";
    return session.startGame({ mode, opponent, record: text, number });
  }

  async function exportRecord() {
    download("tilecode-game.tcg", await connection.request("record", {}, state.link));
  }

  async function exportAll() {
    const { text } = await connection.request("records");
    if (!text) throw new Refusal("there are no saved games");
    download("tilecode-games.tcg", text);
  }

  const form = /** @type {HTMLFormElement} */ (byId("import-form"));
  field("import-opponent").append(...opponentOptions(server));
  field("import-file").addEventListener("change", () => dialogs.attempt(readFile));
  onSubmit(form, () => dialogs.attempt(importText));
  dialogs.onShow("import", () => form.reset());
  for (const id of ["import", "new-import"]) onPress(byId(id), () => dialogs.show("import"));
  onPress(byId("export"), () => dialogs.attempt(exportRecord, "The export failed."));
  for (const id of ["export-all", "saved-export"]) {
    set(byId(id), { hidden: !server.isHost });
    onPress(byId(id), () => dialogs.attempt(exportAll, "The export failed."));
  }
}
