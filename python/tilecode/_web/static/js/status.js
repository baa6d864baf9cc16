/** The display over the BOARD: the turn, whose move it is, and what to do next. */

import { sentence } from "./api.js";
import { announce, byId, fill, html, onPress, set, write } from "./dom.js";
import { draft, preview } from "./hand.js";
import { goLive, isIdleLine } from "./playback.js";
import {
  canMove,
  counted,
  history,
  isLookingBack,
  isMachinesMove,
  isNow,
  mySeat,
  result,
  rules,
  snapshot,
  state,
} from "./state.js";
import { illustrated } from "./tiles.js";

/** @import {View} from "./types.js" */

/** Longer messages are set in three small lines, so that the display never changes its height. */
const TWO_LINES = 76;
const phone = matchMedia("(max-width: 899px)");

onPress(byId("back-to-live"), goLive);
phone.addEventListener("change", drawStatus);

/** What a draft would do, in brief: on a phone, the full list is below the screen's edge. */
function gist() {
  const facts = state.preview?.facts ?? [];
  const caveat = facts.findIndex(({ op }) => op === "NOTE");
  const certain = caveat < 0 ? facts : facts.slice(0, caveat);
  const first = (/** @type {string[]} */ ...ops) => certain.find(({ op }) => ops.includes(op));
  const outcome = first("EVENT", "HACK", "SUB");
  const told = [first("PATCH"), !outcome && first("AGENT"), outcome ?? first("LINE")];
  const text = told.flatMap((fact) => (fact ? [fact.text] : [])).join(" ");
  return text ? { text: `Draft: ${text}`, tone: outcome?.op } : null;
}

/** @param {View} view */
function instruction(view) {
  if (view.lesson) return view.lesson.task;
  if (view.isWriting) return "Write the CODE: choose a shape and a colour, then an empty slot.";
  if (view.may.pass) return "You have no move, and must PASS.";
  if (draft()) return "This is a draft. Move it, turn it, or COMMIT.";
  if (state.hand.isPatch) return "Choose a shape and a colour, then the slot to PATCH.";
  const patch = view.may.patch ? " Or click a slot to PATCH." : "";
  return `Choose a tile, turn it, and click an empty square.${patch}`;
}

/** @param {View} view */
function waiting(view) {
  if (isMachinesMove()) {
    const isHeld = state.isStepping && !state.isAsking && !view.isWatcher;
    return isHeld ? "Press ▶ for the machine's move." : "The machine is thinking…";
  }
  if (view.isWatcher || !view.mover) return `Waiting for ${view.mover}.`;
  if (view.mode === "code") return "Send the game code to your friend, and paste their reply.";
  if (view.players[view.mover].isPresent) return "Waiting for your friend.";
  return "Your friend is not here. SEND THIS TO YOUR FRIEND has their link.";
}

/** @returns {{text: string, tone?: string}} */
function message() {
  const { view, notice, playing } = state;
  const refused = preview()?.refused;
  if (notice) return { text: notice.text, tone: notice.isError ? "error" : "hint" };
  if (refused) return { text: sentence(refused), tone: "error" };
  if (!view) return { text: state.link ? "Opening the game…" : "Press NEW to start a game." };
  const frame = history().at(-1);
  if (isLookingBack() || !isNow() || (playing && !draft() && !isIdleLine(playing))) {
    const isRunning = frame && isIdleLine(frame) && playing && !state.isStepping;
    const text = isRunning && !isLookingBack() ? "The CODE runs…" : frame?.text;
    return { text: text ?? "The start of the game.", tone: frame?.op };
  }
  if (view.result) return { text: view.result.why };
  const brief = phone.matches && draft() && !view.lesson && gist();
  if (brief) return brief;
  return { text: canMove() ? instruction(view) : waiting(view) };
}

function whoseMove() {
  const { view } = state;
  if (!view) return "READY";
  if (state.refutation) return "WHAT IF";
  if (isLookingBack()) return "LOOKING BACK";
  if (!isNow()) return state.isStepping ? "PRESS ▶" : "RUNNING";
  if (result()) return "GAME OVER";
  const whose = canMove() && mySeat() ? "YOUR" : `${view.mover}'S`;
  return `${whose} ${view.isWriting ? "PICK" : "MOVE"}`;
}

let announced = "";

export function drawStatus() {
  const { view, notice } = state;
  const { turn, turnsLeft } = snapshot();
  const { text, tone } = message();
  const whose = whoseMove();
  write(byId("whose"), whose);
  set(byId("display"), {
    "data-mine": canMove(),
    "data-tone": tone,
    "data-long": text.length > TWO_LINES,
    "data-ply": isNow() && view?.ply,
  });
  const stage = turn ? `TURN ${turn}` : "WRITING THE CODE";
  write(byId("clock"), `${stage} · ${counted(turnsLeft, "turn").toUpperCase()} LEFT`);
  fill(byId("message"), text, () => illustrated(text));
  set(byId("back-to-live"), { hidden: !isLookingBack() });
  set(byId("offline"), { hidden: !state.isOffline });
  write(byId("settings"), `AGENTS burn at ${rules().event}. A PATCH costs ${rules().patch}.`);
  document.title = canMove() ? `${whose} · tilecode` : "tilecode";

  const isUrgent = notice || tone === "error" || (isLookingBack() && !state.playing);
  const news = isUrgent ? text : canMove() ? `${whose}. ${stage}.` : "";
  if (news && news !== announced) announce(news);
  announced = news;
}

/** The guided game's lesson. It changes only once the last move has been shown to its end. */
export function drawLesson() {
  const lesson = state.view?.lesson;
  const coach = byId("coach");
  set(coach, { hidden: !lesson });
  if (!lesson || !(canMove() || result() || !coach.hasChildNodes())) return;
  fill(coach, lesson, () => [
    html("h2", {}, lesson.title, html("small", {}, `${lesson.number}/${lesson.of}`)),
    html("p", {}, ...illustrated(lesson.story)),
    html("p", { class: "task" }, lesson.task),
  ]);
}
