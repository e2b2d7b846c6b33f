// The tools that change a puzzle, and the choice of one.

import { $, choose, chosen, complain, fill, html } from "/shared/dom.js";
import { same } from "/shared/grid.js";
import { store, stored } from "/shared/history.js";
import { letters, palette, shadesOf } from "./colours.js";
import { has, isTile, withCheckpointToggled, withMarkToggled, withTile, withWallToggled } from "./sketch.js";
import { neighbours } from "./tiling.js";

/** @typedef {import("/shared/grid.js").Cell} Cell */
/** @typedef {import("./sketch.js").Puzzle} Puzzle */
/** @typedef {((cell: Cell, from: Cell) => void) | null} Drag What the rest of a drag does. */
/** @typedef {{puzzle: () => Puzzle, change: (puzzle: Puzzle, isSameEdit?: boolean) => void, pick: (cell?: Cell) => void, picked: () => Cell | undefined}} Editor */

/** @type {Record<string, string>} */
const ADVICE = {
  paths: "Drag from a dot to its twin. Join every pair, with no crossing and no cell left empty.",
  marks: "Click two cells for each pair, or a mark to take it away. With a colour chosen, a click recolours a pair.",
  checkpoints: "Choose a pair's colour, and click the cells that its path must pass.",
  blockers: "Click or drag to block cells, or to free them.",
  walls: "Click a cell and then its neighbour, or drag, to put a wall between them or take it away.",
  bridges: "Click a square to put a bridge there, or to take it away.",
  horizontal: "Click the squares that a path may cross only from side to side.",
  vertical: "Click the squares that a path may cross only up or down.",
};
const MOST_SWATCHES = 60;

/** @type {Puzzle | undefined} */
let listed;

/** The marks to choose from: any letter for a pair, and the puzzle's own for a checkpoint. @param {Puzzle} puzzle */
export function showSwatches(puzzle = listed) {
  const [tool, before] = [chosen("tool"), $("swatches").querySelector(":checked")?.value];
  listed = puzzle;
  $("swatches").hidden = !puzzle || !["marks", "checkpoints"].includes(tool);
  if ($("swatches").hidden) return;
  const shades = shadesOf(puzzle);
  const own = puzzle.colours.slice(0, MOST_SWATCHES).map(({ mark }, colour) => [mark, shades[colour]]);
  const all = tool === "marks" ? [["", ""], ...[...letters].map((letter, shade) => [letter, palette[shade]])] : own;
  const checked = all.some(([mark]) => mark === before) ? before : all[0]?.[0];
  const swatch = (/** @type {string[]} */ [mark, colour]) => {
    const radio = html("input", { type: "radio", name: "mark", value: mark, checked: mark === checked });
    return html("label", { class: mark && "colour", vars: { colour } }, radio, mark || "Next free");
  };
  const hadFocus = $("swatches").contains(document.activeElement);
  fill($("swatches"), all.map(swatch));
  if (hadFocus) $("swatches").querySelector(":checked")?.focus();
}

/** @param {string} tool */
export function takeTool(tool) {
  choose("tool", tool);
  store("tool", () => tool);
  fill($("lead"), ADVICE[tool]);
  showSwatches();
}

/** What a press does with any tool but that of paths. @type {(editor: Editor, cell: Cell) => Drag} */
export function press({ puzzle, change, pick, picked }, cell) {
  const tool = chosen("tool");
  const needsSquares = ["bridges", "horizontal", "vertical"].includes(tool);
  if (needsSquares && puzzle().topology === "hexes") {
    complain("bridges and one-way tiles need a board of squares");
  } else if (tool === "marks") {
    change(withMarkToggled(puzzle(), cell, chosen("mark")));
  } else if (tool === "checkpoints") {
    if (!puzzle().colours.length) complain("a checkpoint belongs to a pair, so draw its marks first");
    else if (puzzle().colours.some(({ ends }) => has(ends, cell))) complain("a checkpoint cannot be on a mark");
    else change(withCheckpointToggled(puzzle(), cell, chosen("mark")));
  } else if (tool === "walls") {
    const first = picked();
    if (first && has(neighbours(puzzle(), first).filter(Boolean), cell)) change(withWallToggled(puzzle(), first, cell));
    else pick(first && same(first, cell) ? undefined : cell);
    return (next, from) => change(withWallToggled(puzzle(), from, next));
  } else {
    const kind = /** @type {import("./sketch.js").Tile} */ (tool);
    const isThere = !isTile(puzzle(), kind, cell);
    change(withTile(puzzle(), kind, cell, isThere));
    return (next) => change(withTile(puzzle(), kind, next, isThere), true);
  }
  return null;
}

$("tools").onchange = () => takeTool(chosen("tool"));
takeTool(stored("tool") ?? "paths");
