// Drawing the stones, and what is laid over them.

import { svg } from "/shared/dom.js";
import { caption, range, ruled } from "/shared/grid.js";

/** @typedef {{width: number, height: number, to_move: string, stones: Record<string, string>, forbidden: Record<string, string>, outcome: string | null}} Position */
/**
 * @typedef {object} Overlays
 * @property {string[]} moves
 * @property {boolean} isNumbered
 * @property {Record<string, number>} policy
 * @property {string[]} candidates
 * @property {string[]} preview A line, in place of the candidates.
 */

const LEAST_HEAT = 0.002;
const LEAST_LABELLED = 0.02;

// A cell counts its rows from the top of the picture, and a name from the bottom.
/** @type {(cell: number[], height: number) => string} */
export const nameOf = ([x, y], height) => String.fromCharCode(97 + x) + (height - y);
/** @type {(name: string, height: number) => [number, number]} */
export const cellOf = (name, height) => [name.charCodeAt(0) - 97, height - Number(name.slice(1))];

/** @type {(grid: import("/shared/grid.js").Grid, position: Position, overlays: Overlays) => void} */
export function draw(
  grid,
  { width, height, stones, forbidden, to_move },
  { moves, isNumbered, policy, candidates, preview },
) {
  const at = (/** @type {string} */ name) => cellOf(name, height);
  /** @type {(name: string, kind: string, r?: number, vars?: object) => SVGElement} */
  const disc = (name, kind, r = 0.46, vars = {}) =>
    svg("circle", { cx: at(name)[0] + 0.5, cy: at(name)[1] + 0.5, r, class: kind, vars });
  const hottest = Math.max(...Object.values(policy));
  const heat = Object.entries(policy)
    .filter(([, share]) => share >= LEAST_HEAT)
    .flatMap(([name, share]) => [
      disc(name, "heat", 0.15 + 0.33 * Math.sqrt(share / hottest), { heat: share / hottest }),
      share >= LEAST_LABELLED && caption(at(name), Math.round(100 * share), "share"),
    ]);
  const crosses = Object.entries(forbidden).map(([name, why]) => {
    const [x, y] = at(name);
    return svg(
      "path",
      { class: "forbidden", d: `M${x + 0.27} ${y + 0.27}l.46 .46m0 -.46l-.46 .46` },
      svg("title", {}, why),
    );
  });
  const ghosts = preview.map((name, ply) => {
    const colour = (to_move === "black") === (ply % 2 === 0) ? "black" : "white";
    return svg("g", { class: "ghost" }, disc(name, colour), caption(at(name), ply + 1, `on-${colour}`));
  });
  const marks = candidates.flatMap((name, place) => [
    disc(name, "candidate", 0.36),
    caption(at(name), "ABC"[place], "on-black"),
  ]);
  grid.draw(
    [width, height],
    0.7,
    svg("path", { class: "ruled", d: ruled(width - 1, height - 1), transform: "translate(.5 .5)" }),
    range(width).map((x) => caption([x, height - 0.2], nameOf([x, 0], height)[0])),
    range(height).map((y) => caption([-0.8, y], height - y)),
    heat,
    Object.entries(stones).map(([name, colour]) => disc(name, colour)),
    isNumbered && moves.map((name, ply) => caption(at(name), ply + 1, `on-${stones[name]}`)),
    moves.length > 0 && disc(moves.at(-1), "last", isNumbered ? 0.46 : 0.17),
    crosses,
    preview.length ? ghosts : marks,
  );
}
