/** The mode of an analysis board, on which moves are tried for either side. */

import { Game } from "./game.js";

/** @import {Hand} from "../game/hand.js" */
/** @import {Branch, Lines, View} from "../types.js" */

export class Board extends Game {
  hasPrimer = false;
  hasResign = false;
  hasReview = false;

  get heading() {
    const heading = super.heading;
    return this.isNow ? `ANALYSIS: ${heading}` : heading;
  }

  get resultKeys() {
    return [];
  }

  get hasUndo() {
    return false;
  }

  get path() {
    return this.state.view?.path ?? [];
  }

  /** The machine's lines, if they are for the position that is shown. @returns {Lines | null} */
  get lines() {
    const { lines, view } = this.state;
    return lines?.position === view?.position ? lines : null;
  }

  /** The moves that the tree has after a path: the main one first. @param {string[]} path */
  movesAfter(path) {
    /** @param {Branch[]} line @returns {Branch[][]} */
    const choices = (line) => (line.length ? [line, ...line[0].sides.flatMap(choices)] : []);
    let line = this.state.view?.tree ?? [];
    for (const move of path)
      line =
        choices(line)
          .find(([first]) => first.move === move)
          ?.slice(1) ?? [];
    return choices(line).map(([first]) => first.move);
  }

  /** @param {View} view @param {Hand} hand */
  instruction(view, hand) {
    return hand.draft ? super.instruction(view, hand) : `Try a move for ${view.mover}, or a line.`;
  }
}
