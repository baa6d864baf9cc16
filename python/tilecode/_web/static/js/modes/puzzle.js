/** The mode of a puzzle: one move, and then what follows from it. */

import { Game } from "./game.js";

/** @import {Hand} from "../game/hand.js" */
/** @import {View} from "../types.js" */

export class Puzzle extends Game {
  hasPrimer = false;
  hasResign = false;
  hasReview = false;
  isSaved = false;
  sendDialog = "puzzles";

  get #isSolved() {
    return Boolean(this.state.view?.puzzle?.isSolved);
  }

  get address() {
    return `puzzle=${this.state.view?.puzzle?.token}`;
  }

  get heading() {
    if (!this.isNow) return super.heading;
    return this.result ? this.headline : `PUZZLE: YOU ARE ${this.state.mySeat}`;
  }

  get headline() {
    return this.#isSolved ? "SOLVED" : "NOT THAT";
  }

  get resultKeys() {
    return this.#isSolved ? ["next-puzzle", "to-board"] : ["again", "next-puzzle"];
  }

  get hasUndo() {
    return false;
  }

  /** @param {View} view @param {Hand} hand */
  instruction(view, hand) {
    if (hand.draft) return super.instruction(view, hand);
    if (view.puzzle?.themes.includes("mistake")) return "Find a better move than the game's.";
    return "Find the one idea that wins or saves the game, and COMMIT it.";
  }
}
