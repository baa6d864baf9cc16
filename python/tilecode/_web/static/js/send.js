/** SEND THIS TO YOUR FRIEND: links to the live game, and the game code. */

import { request } from "./api.js";
import {
  announce,
  byId,
  closeDialogs,
  dialog,
  field,
  html,
  onPress,
  set,
  showDialog,
  write,
} from "./dom.js";
import { attempt, onSubmit } from "./forms.js";
import { recall } from "./preferences.js";
import { startGame } from "./session.js";
import { isMyMove, mySeat, notify, server, state } from "./state.js";

/** The version of the game that the dialog's code holds. */
let coded = "";

for (const button of byId("send-dialog").querySelectorAll("button[data-copy]")) {
  onPress(button, async () => {
    const source = field(button.getAttribute("data-copy") ?? "");
    source.select();
    let isCopied = true;
    try {
      await navigator.clipboard.writeText(source.value);
    } catch {
      // A page served over plain http from another computer has no navigator.clipboard.
      isCopied = document.execCommand("copy");
    }
    button.textContent = isCopied ? "COPIED" : "CTRL-C";
    announce(isCopied ? "Copied." : "Selected. Press Control C to copy it.");
    setTimeout(() => (button.textContent = "COPY"), 1500);
  });
}

field("send-base").append(...server.bases.map((base) => html("option", {}, base)));
field("send-base").addEventListener("change", drawSend);
const here = new URL(".", location.href).href;
if (server.bases.includes(here)) field("send-base").value = here;
set(byId("send-base-row"), { hidden: server.bases.length < 2 });
for (const reach of ["computer", "network"]) {
  set(byId(`reach-${reach}`), { hidden: server.reach !== reach });
}

/** Opens a friend's code: in this game if it continues it, or else as a game of its own. */
export async function openCode(/** @type {string} */ code) {
  const mayContinue = state.view?.mode === "code" && !state.view.result;
  if (mayContinue && (await request(`games/${state.link}/reply`, { code })).continued) {
    closeDialogs();
  } else {
    await startGame({ mode: "code", code, name: recall("name") });
    if (mayContinue)
      notify(
        "That code does not continue the game that was open, so it is a game of its own.",
        false,
      );
  }
}

onSubmit("reply-form", () =>
  attempt("send-dialog", async () => {
    await openCode(field("reply").value);
    field("reply").value = "";
  }),
);

onPress(byId("invite"), () =>
  attempt("send-dialog", async () => {
    const { view, link } = state;
    const seat = mySeat() ?? "mover";
    const code = view && !view.result ? await request(`games/${link}/code`) : {};
    await startGame({ mode: "friend", seat, name: recall("name"), ...code });
    openSend();
  }),
);

async function fetchCode() {
  const wanted = (coded = `${state.link} ${state.view?.version}`);
  field("game-code").value = "";
  const answer = await request(`games/${state.link}/code`).catch(() => null);
  if (answer && coded === wanted) field("game-code").value = answer.code;
}

export function drawSend() {
  const { view, link } = state;
  if (!dialog("send-dialog").open) return;
  const isLive = view?.mode === "friend";
  const links = {
    friend: view?.links.friend,
    own: view && !view.isWatcher && link,
    watch: view?.links.watch,
  };
  for (const [name, secret] of Object.entries(links)) {
    set(byId(`${name}-row`), { hidden: !secret });
    const url = `${field("send-base").value}#game=${secret}`;
    if (field(`${name}-link`).value !== url) field(`${name}-link`).value = url;
  }
  set(byId("invite"), { hidden: isLive });
  const invitation = view && !view.result ? "PLAY ON FROM HERE" : "START A LIVE GAME";
  write(byId("invite"), `${invitation} WITH A FRIEND`);
  set(byId("code-row"), { hidden: !view });
  set(byId("move-first"), { hidden: !isMyMove() || !mySeat() });
  if (view && coded !== `${link} ${view.version}`) fetchCode();
}

export function openSend() {
  coded = "";
  showDialog("send-dialog");
  drawSend();
}
