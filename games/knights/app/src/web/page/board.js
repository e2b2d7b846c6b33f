// Drawing the squares and the knights.

import { number, svg } from "/shared/dom.js";
import { caption, disc, range, squares } from "/shared/grid.js";

/** @typedef {{position: string, ranks: string[], to_move: string | null, legal: string[], scores: (number | null)[], winner: string | null}} Position */

/** @typedef {{colour: string, from: string, to: string, before: string}} Jump `before` is the position that it was made in. */
/** @typedef {{move: string, value: number | null}} Hint */

export const COLOURS = ["red", "green", "blue"];
const HORSE = "M.27 .8h.5c.02-.3-.04-.52-.27-.57l-.04-.08-.07.1c-.08.06-.12.17-.2.27l.08.08.2-.11c0 .1-.17.16-.2.31z";
const CELLS = range(64).map((index) => [index % 8, index >> 3]);

/** @type {(cell: number[]) => string} */
export const nameOf = ([x, y]) => "abcdefgh"[x] + (8 - y);

/** @type {(name: string) => number[]} */
const cellOf = (name) => [name.charCodeAt(0) - 97, 8 - Number(name[1])];

/** The cells with a sign. @type {(position: Position, sign: string) => number[][]} */
export const where = ({ ranks }, sign) => CELLS.filter(([x, y]) => ranks[y][x] === sign);

/** @type {(jumps: Jump[], colour: string) => SVGElement} */
function trail(jumps, colour) {
  const own = jumps.filter((jump) => jump.colour === colour);
  const middle = (/** @type {string} */ name) => cellOf(name).map((at) => at + 0.5);
  const d = own.map(({ from, to }) => `M${middle(from)}L${middle(to)}`).join("");
  const stops = own.map(({ from }) => disc(cellOf(from), "stop", 0.13));
  return svg("g", { class: colour }, svg("path", { class: "trail", d }), stops);
}

/**
 * The hints are the best first.
 * @type {(grid: import("/shared/grid.js").Grid, position: Position, overlays: {jumps: Jump[], hasTrails: boolean, hints: Hint[]}) => void}
 */
export function draw(grid, position, { jumps, hasTrails, hints }) {
  const { legal, scores, winner, to_move } = position;
  const knights = COLOURS.map((colour, seat) =>
    svg(
      "g",
      {
        transform: `translate(${where(position, colour[0])[0]})`,
        class: `${colour} ${scores[seat] !== null && colour !== winner ? "out" : ""}`,
      },
      svg("rect", { width: 1, height: 1, class: "base" }),
      svg("path", { d: HORSE, class: "horse" }),
      caption([-0.34, -0.33], colour[0].toUpperCase(), "letter"),
    ),
  );
  const used = where(position, "#");
  const last = jumps.slice(-1).flatMap(({ from, to }) => [cellOf(from), cellOf(to)]);
  const valued = hints.flatMap(({ move, value }, place) => [
    disc(cellOf(move), place ? "valued" : "valued best", 0.36),
    caption(cellOf(move), value === null ? "" : number(value, 2), "value"),
  ]);
  grid.draw(
    [8, 8],
    0.45,
    svg("rect", { class: "light", width: 8, height: 8 }),
    svg("path", { class: "dark", d: squares(CELLS.filter(([x, y]) => (x + y) % 2)) }),
    svg("path", { class: "used", d: squares(used) }),
    svg("path", {
      class: "cross",
      d: used.map(([x, y]) => `M${x + 0.42} ${y + 0.42}l.16 .16m0 -.16l-.16 .16`).join(""),
    }),
    range(8).flatMap((place) => [caption([place, 7.72], "abcdefgh"[place]), caption([-0.72, place], 8 - place)]),
    hasTrails && COLOURS.map((colour) => trail(jumps, colour)),
    svg(
      "g",
      { class: to_move },
      legal.map((name) => disc(cellOf(name), "target", 0.16)),
      valued,
    ),
    knights,
    svg("path", { class: "last", d: squares(last, 0.04) }),
  );
}
