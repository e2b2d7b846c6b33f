// Drawing the stones, and what is laid over them, with the board turned or flipped as the person likes.

import { svg } from "/shared/dom.js";
import { caption, disc, range, ruled } from "/shared/grid.js";

/**
 * @typedef {object} Position
 * @property {number} width
 * @property {number} height
 * @property {string} to_move
 * @property {Record<string, string>} stones
 * @property {Record<string, string>} forbidden
 * @property {string | null} outcome
 * @property {string | null} result
 * @property {string[][]} winning_rows
 */
/**
 * @typedef {object} Overlays
 * @property {string[]} moves
 * @property {boolean} isNumbered
 * @property {Record<string, number>} policy
 * @property {{move: string, label: string}[]} candidates The best first.
 * @property {string[]} preview A line, in place of the candidates.
 * @property {{sign: string, better: string} | null} annotation What a review says of the last move.
 */
/** @typedef {{isSwapped: boolean, flipsX: boolean, flipsY: boolean}} View The axes are swapped first. */

/** @type {View} */
export const UPRIGHT = { isSwapped: false, flipsX: false, flipsY: false };
const LEAST_HEAT = 0.002;
const LEAST_LABELLED = 0.02;

/** A quarter turn clockwise. @type {(view: View) => View} */
export const turned = ({ isSwapped, flipsX, flipsY }) => ({ isSwapped: !isSwapped, flipsX: !flipsY, flipsY: flipsX });

/** Between the names of points, whose rows count from the bottom, and the cells of the picture. @param {Position} position @param {View} view */
export function layout({ width, height }, { isSwapped, flipsX, flipsY }) {
  const swap = (/** @type {number[]} */ pair) => (isSwapped ? pair.toReversed() : pair);
  const size = swap([width, height]);
  /** @type {(cell: number[]) => [number, number]} */
  const flip = ([x, y]) => [flipsX ? size[0] - 1 - x : x, flipsY ? size[1] - 1 - y : y];
  return {
    size,
    cellOf: (/** @type {string} */ name) => flip(swap([name.charCodeAt(0) - 97, height - Number(name.slice(1))])),
    nameOf(/** @type {number[]} */ cell) {
      const [x, y] = swap(flip(cell));
      return String.fromCharCode(97 + x) + (height - y);
    },
  };
}

/** Four near the corners, and the centre if there is one. @type {(size: number[]) => number[][]} */
function starPoints([width, height]) {
  const side = Math.min(width, height);
  const inset = side >= 13 ? 3 : 2;
  const corners = [inset, width - 1 - inset].flatMap((x) => [inset, height - 1 - inset].map((y) => [x, y]));
  return [...(side >= 9 ? corners : []), ...(width % 2 && height % 2 ? [[width >> 1, height >> 1]] : [])];
}

/** @type {(grid: import("/shared/grid.js").Grid, position: Position, view: View, overlays: Overlays) => void} */
export function draw(grid, position, view, { moves, isNumbered, policy, candidates, preview, annotation }) {
  const { stones, forbidden, to_move, winning_rows } = position;
  const { size, cellOf: at, nameOf } = layout(position, view);
  const [width, height] = size;
  const hottest = Math.max(...Object.values(policy));
  const heat = Object.entries(policy)
    .filter(([, share]) => share >= LEAST_HEAT)
    .flatMap(([name, share]) => [
      disc(at(name), "heat", 0.15 + 0.33 * Math.sqrt(share / hottest), { heat: share / hottest }),
      share >= LEAST_LABELLED && caption(at(name), Math.round(100 * share), "share"),
    ]);
  const crosses = Object.entries(forbidden).map(([name, why]) => {
    const [x, y] = at(name);
    const d = `M${x + 0.27} ${y + 0.27}l.46 .46m0 -.46l-.46 .46`;
    return svg("path", { class: "forbidden", d }, svg("title", {}, why));
  });
  const ghosts = preview.map((name, ply) => {
    const colour = (to_move === "black") === (ply % 2 === 0) ? "black" : "white";
    return svg("g", { class: "ghost" }, disc(at(name), colour), caption(at(name), ply + 1, `on-${colour}`));
  });
  const marks = candidates.flatMap(({ move, label }, place) => [
    disc(at(move), place ? "candidate" : "candidate best"),
    caption(at(move), label, "rate"),
  ]);
  const middle = (/** @type {string} */ name) => at(name).map((place) => place + 0.5);
  const fives = winning_rows.map((row) =>
    svg("path", { class: "five", d: `M${middle(row[0])}L${middle(row.at(-1))}` }),
  );
  /** What the points of a column or a row have in common. @type {(cell: number[], isColumn: boolean) => string} */
  const label = (cell, isColumn) => (isColumn === view.isSwapped ? nameOf(cell).slice(1) : nameOf(cell)[0]);
  const last = moves.at(-1) in stones && at(moves.at(-1));
  const corner = last && [last[0] + 0.38, last[1] - 0.38];
  grid.draw(
    size,
    0.7,
    svg("path", { class: "ruled", d: ruled(width - 1, height - 1), transform: "translate(.5 .5)" }),
    starPoints(size).map((cell) => disc(cell, "star", 0.1)),
    range(width).map((x) => caption([x, height - 0.2], label([x, 0], true))),
    range(height).map((y) => caption([-0.8, y], label([0, y], false))),
    heat,
    Object.entries(stones).map(([name, colour]) => disc(at(name), colour)),
    fives,
    isNumbered && moves.map((name, ply) => stones[name] && caption(at(name), ply + 1, `on-${stones[name]}`)),
    last && disc(last, "last", isNumbered || fives.length ? 0.46 : 0.17),
    crosses,
    last &&
      annotation && [
        disc(at(annotation.better), "better"),
        disc(corner, "badge", 0.28),
        caption(corner, annotation.sign, "on-badge"),
      ],
    preview.length ? ghosts : marks,
  );
}
