/** The keys under the TILES: the hand, the draft's facts, COMMIT, and the result. */

import { sentence } from "../connection.js";
import { fill, html, onPress, onSinglePress, set, write } from "../dom.js";
import { NO_PATCH } from "../game/hand.js";
import { SEATS } from "../game/state.js";

/** @import {Page} from "../page.js" */

/** @param {Page} page */
function mountHand({ byId, state, hand, tiles }) {
  const turns = [0, 1, 2, 3].map((turn) =>
    onPress(html("button", { "data-turn": turn }), () => hand.chooseTurn(turn)),
  );
  const colours = SEATS.map((seat) =>
    onPress(html("button", { "data-colour": seat }), () => hand.chooseColour(seat)),
  );
  byId("turns").append(...turns);
  byId("colours").append(...colours);

  state.watch(() => {
    const { shape, turn } = state.hand;
    const owner = hand.tile[0];
    turns.forEach((button, index) => {
      const hidden = index >= tiles.turnsOf(shape);
      const tile = `${owner}${shape}${hidden ? 0 : index}`;
      set(button, { hidden, "aria-pressed": index === turn, "aria-label": tiles.describe(tile) });
      fill(button, tile, () => [tiles.draw(tile)]);
    });
    colours.forEach((button, index) => {
      const tile = `${SEATS[index]}${shape}${turn}`;
      set(button, {
        "aria-pressed": SEATS[index] === owner,
        "aria-label": `${SEATS[index]}'s colour`,
        "aria-disabled": !hand.mayChooseColour,
      });
      fill(button, tile, () => [tiles.draw(tile)]);
    });
  });
}

/** @param {Page} page */
function drawFacts({ byId, state, hand, tiles }) {
  // The last draft's facts stay until the next one's arrive, so that the list does not flicker.
  const judged = hand.draft && (!state.isOffline || hand.preview) ? state.preview : null;
  const refusal = judged?.refused && [{ op: "REFUSED", text: sentence(judged.refused) }];
  const facts = refusal || (judged?.facts ?? []);
  fill(byId("facts"), facts, () =>
    facts.map(({ op, text }) => html("li", { "data-op": op }, ...tiles.illustrate(text))),
  );
}

/** @param {Page} page */
function drawResult({ byId, state }) {
  const { view, game } = state;
  const { result } = state.mode;
  set(byId("result"), { hidden: !result });
  if (!view || !result) return;
  const { winner, why } = result;
  set(byId("result"), { class: `of-${winner}`, "data-past": state.isLookingBack });
  write(byId("headline"), game.headline);
  write(byId("why"), why);
  for (const key of byId("result").querySelectorAll("button")) {
    set(key, { hidden: !game.resultKeys.includes(key.id) });
  }
  byId("next-puzzle").classList.toggle("go", !game.resultKeys.includes("again"));
  byId("rematch").classList.toggle("go", !game.mustSend);
  write(byId("rematch"), view.rematch ? "JOIN REMATCH" : "REMATCH");
}

/** @param {Page} page */
function drawKeys({ byId, state, hand }) {
  const { view, game, canMove } = state;
  const isPlaying = Boolean(view?.seats.length) && !state.result;
  const isHeldUp = state.isBusy || state.isLookingBack;
  const { isPatch } = state.hand;
  set(byId("hand"), { hidden: !isPlaying });
  set(byId("move-keys"), { hidden: !isPlaying || view?.isWriting });
  set(byId("place"), { "aria-pressed": !isPatch, "aria-disabled": !canMove || !view?.may.place });
  set(byId("patch"), {
    "aria-pressed": isPatch,
    "aria-disabled": !canMove || !view?.may.patch,
    title: view?.may.patch ? "Change one slot of the CODE (P)" : NO_PATCH,
  });
  set(byId("commit"), { "aria-disabled": !hand.canCommit, "aria-busy": state.isSlow });
  write(byId("commit"), view?.may.pass && canMove ? "PASS" : "COMMIT");
  set(byId("fill"), { hidden: !view?.may.fill, "aria-disabled": isHeldUp });
  write(byId("filled"), game.filled);
  set(byId("hint"), {
    hidden: !isPlaying || !view?.may.hint,
    "aria-disabled": !state.isMyMove || state.isHinting || isHeldUp,
  });
  set(byId("undo"), {
    hidden: !game.hasUndo,
    "aria-disabled": !view?.may.undo || isHeldUp,
  });
  set(byId("resign"), { hidden: !isPlaying || !game.hasResign });
  set(byId("retry"), { hidden: !state.isStalled || !view?.mover });
  set(byId("send-move"), { hidden: !game.mustSend });
}

/** @param {Page} page */
export function mountControls(page) {
  const { byId, state, session, hand, dialogs } = page;
  mountHand(page);
  onPress(byId("place"), () => hand.chooseKind(false));
  onPress(byId("patch"), () => hand.chooseKind(true));
  onPress(byId("commit"), () => hand.commit());
  onPress(byId("fill"), () => hand.fillPicks());
  onPress(byId("hint"), () => hand.hint());
  onSinglePress(byId("undo"), () => session.act("undo"));
  onPress(byId("send-move"), () => dialogs.show("send"));
  onPress(byId("after-guide"), () => dialogs.show("new"));
  onPress(byId("retry"), () => {
    Object.assign(state, { isStalled: false, notice: null });
    state.changed();
  });
  onSinglePress(byId("rematch"), () => session.rematch());
  for (const draw of [drawKeys, drawFacts, drawResult]) state.watch(() => draw(page));
}
