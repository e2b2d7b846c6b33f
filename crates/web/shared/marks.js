// Drawing the grid of any game, and what is laid over it.

import { svg } from "./dom.js";
import { caption, range, ruled, squares } from "./grid.js";

/** @typedef {import("./grid.js").Cell} Cell */
/**
 * @typedef {object} Step
 * @property {string} move
 * @property {number | null} seat An outcome of chance has none.
 * @property {Cell | null} cell
 * @property {boolean} [with_previous] It is made at the same time as the step before.
 * @property {boolean} [hidden] It is pending, and the server does not tell it.
 */
/** @typedef {{width: number, height: number, block: number | null, marks: (number | string | null)[]}} Marks */
/**
 * @typedef {object} Position
 * @property {Step[]} steps Of the whole game, even past the move that is shown.
 * @property {string} line
 * @property {string | null} text
 * @property {Marks | null} grid
 * @property {number | null} to_move
 * @property {Step[]} legal
 * @property {boolean} over
 * @property {number[]} scores
 * @property {number | null} winner
 */
/**
 * @typedef {object} Overlays
 * @property {{cell: Cell | null}} [last]
 * @property {Step[]} [playable]
 * @property {Cell} [picked] The cell among whose moves the person is choosing.
 * @property {Step[]} [candidates] The best first.
 * @property {Step[]} [preview] A line, in place of the candidates.
 */

/** One for each of the lines that `best` shows by default. */
export const LETTERS = "ABC";

const COLOURS = 6;

/** @type {(seat: number) => string} */
export const seatName = (seat) => `Player ${seat + 1}`;
/** The class that gives a seat's colour. @type {(seat: number) => string} */
export const seatClass = (seat) => `seat-${seat % COLOURS}`;

/** @type {(grid: Marks | null, cell: Cell | null) => boolean} */
export const isOn = (grid, cell) => !!grid && !!cell && cell[0] < grid.width && cell[1] < grid.height;

/** @type {(grid: Marks, cell: Cell) => string} */
export function describeCell({ width, marks }, [x, y]) {
  const mark = marks[y * width + x];
  return `Row ${y + 1}, column ${x + 1}, ${typeof mark === "number" ? seatName(mark) : (mark ?? "empty")}`;
}

/** @type {(cell: number[], seat: number, label: number | false, kind?: string) => SVGElement} */
const stone = ([x, y], seat, label, kind = "") =>
  svg(
    "g",
    { class: `${seatClass(seat)} ${kind}` },
    svg("circle", { cx: x + 0.5, cy: y + 0.5, r: 0.39, class: "stone" }),
    label && caption([x, y], label, "on-stone"),
  );

/** @type {(cell: number[], text: string) => SVGElement} */
const written = (cell, text) =>
  svg("g", { class: "mark", vars: { size: `${Math.min(55, 125 / [...text].length)}px` } }, caption(cell, text));

/** On a cell that shows something, it keeps to a corner. @type {(cell: Cell, place: number, isTaken: boolean) => SVGElement} */
const candidate = ([x, y], place, isTaken) =>
  svg(
    "g",
    {
      class: place ? "candidate" : "candidate best",
      transform: isTaken ? `translate(${x + 0.43} ${y - 0.13}) scale(.7)` : `translate(${x} ${y})`,
    },
    svg("rect", { x: 0.24, y: 0.24, width: 0.52, height: 0.52, rx: 0.12 }),
    caption([0, 0], LETTERS[place]),
  );

/** @type {(marks: Marks) => string} */
function blockLines({ width, height, block }) {
  const edges = (/** @type {number} */ side) => range(side + 1).filter((at) => at % block === 0 || at === side);
  return [...edges(width).map((x) => `M${x} 0v${height}`), ...edges(height).map((y) => `M0 ${y}h${width}`)].join("");
}

/** @type {(board: import("./grid.js").Grid, grid: Marks, isNumbered: boolean, overlays: Overlays) => void} */
export function draw(board, grid, isNumbered, { last, playable = [], picked, candidates = [], preview = [] }) {
  const { width, height, block, marks } = grid;
  /** One shape for each cell, from the first step on it. @type {(steps: Step[], shape: (step: Step, place: number) => SVGElement) => SVGElement[]} */
  const onCells = (steps, shape) => {
    const seen = new Set();
    const isNew = (/** @type {Cell} */ cell) => seen.size < seen.add(String(cell)).size;
    return steps.flatMap((step, place) => (isOn(grid, step.cell) && isNew(step.cell) ? [shape(step, place)] : []));
  };
  const square = (/** @type {Cell} */ cell, /** @type {string} */ kind) =>
    svg("path", { class: kind, d: squares([cell], 0.045) });
  const contents = marks.flatMap((mark, place) => {
    const cell = [place % width, Math.floor(place / width)];
    if (typeof mark === "number") return [stone(cell, mark, isNumbered && mark + 1)];
    return mark ? [written(cell, mark)] : [];
  });
  board.draw(
    [width, height],
    0.05,
    svg("rect", { class: "cells", width, height }),
    onCells(playable, ({ cell }) => square(cell, "legal")),
    svg("path", { class: "ruled", d: ruled(width, height) }),
    block && svg("path", { class: "ruled blocks", d: blockLines(grid) }),
    contents,
    isOn(grid, last?.cell) && square(last.cell, "last"),
    picked && square(picked, "picked"),
    preview.length
      ? onCells(preview, ({ cell, seat }, ply) => stone(cell, seat, ply + 1, "ghost"))
      : onCells(candidates, ({ cell }, place) => candidate(cell, place, marks[cell[1] * width + cell[0]] !== null)),
  );
}
