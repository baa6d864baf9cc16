/** Wires the page's parts to its state, and opens the game that the address names. */

import "./help.js";
import "./keys.js";
import "./menu.js";
import "./records.js";
import { takeHostKey } from "./host-key.js";
import { drawBoard } from "./board.js";
import { drawCode } from "./code.js";
import { drawControls } from "./controls.js";
import { byId, onPress } from "./dom.js";
import { readyHand } from "./hand.js";
import { openNewGame } from "./new-game.js";
import { runOn } from "./playback.js";
import { drawPlayers } from "./players.js";
import { recall } from "./preferences.js";
import { drawReview } from "./review.js";
import { drawSend, openSend } from "./send.js";
import { openGame } from "./session.js";
import { changed, state, watch } from "./state.js";
import { drawLesson, drawStatus } from "./status.js";
import { drawTrace } from "./trace.js";

watch(runOn, readyHand);
watch(drawBoard, drawCode, drawPlayers, drawControls, drawStatus, drawLesson);
watch(drawTrace, drawReview, drawSend);
onPress(byId("send"), openSend);

const linkInAddress = () => /^#game=(\w+)/.exec(location.hash)?.[1];

addEventListener("hashchange", () => {
  const link = linkInAddress();
  if (takeHostKey()) location.reload();
  else if (link && link !== state.link) openGame(link);
});

changed();
document.body.removeAttribute("data-loading");
const asked = linkInAddress();
const link = asked ?? recall("lastGame");
if (link) await openGame(link);
if (!asked && (!state.view || state.view.result)) openNewGame();
