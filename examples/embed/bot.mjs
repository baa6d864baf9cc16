// A bot for Node.js: tilecode match "engine:node examples/embed/bot.mjs" random
//
// It needs no rules, because each request lists the legal moves. It picks at random, and then
// places its brightest tile as near the centre as it can.
import { createHash } from "node:crypto";
import { createInterface } from "node:readline";

/** @typedef {{command: string, position: string, among: string[], seed: number}} Request */

/** @type {Record<string, number>} */
const BRIGHT_QUARTERS = { Q: 1, H: 2, X: 2, L: 3, F: 4 };

/** @param {Request} request */
function choose({ position, among, seed }) {
  const centre = (Number(position.match(/size=(\d)/)?.[1]) - 1) / 2;
  const score = (/** @type {string} */ move) => {
    // Luck comes from the seed, so that a match can be played again.
    const luck = createHash("sha256").update(`${seed} ${position} ${move}`).digest()[0] / 256;
    const [, shape, file, rank] = move.match(/^([QHXLF])\d@([a-h])(\d)$/) ?? [];
    if (!shape) return luck - 100; // A pick, a PATCH or a PASS.
    const distance = Math.hypot("abcdefgh".indexOf(file) - centre, Number(rank) - 1 - centre);
    return luck + BRIGHT_QUARTERS[shape] - distance;
  };
  const scores = among.map(score);
  return { move: among[scores.indexOf(Math.max(...scores))] };
}

/** @param {Request} request */
function answer(request) {
  if (request.command === "version") return { protocol: 1, name: "centre" };
  if (request.command === "choose") return choose(request);
  return { error: "this bot knows only version and choose", field: "command" };
}

// The loop, and so the program, ends when the input closes.
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ id: request.id, final: true, ...answer(request) }));
}
