/** The mode of a game that is played at this page: against the machine, or at one screen. */

/** @import {Hand} from "../game/hand.js" */
/** @import {State} from "../game/state.js" */
/** @import {Frame, Lesson, Seat, View} from "../types.js" */

/**
 * @typedef {object} Mode What the BOARD shows, and how ◀ and ▶ move through it.
 * @property {Frame[]} history The frames that lead to what is shown.
 * @property {boolean} isNow Whether that is the game as it is now.
 * @property {boolean} isLookingBack Whether LIVE is needed to return to the game.
 * @property {string} heading The display's first words.
 * @property {View["result"]} result The result to show.
 * @property {boolean} hasNext
 * @property {boolean} hasPrevious
 * @property {() => Frame | null} stepForward Gives the next frame, unless it has yet to execute.
 * @property {() => void} stepBack
 * @property {() => Frame | null} runOn Gives a frame that the mode shows next by itself.
 */

/** Other kinds of game extend it. @implements {Mode} */
export class Game {
  /** Whose picks FILL makes. */
  filled = "THE REST";
  hasPrimer = true;
  hasResign = true;
  hasReview = true;
  /** Whether its link can be opened again later. */
  isSaved = true;
  sendDialog = "send";

  /** @param {State} state */
  constructor(state) {
    this.state = state;
  }

  get history() {
    return this.state.frames.slice(0, this.state.cursor);
  }

  get isNow() {
    return !this.hasNext;
  }

  get isLookingBack() {
    return this.state.cursor < this.state.live;
  }

  get heading() {
    const { view, isStepping, canMove, mySeat } = this.state;
    if (!view) return this.state.isOpening ? "OPENING" : "READY";
    if (this.isLookingBack) return "LOOKING BACK";
    if (!this.isNow) return isStepping ? "PRESS ▶" : "RUNNING";
    if (this.result) return "GAME OVER";
    const whose = canMove && mySeat ? "YOUR" : `${view.mover}'S`;
    return `${whose} ${view.isWriting ? "PICK" : "MOVE"}`;
  }

  get result() {
    return this.state.result;
  }

  /** What follows the # of the address that opens it. */
  get address() {
    return `game=${this.state.link}`;
  }

  get headline() {
    const winner = this.result?.winner;
    return !winner ? "DRAW" : winner === this.state.mySeat ? "YOU WIN" : `${winner} WINS`;
  }

  /** The ids of the keys under the result. @returns {string[]} */
  get resultKeys() {
    const { view } = this.state;
    return [...(view?.isWatcher && !view.rematch ? [] : ["rematch"]), "to-review"];
  }

  get hasNext() {
    return this.state.cursor < this.state.frames.length;
  }

  get hasPrevious() {
    return this.state.cursor > 0;
  }

  stepForward() {
    return this.isLookingBack ? this.state.frames[this.state.cursor++] : null;
  }

  stepBack() {
    this.state.cursor -= 1;
  }

  runOn() {
    return null;
  }

  get hasUndo() {
    return Boolean(this.state.view?.seats.length);
  }

  /** Whether the game goes on only once the player has sent it. */
  get mustSend() {
    return false;
  }

  /** @returns {Lesson | null} */
  get lesson() {
    return null;
  }

  /** The seats whose players have left. @returns {Seat[]} */
  get absent() {
    return [];
  }

  /** What the display says while nothing runs. @param {View} view @param {Hand} hand */
  advice(view, hand) {
    if (view.result) return view.result.why;
    return this.state.canMove ? this.instruction(view, hand) : this.waiting(view);
  }

  /** As `advice`, where the display is all the room that there is. @param {View} view */
  phoneAdvice(view, /** @type {Hand} */ hand) {
    return this.advice(view, hand);
  }

  /** @param {View} view @param {Hand} hand */
  instruction(view, hand) {
    if (view.may.pass) return "You have no move, and must PASS.";
    if (hand.draft) return "This is a draft. Change it, or COMMIT.";
    if (view.isWriting) return "Write the CODE: choose a shape and a colour, then an empty slot.";
    const full = view.may.place ? "" : "The BOARD is full. ";
    if (hand.isForCode) return `${full}Choose a shape and a colour, then the slot to PATCH.`;
    const patch = view.may.patch ? " Or PATCH the CODE." : "";
    return `Choose a tile, turn it, and click an empty square.${patch}`;
  }

  /** @param {View} view @returns {string} */
  waiting(view) {
    const { isMachinesMove, isStepping, isAsking } = this.state;
    if (!isMachinesMove) return `Waiting for ${view.mover}.`;
    // The machine moves only when a player's page asks it to.
    const isLeft = !Object.values(view.players).some(({ isPresent }) => isPresent);
    if (view.isWatcher && isLeft)
      return "The game is paused until whoever started it opens it again.";
    const isHeld = isStepping && !isAsking && !view.isWatcher;
    return isHeld ? "Press ▶ for the machine's move." : "The machine is thinking…";
  }
}
