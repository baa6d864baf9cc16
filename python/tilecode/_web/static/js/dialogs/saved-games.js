/** The host's list of saved games, in NEW GAME. */

import { explain } from "../connection.js";
import { html, onPress, onSinglePress, set, write } from "../dom.js";
import { heldLink, holdSeat } from "../game/seats.js";
import { SEATS } from "../game/state.js";

/** @import {Page} from "../page.js" */
/** @import {Listed, Seat} from "../types.js" */

const MODES = {
  machine: "machine",
  screen: "one screen",
  friend: "friend",
  code: "game codes",
  machines: "two machines",
  guide: "guided",
  analysis: "analysis board",
  puzzle: "puzzle",
};

/** @param {Listed} game @param {Seat} seat */
const nameOf = ({ names }, seat) => names[seat] || `Player ${seat}`;

/** @param {Listed} game */
function summary({ mode, turn, turns, points, result, updated }) {
  const stage = turn ? `turn ${turn} of ${turns}` : "writing the CODE";
  const progress = result === "*" ? stage : result === "draw" ? "a draw" : `${result} won`;
  const when = new Date(1000 * updated).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return `${MODES[mode]} · ${progress} · ${points.A}–${points.B} · ${when}`;
}

/** The keys with which the host says which side is theirs. @param {Page} page */
function drawSeats({ session }, /** @type {Listed} */ game) {
  const sides = SEATS.flatMap((seat) => {
    const link = game.seats[seat];
    if (!link) return [];
    const name = game.names[seat];
    const key = html("button", { class: "key", "data-seat": seat }, `PLAY ${seat}`);
    if (name) key.append(": ", html("bdi", {}, name));
    return onPress(key, () => {
      holdSeat(game.watch, link);
      session.openGame(link);
    });
  });
  const watch = onPress(html("button", { class: "key" }, "WATCH"), () =>
    session.openGame(game.watch),
  );
  const question = html("p", { class: "aside" }, "Which seat is yours?");
  return html("div", { class: "seats", hidden: true }, question, ...sides, watch);
}

/** @param {Page} page @param {Listed} game @param {() => void} onDeleted */
function drawRow(page, game, onDeleted) {
  const { connection, session, dialogs } = page;
  const [a, b] = SEATS.map((seat) => nameOf(game, seat));
  const own = game.isHosts ? game.link : heldLink(game.watch);
  const seats = drawSeats(page, game);
  const ask = () => set(seats, { hidden: false }).querySelector("button")?.focus();
  const open = html(
    "button",
    { class: "resume" },
    html("b", {}, html("bdi", {}, a), " – ", html("bdi", {}, b)),
    html("span", {}, summary(game)),
  );
  onPress(open, () => (own ? session.openGame(own) : ask()));
  const change = own && !game.isHosts && onPress(html("button", { class: "key" }, "SEAT"), ask);
  const remove = html("button", { class: "key", "aria-label": `Delete ${a} – ${b}` }, "DELETE");
  const row = html("li", {}, open, change, remove, seats);
  onSinglePress(remove, () => {
    if (remove.textContent === "DELETE") {
      set(remove, { "aria-label": `Really delete ${a} – ${b}` }).textContent = "REALLY?";
      return;
    }
    dialogs.attempt(async () => {
      await connection.request("delete", {}, game.link);
      const neighbour = row.nextElementSibling ?? row.previousElementSibling;
      (neighbour?.querySelector("button") ?? page.byId("start")).focus();
      row.remove();
      onDeleted();
    });
  });
  return row;
}

/** Gives the function that lists the games afresh. @param {Page} page */
export function savedGames(page) {
  const { byId, connection, dialogs } = page;
  const list = byId("saved-list");
  /** How many stored games have been read, the damaged ones too. */
  let read = 0;

  /** @param {number} skip */
  async function load(skip) {
    const { games, next, hasMore, warning } = await connection.request("saved", { skip });
    const rows = games.map((/** @type {Listed} */ game) => drawRow(page, game, () => (read -= 1)));
    read = next;
    if (!skip) list.replaceChildren();
    list.append(...rows);
    if (skip) rows[0]?.querySelector("button").focus();
    if (warning || !skip) write(set(byId("saved-warning"), { hidden: !warning }), warning);
    set(byId("saved-more"), { hidden: !hasMore });
    set(byId("saved"), { hidden: !read });
  }

  onPress(byId("saved-more"), () => dialogs.attempt(() => load(read)));
  return () => {
    set(byId("saved"), { hidden: true });
    load(0).catch((refusal) => dialogs.complain(explain(refusal)));
  };
}
