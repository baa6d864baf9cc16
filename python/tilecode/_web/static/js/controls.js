/** The keys under the TILES: the hand, the draft's facts, COMMIT, and the result. */

import { sentence } from "./api.js";
import { byId, fill, html, onPress, revealBoard, set, write } from "./dom.js";
import * as hand from "./hand.js";
import { openNewGame } from "./new-game.js";
import { openReview } from "./review.js";
import { openSend } from "./send.js";
import { act, openGame } from "./session.js";
import {
  canMove,
  changed,
  isLookingBack,
  isMyMove,
  mySeat,
  result,
  SEATS,
  state,
} from "./state.js";
import { describeTile, drawTile, illustrated, turnsOf } from "./tiles.js";

const turns = [0, 1, 2, 3].map((turn) =>
  onPress(html("button", { "data-turn": turn }), () => hand.chooseTurn(turn)),
);
const colours = SEATS.map((seat) =>
  onPress(html("button", { "data-colour": seat }), () => hand.chooseColour(seat)),
);
byId("turns").append(...turns);
byId("colours").append(...colours);

onPress(byId("place"), () => hand.chooseKind(false));
onPress(byId("patch"), () => hand.chooseKind(true));
onPress(byId("commit"), hand.commit);
onPress(byId("fill"), hand.fillPicks);
onPress(byId("hint"), hand.hint);
onPress(byId("undo"), () => act("undo").then(revealBoard));
onPress(byId("send-move"), openSend);
onPress(byId("to-review"), openReview);
onPress(byId("after-guide"), openNewGame);
onPress(byId("retry"), () => {
  Object.assign(state, { isStalled: false, notice: null });
  changed();
});
onPress(byId("rematch"), async () => {
  const link = state.view?.rematch ?? (await act("rematch"))?.link;
  if (link) openGame(link);
});

function drawHand() {
  const { shape, turn, colour } = state.hand;
  const isWriting = hand.isWritingTile();
  const owner = isWriting ? colour : hand.tileToPlace()[0];
  turns.forEach((button, index) => {
    const hidden = index >= turnsOf(shape);
    const tile = `${owner}${shape}${hidden ? 0 : index}`;
    set(button, { hidden, "aria-pressed": index === turn, "aria-label": describeTile(tile) });
    fill(button, tile, () => [drawTile(tile)]);
  });
  colours.forEach((button, index) => {
    const tile = `${SEATS[index]}${shape}${turn}`;
    set(button, {
      "aria-pressed": SEATS[index] === owner,
      "aria-label": `${SEATS[index]}'s colour`,
      "aria-disabled": !isWriting,
    });
    fill(button, tile, () => [drawTile(tile)]);
  });
}

function drawFacts() {
  // The last draft's facts stay until the next one's arrive, so that the list does not flicker.
  const judged = hand.draft() ? state.preview : null;
  const refusal = judged?.refused && [{ op: "REFUSED", text: sentence(judged.refused) }];
  const facts = refusal || (judged?.facts ?? []);
  fill(byId("facts"), facts, () =>
    facts.map(({ op, text }) => html("li", { "data-op": op }, ...illustrated(text))),
  );
}

function drawResult() {
  const { view } = state;
  const ending = result();
  set(byId("result"), { hidden: !ending || Boolean(state.refutation) });
  if (!view || !ending) return;
  const { winner, why } = ending;
  const headline = !winner ? "DRAW" : winner === mySeat() ? "YOU WIN" : `${winner} WINS`;
  set(byId("result"), { class: `of-${winner}`, "data-past": isLookingBack() });
  write(byId("headline"), headline);
  write(byId("why"), why);
  set(byId("rematch"), { hidden: view.mode === "guide" || (view.isWatcher && !view.rematch) });
  set(byId("after-guide"), { hidden: view.mode !== "guide" });
  write(byId("rematch"), view.rematch ? "JOIN REMATCH" : "REMATCH");
}

export function drawControls() {
  const { view, isBusy } = state;
  const isPlaying = Boolean(view?.seats.length) && !result();
  const isWriting = Boolean(view?.isWriting);
  const isPatch = state.hand.isPatch;
  set(byId("hand"), { hidden: !isPlaying });
  set(byId("move-keys"), { hidden: !isPlaying || isWriting });
  set(byId("place"), { "aria-pressed": !isPatch, "aria-disabled": !canMove() });
  set(byId("patch"), {
    "aria-pressed": isPatch,
    "aria-disabled": !canMove() || !view?.may.patch,
    title: view?.may.patch ? "Change one slot of the CODE (P)" : "A PATCH needs an AGENT or a SUB",
  });
  set(byId("commit"), { "aria-disabled": !hand.canCommit() });
  write(byId("commit"), view?.may.pass && canMove() ? "PASS" : "COMMIT");
  set(byId("fill"), { hidden: !view?.may.fill, "aria-disabled": isBusy });
  const whose = view?.mode === "friend" || view?.mode === "code" ? "MY PICKS" : "THE REST";
  write(byId("fill"), `FILL ${whose} AT RANDOM`);
  set(byId("hint"), {
    hidden: !isPlaying || !view?.may.hint,
    "aria-disabled": !isMyMove() || isBusy,
  });
  set(byId("undo"), {
    hidden: view?.isWatcher || (view?.mode !== "machine" && view?.mode !== "screen"),
    "aria-disabled": !view?.may.undo || isBusy,
  });
  set(byId("resign"), { hidden: !isPlaying });
  set(byId("retry"), { hidden: !state.isStalled || !view?.mover });
  set(byId("send-move"), { hidden: view?.mode !== "code" || view.isWatcher || isMyMove() });
  drawHand();
  drawFacts();
  drawResult();
}
