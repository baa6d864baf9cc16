/** The display over the BOARD, and the guided game's lesson: whose move it is, and what to do. */

import { sentence } from "../connection.js";
import { fill, html, onPress, set, write } from "../dom.js";
import { isIdleLine } from "../game/frames.js";
import { counted } from "../game/state.js";
import { PHONE } from "./drawer.js";

/** @import {State} from "../game/state.js" */
/** @import {Page} from "../page.js" */

/** Longer messages are set in small lines, so that the display never changes its height. */
const TWO_LINES = 76;

/** What a draft would do, in brief, for a phone has no room for the list. @param {State} state */
function gist({ preview }) {
  const facts = preview?.facts ?? [];
  const caveat = facts.findIndex(({ op }) => op === "NOTE");
  const certain = caveat < 0 ? facts : facts.slice(0, caveat);
  const first = (/** @type {string[]} */ ...ops) => certain.find(({ op }) => ops.includes(op));
  const outcome = first("EVENT", "HACK", "SUB");
  const end = facts.find(({ op }) => op === "END");
  const told = end ? [end] : [first("PATCH"), !outcome && first("AGENT"), outcome ?? first("LINE")];
  const text = told.flatMap((fact) => (fact ? [fact.text] : [])).join(" ");
  return text ? { text: `Draft: ${text}`, tone: outcome?.op } : null;
}

/** @param {Page} page @param {boolean} isPhone @returns {{text: string, tone?: string}} */
function message(page, isPhone) {
  const { state, hand } = page;
  const { view, notice, playing, isLookingBack } = state;
  const refused = hand.preview?.refused;
  if (notice) return { text: notice.text, tone: notice.isError ? "error" : "hint" };
  if (state.isSlow) return { text: "Waiting for an answer…" };
  if (state.isHinting) return { text: "The machine is looking for a hint…" };
  if (refused) return { text: sentence(refused), tone: "error" };
  if (!view) return { text: state.isOpening ? "Opening the game…" : "Press NEW to start a game." };
  const frame = state.history.at(-1);
  if (isLookingBack || !state.isNow || (playing && !hand.draft && !isIdleLine(playing))) {
    const isRunning = frame && isIdleLine(frame) && playing && !state.isStepping;
    const text = isRunning && !isLookingBack ? "The CODE runs…" : frame?.text;
    return { text: text ?? "The start of the game.", tone: frame?.op };
  }
  const brief = isPhone && hand.draft && gist(state);
  if (brief) return brief;
  return { text: isPhone ? state.game.phoneAdvice(view, hand) : state.game.advice(view, hand) };
}

/** The lesson changes only once the last move has been shown to its end. @param {Page} page */
function drawLesson({ byId, state, tiles }) {
  const { lesson } = state.game;
  const coach = set(byId("coach"), { hidden: !lesson });
  if (!lesson) return fill(coach, null, () => []);
  if (!state.canMove && !state.result && coach.hasChildNodes()) return;
  fill(coach, lesson, () => {
    state.announce(`Lesson ${lesson.number}. ${lesson.title}. ${lesson.story} ${lesson.task}`);
    return [
      html("h2", {}, lesson.title, html("small", {}, `${lesson.number}/${lesson.of}`)),
      html("p", { class: "story" }, ...tiles.illustrate(lesson.story)),
      html("p", { class: "task" }, lesson.task),
    ];
  });
}

/** @param {Page} page */
export function mountStatus(page) {
  const { byId, state, session, playback, tiles } = page;
  const phone = matchMedia(PHONE);
  /** The move that the player was last told is theirs. */
  let announced = "";

  function draw() {
    const { view, rules, canMove, isLookingBack } = state;
    const { turn, turnsLeft } = state.snapshot;
    const { text, tone } = message(page, phone.matches);
    const whose = state.mode.heading;
    write(byId("whose"), whose);
    set(byId("display"), {
      "data-mine": canMove,
      "data-tone": tone,
      "data-long": text.length > TWO_LINES,
      "data-ply": state.isNow && view?.ply,
    });
    const stage = turn ? `TURN ${turn}` : "WRITING THE CODE";
    const left = turn ? ` · ${counted(turnsLeft, "turn").toUpperCase()} LEFT` : "";
    write(byId("clock"), stage + left);
    fill(byId("message"), text, () => tiles.illustrate(text));
    set(byId("back-to-live"), { hidden: !isLookingBack });
    set(byId("own-seat"), { hidden: isLookingBack || !state.ownLink });
    set(byId("offline"), { hidden: !state.isOffline });
    write(byId("settings"), `AGENTS burn at ${rules.event}. A PATCH costs ${rules.patch}.`);
    document.title = canMove ? `${whose} · tilecode` : "tilecode";

    const due = state.isMyMove ? `${state.link} ${view?.ply}` : "";
    if (canMove && due !== announced) state.announce(`${whose}. ${stage}.`);
    if (canMove || !due) announced = due;
    drawLesson(page);
  }

  onPress(byId("back-to-live"), () => playback.goLive());
  onPress(byId("own-seat"), () => session.openGame(state.ownLink));
  phone.addEventListener("change", draw);
  state.watch(draw);
}
