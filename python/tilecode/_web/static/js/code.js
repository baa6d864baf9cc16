/** The CODE: eight LINES of three slots. */

import { byId, fill, html, onPress, set, useArrowKeys } from "./dom.js";
import { chooseSlot, draft, handFor, isWritingTile, preview, tileToWrite } from "./hand.js";
import { canMove, history, litFrame, MOVE_OPS, SLOTS, snapshot, state } from "./state.js";
import { describeTile, drawTile } from "./tiles.js";

const rows = state.start.code.map((_, index) => {
  const slots = SLOTS.map((name) => {
    const slot = `${index + 1}.${name}`;
    const button = html("button", { "data-slot": slot, tabindex: slot === "1.if" ? 0 : -1 });
    return html(
      "div",
      { role: "gridcell" },
      onPress(button, () => chooseSlot(slot)),
    );
  });
  const number = html("div", { role: "rowheader" }, String(index + 1));
  return html("div", { role: "row", class: "line" }, number, ...slots);
});
byId("code").append(...rows);
useArrowKeys(byId("code"));

export function drawCode() {
  const { code } = snapshot();
  const { view, hand } = state;
  const lit = draft() ? null : litFrame();
  const last = history().findLast((frame) => MOVE_OPS.includes(frame.op));
  const judged = preview();
  const hinted = view?.isWriting ? hand.slot : null;
  const target = canMove() ? (handFor(view?.lesson?.move ?? "")?.slot ?? hinted) : null;

  rows.forEach((row, index) => {
    const [if_, this_, then] = code[index];
    set(row, {
      "data-lit": lit?.line === index + 1 && (lit.squares.length ? "writes" : lit.op),
      "data-would-write": Boolean(judged?.effects?.some((effect) => effect.line === index + 1)),
      title: if_ && this_ && then && `Every ${this_} beside ${if_} becomes ${then}.`,
    });
    row.querySelectorAll("button").forEach((button, column) => {
      const slot = button.dataset.slot ?? "";
      const isDraft = Boolean(draft()) && hand.isPatch && hand.slot === slot;
      const tile = isDraft ? tileToWrite(slot) : code[index][column];
      const ghost = !tile && canMove() && isWritingTile() && tileToWrite(slot);
      const isLast = `${last?.line}.${last?.slot}` === slot;
      const label = [
        `LINE ${index + 1} ${SLOTS[column].toUpperCase()}`,
        tile ? describeTile(tile) : "empty",
        isDraft && "draft",
        isLast && "last move",
      ];
      set(button, {
        "aria-label": label.filter(Boolean).join(", "),
        "data-tile": code[index][column],
        "data-draft": isDraft && (judged?.refused ? "refused" : "legal"),
        "data-target": slot === target && !isDraft,
        "data-animated": isLast && last === state.playing,
      });
      fill(button, [tile, ghost, isLast], () => [
        tile ? drawTile(tile, "new") : ghost && drawTile(ghost, "ghost"),
        isLast && html("span", { class: "last" }),
      ]);
    });
  });
}
