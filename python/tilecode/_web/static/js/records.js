/** EXPORT and IMPORT of game records. IMPORT takes a game code too. */

import { Refusal } from "./api.js";
import { byId, field, html, onPress, showDialog } from "./dom.js";
import { attempt, onSubmit } from "./forms.js";
import { opponentOptions } from "./new-game.js";
import { openCode } from "./send.js";
import { startGame } from "./session.js";
import { server, state } from "./state.js";

/** Records come from editors that save UTF-8, UTF-16 or Windows-1252. @param {File} file */
async function readText(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** @param {number} bytes */
function requireSmall(bytes) {
  if (bytes <= server.requestBytes) return;
  const limit = server.requestBytes / 1024;
  throw new Refusal(413, `that is over ${limit} KB; copy the game that you want out of it`);
}

field("import-opponent").append(...opponentOptions());
field("import-file").addEventListener("change", () =>
  attempt("import-dialog", async () => {
    const file = field("import-file").files?.[0];
    if (!file) return;
    requireSmall(file.size);
    field("import-text").value = await readText(file);
  }),
);

onSubmit("import-form", () =>
  attempt("import-dialog", async () => {
    const text = field("import-text").value;
    const opponent = field("import-opponent").value;
    requireSmall(text.length);
    // Every record has a move or a tag, and no game code has their signs.
    if (!/[@[]/.test(text)) return openCode(text);
    const number = Number(field("import-number").value);
    return startGame({ mode: opponent ? "machine" : "screen", opponent, record: text, number });
  }),
);

for (const id of ["import", "new-import"]) onPress(byId(id), () => showDialog("import-dialog"));
onPress(byId("export"), () =>
  html("a", { href: `api/games/${state.link}/record`, download: true }).click(),
);
