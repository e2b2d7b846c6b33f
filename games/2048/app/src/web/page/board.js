// The tiles, their sliding, and swipes.

import { $, fill, html, reducedMotion } from "/shared/dom.js";
import { range } from "/shared/grid.js";

/** @type {Record<string, string>} */
export const ARROWS = { left: "←", right: "→", up: "↑", down: "↓" };
const SLIDE_MS = 90;
const LEAST_SWIPE = 24;

/** @type {(cell: number, value?: number, kind?: string) => HTMLElement} */
function tile(cell, value, kind = "") {
  const vars = { x: cell % 4, y: cell >> 2, digits: String(value || 0).length };
  return html("div", { class: value && `tile rank-${Math.log2(value)} ${kind}`, vars }, html("b", {}, value));
}

/** `newest` is the cell of the tile that came last. @type {(tiles: number[], isOver: boolean, newest?: number) => void} */
export function draw(tiles, isOver, newest) {
  fill(
    $("board"),
    range(16).map((cell) => tile(cell)),
    tiles.map((value, cell) => value > 0 && tile(cell, value, cell === newest ? "newest" : "")),
  );
  $("board").classList.toggle("over", isOver);
  const rows = range(4).map((y) =>
    tiles
      .slice(4 * y, 4 * y + 4)
      .map((value) => value || "empty")
      .join(", "),
  );
  $("board").setAttribute("aria-label", `The board, by rows: ${rows.join("; ")}`);
}

/** Points out the best move, and a worse one that was played, until the next `draw`. @type {(best?: string, played?: string) => void} */
export function point(best, played) {
  for (const old of $("board").querySelectorAll(".arrow")) old.remove();
  for (const move of new Set([best, played].filter(Boolean))) {
    const vars = { dx: { left: -1, right: 1 }[move] ?? 0, dy: { up: -1, down: 1 }[move] ?? 0 };
    $("board").append(html("span", { class: move === best ? "arrow" : "arrow played", vars }, ARROWS[move]));
  }
}

/** Plays the slide that led to the tiles just drawn. @type {(before: number[], after: number[], journeys: number[][]) => void} */
export function animate(before, after, journeys) {
  if (reducedMotion.matches) return;
  const cells = range(16).filter((cell) => after[cell]);
  $("board")
    .querySelectorAll(".tile")
    .forEach((/** @type {HTMLElement} */ element, /** @type {number} */ place) => {
      const arrivals = journeys.filter(([, to]) => to === cells[place]).length;
      element.animate({ visibility: ["hidden", "hidden"] }, SLIDE_MS);
      if (arrivals !== 1)
        element.animate({ scale: [arrivals ? 1.15 : 0.3, 1] }, { delay: SLIDE_MS, duration: SLIDE_MS });
    });
  for (const [from, to] of journeys) {
    const ghost = $("board").appendChild(tile(to, before[from]));
    const start = `${100 * ((from % 4) - (to % 4))}% ${100 * ((from >> 2) - (to >> 2))}%`;
    ghost.animate({ translate: [start, "0 0"] }, { duration: SLIDE_MS, easing: "ease-out" }).onfinish = () =>
      ghost.remove();
  }
}

/** @param {(move: string) => void} slide */
export function onSwipe(slide) {
  /** @type {PointerEvent} */
  let start;
  $("board").onpointerdown = (/** @type {PointerEvent} */ event) =>
    $("board").setPointerCapture((start = event).pointerId);
  $("board").onpointerup = (/** @type {PointerEvent} */ end) => {
    const [dx, dy] = [end.clientX - start?.clientX, end.clientY - start?.clientY];
    start = null;
    if (Math.hypot(dx, dy) >= LEAST_SWIPE)
      slide(Math.abs(dx) > Math.abs(dy) ? (dx < 0 ? "left" : "right") : dy < 0 ? "up" : "down");
  };
}
