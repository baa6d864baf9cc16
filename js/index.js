// The rules and the opponent of tilecode. A position is its text, so there is nothing to free.
import {
  OUT,
  OUT_SIZE,
  NotationError,
  TilecodeError,
  bytesAt,
  call,
  callWithText,
  doublesAt,
  integersAt,
  playWithEvents,
  positions,
  textAt,
  weights,
  withMemory,
} from "./native.js";

export { IllegalMoveError, NotationError, TilecodeError } from "./native.js";

/** @typedef {"A" | "B"} Player */
/** @typedef {"Q" | "H" | "X" | "L" | "F"} Shape */
/** @typedef {{size: number, stock: number, event: number, patch: number, komi: number}} Rules */

/**
 * @typedef {object} Tile
 * @property {Player} colour
 * @property {Shape} shape
 * @property {number} turn clockwise quarter turns
 * @property {boolean[]} bright its quarters: top left, top right, bottom right and bottom left
 */

/** @typedef {{if: Tile | null, this: Tile | null, then: Tile | null}} Line */

/**
 * One thing that a move did, or that followed from it. The move itself comes first.
 * @typedef {object} GameEvent
 * @property {"pick" | "place" | "patch" | "pass" | "write" | "burn" | "hack" | "sub"} kind
 * @property {Player} player the mover; the colour written; who scores; or who suffers the HACK
 * @property {string[]} squares those that it filled, overwrote or cleared
 * @property {Tile | null} tile the one that was picked, placed, patched in or written
 * @property {number | null} line from 1, for a pick, a PATCH or a write
 * @property {boolean} isRing whether a burn or HACK was by a ring
 * @property {number[]} points A's and B's, after it
 */

/** How many action numbers there are. */
export const ACTIONS = 1361;
const OBSERVATION_SIZE = 21 * 8 * 8;
const MOST_PLAYOUTS = 10_000_000;
const MOST_WEIGHTS_BYTES = 16 * 2 ** 20;

const PLAYERS = /** @type {const} */ (["A", "B"]);
const SHAPES = /** @type {const} */ (["Q", "H", "X", "L", "F"]);
const SETTINGS = /** @type {const} */ (["size", "stock", "event", "patch", "komi"]);
const KINDS = /** @type {const} */ ([
  "pick",
  "place",
  "patch",
  "pass",
  "write",
  "burn",
  "hack",
  "sub",
]);
const SQUARES = Array.from({ length: 64 }, (_, n) => `${"abcdefgh"[n % 8]}${1 + (n >> 3)}`);
const MOVES = Array.from({ length: ACTIONS }, (_, action) => {
  call("move_text", action, OUT, OUT_SIZE);
  return textAt(OUT);
});
const KEY = Symbol();

/** @type {WeakMap<Weights, Uint8Array>} */
const files = new WeakMap();

/** Weights from `tilecode train`, for `choose` and `evaluate`. */
export class Weights {
  /** @param {Uint8Array | ArrayBuffer} file its bytes, which are checked and copied */
  constructor(file) {
    if (!(file instanceof Uint8Array || file instanceof ArrayBuffer)) {
      throw new TypeError("weights must be a Uint8Array or an ArrayBuffer");
    }
    const bytes = file instanceof ArrayBuffer ? new Uint8Array(file) : file;
    const copy = new Uint8Array(bytes.subarray(0, MOST_WEIGHTS_BYTES + 1));
    weights.of(copy);
    files.set(this, copy);
  }
}

/** An immutable position. A move is its text, such as "L2@d4", or its action number. */
export class Position {
  #text;

  /**
   * It takes the position that the core has just made.
   * @private
   * @param {symbol} key
   */
  constructor(key) {
    if (key !== KEY) throw new TypeError("use Position.start or Position.fromText");
    call("position_text", positions.address, OUT, OUT_SIZE);
    this.#text = positions.value = textAt(OUT);
    Object.freeze(this);
  }

  /**
   * @param {string | Partial<Rules>} rules a preset, settings such as "quick komi=4", or an
   *   object. Settings that are left out are those of `standard`.
   */
  static start(rules = "fair") {
    const settings = settingsOf(rules);
    integersAt(OUT + 8, settings.length).set(settings);
    call("position_new", OUT + 8, OUT);
    positions.adopt(null);
    return new Position(KEY);
  }

  /** @param {string} text */
  static fromText(text) {
    positions.of(text);
    return new Position(KEY);
  }

  text() {
    return this.#text;
  }

  toString() {
    return this.#text;
  }

  toJSON() {
    return this.#text;
  }

  /** @returns {Rules} */
  get rules() {
    const [size, stock, event, patch, komi] = this.#integers(5, "position_rules");
    return { size, stock, event, patch, komi };
  }

  /** How many picks and moves have been made. */
  get ply() {
    return this.#integers(5, "position_state")[0];
  }

  /** @returns {Player | null} null once the game is over */
  get mover() {
    return PLAYERS[this.#integers(5, "position_state")[1]] ?? null;
  }

  get isOver() {
    return this.mover === null;
  }

  /** @returns {Player | null} null for a draw or an unfinished game */
  get winner() {
    return PLAYERS[this.#integers(5, "position_state")[2]] ?? null;
  }

  /** A's and B's. */
  get points() {
    return [...this.#integers(5, "position_state").subarray(3)];
  }

  /** @returns {Record<string, Tile>} the tiles, by square, such as "d4" */
  board() {
    const tiles = SQUARES.map((name, n) => [name, tileOf(this.#integers(4, "position_tile", n))]);
    return Object.fromEntries(tiles.filter(([, tile]) => tile));
  }

  /** @returns {Line[]} the eight LINES */
  code() {
    return Array.from({ length: 8 }, (_, line) => {
      const tiles = [0, 1, 2].map((slot) => tileOf(this.#integers(4, "position_slot", line, slot)));
      return { if: tiles[0], this: tiles[1], then: tiles[2] };
    });
  }

  /**
   * The player's unplayed tiles, and how many SUBs they have taken.
   * @param {Player} player
   */
  holdings(player) {
    if (!PLAYERS.includes(player)) throw new TilecodeError('a player is "A" or "B"');
    const [Q, H, X, L, F, subs] = this.#integers(6, "position_holdings", PLAYERS.indexOf(player));
    return { stock: { Q, H, X, L, F }, subs };
  }

  /** Ascending. */
  legalActions() {
    call("legal_actions", positions.of(this.#text), OUT + 8, ACTIONS, OUT);
    return [...integersAt(OUT + 8, integersAt(OUT, 1)[0])];
  }

  legalMoves() {
    return this.legalActions().map((action) => MOVES[action]);
  }

  /** @param {string | number} move */
  play(move) {
    const action = actionOf(move);
    call("play", positions.of(this.#text), action);
    return new Position(KEY);
  }

  /**
   * @param {string | number} move
   * @returns {{position: Position, events: GameEvent[]}}
   */
  playWithEvents(move) {
    const action = actionOf(move);
    const events = playWithEvents(positions.of(this.#text), action).map(eventOf);
    return { position: new Position(KEY), events };
  }

  /** 21 planes of 8 × 8 for the mover, as Python's Batch gives them. */
  observation() {
    call("observation", positions.of(this.#text), OUT, OUT_SIZE);
    return bytesAt(OUT, OBSERVATION_SIZE).slice();
  }

  /** For each action, 1 if it is legal. */
  legalMask() {
    call("legal_mask", positions.of(this.#text), OUT, OUT_SIZE);
    return bytesAt(OUT, ACTIONS).slice();
  }

  /**
   * A's expected lead at the end, and A's chance of winning, with no search.
   * @param {{weights?: Weights}} options
   */
  evaluate(options = {}) {
    this.#ask("evaluate", checked(options, ["weights"]).weights);
    const [lead, chance] = doublesAt(OUT, 2);
    return { lead, chance };
  }

  /**
   * The opponent's move. Levels 0 to 3 are Python's. With no level it looks two moves ahead.
   * @param {{level?: number, seed?: number | bigint, weights?: Weights}} options
   */
  choose(options = {}) {
    const { level, seed = 0, weights } = checked(options, ["level", "seed", "weights"]);
    if (level === undefined) this.#ask("choose", weights, seedOf(seed));
    else this.#ask("choose_at_level", weights, integer("level", level), seedOf(seed));
    return MOVES[integersAt(OUT, 1)[0]];
  }

  /**
   * Plays random games to the end. A winner is 0 for A, 1 for B or -1, and each game has two points.
   * @param {number} games
   * @param {number | bigint} seed
   */
  playouts(games, seed = 0) {
    if (integer("games", games) < 0 || games > MOST_PLAYOUTS) {
      throw new TilecodeError(`games must be from 0 to ${MOST_PLAYOUTS}, not ${games}`);
    }
    return withMemory(9 * games, (points) => {
      const winners = points + 8 * games;
      call("playouts", positions.of(this.#text), games, seedOf(seed), 1, points, winners);
      return {
        points: integersAt(points, 2 * games).slice(),
        winners: new Int8Array(bytesAt(winners, games)),
      };
    });
  }

  /**
   * How many sequences of moves have exactly this length.
   * @param {number} depth
   */
  perft(depth) {
    const [low, high] = this.#integers(2, "perft", integer("depth", depth));
    return (high >>> 0) * 2 ** 32 + (low >>> 0);
  }

  /**
   * @param {number} count
   * @param {string} name
   * @param {...number} values
   */
  #integers(count, name, ...values) {
    call(name, positions.of(this.#text), ...values, OUT);
    return integersAt(OUT, count);
  }

  /**
   * @param {string} name
   * @param {Weights | undefined} own
   * @param {...(number | bigint)} values
   */
  #ask(name, own, ...values) {
    if (own === undefined) return call(name, positions.of(this.#text), ...values, OUT);
    const file = files.get(own);
    if (!file) throw new TypeError("weights must be a Weights");
    call(`${name}_with`, weights.of(file), positions.of(this.#text), ...values, OUT);
  }
}

/**
 * A move's action number.
 * @param {string | number} move
 */
export function actionOf(move) {
  if (typeof move === "number") return integer("action", move);
  callWithText("move_from_text", move);
  return integersAt(OUT, 1)[0];
}

/**
 * An action number's text.
 * @param {number} action
 */
export function moveOf(action) {
  call("move_text", integer("action", action), OUT, OUT_SIZE);
  return textAt(OUT);
}

/** @param {string | Partial<Rules>} rules */
function settingsOf(rules) {
  let preset = "standard";
  /** @type {Record<string, unknown>} */
  const given = {};
  if (typeof rules === "string") {
    const words = rules.toLowerCase().replaceAll(",", " ").trim().split(/\s+/);
    if (!words[0].includes("=")) preset = words.splice(0, 1)[0];
    for (const word of words) {
      const [, name, value] = /^([a-z]+)=(\d+)$/.exec(word) ?? [];
      if (!name || Object.hasOwn(given, name)) {
        throw new NotationError(`'${word.slice(0, 40)}' is not a new setting, such as size=7`);
      }
      given[name] = Number(value);
    }
  } else Object.assign(given, checked(rules, SETTINGS));
  checked(given, SETTINGS);
  callWithText("rules_named", preset);
  const usual = integersAt(OUT, SETTINGS.length);
  return SETTINGS.map((name, at) => integer(name, given[name] ?? usual[at]));
}

/**
 * A misspelt option must not be passed over in silence.
 * @template {object} T
 * @param {T} options
 * @param {readonly string[]} known
 */
function checked(options, known) {
  if (typeof options !== "object" || options === null) {
    throw new TypeError(`expected an object with any of ${known.join(", ")}`);
  }
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown)
    throw new TilecodeError(`nothing is named '${unknown}'; there are ${known.join(", ")}`);
  return options;
}

/**
 * WebAssembly would round or wrap anything else.
 * @param {string} name
 * @param {unknown} value
 */
function integer(name, value) {
  if (typeof value === "number" && value === (value | 0)) return value;
  throw new TilecodeError(`${name} must be a small whole number, not ${String(value)}`);
}

/** @param {number | bigint} seed */
function seedOf(seed) {
  const isWhole = typeof seed === "bigint" || Number.isSafeInteger(seed);
  if (isWhole && seed >= 0 && seed < 2n ** 64n) return BigInt(seed);
  throw new TilecodeError(`seed must be a whole number from 0 to 2n ** 64n - 1n, not ${seed}`);
}

/**
 * @param {Int32Array} fields of a tilecode_tile
 * @returns {Tile | null}
 */
function tileOf([colour, shape, turn, bits]) {
  if (colour < 0) return null;
  const bright = [1, 2, 4, 8].map((bit) => (bits & bit) > 0);
  return { colour: PLAYERS[colour], shape: SHAPES[shape], turn, bright };
}

/**
 * @param {Int32Array} fields of a tilecode_event
 * @returns {GameEvent}
 */
function eventOf(fields) {
  return {
    kind: KINDS[fields[0]],
    player: PLAYERS[fields[1]],
    squares: SQUARES.filter((_, n) => (fields[2 + (n >> 5)] >> (n & 31)) & 1),
    tile: tileOf(fields.subarray(4, 8)),
    line: fields[8] < 0 ? null : fields[8] + 1,
    isRing: fields[9] > 0,
    points: [fields[10], fields[11]],
  };
}
