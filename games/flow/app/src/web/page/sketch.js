// Drawing a puzzle. Whether the result is one is for the server to say.

import { same } from "/shared/grid.js";
import { letters } from "./colours.js";

/** @typedef {import("/shared/grid.js").Cell} Cell */
/** @typedef {{mark: string, ends: Cell[], checkpoints: Cell[]}} Colour */
/** @typedef {{width: number, height: number, topology?: string, colours: Colour[], blockers: Cell[], horizontal: Cell[], vertical: Cell[], bridges?: Cell[], walls: Cell[][], allows_empty?: boolean}} Puzzle */

/** @typedef {"blockers" | "horizontal" | "vertical" | "bridges"} Tile */

/** @type {Tile[]} */
export const TILES = ["blockers", "horizontal", "vertical", "bridges"];

/** @type {(cells: Cell[], cell: Cell) => boolean} */
export const has = (cells, cell) => cells.some((other) => same(other, cell));

/** @type {(width: number, height: number, topology: string) => Puzzle} */
export const blank = (width, height, topology) => ({
  width,
  height,
  topology,
  colours: [],
  blockers: [],
  horizontal: [],
  vertical: [],
  bridges: [],
  walls: [],
});

/** @type {(puzzle: Puzzle, cell: Cell) => Puzzle} */
function emptied(puzzle, cell) {
  const others = (/** @type {Cell[]} */ cells) => cells.filter((other) => !same(other, cell));
  const colours = puzzle.colours.map(({ mark, ends, checkpoints }) => ({
    mark,
    ends: others(ends),
    checkpoints: others(checkpoints),
  }));
  const tiles = Object.fromEntries(TILES.map((kind) => [kind, others(puzzle[kind] ?? [])]));
  return { ...puzzle, colours: colours.filter((colour) => colour.ends.length), ...tiles };
}

/** @param {Colour[]} colours */
function unusedMark(colours) {
  for (let place = 0; ; place++) {
    const mark = letters[place] ?? String(place + 1 - letters.length);
    if (!colours.some((colour) => colour.mark === mark)) return mark;
  }
}

/** Gives a pair another mark. A pair that had that one gets this pair's. @type {(puzzle: Puzzle, old: string, mark: string) => Puzzle} */
function recoloured(puzzle, old, mark) {
  const swapped = (/** @type {string} */ own) => (own === old ? mark : own === mark ? old : own);
  return { ...puzzle, colours: puzzle.colours.map((colour) => ({ ...colour, mark: swapped(colour.mark) })) };
}

/**
 * Takes a mark away or recolours its pair, or else adds an end. A third end takes the place of the first.
 * Without `mark`, it completes a pair or starts one.
 * @type {(puzzle: Puzzle, cell: Cell, mark: string) => Puzzle}
 */
export function withMarkToggled(puzzle, cell, mark) {
  const [rest, owner] = [emptied(puzzle, cell), puzzle.colours.find((colour) => has(colour.ends, cell))];
  if (owner) return mark && mark !== owner.mark ? recoloured(puzzle, owner.mark, mark) : rest;
  const pair = rest.colours.find((colour) => (mark ? colour.mark === mark : colour.ends.length === 1));
  if (pair) pair.ends = [pair.ends.at(-1), cell];
  else rest.colours.push({ mark: mark || unusedMark(rest.colours), ends: [cell], checkpoints: [] });
  return rest;
}

/** @type {(puzzle: Puzzle, cell: Cell, mark: string) => Puzzle} */
export function withCheckpointToggled(puzzle, cell, mark) {
  const rest = emptied(puzzle, cell);
  const isThere = puzzle.colours.some((colour) => colour.mark === mark && has(colour.checkpoints, cell));
  if (!isThere) rest.colours.find((colour) => colour.mark === mark).checkpoints.push(cell);
  return rest;
}

/** @type {(puzzle: Puzzle, kind: Tile, cell: Cell) => boolean} */
export const isTile = (puzzle, kind, cell) => has(puzzle[kind] ?? [], cell);

/** @type {(puzzle: Puzzle, kind: Tile, cell: Cell, isThere: boolean) => Puzzle} */
export function withTile(puzzle, kind, cell, isThere) {
  const rest = isThere || isTile(puzzle, kind, cell) ? emptied(puzzle, cell) : puzzle;
  return isThere ? { ...rest, [kind]: [...rest[kind], cell] } : rest;
}

/** What lies beyond the new edges goes. A wall that closes a warp moves with its edge. @type {(puzzle: Puzzle, width: number, height: number) => Puzzle} */
export function resized(puzzle, width, height) {
  const inside = (/** @type {Cell[]} */ cells = []) => cells.filter(([x, y]) => x < width && y < height);
  const colours = puzzle.colours.map(({ mark, ends, checkpoints }) => ({
    mark,
    ends: inside(ends),
    checkpoints: inside(checkpoints),
  }));
  /** @type {(wall: Cell[]) => Cell[]} */
  const moved = ([a, b]) =>
    [a, b].map(([x, y]) => [
      x && Math.abs(a[0] - b[0]) > 1 ? width - 1 : x,
      y && Math.abs(a[1] - b[1]) > 1 ? height - 1 : y,
    ]);
  const walls = puzzle.walls.map(moved).filter((wall) => inside(wall).length === 2 && !same(wall[0], wall[1]));
  const tiles = Object.fromEntries(TILES.map((kind) => [kind, inside(puzzle[kind])]));
  return { ...puzzle, ...tiles, width, height, walls, colours: colours.filter((colour) => colour.ends.length) };
}

/** @type {(puzzle: Puzzle, a: Cell, b: Cell) => Puzzle} */
export function withWallToggled(puzzle, a, b) {
  const walls = puzzle.walls.filter((wall) => !has(wall, a) || !has(wall, b));
  return { ...puzzle, walls: walls.length < puzzle.walls.length ? walls : [...walls, [a, b]] };
}
