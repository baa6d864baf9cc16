/** Opens what the address names: a seat, a game code, a puzzle, or else this browser's last game. */

import { explain } from "../connection.js";
import { recall } from "../preferences.js";

/** @import {Page} from "../page.js" */

const inAddress = (/** @type {string} */ name) =>
  new URLSearchParams(location.hash.slice(1)).get(name);

/** Back then leads to the game before, but never to a code, which would only lead here again. */
export function showInAddress(/** @type {string} */ address) {
  const isKept = inAddress("game") || inAddress("puzzle");
  if (location.hash === `#${address}`) return;
  history[isKept && !location.hash.startsWith(`#${address}`) ? "pushState" : "replaceState"](
    null,
    "",
    `#${address}`,
  );
}

/** @param {Page} page */
export async function followAddress({ state, session, dialogs }) {
  /** @param {() => Promise<void>} work */
  async function open(work) {
    dialogs.close();
    state.isOpeningCode = true;
    state.changed();
    try {
      await work();
    } catch (refusal) {
      if (state.view) showInAddress(state.game.address);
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
    const token = inAddress("puzzle")?.match(/^[\w-]*/)?.[0];
    if (code !== null) open(() => session.openCode(code));
    else if (token !== undefined) open(() => session.openPuzzle(token));
    else if (link && link !== state.link) session.openGame(link);
    return code !== null || token !== undefined || Boolean(link);
  }

  addEventListener("hashchange", openNamed);
  if (openNamed()) return;
  const last = recall("lastGame");
  if (last) await session.openGame(last);
  const isOvertaken = state.link !== "" && state.link !== last;
  if (!isOvertaken && !dialogs.open && (!state.view || state.view.result)) dialogs.show("new");
}
