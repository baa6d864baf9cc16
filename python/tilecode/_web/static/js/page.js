/** The page, as a function of an element that holds index.html's markup and of a connection. */

import { explain } from "./connection.js";
import { Dialogs } from "./dialogs/dialogs.js";
import { mountHelp } from "./dialogs/help.js";
import { mountMenu } from "./dialogs/menu.js";
import { mountNewGame } from "./dialogs/new-game.js";
import { mountPuzzles } from "./dialogs/puzzles.js";
import { mountRecords } from "./dialogs/records.js";
import { mountSend } from "./dialogs/send.js";
import { mountSetUp } from "./dialogs/set-up.js";
import { finder, html, ignoreStrayClicks, set, write } from "./dom.js";
import { followAddress } from "./game/address.js";
import { Hand } from "./game/hand.js";
import { keepPlace } from "./game/place.js";
import { Playback } from "./game/playback.js";
import { Session } from "./game/session.js";
import { State } from "./game/state.js";
import { mountAnalysis } from "./screen/analysis.js";
import { mountBoard } from "./screen/board.js";
import { mountCode } from "./screen/code.js";
import { mountControls } from "./screen/controls.js";
import { mountDrawer } from "./screen/drawer.js";
import { mountKeys } from "./screen/keys.js";
import { mountPlayers } from "./screen/players.js";
import { mountReview } from "./screen/review.js";
import { mountStatus } from "./screen/status.js";
import { mountTheme } from "./screen/theme.js";
import { tileSet } from "./screen/tiles.js";
import { mountTrace } from "./screen/trace.js";

/** @import {Connection} from "./connection.js" */
/** @import {Server} from "./types.js" */

/** @typedef {ReturnType<typeof assemble>} Page What every part of the screen is given. */

const ANNOUNCEMENTS_KEPT = 40;

/** @param {HTMLElement} root @param {Connection} connection @param {Server} server */
function assemble(root, connection, server) {
  const { byId, field } = finder(root);
  const announcer = byId("announcer");
  const state = new State(server, (text) => {
    announcer.append(html("p", {}, text));
    if (announcer.children.length > ANNOUNCEMENTS_KEPT) announcer.firstElementChild?.remove();
  });
  const tiles = tileSet(server.faces);
  const dialogs = new Dialogs(root, (text) => state.notify(text));
  // Watchers run in the order that they are made, so all of these act before anything is drawn.
  const session = new Session(state, connection, () => dialogs.close());
  keepPlace(state);
  const playback = new Playback(state, session);
  const hand = new Hand(state, session, playback, tiles);
  return { root, byId, field, server, connection, state, session, playback, hand, tiles, dialogs };
}

/**
 * Draws the page, and begins to open the game that the address names.
 * @param {HTMLElement} root
 * @param {Connection} connection
 */
export async function mount(root, connection) {
  const { byId } = finder(root);
  mountTheme(root);
  ignoreStrayClicks(root);
  const server = await connection.request("server").catch((refusal) => {
    write(byId("loading"), explain(refusal));
    throw refusal;
  });
  const page = assemble(root, connection, server);
  const screen = [mountBoard, mountCode, mountPlayers, mountControls, mountStatus, mountTrace];
  const dialogs = [
    mountNewGame,
    mountSend,
    mountRecords,
    mountPuzzles,
    mountSetUp,
    mountMenu,
    mountHelp,
  ];
  for (const part of [...screen, mountReview, mountAnalysis, mountDrawer, ...dialogs, mountKeys])
    part(page);
  page.state.changed();
  root.removeAttribute("data-loading");
  followAddress(page);
  return {
    /** Shows a line until it is replaced; "" removes it. @param {number} [progress] 0 to 1. */
    showBanner(/** @type {string} */ text, progress) {
      set(byId("banner"), { hidden: !text });
      write(byId("banner-text"), text);
      set(byId("banner-progress"), { hidden: progress === undefined, value: progress });
    },
    /** Says whether the browser may delete the saved games. @param {boolean} isAtRisk */
    warnOfStorage(isAtRisk) {
      for (const note of root.querySelectorAll(".storage-note")) set(note, { hidden: !isAtRisk });
    },
  };
}
