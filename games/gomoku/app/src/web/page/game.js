// The game and its board. The other parts of the page listen for a new position.

import { ask } from "/shared/api.js";
import { $, capital, counted } from "/shared/dom.js";
import { Grid } from "/shared/grid.js";
import { History, remember, store, stored } from "/shared/history.js";
import { Task } from "/shared/task.js";
import { draw, layout, turned, UPRIGHT } from "./board.js";

/** @typedef {import("./lines.js").Game} Game */

export const about = await ask("about");
/** @type {History<Game>} */
export const history = new History(
  30,
  refresh,
  ({ rule, moves }) => `${capital(rule)}, ${counted(moves.length, "move")}`,
);
const looking = new Task();

/** `leave` comes as the game changes, `position` once the board shows that, and `press` with a point's name.
 * @type {Record<string, ((point?: string) => unknown)[]>} */
const listeners = { leave: [], position: [], press: [] };
/** @type {(event: string, listener: (point: string) => unknown) => void} */
export const on = (event, listener) => void listeners[event].push(listener);

/** @type {import("./board.js").Position} */
export let position;
/** The state that `position` is of. @type {Game} */
let drawn;
/** @type {import("./board.js").Overlays} */
let overlays;
/** @type {import("./board.js").View} */
let view = stored("view") ?? UPRIGHT;

export const isCurrent = () => drawn === history.now;

const grid = new Grid($("board"), {
  press(cell) {
    if (!isCurrent()) return refresh();
    listeners.press.forEach((listener) => listener(layout(position, view).nameOf(cell)));
  },
  describe(cell) {
    const name = layout(position, view).nameOf(cell);
    return `${name}, ${position.stones[name] ?? position.forbidden[name] ?? "empty"}`;
  },
});

/** A position as the routes take it. @param {Game} game */
export const request = ({ rule, size, moves, setups, shown } = history.now) => ({
  rule,
  size,
  moves: moves.slice(0, shown).join(""),
  setups,
});

/** @param {Partial<import("./board.js").Overlays>} changes */
export function overlay(changes) {
  overlays = { ...overlays, ...changes, isNumbered: $("numbers").checked };
  draw(grid, position, view, overlays);
}

/** Puts the keyboard's cursor on a point. @param {string} point */
export const aimAt = (point) => grid.moveTo(layout(position, view).cellOf(point));

export async function refresh() {
  const game = history.now;
  listeners.leave.forEach((listener) => listener());
  position = await looking.ask("", "position", request());
  drawn = game;
  overlay({ moves: game.moves.slice(0, game.shown), policy: {}, candidates: [], preview: [], annotation: null });
  listeners.position.forEach((listener) => listener());
}

/** @param {import("./board.js").View} other */
function look(other) {
  view = other;
  store("view", () => view);
  overlay({});
}

remember("numbers");
$("numbers").onchange = () => overlay({});
$("rotate").onclick = () => look(turned(view));
$("mirror").onclick = () => look({ ...view, flipsX: !view.flipsX });
$("flip").onclick = () => look({ ...view, flipsY: !view.flipsY });
$("upright").onclick = () => look(UPRIGHT);
