// Run by test_package.py, in a folder where the packed file is installed.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Worker } from "node:worker_threads";

import * as tc from "tilecode-engine";

const { Position } = tc;
const data = (name) => readFileSync(`${process.env.DATA}/${name}`);
const cases = (name) =>
  String(data(`${name}.jsonl`))
    .trim()
    .split("\n")
    .map(JSON.parse);

test("the conformance cases", () => {
  for (const each of [...cases("examples"), ...cases("steps")]) {
    const before = Position.fromText(each.before);
    assert.equal(before.play(each.move).text(), each.after);
    assert.equal(before.text(), each.before);
  }
  for (const each of cases("steps")) {
    assert.equal(Position.fromText(each.before).legalMoves().length, each.legal);
    assert.equal(tc.moveOf(each.action), each.move);
    assert.equal(tc.actionOf(each.move), each.action);
  }
  for (const each of cases("illegal")) {
    const position = Position.fromText(each.position);
    assert.throws(() => position.play(each.move), tc.IllegalMoveError);
    assert.equal(Position.fromText(position.text()).text(), each.position);
  }
  for (const each of cases("games")) {
    const end = each.moves
      .split(" ")
      .reduce((at, move) => at.play(move), Position.fromText(each.start));
    assert.deepEqual([end.text(), end.isOver, end.winner ?? "draw"], [each.end, true, each.winner]);
  }
  for (const each of cases("perft")) {
    assert.equal(Position.fromText(each.position).perft(2), each.nodes[1]);
  }
});

test("games, observations and views are Python's", () => {
  for (const game of JSON.parse(readFileSync("python.json"))) {
    const weights = game.weights && new tc.Weights(data(game.weights));
    const options = { level: game.level, seed: BigInt(game.seed), ...(weights && { weights }) };
    let position = Position.start(game.rules ?? undefined);
    for (const step of game.steps) {
      assert.equal(Buffer.from(position.observation()).toString("hex"), step.observation);
      assert.equal(Buffer.from(position.legalMask()).toString("hex"), step.mask);
      assert.equal(position.choose(options), step.move);
      const played = position.playWithEvents(step.move);
      position = played.position;
      assert.deepEqual(played.events.at(-1).points, position.points);
      assert.deepEqual(played.events.flatMap((event) => event.squares).sort(), step.squares);
      const names = Object.entries(position.board()).map(([at, t]) => [
        at,
        t.colour + t.shape + t.turn,
      ]);
      assert.deepEqual(Object.fromEntries(names), step.board);
    }
    assert.ok(position.isOver);
    assert.equal(position.evaluate().chance, { A: 1, B: 0, null: 0.5 }[position.winner]);
    assert.deepEqual(
      [...Position.start(game.rules ?? undefined).playouts(5, 1).points],
      game.playouts,
    );
  }
});

test("bad input is refused with its cause", () => {
  const start = Position.start("quick komi=4");
  assert.deepEqual(start.rules, { size: 6, stock: 6, event: 5, patch: 2, komi: 4 });
  assert.deepEqual(Position.start({ size: 7 }).rules, Position.start("standard size=7").rules);
  for (const [work, message] of [
    [() => Position.start("slow"), /no preset is named 'slow'/],
    [() => Position.start({ size: 9 }), /size must be from 4 to 8/],
    [() => Position.start("sise=5"), /sise/],
    [() => Position.fromText("size=9"), /size/],
    [() => Position.fromText(`${start}\0 and more`), /./],
    [() => Position.fromText(null), /string/],
    [() => start.play(960.5), /whole number/],
    [() => start.play("L2@d4"), /is illegal: /],
    [() => start.choose({ level: 4 }), /tilecode engine/],
    [() => start.choose({ levle: 1 }), /levle/],
    [() => start.choose(3), /object/],
    [() => start.choose({ seed: -1 }), /seed/],
    [() => start.playouts(1e9), /games must be/],
    [() => new tc.Weights(data("version2.weights").subarray(0, 999)), /cut short/],
    [() => new Position(), /Position.start/],
  ]) {
    assert.throws(work, message);
    assert.equal(start.legalMoves().length, 400);
  }
});

test("memory stays flat over a million positions", () => {
  const moves = cases("games")[0].moves.split(" ");
  const start = Position.fromText(cases("games")[0].start);
  const used = (positions) => {
    for (let made = 0; made < positions; made += moves.length) {
      moves.reduce((at, move) => at.play(move), start);
    }
    globalThis.gc();
    return process.memoryUsage().heapUsed + process.memoryUsage().external;
  };
  const early = used(50_000);
  assert.ok(used(1_000_000) - early < 2 ** 20);
});

test("it runs in a worker", async () => {
  const program = `import("tilecode-engine").then(({ Position }) =>
    require("node:worker_threads").parentPort.postMessage(Position.start().choose()))`;
  const move = await new Promise((resolve, reject) => {
    new Worker(program, { eval: true }).on("message", resolve).on("error", reject);
  });
  assert.equal(move, Position.start().choose());
});
