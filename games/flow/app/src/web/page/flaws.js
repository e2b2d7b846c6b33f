// What is wrong with a puzzle or its paths, as cells to highlight and words without coordinates.

import { capital, counted } from "/shared/dom.js";
import { range } from "/shared/grid.js";

/** @typedef {import("/shared/grid.js").Cell} Cell */

/** How the server's messages name a cell. */
const PLACE = /\((\d+), (\d+)\)/g;

/** @type {(cause: string, puzzle: import("./sketch.js").Puzzle, paths: Cell[][]) => {words: string, cells: Cell[]}} */
export function explain(cause, { width, height, colours, blockers }, paths) {
  if (cause.endsWith(") is empty")) {
    const filled = new Set([...paths.flat(), ...blockers].map(String));
    const all = range(width * height).map((at) => /** @type {Cell} */ ([at % width, Math.floor(at / width)]));
    const cells = all.filter((cell) => !filled.has(String(cell)));
    return { words: `All joined, but ${counted(cells.length, "cell")} still empty`, cells };
  }
  const named = [...cause.matchAll(PLACE)].map((found) => /** @type {Cell} */ ([Number(found[1]), Number(found[2])]));
  const lone = colours.filter(({ mark }) => cause === `'${mark}' needs two ends`).flatMap(({ ends }) => ends);
  const words = cause
    .replace(PLACE, "\0")
    .replace("\0 and \0", "the marked cells")
    .replace(/(bridge|checkpoint|tile|blocker) \0/, "marked $1")
    .replaceAll("\0", "the marked cell");
  return { words: capital(words), cells: [...named, ...lone] };
}
