/** The tile in the player's hand, and the draft that it makes until COMMIT. */

import { sentence } from "../connection.js";
import { percent } from "./state.js";

/** @import {TileSet} from "../screen/tiles.js" */
/** @import {Seat} from "../types.js" */
/** @import {Playback} from "./playback.js" */
/** @import {Session} from "./session.js" */
/** @import {State} from "./state.js" */

export const NO_PATCH = "A PATCH needs an AGENT or a SUB.";

/** The parts of the hand that make a move. @param {string} move */
function partsOf(move) {
  const [, colour, shape, turn, target] = /^([AB]?)([QHXLF])(\d?)@(.+)$/.exec(move) ?? [];
  if (!shape) return null;
  const tile = { shape, turn: Number(turn) };
  if (!colour) return { ...tile, square: target, slot: null };
  return { ...tile, colour: /** @type {Seat} */ (colour), square: null, slot: target };
}

export class Hand {
  #state;
  #session;
  #playback;
  #tiles;
  /** The draft whose facts were last asked for, and in which position. */
  #judged = "";

  /**
   * @param {State} state
   * @param {Session} session
   * @param {Playback} playback
   * @param {TileSet} tiles
   */
  constructor(state, session, playback, tiles) {
    this.#state = state;
    this.#session = session;
    this.#playback = playback;
    this.#tiles = tiles;
    state.watch(() => this.#followGame());
    state.watch(() => this.#judgeDraft());
  }

  /** Empties the draft when the game moves on. What was chosen while waiting stays chosen. */
  #followGame() {
    const state = this.#state;
    const { view, hand, handFor: before } = state;
    if (!view || view.position === before?.position) return;
    const { seat } = this;
    state.handFor = { position: view.position, seat, isMine: state.isMyMove };
    state.preview = hand.square = hand.slot = null;
    hand.isPatch = view.may.patch && (!view.may.place || (hand.isPatch && !before?.isMine));
    if (seat !== before?.seat || !this.isForCode) hand.colour = seat;
    const stock = view.state.stocks[seat];
    const shape = stock[hand.shape] ? hand.shape : Object.keys(stock).find((one) => stock[one]);
    if (shape && shape !== hand.shape) Object.assign(hand, { shape, turn: 0 });
  }

  /** Asks what the draft would do: when it changes, and after a reload or a reconnection. */
  async #judgeDraft() {
    const state = this.#state;
    const move = state.isOffline ? null : this.draft;
    const asked = `${state.link} ${state.view?.position} ${move}`;
    if (asked === this.#judged) return;
    this.#judged = asked;
    const answer = move && (await this.#session.send("draft", { move }));
    if (!move || !answer || asked !== this.#judged) return;
    if (answer.refused && state.isBusy) return; // COMMIT overtook it, and has its own answer.
    const isNews = !this.preview;
    state.preview = { ...answer, move };
    const facts = state.preview?.facts?.map((fact) => fact.text).join(" ");
    if (isNews)
      state.announce(answer.refused ? sentence(answer.refused) : `Draft ${move}. ${facts}`);
    state.changed();
  }

  /** Whose hand it is. */
  get seat() {
    return this.#state.mySeat ?? this.#state.view?.mover ?? "A";
  }

  /** Whether the tile is bound for a slot, and so may be of either colour. */
  get isForCode() {
    return Boolean(this.#state.view?.isWriting) || this.#state.hand.isPatch;
  }

  get mayChooseColour() {
    return this.isForCode || Boolean(this.#state.view?.may.patch);
  }

  /** A PLACE is in the mover's colour, and leaves a PATCH's draft its own. */
  get colour() {
    return this.isForCode ? this.#state.hand.colour : this.seat;
  }

  /** The tile as it is held, such as "AL2". */
  get tile() {
    const { shape, turn } = this.#state.hand;
    return `${this.colour}${shape}${turn}`;
  }

  /** The tile as it would go in a slot: only a THEN is turned. @param {string} slot */
  tileFor(slot) {
    return slot.endsWith("then") ? this.tile : this.tile.slice(0, 2);
  }

  /** The draft as a move's text. */
  get draft() {
    const { view, hand, canMove } = this.#state;
    if (!canMove) return null;
    if (view?.may.pass) return "pass";
    if (hand.isPatch) return hand.slot && `${this.tileFor(hand.slot)}@${hand.slot}`;
    return hand.square && `${hand.shape}${hand.turn}@${hand.square}`;
  }

  /** What the present draft would do, once that is known. */
  get preview() {
    const { preview } = this.#state;
    return preview?.move === this.draft ? preview : null;
  }

  /** The parts of the move that the guided game asks for now. */
  get lesson() {
    const { canMove, game } = this.#state;
    return canMove ? partsOf(game.lesson?.move ?? "") : null;
  }

  get canCommit() {
    return Boolean(this.draft) && !this.preview?.refused && !this.#state.isBusy;
  }

  /** @param {Partial<State["hand"]>} changes */
  #change(changes) {
    const state = this.#state;
    Object.assign(state.hand, changes);
    state.notice = null;
    state.changed();
  }

  /** Whether the player can move, once any animation is cut short. If not, it says why. */
  #getReady() {
    const state = this.#state;
    const { view, isLookingBack, isStepping } = state;
    if (!view) return false;
    if (state.isMyMove && !isLookingBack && !isStepping) this.#playback.catchUp();
    if (state.canMove) return true;
    let why = view.seats.length ? `It is ${view.mover}'s move.` : "You are watching this game.";
    if (view.result) why = view.puzzle ? "This puzzle has had its move." : "The game is over.";
    if (isStepping && !state.isNow && state.isMyMove)
      why = "In step mode, press ▶ until the move is yours.";
    if (isLookingBack) why = "You are looking back. Press LIVE to return to the game.";
    state.notify(why);
    return false;
  }

  /** @param {Partial<State["hand"]>} changes */
  #changeTile(changes) {
    this.#change(changes);
    this.#state.announce(`Holding ${this.#tiles.describe(this.tile)}.`);
  }

  /** @param {number} turn */
  chooseTurn(turn) {
    this.#changeTile({ turn });
  }

  turnTile(by = 1) {
    const { shape, turn } = this.#state.hand;
    const turns = this.#tiles.turnsOf(shape);
    this.chooseTurn((turn + turns + by) % turns);
  }

  /** Choosing the shape that is already in hand leaves it as it is. @param {string} shape */
  chooseShape(shape) {
    const { hand } = this.#state;
    this.#changeTile({ shape, turn: shape === hand.shape ? hand.turn : 0 });
  }

  /** Only a PATCH can be in the other player's colour, so choosing that colour begins one. */
  chooseColour(/** @type {Seat} */ colour) {
    if (!this.mayChooseColour) return;
    const beginsPatch = !this.isForCode && colour !== this.seat;
    this.#changeTile(beginsPatch ? { colour, isPatch: true } : { colour });
  }

  /** @param {boolean} isPatch */
  chooseKind(isPatch) {
    if (this.#getReady() && !this.#state.view?.isWriting && this.#allows(isPatch)) {
      this.#change({ isPatch });
    }
  }

  /** Whether this kind of move can be made. If not, it says why. @param {boolean} isPatch */
  #allows(isPatch) {
    if (this.#state.view?.may[isPatch ? "patch" : "place"]) return true;
    this.#state.notify(isPatch ? NO_PATCH : "The BOARD is full, so no tile can be placed.");
    return false;
  }

  /** A second click on the draft turns it. @param {string} square */
  chooseSquare(square) {
    if (!this.#getReady()) return;
    const { view, hand } = this.#state;
    if (view?.isWriting) this.#pick(`${hand.shape}${hand.turn}@${square}`);
    else if (hand.square === square && !hand.isPatch) this.turnTile();
    else if (this.#allows(false)) this.#change({ square, isPatch: false });
  }

  /** @param {string} slot */
  chooseSlot(slot) {
    if (!this.#getReady()) return;
    if (this.#state.view?.isWriting) this.#pick(`${this.tileFor(slot)}@${slot}`);
    else if (this.#allows(true)) this.#change({ slot, isPatch: true, colour: this.colour });
  }

  clearDraft() {
    const may = this.#state.view?.may;
    const isPatch = Boolean(may?.patch && !may.place);
    this.#change({ square: null, slot: null, isPatch, colour: this.seat });
  }

  /** A pick is made at once, unless it is refused. @param {string} move */
  async #pick(move) {
    const ply = this.#state.view?.ply;
    const answer = await this.#session.act("draft", { move });
    if (answer?.refused) this.#state.notify(sentence(answer.refused));
    else if (answer) await this.#submit(move, ply);
  }

  /** @param {string} move */
  async #submit(move, ply = this.#state.view?.ply) {
    const state = this.#state;
    const count = state.frames.length;
    const answer = await this.#session.act("move", { move, ply });
    if (answer && state.isStepping && state.cursor === count) this.#playback.stepForward();
  }

  commit() {
    if (this.draft && this.canCommit) this.#submit(this.draft);
  }

  async fillPicks() {
    if (!(await this.#session.act("fill")) || !this.#state.isStepping) return;
    this.#playback.catchUp();
    this.#state.changed();
  }

  /** Makes the machine's choice the draft. The player may move or UNDO while it is sought. */
  async hint() {
    const state = this.#state;
    if (state.isHinting || !this.#getReady()) return;
    const { link, view } = state;
    const held = JSON.stringify(state.hand);
    Object.assign(state, { isHinting: true, notice: null });
    state.changed();
    const answer = await this.#session.send("hint");
    if (state.link !== link) return;
    state.isHinting = false;
    if (answer?.text) return state.notify(answer.text, false);
    if (!answer?.move || state.view?.position !== view?.position) return state.changed();
    const isOwn = JSON.stringify(state.hand) !== held; // The player has chosen meanwhile.
    const parts = !isOwn && partsOf(answer.move);
    if (parts) this.#change({ ...parts, isPatch: Boolean(parts.slot) && !view?.isWriting });
    const chance = `, with a ${percent(answer.chance)} chance of winning`;
    const use = view?.isWriting ? "Click the marked slot to pick it." : "COMMIT plays it.";
    const next = isOwn ? "Your own choice stays; HINT replaces it." : use;
    state.notify(`Hint: ${answer.move}${answer.chance === null ? "" : chance}. ${next}`, false);
  }
}
