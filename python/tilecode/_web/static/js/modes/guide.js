/** The mode of the guided game, in which a lesson says what to do. */

import { Game } from "./game.js";

/** @import {Hand} from "../game/hand.js" */
/** @import {View} from "../types.js" */

export class Guide extends Game {
  hasPrimer = false;

  get resultKeys() {
    return ["after-guide", "to-review"];
  }

  get hasUndo() {
    return false;
  }

  get lesson() {
    return this.state.view?.lesson ?? null;
  }

  /** @param {View} view @param {Hand} hand */
  instruction(view, hand) {
    return this.lesson?.task ?? super.instruction(view, hand);
  }

  /** A phone's lesson has room only for its task, so the display tells its story. */
  phoneAdvice(/** @type {View} */ view, /** @type {Hand} */ hand) {
    const isDue = this.state.canMove || view.result;
    return (isDue && this.lesson?.story) || this.advice(view, hand);
  }
}
