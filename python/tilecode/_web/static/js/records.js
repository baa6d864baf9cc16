/** EXPORT and IMPORT of game records. IMPORT takes a game code too. */

import { Refusal, request } from "./api.js";
import { byId, field, html, onPress, showDialog } from "./dom.js";
import { attempt, onSubmit } from "./forms.js";
import { opponentOptions } from "./new-game.js";
import { openCode } from "./send.js";
import { startGame } from "./session.js";
import { server, state } from "./state.js";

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
    field("import-text").value = "";
    requireSmall(file.size);
    field("import-text").value = (await request("file", file)).text;
  }),
);

onSubmit("import-form", () =>
  attempt("import-dialog", async () => {
    const text = field("import-text").value;
    const opponent = field("import-opponent").value;
    requireSmall(new Blob([JSON.stringify(text)]).size);
    if ((await request("kind", { text })).isCode) return openCode(text);
    const number = Number(field("import-number").value);
    return startGame({ mode: opponent ? "machine" : "screen", opponent, record: text, number });
  }),
);

for (const id of ["import", "new-import"]) {
  onPress(byId(id), () => {
    /** @type {HTMLFormElement} */ (byId("import-form")).reset();
    showDialog("import-dialog");
  });
}
onPress(byId("export"), () =>
  html("a", { href: `api/games/${state.link}/record`, download: true }).click(),
);
