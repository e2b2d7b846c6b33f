// Drawing fields, and the signs of patterns.

import { $, fill, reducedMotion, svg } from "/shared/dom.js";
import { ruled, squares } from "/shared/grid.js";

/** @typedef {[number[], string]} Sign A cell, and one of `o`, `#` and `.`. */

const [WIDTH, HEIGHT] = [10, 20];
const GAP = 0.04;
/** Each sign's square, and its glyph with where that starts. @type {Record<string, [string, string, number, number, string]>} */
const LOOKS = {
  "#": ["full", "glyph hash", 0.4, 0.28, "v.44m.2 0v-.44m-.32 .12h.44m0 .2h-.44"],
  ".": ["empty", "glyph dot", 0.5, 0.5, "h0"],
  o: ["piece", "glyph", 0.32, 0.5, "a.18 .18 0 1 0 .36 0a.18 .18 0 1 0 -.36 0"],
  x: ["piece", "glyph", 0.33, 0.33, "l.34 .34m0 -.34l-.34 .34"],
};

/** Every character of a drawing, with its cell. @type {(rows: string[], top?: number) => Sign[]} */
export const signsOf = (rows, top = 0) =>
  rows.flatMap((row, y) => [...row].map((sign, x) => /** @type {Sign} */ ([[x, top + y], sign])));

/** @type {(signs: Sign[], wanted: string) => number[][]} */
const cellsWith = (signs, wanted) => signs.filter(([, sign]) => sign === wanted).map(([cell]) => cell);

/** The `o`s get the colour of the piece. @type {(signs: Sign[], piece?: string) => SVGElement} */
export function drawn(signs, piece) {
  const shapes = Object.entries(LOOKS).flatMap(([sign, [square, glyph, dx, dy, strokes]]) => {
    const cells = cellsWith(signs, sign);
    const glyphs = cells.map(([x, y]) => `M${x + dx} ${y + dy}${strokes}`).join("");
    return cells.length
      ? [svg("path", { class: square, d: squares(cells, GAP) }), svg("path", { class: glyph, d: glyphs })]
      : [];
  });
  return svg("g", { class: piece && `of-${piece}` }, shapes);
}

/** A piece by itself, from a pattern for it. @type {(piece: string, picture: string) => SVGElement} */
export function icon(piece, picture) {
  const cells = cellsWith(signsOf(picture.split("\n")), "o");
  const [width, height] = [0, 1].map((axis) => 1 + Math.max(...cells.map((cell) => cell[axis])));
  const shape = svg("path", { class: `piece of-${piece}`, d: squares(cells, GAP) });
  return svg("svg", { viewBox: `0 ${height / 2 - 1} ${width} 2`, role: "img", "aria-label": piece }, shape);
}

/**
 * @typedef {object} Scene
 * @property {string} colours The field's rows, with the letter of each cell's piece.
 * @property {string} [piece]
 * @property {number[][]} [spots] Where the piece rests.
 * @property {boolean} [isWrong]
 * @property {Sign[]} [signs] A pattern where it matches.
 * @property {number[][]} [instead] Where the program would put the piece, while a better place is shown.
 * @property {number} [fallMs] How long the piece takes to fall.
 */

/** @param {Scene} scene */
export function drawField({ colours, piece, spots = [], isWrong, signs = [], instead = [], fallMs }) {
  const rows = colours.split("\n").filter(Boolean);
  const stack = signsOf(rows, HEIGHT - rows.length);
  const falling = drawn(
    spots.map((spot) => [spot, isWrong ? "x" : "o"]),
    piece,
  );
  fill(
    $("field"),
    svg("path", { class: "wall", d: `M-1 0h${WIDTH + 2}v${HEIGHT + 1}H-1z` }),
    svg("rect", { class: "ground", width: WIDTH, height: HEIGHT }),
    svg("path", { class: "ruled", d: ruled(WIDTH, HEIGHT), opacity: 0.5 }),
    [..."#IOTSZJL"].map((letter) =>
      svg("path", { class: `stack-cells of-${letter}`, d: squares(cellsWith(stack, letter), GAP) }),
    ),
    drawn(signs.filter(([, sign]) => sign !== "o")),
    svg(
      "g",
      { opacity: 0.3 },
      drawn(
        signs.filter(([, sign]) => sign === "o"),
        piece,
      ),
    ),
    svg("path", { class: "ghost", d: squares(instead, 0.1) }),
    falling,
  );
  const drop = Math.min(...spots.map(([, y]) => y));
  if (fallMs && drop > 0 && spots.length && !reducedMotion.matches)
    falling.animate({ transform: [`translateY(${-drop}px)`, "none"] }, { duration: fallMs, easing: `steps(${drop})` });
}
