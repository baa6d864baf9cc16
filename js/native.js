// Calls the C interface. Nothing that it allocates outlasts a call, but for the latest position and
// the latest weights, which are kept in case they are wanted again.
import start from "./wasm.js";

/** Bad input. The message is the core's. */
export class TilecodeError extends Error {
  name = "TilecodeError";
}

/** Text that cannot be read, or a position that cannot be played from. */
export class NotationError extends TilecodeError {
  name = "NotationError";
}

/** A move that the rules forbid. */
export class IllegalMoveError extends TilecodeError {
  name = "IllegalMoveError";
}

/** @type {Record<number, typeof TilecodeError>} */
const ERRORS = { 2: NotationError, 3: IllegalMoveError };
const MOST_CHARACTERS = 100_000;
const wasm = start();
const encoder = new TextEncoder();

/** Where a call may leave its answer, which can be as large as a list of every action. */
export const OUT_SIZE = 8192;
export const OUT = wasm._malloc(OUT_SIZE);

/**
 * @param {string} name a function of tilecode.h, without `tilecode_`
 * @param {...(number | bigint)} values
 */
export function call(name, ...values) {
  const status = wasm[`_tilecode_${name}`](...values);
  if (status) throw new (ERRORS[status] ?? TilecodeError)(textAt(wasm._tilecode_last_error()));
}

// A view of the memory is lost when that grows, so each of these makes its own.

/** @param {number} address */
export const textAt = (address) => wasm.UTF8ToString(address);

/** @type {(address: number, count: number) => Int32Array} */
export const integersAt = (address, count) => new Int32Array(wasm.HEAPU8.buffer, address, count);

/** @type {(address: number, count: number) => Uint8Array} */
export const bytesAt = (address, count) => wasm.HEAPU8.subarray(address, address + count);

/** @type {(address: number, count: number) => Float64Array} */
export const doublesAt = (address, count) => new Float64Array(wasm.HEAPU8.buffer, address, count);

/**
 * Lends `work` some memory.
 * @template T
 * @param {number} size
 * @param {(address: number) => T} work
 */
export function withMemory(size, work) {
  const address = wasm._malloc(size || 1);
  if (!address) throw new TilecodeError("out of memory");
  try {
    return work(address);
  } finally {
    wasm._free(address);
  }
}

/**
 * Calls a function that reads a text and writes to OUT.
 * @param {string} name
 * @param {string} text
 */
export function callWithText(name, text) {
  if (typeof text !== "string") throw new TypeError(`expected a string, not ${typeof text}`);
  if (text.length > MOST_CHARACTERS) {
    throw new NotationError(`a text may have at most ${MOST_CHARACTERS} characters`);
  }
  // C would take a NUL for the end, and never see what follows it.
  const bytes = encoder.encode(`${text.replaceAll("\0", "?")}\0`);
  withMemory(bytes.length, (address) => {
    wasm.HEAPU8.set(bytes, address);
    call(name, address, OUT);
  });
}

/**
 * One object in C at a time, which stands for a value in JavaScript.
 * @template T
 */
class Slot {
  address = 0;
  /** @type {T | null} */
  value = null;
  #kind;
  #make;

  /**
   * @param {string} kind
   * @param {(value: T) => void} make leaves the new object's address at OUT
   */
  constructor(kind, make) {
    this.#kind = kind;
    this.#make = make;
  }

  /**
   * The address of the value's object.
   * @param {T} value
   */
  of(value) {
    if (this.value === null || value !== this.value) {
      this.#make(value);
      this.adopt(value);
    }
    return this.address;
  }

  /**
   * Takes the object whose address is at OUT.
   * @param {T | null} value
   */
  adopt(value) {
    wasm[`_tilecode_${this.#kind}_free`](this.address);
    this.address = integersAt(OUT, 1)[0];
    this.value = value;
  }
}

/** @type {Slot<string>} */
export const positions = new Slot("position", (text) => callWithText("position_from_text", text));

/** @type {Slot<Uint8Array>} */
export const weights = new Slot("weights", (file) =>
  withMemory(file.length, (address) => {
    wasm.HEAPU8.set(file, address);
    call("weights_from_memory", address, file.length, OUT);
  }),
);

/** @type {Int32Array[]} */
const heard = [];
const EVENT_INTEGERS = 12;
const listener = wasm.addFunction(
  (at) => heard.push(integersAt(at, EVENT_INTEGERS).slice()),
  "vii",
);

/**
 * Plays in place, and gives the fields of each tilecode_event.
 * @param {number} position
 * @param {number} action
 */
export function playWithEvents(position, action) {
  call("play_with_events", position, action, listener, 0);
  return heard.splice(0);
}
