/** The tile in the player's hand, and the draft that it makes until COMMIT. */

import { sentence } from "./api.js";
import { announce, revealBoard } from "./dom.js";
import { catchUp, stepForward } from "./playback.js";
import { act, send } from "./session.js";
import {
  canMove,
  changed,
  isLookingBack,
  isMyMove,
  isNow,
  mySeat,
  notify,
  state,
} from "./state.js";
import { describeTile, turnsOf } from "./tiles.js";

/** @import {Seat} from "./types.js" */

/** Which position the hand was last made ready for. */
let readyFor = "";

/** Empties the draft whenever a new move is due. It is called after every change. */
export function readyHand() {
  const { view, hand } = state;
  const now = `${state.link} ${view?.ply} ${view?.mover}`;
  if (now === readyFor || !view) return;
  readyFor = now;
  Object.assign(hand, { square: null, slot: null, isPatch: false });
  state.preview = null;
  hand.colour = mySeat() ?? view.mover ?? hand.colour;
  if (!view.mover || !isMyMove()) return;
  const stock = view.state.stocks[view.mover];
  const shape = stock[hand.shape] ? hand.shape : Object.keys(stock).find((one) => stock[one]);
  if (shape && shape !== hand.shape) Object.assign(hand, { shape, turn: 0 });
}

/** The hand's tile as it would go on the BOARD. */
export function tileToPlace() {
  const { view, hand } = state;
  const seat = mySeat() ?? view?.mover ?? "A";
  return `${seat}${hand.shape}${hand.turn}`;
}

/** The hand's tile as it would go in a slot. @param {string} slot */
export function tileToWrite(slot) {
  const { colour, shape, turn } = state.hand;
  return `${colour}${shape}${slot.endsWith("then") ? turn : ""}`;
}

export const isWritingTile = () => Boolean(state.view?.isWriting) || state.hand.isPatch;

/** The draft as a move's text. */
export function draft() {
  const { view, hand } = state;
  if (!canMove()) return null;
  if (view?.may.pass) return "pass";
  if (hand.isPatch) return hand.slot && `${tileToWrite(hand.slot)}@${hand.slot}`;
  return hand.square && `${hand.shape}${hand.turn}@${hand.square}`;
}

/** The server's word on the present draft, once it has come. */
export const preview = () => (state.preview?.move === draft() ? state.preview : null);

export const canCommit = () => Boolean(draft()) && !preview()?.refused && !state.isBusy;

/** @param {Partial<typeof state.hand>} changes */
async function change(changes) {
  Object.assign(state.hand, changes);
  state.notice = null;
  changed();
  const move = draft();
  const answer = move && (await send("draft", { move }));
  if (!move || !answer || move !== draft()) return;
  state.preview = { ...answer, move };
  changed();
  const facts = state.preview?.facts?.map((fact) => fact.text).join(" ");
  if (!answer.refused) announce(`Draft ${move}. ${facts}`);
}

/** Whether the player can move, once any animation is cut short. If not, it says why. */
function getReady() {
  const { view } = state;
  if (!view) return false;
  if (isMyMove() && !isLookingBack() && !state.isStepping) catchUp();
  if (canMove()) return true;
  if (isLookingBack()) notify("You are looking back. Press LIVE to return to the game.");
  else if (!isNow() && state.isStepping) notify("In step mode, press ▶ until the move is yours.");
  else if (view.result) notify("The game is over.");
  else notify(view.seats.length ? `It is ${view.mover}'s move.` : "You are watching this game.");
  return false;
}

/** @param {Partial<typeof state.hand>} changes */
function changeTile(changes) {
  change(changes);
  const tile = isWritingTile() ? tileToWrite("then") : tileToPlace();
  announce(`Holding ${describeTile(tile)}.`);
}

/** @param {number} turn */
export const chooseTurn = (turn) => changeTile({ turn });

export function turnTile(by = 1) {
  const turns = turnsOf(state.hand.shape);
  chooseTurn((state.hand.turn + turns + by) % turns);
}

/** Choosing the shape that is already in hand leaves it as it is. @param {string} shape */
export function chooseShape(shape) {
  changeTile({ shape, turn: shape === state.hand.shape ? state.hand.turn : 0 });
}

/** @param {Seat} colour */
export const chooseColour = (colour) => changeTile({ colour });

/** @param {boolean} isPatch */
export function chooseKind(isPatch) {
  if (getReady() && !state.view?.isWriting) change({ isPatch });
}

/** A second click on the draft turns it. @param {string} square */
export function chooseSquare(square) {
  if (!getReady()) return;
  if (state.view?.isWriting) pick(`${state.hand.shape}${state.hand.turn}@${square}`);
  else if (state.hand.square === square && !state.hand.isPatch) turnTile();
  else change({ square, isPatch: false });
}

/** @param {string} slot */
export function chooseSlot(slot) {
  if (!getReady()) return;
  if (state.view?.isWriting) pick(`${tileToWrite(slot)}@${slot}`);
  else change({ slot, isPatch: true });
}

export const clearDraft = () => change({ square: null, slot: null, isPatch: false });

/** A pick is made at once, unless it is refused. @param {string} move */
async function pick(move) {
  const ply = state.view?.ply;
  const answer = await act("draft", { move });
  if (answer?.refused) notify(sentence(answer.refused));
  else if (answer) await submit(move, ply);
}

/** @param {string} move */
async function submit(move, ply = state.view?.ply) {
  const count = state.frames.length;
  const answer = await act("move", { move, ply });
  if (answer && state.isStepping && state.cursor === count) stepForward();
}

export function commit() {
  const move = draft();
  if (move && canCommit()) submit(move);
}

export async function fillPicks() {
  if (!(await act("fill")) || !state.isStepping) return;
  catchUp();
  changed();
}

/** The parts of the hand that make a move. @param {string} move */
export function handFor(move) {
  const [, colour, shape, turn, target] = /^([AB]?)([QHXLF])(\d?)@(.+)$/.exec(move) ?? [];
  if (!shape) return null;
  const tile = { shape, turn: Number(turn) };
  if (!colour) return { ...tile, square: target, slot: null, isPatch: false };
  return { ...tile, colour: /** @type {Seat} */ (colour), square: null, slot: target };
}

/** Makes the machine's choice the draft. The player still has to COMMIT it. */
export async function hint() {
  if (!getReady()) return;
  const ply = state.view?.ply;
  const answer = await act("hint");
  if (!answer || state.view?.ply !== ply) return;
  const hand = handFor(answer.move);
  const isPick = Boolean(state.view?.isWriting);
  if (hand) await change({ ...hand, isPatch: Boolean(hand.slot) && !isPick });
  const chance = `, with a ${Math.round(100 * answer.chance)}% chance of winning`;
  const next = isPick ? "Click the marked slot to pick it." : "COMMIT plays it.";
  notify(`Hint: ${answer.move}${answer.chance === null ? "" : chance}. ${next}`, false);
  revealBoard();
}
