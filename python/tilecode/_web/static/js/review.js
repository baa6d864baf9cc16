/** The review of a finished game: a graph of the winning chance, and each mistake's refutation. */

import { byId, fill, html, onPress, revealBoard, set, svg } from "./dom.js";
import { framesBefore, seek, showRefutation } from "./playback.js";
import { send } from "./session.js";
import { changed, counted, result, SEATS, state } from "./state.js";
import { illustrated } from "./tiles.js";
import { showPanel } from "./trace.js";

/** @import {Mistake, Review} from "./types.js" */

const WIDTH = 300;
const HEIGHT = 110;
/** @type {Record<string, string>} */
const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

export async function openReview() {
  if (!result()) return;
  const link = state.link;
  const isNeeded = !state.review;
  state.review ??= "waiting";
  showPanel("review");
  if (!isNeeded) return;
  const review = await send("review");
  if (state.link !== link) return;
  state.review = result() && review;
  if (!state.review) state.panel = "log";
  changed();
}

onPress(byId("tab-review"), openReview);

/** @param {Review} review @param {number} ply */
const xOf = ({ firstPly, chances }, ply) =>
  (WIDTH * (ply - firstPly)) / Math.max(1, chances.length - 1);

/** @param {Mistake} mistake */
function refute(mistake) {
  showRefutation(mistake);
  const list = byId("mistakes");
  const row = list.querySelector("[aria-pressed=true]");
  if (row) list.scrollTop += row.getBoundingClientRect().top - list.getBoundingClientRect().top;
  revealBoard();
}

/** @param {Review} review */
function drawGraph(review) {
  const { firstPly, chances, mistakes } = review;
  const yOf = (/** @type {number} */ ply) => HEIGHT * (1 - chances[ply - firstPly]);
  const points = chances.map((_, at) => `${xOf(review, firstPly + at)},${yOf(firstPly + at)}`);
  const dots = mistakes.map((mistake) => {
    const [cx, cy] = [xOf(review, mistake.ply + 1), yOf(mistake.ply + 1)];
    const dot = svg(
      "circle",
      { cx, cy, r: 2.5 + 5 * Math.sqrt(mistake.chanceLost), "data-grade": mistake.grade },
      svg("title", {}, `${mistake.player}'s ${mistake.move}: ${mistake.grade}`),
    );
    return onPress(dot, () => refute(mistake));
  });
  const field = svg("rect", { width: WIDTH, height: HEIGHT, class: "for-B" });
  field.addEventListener("click", ({ clientX }) => {
    const { left, width } = field.getBoundingClientRect();
    seek(framesBefore(firstPly + Math.round(((clientX - left) / width) * (chances.length - 1))));
  });
  return svg(
    "svg",
    {
      id: "graph",
      viewBox: `-8 -8 ${WIDTH + 16} ${HEIGHT + 16}`,
      role: "img",
      "aria-label": "A's winning chance, move by move. The mistakes are listed below.",
    },
    field,
    svg("polygon", {
      points: `0,${HEIGHT} ${points.join(" ")} ${WIDTH},${HEIGHT}`,
      class: "for-A",
    }),
    svg("path", { d: `M0 ${HEIGHT / 2}H${WIDTH}`, class: "even" }),
    svg("polyline", { points: points.join(" ") }),
    svg("text", { x: 4, y: 13 }, "B's chance"),
    svg("text", { x: 4, y: HEIGHT - 5 }, "A's chance"),
    svg("path", { id: "graph-cursor", d: `M0 0V${HEIGHT}` }),
    ...dots,
  );
}

/** In a game that is already decided, a mistake costs only points. @param {Mistake} mistake */
function costOf({ chanceLost, pointsLost }) {
  const percent = Math.round(100 * chanceLost);
  return percent ? `${percent}%` : counted(Math.round(pointsLost), "point");
}

/** @param {Mistake} mistake */
function drawMistake(mistake) {
  const { player, turn, move, grade, reason, better } = mistake;
  const button = html(
    "button",
    { class: `of-${player}`, "data-ply": mistake.ply },
    html("b", {}, `${turn ? `${turn}.` : "Pick"} ${player} ${move}${SIGNS[grade]}`),
    html("i", { "data-grade": grade }, `${grade} −${costOf(mistake)}`),
    html("span", {}, ...illustrated(reason), ` Better was ${better}.`),
  );
  return html(
    "li",
    {},
    onPress(button, () => refute(mistake)),
  );
}

/** The mistake whose line is on the BOARD, told beside it. @param {Mistake} mistake */
function drawWhatIf(mistake) {
  const { player, turn, move, grade, reason, better } = mistake;
  const lost = `It costs ${costOf(mistake).replace("%", "% in winning chance")}.`;
  return [
    html("h3", { "data-grade": grade }, `${player}'S ${grade.toUpperCase()}: ${move}`),
    html("p", { class: "aside" }, `${turn ? `Turn ${turn}` : "A pick"}. ${lost}`),
    html("p", {}, ...illustrated(reason), ` Better was ${better}.`),
    html(
      "div",
      { class: "keys" },
      onPress(html("button", { id: "replay", class: "key" }, "SHOW AGAIN"), () => refuteNext(0)),
      onPress(html("button", { id: "next-mistake", class: "key go" }, "NEXT"), () => refuteNext(1)),
    ),
  ];
}

/** Plays the mistake that is this many further down the list, and round again. */
function refuteNext(/** @type {number} */ step) {
  const { review, refutation } = state;
  if (!review || review === "waiting" || !refutation) return;
  const { mistakes } = review;
  refute(mistakes[(mistakes.indexOf(refutation.mistake) + step) % mistakes.length]);
  byId(step ? "next-mistake" : "replay").focus({ preventScroll: true });
}

/** @param {Review} review */
function build(review) {
  const tally = SEATS.map((seat) => {
    const count = review.mistakes.filter((mistake) => mistake.player === seat).length;
    return `${seat}: ${counted(count, "bad move")}.`;
  });
  const advice = review.mistakes.length ? "Click one to see why." : "";
  return [
    drawGraph(review),
    html("p", { id: "chance" }),
    html("p", {}, [...tally, advice].join(" ")),
    html("ol", { id: "mistakes" }, ...review.mistakes.map(drawMistake)),
  ];
}

export function drawReview() {
  const { review, refutation, frames, cursor } = state;
  const shown = refutation?.mistake;
  fill(set(byId("what-if"), { hidden: !shown }), shown, () => (shown ? drawWhatIf(shown) : []));
  const panel = set(byId("review"), { hidden: state.panel !== "review" });
  if (!review || review === "waiting") {
    const value = state.view?.reviewed ?? 0;
    fill(panel, value, () => [
      html(
        "label",
        { class: "working" },
        "The machine is grading every move.",
        html("progress", { value }),
      ),
    ]);
    return;
  }
  if (!review.chances.length) {
    fill(panel, "empty", () => [html("p", {}, "The game ended before any move was made.")]);
    return;
  }
  fill(panel, [state.link, review.chances], () => build(review));
  const lastPly = review.firstPly + review.chances.length - 1;
  const ply = Math.min(lastPly, cursor ? frames[cursor - 1].ply + 1 : review.firstPly);
  const chance = Math.round(100 * review.chances[ply - review.firstPly]);
  set(byId("graph-cursor"), { transform: `translate(${xOf(review, ply)})` });
  byId("chance").textContent = `Chances: A ${chance}%, B ${100 - chance}%.`;
  for (const button of panel.querySelectorAll("button")) {
    set(button, { "aria-pressed": Number(button.dataset.ply) === refutation?.mistake.ply });
  }
}
