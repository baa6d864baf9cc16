/** Each player's card: name, points, SUBs and TILES. */

import { byId, fill, html, onPress, set, write } from "./dom.js";
import { chooseShape, handFor } from "./hand.js";
import { canMove, counted, isNow, mySeat, SEATS, snapshot, state } from "./state.js";
import { drawTile, SHAPES } from "./tiles.js";

/** @import {Seat} from "./types.js" */

/** The name is isolated, so that one written from right to left moves nothing beside it. */
function drawName(/** @type {Seat} */ seat) {
  const name = state.view?.players[seat].name;
  const mine = mySeat();
  if (!name) return [mine === seat ? "You" : mine ? "Your friend" : `Player ${seat}`];
  return [html("bdi", { title: name }, name), mine === seat && html("small", {}, " (you)")];
}

const cards = SEATS.map((seat) => {
  const name = html("span", { class: "name" });
  const facts = html("span", { class: "facts" });
  const points = html("span", { class: "points" });
  const tiles = SHAPES.map((shape) =>
    onPress(html("button", { "data-shape": shape }), () => chooseShape(shape)),
  );
  const card = html(
    "section",
    { class: `player of-${seat}`, id: `player-${seat}`, "aria-label": `Player ${seat}` },
    html("header", {}, html("b", { class: "seat" }, seat), name, facts, points),
    html("div", { class: "stock", role: "group", "aria-label": `${seat}'s TILES` }, ...tiles),
  );
  byId("players").append(card);
  return { seat, card, name, facts, points, tiles };
});

export function drawPlayers() {
  const shown = snapshot();
  const { view, hand } = state;
  const wanted = canMove() ? handFor(view?.lesson?.move ?? "")?.shape : null;
  for (const { seat, card, name, facts, points, tiles } of cards) {
    const seats = view?.result ? [] : (view?.seats ?? []);
    const isMine = seats.includes(seat) && (seats.length === 1 || view?.mover === seat);
    const isAway = view?.mode === "friend" && !view.players[seat].isPresent;
    const picks = shown.picksLeft[seat];
    const count = picks ? `${counted(picks, "pick")} left` : counted(shown.subs[seat], "SUB");
    set(card, { "data-to-move": isNow() && view?.mover === seat });
    fill(name, [view?.players[seat].name, view?.seats], () => drawName(seat));
    write(facts, isAway ? `${count} · away` : count);
    fill(points, shown.points[seat], () => [
      String(shown.points[seat]),
      html("small", {}, shown.points[seat] === 1 ? " point" : " points"),
    ]);
    tiles.forEach((button, index) => {
      const shape = SHAPES[index];
      const left = shown.stocks[seat][shape];
      const isHeld = isMine && hand.shape === shape;
      set(button, {
        "aria-label": `${shape}, ${left} left`,
        "aria-pressed": isMine ? isHeld : null,
        "aria-disabled": !isMine || !left,
        tabindex: isMine ? 0 : -1,
        "data-empty": !left,
        "data-target": isMine && wanted === shape && !isHeld,
      });
      fill(button, left, () => [
        drawTile(seat + shape),
        html("span", {}, shape, html("b", {}, String(left))),
      ]);
    });
  }
}
