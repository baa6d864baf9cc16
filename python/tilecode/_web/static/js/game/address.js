/** Opens what the address names: a seat, a game code, or else this browser's last game. */

import { explain } from "../connection.js";
import { recall } from "../preferences.js";

/** @import {Page} from "../page.js" */

const inAddress = (/** @type {string} */ name) =>
  new URLSearchParams(location.hash.slice(1)).get(name);

/** Back then leads to the game before, but never to a code, which would only lead here again. */
export function showInAddress(/** @type {string} */ link) {
  const shown = inAddress("game");
  if (shown !== link) history[shown ? "pushState" : "replaceState"](null, "", `#game=${link}`);
}

/** @param {Page} page */
export async function followAddress({ state, session, dialogs }) {
  /** @param {string} code */
  async function openCode(code) {
    dialogs.close();
    state.isOpeningCode = true;
    state.changed();
    try {
      await session.openCode(code);
    } catch (refusal) {
      if (state.link) showInAddress(state.link);
      state.notify(explain(refusal));
    } finally {
      state.isOpeningCode = false;
      state.changed();
    }
  }

  /** Whether the address names anything. */
  function openNamed() {
    const code = inAddress("code");
    const link = inAddress("game")?.match(/^\w+/)?.[0];
    if (code !== null) openCode(code);
    else if (link && link !== state.link) session.openGame(link);
    return code !== null || Boolean(link);
  }

  addEventListener("hashchange", openNamed);
  if (openNamed()) return;
  const last = recall("lastGame");
  if (last) await session.openGame(last);
  const isOvertaken = state.link !== "" && state.link !== last;
  if (!isOvertaken && !dialogs.open && (!state.view || state.view.result)) dialogs.show("new");
}
