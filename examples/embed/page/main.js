// A game against the package's opponent. You are A, in blue: choose a tile, and then where it goes.
import { Position } from "tilecode-engine";

/** @import { GameEvent, Tile } from "tilecode-engine" */

const COLOURS = { A: ["#16407a", "#9cc7ff"], B: ["#7a2a10", "#ffbe94"] };
const EMPTY = Position.start();
/** One of each face in each colour, found by picking it. */
const TILES = EMPTY.legalMoves()
  .filter((move) => move.endsWith("@1.then"))
  .flatMap((move) => EMPTY.play(move).code()[0].then ?? []);

let position = EMPTY;
let chosen = TILES[0];
let seed = Date.now();

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {Tile} tile */
const nameOf = (tile) => `${tile.colour}${tile.shape}${tile.turn}`;

/**
 * @param {string} label
 * @param {Tile | null | undefined} tile
 * @param {(() => void) | false} onClick
 */
function cell(label, tile, onClick) {
  const button = document.createElement("button");
  button.title = tile ? `${label} ${nameOf(tile)}` : label;
  button.disabled = !onClick;
  if (onClick) button.onclick = onClick;
  if (tile) {
    const quarters = tile.bright.map((isBright, at) => {
      return `${COLOURS[tile.colour][Number(isBright)]} ${25 * at}% ${25 * at + 25}%`;
    });
    button.style.background = `conic-gradient(from 270deg, ${quarters.join(", ")})`;
  }
  return button;
}

function draw() {
  const legal = new Set(position.legalMoves());
  /** @param {string} move */
  const offer = (move) => legal.has(move) && (() => play(move));
  const { size } = position.rules;
  const board = position.board();
  const squares = Array.from({ length: size * size }, (_, at) => {
    const square = `${"abcdefgh"[at % size]}${size - Math.floor(at / size)}`;
    const move = chosen.colour === "A" ? `${chosen.shape}${chosen.turn}@${square}` : "";
    return cell(square, board[square], offer(move));
  });
  const slots = position.code().flatMap((line, at) =>
    Object.entries(line).map(([slot, tile]) => {
      const name = slot === "then" ? nameOf(chosen) : chosen.colour + chosen.shape;
      return cell(`${at + 1}.${slot}`, tile, offer(`${name}@${at + 1}.${slot}`));
    }),
  );
  const tiles = TILES.map((tile) => {
    const left = position.holdings(tile.colour).stock[tile.shape];
    const button = cell(`${left} left of`, tile, () => {
      chosen = tile;
      draw();
    });
    button.ariaPressed = String(tile === chosen);
    button.style.opacity = left ? "1" : "0.25";
    return button;
  });
  byId("board").style.setProperty("--columns", String(size));
  byId("board").replaceChildren(...squares);
  byId("code").replaceChildren(...slots);
  byId("tiles").replaceChildren(...tiles);
  byId("help").disabled = position.isOver;
  const result = { A: "You win.", B: "B wins.", draw: "A draw." }[position.winner ?? "draw"];
  const task = `You are A, in blue. Choose a tile, then a ${position.ply < 24 ? "slot" : "square"}.`;
  byId("status").textContent =
    `${position.points.join(" to ")}. ${position.isOver ? result : task}`;
}

/** @param {GameEvent} event */
function describe(event) {
  const item = document.createElement("li");
  const where = [event.line && `LINE ${event.line}`, ...event.squares];
  const words = [event.player, event.kind, event.tile && nameOf(event.tile), ...where];
  item.textContent = words.filter(Boolean).join(" ");
  return item;
}

const advice = () => position.choose({ level: Number(byId("level").value), seed });

/**
 * Plays your move, and then B's and any PASS of yours.
 * @param {string} move
 */
function play(move) {
  byId("events").replaceChildren();
  for (;;) {
    const played = position.playWithEvents(move);
    position = played.position;
    byId("events").append(...played.events.map(describe));
    if (position.isOver || (position.mover === "A" && position.legalMoves()[0] !== "pass")) break;
    move = advice();
  }
  draw();
}

byId("help").onclick = () => play(advice());
byId("new").onclick = () => {
  [position, seed] = [EMPTY, Date.now()];
  byId("events").replaceChildren();
  draw();
};
draw();
