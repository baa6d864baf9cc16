/** The review of a finished game: a graph of the winning chance, and each mistake's refutation. */

import { explain } from "../connection.js";
import { fill, html, onPress, set, svg, write } from "../dom.js";
import { counted, percent, SEATS } from "../game/state.js";
import { Review } from "../modes/review.js";

/** @import {Page} from "../page.js" */
/** @import {Grades, Mistake, Seat} from "../types.js" */

const WIDTH = 300;
const HEIGHT = 110;
/** @type {Record<string, string>} */
const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** Has the game graded once REVIEW is open, by its key or by a reload. @param {Page} page */
async function grade({ state, session }) {
  if (state.panel !== "review" || !state.result || state.review) return;
  const review = (state.review = new Review(state));
  const grades = await session.send("review");
  if (state.review !== review) return;
  if (grades && !grades.isAbandoned) review.grades = grades;
  else Object.assign(state, { review: null, panel: "log" });
  state.changed();
}

/** @param {Grades} review @param {number} ply */
const xOf = ({ firstPly, chances }, ply) =>
  (WIDTH * (ply - firstPly)) / Math.max(1, chances.length - 1);

/** @param {Mistake} mistake */
const kindOf = ({ isMissedGain, grade }) => (isMissedGain ? "missed gain" : grade);

/** In a game that is already decided, only points are at stake. @param {Mistake} mistake */
function stakeOf({ chanceLost, pointsLost }) {
  return chanceLost >= 0.005 ? percent(chanceLost) : counted(Math.round(pointsLost), "point");
}

/** @param {Page} page @param {Mistake} mistake */
function refute({ byId, state }, mistake) {
  state.review?.show(mistake);
  const list = byId("mistakes");
  const row = list.querySelector("[aria-pressed=true]");
  if (row) list.scrollTop += row.getBoundingClientRect().top - list.getBoundingClientRect().top;
  byId("display").scrollIntoView({ block: "nearest" }); // On a tablet the list is below the BOARD.
}

/** @param {Page} page @param {Grades} review */
function drawGraph(page, review) {
  const { firstPly, chances, mistakes } = review;
  const yOf = (/** @type {number} */ ply) => HEIGHT * (1 - chances[ply - firstPly]);
  const points = chances.map((_, at) => `${xOf(review, firstPly + at)},${yOf(firstPly + at)}`);
  const dots = mistakes.map((mistake) => {
    const [cx, cy] = [xOf(review, mistake.ply + 1), yOf(mistake.ply + 1)];
    const dot = svg(
      "circle",
      { cx, cy, r: 2.5 + 5 * Math.sqrt(mistake.chanceLost), "data-grade": mistake.grade },
      svg("title", {}, `${mistake.player}'s ${mistake.move}: ${kindOf(mistake)}`),
    );
    return onPress(dot, () => refute(page, mistake));
  });
  const field = svg("rect", { width: WIDTH, height: HEIGHT, class: "for-B" });
  field.addEventListener("click", ({ clientX }) => {
    const { left, width } = field.getBoundingClientRect();
    const ply = firstPly + Math.round(((clientX - left) / width) * (chances.length - 1));
    page.playback.seek(page.state.framesBefore(ply));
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

/** @param {Page} page @param {Mistake} mistake */
function drawMistake(page, mistake) {
  const { player, turn, move, grade, reason, better, isMissedGain } = mistake;
  const stake = isMissedGain ? `of ${stakeOf(mistake)}` : `−${stakeOf(mistake)}`;
  const button = html(
    "button",
    { class: `of-${player}`, "data-ply": mistake.ply },
    html("b", {}, `${turn ? `${turn}.` : "Pick"} ${player} ${move}${SIGNS[grade]}`),
    html("i", { "data-grade": grade }, `${kindOf(mistake)} ${stake}`),
    html("span", {}, ...page.tiles.illustrate(reason), ` Better was ${better}.`),
  );
  onPress(button, () => refute(page, mistake));
  return html("li", {}, button);
}

/**
 * The mistake whose line is on the BOARD, told beside it. A missed gain shows the better move.
 * @param {Page} page
 * @param {Mistake} mistake
 */
function drawWhatIf(page, mistake) {
  const { player, turn, move, grade, reason, better, isMissedGain } = mistake;
  const stake = stakeOf(mistake).replace("%", "% in winning chance");
  const [heading, weighed, advice] = isMissedGain
    ? [`${player}'S MISSED GAIN: ${better}`, `It would gain ${stake}.`, `${player} played ${move}.`]
    : [
        `${player}'S ${grade.toUpperCase()}: ${move}`,
        `It costs ${stake}.`,
        `Better was ${better}.`,
      ];
  /** A key that plays the mistake that is `step` further down the list, and round again. */
  const key = (/** @type {string} */ id, /** @type {string} */ label, step = 0) =>
    onPress(html("button", { id, class: step ? "key go" : "key" }, label), () => {
      const mistakes = page.state.review?.grades?.mistakes ?? [];
      refute(page, mistakes[(mistakes.indexOf(mistake) + step) % mistakes.length]);
      page.byId(id).focus({ preventScroll: true });
    });
  const retry = onPress(html("button", { id: "try-mistake", class: "key" }, "TRY IT AGAIN"), () =>
    page.session.openPuzzle(mistake.puzzle).catch((refusal) => page.state.notify(explain(refusal))),
  );
  return [
    html("h3", { "data-grade": grade }, heading),
    html("p", { class: "aside" }, `${turn ? `Turn ${turn}` : "A pick"}. ${weighed}`),
    html("p", {}, ...page.tiles.illustrate(reason), ` ${advice}`),
    html("div", { class: "keys" }, key("replay", "REPLAY"), retry, key("next-mistake", "NEXT", 1)),
  ];
}

/** Such as "A 82 in turns, 90 in picks". @param {Grades} review @param {Seat} seat */
function accuracyOf({ accuracy }, seat) {
  const parts = /** @type {const} */ (["turns", "picks"]).flatMap((part) => {
    const value = accuracy[seat][part];
    return value === null ? [] : `${Math.round(value)} in ${part}`;
  });
  return `${seat} ${parts.join(", ") || "made no choice"}`;
}

/** @param {Page} page @param {Grades} review */
function build(page, review) {
  const { mistakes, note } = review;
  const tally = SEATS.map((seat) => {
    const count = mistakes.filter((mistake) => mistake.player === seat).length;
    return `${seat}: ${counted(count, "bad move")}.`;
  });
  return [
    drawGraph(page, review),
    html("p", { id: "chance" }),
    html(
      "p",
      { id: "accuracy" },
      `Accuracy: ${SEATS.map((seat) => accuracyOf(review, seat)).join("; ")}.`,
    ),
    html(
      "p",
      {},
      [note || tally.join(" "), mistakes.length ? "Click one to see why." : ""].join(" "),
    ),
    html("ol", { id: "mistakes" }, ...mistakes.map((mistake) => drawMistake(page, mistake))),
  ];
}

/** @param {Page} page */
function draw(page) {
  const { byId, state } = page;
  const { frames, cursor } = state;
  const { grades: review, mistake: shown } = state.review ?? {};
  const whatIf = set(byId("what-if"), { hidden: !shown });
  fill(whatIf, shown, () => (shown ? drawWhatIf(page, shown) : []));
  const panel = set(byId("review"), { hidden: state.panel !== "review" });
  if (!review) {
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
  fill(panel, [state.link, review.chances], () => build(page, review));
  const lastPly = review.firstPly + review.chances.length - 1;
  const ply = Math.min(lastPly, cursor ? frames[cursor - 1].ply + 1 : review.firstPly);
  const chance = review.chances[ply - review.firstPly];
  set(byId("graph-cursor"), { transform: `translate(${xOf(review, ply)})` });
  write(byId("chance"), `Chances: A ${percent(chance)}, B ${percent(1 - chance)}.`);
  for (const button of panel.querySelectorAll("button")) {
    set(button, { "aria-pressed": Number(button.dataset.ply) === shown?.ply });
  }
}

/** @param {Page} page */
export function mountReview(page) {
  const { byId, state } = page;
  for (const id of ["to-review", "tab-review"]) onPress(byId(id), () => state.showPanel("review"));
  state.watch(() => grade(page));
  state.watch(() => draw(page));
}
