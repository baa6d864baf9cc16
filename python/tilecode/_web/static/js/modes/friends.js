/** The modes of a game between two friends, each at their own page. */

import { isMove } from "../game/frames.js";
import { Game } from "./game.js";

/** @import {Hand} from "../game/hand.js" */
/** @import {Seat, View} from "../types.js" */

class FriendsGame extends Game {
  filled = "MY PICKS";

  get hasUndo() {
    return false;
  }
}

export class LiveGame extends FriendsGame {
  get absent() {
    const players = Object.entries(this.state.view?.players ?? {});
    return players.flatMap(([seat, { isPresent }]) =>
      isPresent ? [] : /** @type {Seat} */ (seat),
    );
  }

  /** @param {View} view */
  waiting(view) {
    if (view.isWatcher || !view.mover) return super.waiting(view);
    if (view.players[view.mover].isPresent) return "Waiting for your friend.";
    const advice = view.links.friend
      ? "SEND THIS TO YOUR FRIEND has their link"
      : "The game is saved";
    return `Your friend is not here. ${advice}.`;
  }
}

export class GameByCode extends FriendsGame {
  get mustSend() {
    const { view, frames, mySeat, isMyMove } = this.state;
    if (!view || !mySeat) return false;
    if (!view.result) return !isMyMove;
    // The friend has seen the end only if it was their own doing.
    if (view.isConceded) return view.result.winner !== mySeat;
    return frames.findLast(isMove)?.player === mySeat;
  }

  /** @param {View} view @param {Hand} hand */
  advice(view, hand) {
    if (view.result && this.mustSend)
      return "SEND THE GAME, so that your friend sees how it ended.";
    return super.advice(view, hand);
  }

  /** The game is opened after a pause, so this first says what the friend did. */
  instruction(/** @type {View} */ view, /** @type {Hand} */ hand) {
    const { lastMove, hand: held } = this.state;
    const recap = lastMove && !hand.draft && !held.isPatch ? `${lastMove.text} ` : "";
    return recap + super.instruction(view, hand);
  }

  /** @param {View} view */
  waiting(view) {
    if (view.isWatcher) return super.waiting(view);
    return "Send the game to your friend, and open their reply.";
  }
}
