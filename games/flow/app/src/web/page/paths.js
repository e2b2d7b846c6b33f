// Dragging paths. Where a step may go comes from the server, as each cell's exits.

import { same } from "/shared/grid.js";
import { has, isTile } from "./sketch.js";
import { neighbours } from "./tiling.js";

/** @typedef {import("/shared/grid.js").Cell} Cell */
/** @typedef {import("./sketch.js").Puzzle} Puzzle */

/** @type {(puzzle: Puzzle, colour: number, path?: Cell[]) => boolean} */
export const isJoined = (puzzle, colour, path = []) => path.length > 1 && has(puzzle.colours[colour].ends, path.at(-1));

/** The paths with one replaced, and the others cut where it crosses them. @type {(puzzle: Puzzle, paths: Cell[][], colour: number, path: Cell[]) => Cell[][]} */
export function laid(puzzle, paths, colour, path) {
  const bridges = new Set(puzzle.bridges?.map(String));
  // A bridge has room for a path across and one down.
  const room = (/** @type {Cell} */ cell, /** @type {number} */ place, /** @type {Cell[]} */ cells) =>
    `${cell} ${bridges.has(String(cell)) && cells[place - 1]?.[0] === cell[0]}`;
  const taken = new Set(path.map(room));
  return puzzle.colours.map((_, other) => {
    const cells = paths[other] ?? [];
    const cut = cells.findIndex((cell, place) => taken.has(room(cell, place, cells)));
    return other === colour ? path : cut < 0 ? cells : cells.slice(0, cut);
  });
}

/** The colour and the path that a press takes hold of. @type {(puzzle: Puzzle, paths: Cell[][], cell: Cell) => {colour: number, path: Cell[]} | null} */
export function grasp(puzzle, paths, cell) {
  const owner = puzzle.colours.findIndex((colour) => has(colour.ends, cell));
  // Of two paths on a bridge, it takes one that stops there.
  const stopping = paths.findIndex((path) => has(path.slice(-1), cell));
  const colour = stopping < 0 ? paths.findIndex((path) => has(path, cell)) : stopping;
  if (owner >= 0) return { colour: owner, path: [cell] };
  return colour < 0 ? null : { colour, path: upTo(paths[colour], cell) };
}

/** @type {(path: Cell[], cell: Cell) => Cell[]} */
const upTo = (path, cell) => path.slice(0, path.findIndex((other) => same(other, cell)) + 1);

/** @type {(puzzle: Puzzle, exits: number[], from: Cell, to: Cell) => boolean} */
export function canStep(puzzle, exits, from, to) {
  const side = neighbours(puzzle, from).findIndex((cell) => cell && same(cell, to));
  return side >= 0 && Boolean((exits[from[1] * puzzle.width + from[0]] >> side) & 1);
}

/** @type {(puzzle: Puzzle, exits: number[], colour: number, path: Cell[], cell: Cell) => Cell[]} */
export function dragged(puzzle, exits, colour, path, cell) {
  if (has(path, cell)) return upTo(path, cell);
  const head = path.at(-1);
  const turnsOnBridge = isTile(puzzle, "bridges", head) && (path.at(-2)[0] === head[0]) !== (cell[0] === head[0]);
  const isOthers = puzzle.colours.some(
    (other, place) => place !== colour && has([...other.ends, ...other.checkpoints], cell),
  );
  const isOpen = canStep(puzzle, exits, head, cell) && !turnsOnBridge;
  return isOpen && !isOthers && !isJoined(puzzle, colour, path) ? [...path, cell] : path;
}
