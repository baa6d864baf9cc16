/** Each player's card: name, points, SUBs and TILES. */

import { fill, html, onPress, set, write } from "../dom.js";
import { counted, SEATS } from "../game/state.js";

/** @import {State} from "../game/state.js" */
/** @import {Page} from "../page.js" */
/** @import {Seat} from "../types.js" */

/**
 * The name is isolated, so that one written from right to left moves nothing beside it.
 * @param {State} state
 * @param {Seat} seat
 */
function drawName({ view, mySeat }, seat) {
  const { name, playedBy, isPerson } = view?.players[seat] ?? {};
  if (!name) return [mySeat === seat ? "You" : mySeat ? "Your friend" : `Player ${seat}`];
  const who = mySeat === seat ? "you" : playedBy;
  // Where the card is narrow, a machine is known by its level alone.
  const [, long, short] = (!isPerson && /^(Machine, )(.*)/.exec(name)) || ["", "", name];
  const words = [long && html("span", { class: "long" }, long), short];
  return [html("bdi", { title: name }, ...words), who && html("small", {}, ` (${who})`)];
}

/** @param {Page} page @param {Seat} seat */
function mountCard({ byId, state, hand, tiles }, seat) {
  const name = html("span", { class: "name" });
  const facts = html("span", { class: "facts" });
  const points = html("span", { class: "points" });
  const buttons = tiles.shapes.map((shape) =>
    onPress(html("button", { "data-shape": shape }), () => hand.chooseShape(shape)),
  );
  const card = html(
    "section",
    { class: `player of-${seat}`, id: `player-${seat}`, "aria-label": `Player ${seat}` },
    html("header", {}, html("b", { class: "seat" }, seat), name, facts, points),
    html("div", { class: "stock", role: "group", "aria-label": `${seat}'s TILES` }, ...buttons),
  );
  byId("players").append(card);

  state.watch(() => {
    const { view, snapshot: shown } = state;
    const isMine = Boolean(view?.seats.length) && !view?.result && hand.seat === seat;
    const isAway = state.game.absent.includes(seat);
    const picks = shown.picksLeft[seat];
    const count = picks ? `${counted(picks, "pick")} left` : counted(shown.subs[seat], "SUB");
    set(card, { "data-to-move": state.isNow && view?.mover === seat, "data-holds": isMine });
    fill(name, [view?.players[seat], view?.seats], () => drawName(state, seat));
    write(facts, isAway ? `${count} · away` : count);
    fill(points, shown.points[seat], () => [
      String(shown.points[seat]),
      html("small", {}, shown.points[seat] === 1 ? " point" : " points"),
    ]);
    buttons.forEach((button, index) => {
      const shape = tiles.shapes[index];
      const left = shown.stocks[seat][shape];
      const isHeld = isMine && state.hand.shape === shape;
      set(button, {
        "aria-label": `${shape}, ${left} left`,
        "aria-pressed": isMine ? isHeld : null,
        "aria-disabled": !isMine || !left,
        tabindex: isMine ? 0 : -1,
        "data-empty": !left,
        "data-target": isMine && hand.lesson?.shape === shape && !isHeld,
      });
      fill(button, left, () => [
        tiles.draw(seat + shape),
        html("span", {}, shape, html("b", {}, String(left))),
      ]);
    });
  });
}

/** @param {Page} page */
export function mountPlayers(page) {
  for (const seat of SEATS) mountCard(page, seat);
}
