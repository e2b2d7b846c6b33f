// Putting tiles on the board by clicks, while "Set up a board" is open.

import { $, chosen, fill, html } from "/shared/dom.js";
import { range } from "/shared/grid.js";

const RANKS = 18;

/** @type {(tiles: number[]) => string} */
export const textOf = (tiles) =>
  range(4)
    .map((y) => tiles.slice(4 * y, 4 * y + 4))
    .join("/");

/** @param {(cell: number, tile: number) => void} put */
export function onPut(put) {
  const choice = (/** @type {number} */ rank) => {
    const value = rank && 2 ** rank;
    const radio = html("input", { type: "radio", name: "tile", value, checked: rank === 1 });
    return html("label", { class: `rank-${rank}` }, radio, value || "empty");
  };
  fill($("tiles"), range(RANKS).map(choice));
  $("setup").ontoggle = () => $("board").classList.toggle("editing", $("setup").open);
  /** @type {(event: MouseEvent) => number} */
  const cellAt = ({ clientX, clientY }) => {
    const { left, top, width } = $("board").getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top].map((at) => Math.max(0, Math.min(3, Math.floor((4 * at) / width))));
    return 4 * y + x;
  };
  let pressed = 0;
  $("board").addEventListener("pointerdown", (/** @type {MouseEvent} */ event) => (pressed = cellAt(event)));
  // A swipe ends in a click too, but on another cell.
  $("board").onclick = (/** @type {MouseEvent} */ event) => {
    if ($("setup").open && cellAt(event) === pressed) put(pressed, Number(chosen("tile")));
  };
}
