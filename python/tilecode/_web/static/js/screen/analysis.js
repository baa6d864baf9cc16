/** The analysis board's panel: the chances, the machine's lines, and the tree of moves. */

import { explain } from "../connection.js";
import { fill, html, onPress, onSinglePress, set, write } from "../dom.js";
import { boardOf, gameOf, noteBoard } from "../game/seats.js";
import { percent } from "../game/state.js";
import { Board } from "../modes/board.js";

/** @import {Page} from "../page.js" */
/** @import {Branch} from "../types.js" */

const LINES = 3;
const LINE_LENGTH = 6;

/** Opens the position that is shown on this game's board. @param {Page} page */
async function analyse({ state, session }) {
  if (state.game instanceof Board) return state.showPanel("analysis");
  const { link, game } = state;
  const path = state.history.flatMap((frame) => frame.move ?? []).join(" ");
  const answer = await session.act("analyse", { path, board: boardOf(link) });
  if (!answer) return;
  if (game.isSaved) noteBoard(link, answer.link);
  await session.openGame(answer.link);
}

/** Asks for ever deeper lines, for as long as the position stays. @param {Page} page */
async function think({ state, connection }) {
  const { link, view, game } = state;
  const isWanted = game instanceof Board && view?.mover && !state.isOffline && !game.lines?.isFinal;
  if (!isWanted || state.isThinking || state.isStalled) return;
  const depth = (game.lines?.depth ?? -1) + 1;
  state.isThinking = true;
  try {
    const lines = await connection.request("lines", { depth }, link);
    // The position may have changed on the way, and each must begin with a quick answer.
    if (state.link === link && lines.position === view.position) state.lines = { ...lines, depth };
  } catch (refusal) {
    if (state.link === link && state.view?.version === view.version) {
      state.isStalled = true;
      state.notify(explain(refusal));
    }
  }
  if (state.link === link) state.isThinking = false;
  state.changed();
}

/** @param {Page} page @param {string} action @param {string[]} path */
async function change({ state, session, playback }, action, path, isAnimated = false) {
  playback.goLive();
  if (!(await session.act(action, { path: path.join(" ") }))) return;
  if (!isAnimated && !state.isStepping) playback.catchUp();
  state.changed();
}

/**
 * A line and its side lines. Each move is a key that goes there.
 * @param {Page} page
 * @param {Branch[]} line
 * @param {string[]} before
 * @param {string} current
 * @returns {(HTMLElement | string)[]}
 */
function drawTree(page, line, before, current) {
  let path = before;
  return line.flatMap(({ move, player, turn, grade, comment, sides }, at) => {
    const [earlier, here] = [path, (path = [...path, move])];
    const number = turn && (player === "B" || at === 0) ? `${turn}.` : "";
    const isCurrent = here.join(" ") === current;
    const key = html(
      "button",
      { class: `of-${player}`, "aria-current": isCurrent || null, tabindex: -1 },
      number && html("small", {}, number),
      move + grade,
    );
    return [
      onPress(key, () => change(page, "go", here)),
      comment && html("i", {}, comment),
      ...sides.map((side) => html("div", {}, ...drawTree(page, side, earlier, current))),
    ];
  });
}

/**
 * One of the machine's lines. Its keys stay while the line changes, so that no press is lost.
 * @param {Page} page
 * @param {Board} board
 * @param {number} rank
 */
function mountLine(page, board, rank) {
  const line = () => board.lines?.lines[rank];
  const keys = Array.from({ length: LINE_LENGTH }, (_, at) =>
    onPress(html("button", { tabindex: at ? -1 : 0 }), () =>
      change(page, "go", [...board.path, ...(line()?.moves.slice(0, at + 1) ?? [])], true),
    ),
  );
  const chance = html("b");
  const row = html("li", {}, chance, ...keys);
  page.byId("lines").append(row);
  page.state.watch(() => {
    const shown = line();
    set(row, { hidden: !shown });
    if (!shown) return;
    const title = `The mover's chance. Their lead at the end: ${shown.points.toFixed(1)}`;
    write(set(chance, { title }), percent(shown.chance));
    keys.forEach((key, at) => write(set(key, { hidden: !shown.moves[at] }), shown.moves[at] ?? ""));
  });
}

/** @param {Page} page */
function draw(page) {
  const { byId, state } = page;
  const { view, game, panel } = state;
  const isShown = panel === "analysis";
  set(byId("tab-analysis"), { hidden: !view?.may.analyse, "aria-pressed": isShown });
  for (const id of ["analysis", "tree-keys"]) set(byId(id), { hidden: !isShown });
  set(byId("transport"), { hidden: isShown });
  if (!(game instanceof Board) || !view) return;
  const { lines, path } = game;
  const best = lines?.lines[0]?.chance;
  const atTheEnd = { A: 1, B: 0, draw: 0.5 }[view.result?.winner ?? "draw"];
  const chance = view.result
    ? atTheEnd
    : view.mover === "B" && best !== undefined
      ? 1 - best
      : best;
  // The last bar stays until the next arrives, so that it slides and does not jump.
  if (chance !== undefined) {
    byId("chance-bar").style.setProperty("--a-share", `${100 * chance}%`);
    write(byId("chance-of-A"), `A ${percent(chance)}`);
    write(byId("chance-of-B"), `${percent(1 - chance)} B`);
  }
  set(byId("chance-bar"), { "aria-busy": Boolean(view.mover) && !lines?.isFinal });
  fill(byId("tree"), [view.tree, path, isShown], () => {
    queueMicrotask(() => {
      const key = byId("tree").querySelector("[aria-current]");
      if (key instanceof HTMLElement)
        byId("tree").scrollTop = key.offsetTop - byId("tree").clientHeight / 2;
    });
    return drawTree(page, view.tree ?? [], [], path.join(" "));
  });
  const isMain = path.every((move, at) => view.tree?.[at]?.move === move);
  for (const id of ["tree-back", "prune"]) set(byId(id), { "aria-disabled": !path.length });
  set(byId("tree-on"), { "aria-disabled": !game.movesAfter(path).length });
  set(byId("promote"), { "aria-disabled": isMain });
  set(byId("to-game"), { hidden: !gameOf(state.link) });
}

/** @param {Page} page */
export function mountAnalysis(page) {
  const { byId, state, session } = page;
  const board = new Board(state);
  /** Goes to another move in place of the last. @param {number} step */
  function toSibling(step) {
    const before = board.path.slice(0, -1);
    const moves = board.movesAfter(before);
    const sibling = moves[moves.indexOf(board.path.at(-1) ?? "") + step];
    if (board.path.length && sibling) change(page, "go", [...before, sibling]);
  }

  for (const id of ["tab-analysis", "to-board"]) onPress(byId(id), () => analyse(page));
  onPress(byId("tree-back"), () => change(page, "go", board.path.slice(0, -1)));
  onPress(byId("tree-on"), () =>
    change(page, "go", [...board.path, board.movesAfter(board.path)[0]], true),
  );
  onPress(byId("promote"), () => change(page, "promote", board.path));
  onSinglePress(byId("prune"), () => change(page, "prune", board.path));
  onPress(byId("to-game"), () => session.openGame(gameOf(state.link)));
  byId("tree").addEventListener("keydown", (event) => {
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowLeft: () => byId("tree-back").click(),
      ArrowRight: () => byId("tree-on").click(),
      ArrowUp: () => toSibling(-1),
      ArrowDown: () => toSibling(1),
    };
    if (!actions[event.key]) return;
    event.preventDefault();
    actions[event.key]?.();
  });
  // A move's key is drawn afresh once it is pressed, so the tree itself keeps the focus.
  byId("tree").addEventListener("focusin", () => byId("tree").focus({ preventScroll: true }));
  for (let rank = 0; rank < LINES; rank++) mountLine(page, board, rank);
  state.watch(() => think(page));
  state.watch(() => draw(page));
}
