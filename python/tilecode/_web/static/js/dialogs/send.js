/** SEND THIS TO YOUR FRIEND: links to the live game, and the game code with its link. */

import { explain } from "../connection.js";
import { html, onPress, onSubmit, set, write } from "../dom.js";
import { recall } from "../preferences.js";

/** @import {Page} from "../page.js" */

const COPIED_MS = 1500;

/** Gives each field its COPY key, and the phone's share sheet if there is one. @param {Page} page */
function mountCopying({ root, field, state, dialogs }) {
  for (const key of root.querySelectorAll("[data-copy]")) {
    onPress(key, async () => {
      const source = field(key.getAttribute("data-copy") ?? "");
      source.select();
      let isCopied = true;
      try {
        await navigator.clipboard.writeText(source.value);
      } catch {
        // A page served over plain http from another computer has no navigator.clipboard.
        isCopied = document.execCommand("copy");
      }
      key.textContent = isCopied ? "COPIED" : "CTRL-C";
      state.announce(isCopied ? "Copied." : "Selected. Press Control C to copy it.");
      setTimeout(() => (key.textContent = "COPY"), COPIED_MS);
    });
  }
  for (const key of root.querySelectorAll("[data-share]")) {
    onPress(set(key, { hidden: !("share" in navigator) }), async () => {
      try {
        const url = field(key.getAttribute("data-share") ?? "").value;
        await navigator.share({ title: "tilecode", url });
      } catch (error) {
        const isDismissed = error instanceof DOMException && error.name === "AbortError";
        if (!isDismissed) dialogs.complain("The link could not be shared. COPY it instead.");
      }
    });
  }
}

/** Fills a field and its row. Its keys are off while it is empty. @param {Page} page */
function show({ field }, /** @type {string} */ id, /** @type {string} */ text) {
  if (field(id).value !== text) field(id).value = text;
  for (const key of field(id).parentElement?.querySelectorAll("button") ?? []) {
    set(key, { "aria-disabled": !text });
  }
}

/** Shows what applies to this player in this game. @param {Page} page @param {string} code */
function draw(page, code) {
  const { byId, field, server, state } = page;
  const { view, link } = state;
  const base = field("send-base").value;
  const isLive = view?.mode === "friend";
  const isGuest = Boolean(view?.isWatcher) || (isLive && !view.links.friend);
  const secrets = {
    friend: view?.links.friend,
    own: !view?.isWatcher && link,
    watch: view?.links.watch,
  };
  for (const [name, secret] of Object.entries(secrets)) {
    set(byId(`${name}-row`), { hidden: !secret });
    show(page, `${name}-link`, secret ? `${base}#game=${secret}` : "");
  }
  show(page, "game-code", code);
  show(page, "code-link", code && `${base}#code=${code}`);
  const invitation = view && !view.result ? "PLAY ON FROM HERE" : "START A LIVE GAME";
  write(byId("invite"), `${invitation} WITH A FRIEND`);
  const shown = {
    "reach-computer": server.reach === "computer" && !isGuest,
    "reach-network": server.reach === "network" && !isGuest,
    "send-base-row": server.bases.length > 1,
    "send-live": server.reach !== "none",
    invite: !isLive && !isGuest,
    invited: isGuest && !view?.isWatcher,
    "invite-by-code": !isLive && !isGuest && view?.mode !== "code",
    "code-link-row": view && !isLive && !isGuest,
    "code-row": view,
    "move-first": state.isMyMove && view?.mode === "code",
    "takes-your-side": state.isMyMove && view?.mode === "machine",
    "reply-form": !isGuest,
  };
  for (const [id, isShown] of Object.entries(shown)) set(byId(id), { hidden: !isShown });
}

/** @param {Page} page */
export function mountSend(page) {
  const { byId, field, server, connection, state, session, dialogs } = page;
  /** The game's code, and which version of which game was last asked for it. */
  let [code, asked] = ["", ""];

  async function update() {
    if (dialogs.open !== byId("send-dialog")) return;
    const { link, view } = state;
    const wanted = `${link} ${view?.version} ${state.isOffline}`;
    if (wanted === asked) return draw(page, code);
    [code, asked] = ["", wanted];
    draw(page, code);
    if (!view) return;
    try {
      const answer = await connection.request("code", {}, link);
      if (wanted !== asked) return;
      dialogs.complain("");
      draw(page, (code = answer.code));
    } catch (refusal) {
      if (wanted === asked) dialogs.complain(`There is no code to send. ${explain(refusal)}`);
    }
  }

  async function invite() {
    const { view, link, mySeat } = state;
    const opening = view && !view.result ? await connection.request("code", {}, link) : {};
    const seat = mySeat ?? "mover";
    await session.startGame({ mode: "friend", seat, name: recall("name"), ...opening });
    dialogs.show("send");
  }

  async function openReply() {
    await session.openCode(field("reply").value);
    field("reply").value = "";
  }

  mountCopying(page);
  const here = new URL(".", location.href).href;
  const option = (/** @type {string} */ base) => html("option", { selected: base === here }, base);
  field("send-base").append(...server.bases.map(option));
  field("send-base").addEventListener("change", update);
  onPress(byId("send"), () => dialogs.show(state.game.sendDialog));
  onPress(byId("invite"), () => dialogs.attempt(invite));
  onSubmit(byId("reply-form"), () => dialogs.attempt(openReply));
  dialogs.onShow("send", () => {
    // The way that this game is played comes first.
    const [live, byCode] = [byId("send-live"), byId("send-by-code")];
    if (state.view?.mode === "code") byCode.after(live);
    else live.after(byCode);
    asked = "";
    update();
  });
  state.watch(update);
}
