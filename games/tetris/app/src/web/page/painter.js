// The selected pattern: its canvas, its comment, and what can be done with it.

import { $, capital, chosen, complain, counted, fill, svg } from "/shared/dom.js";
import { Grid, range, ruled } from "/shared/grid.js";
import { drawn, signsOf } from "./field.js";
import {
  bindComment,
  edit,
  entriesOf,
  history,
  insert,
  move,
  on,
  pieceOf,
  placeOf,
  readings,
  selected,
} from "./program.js";

const SIDE = 10;

/** The canvas. It follows the entry only when they differ, so that a picture does not jump while it is painted. @type {string[]} */
let rows = [];
let brush = "";

const grid = new Grid($("canvas"), {
  press([x, y]) {
    brush = rows[y][x] === chosen("brush") ? "?" : chosen("brush");
    paint([x, y], brush, false);
  },
  drag: (cell) => paint(cell, brush, true),
  describe: ([x, y]) =>
    `row ${y + 1}, column ${x + 1}: ${{ o: "piece", "#": "full", ".": "empty" }[rows[y][x]] ?? "either"}`,
});

/** Less its margins of `?`. @param {string[]} rows */
function trimmed(rows) {
  const used = (/** @type {string} */ row) => /[^?]/.test(row);
  const kept = rows.slice(Math.max(rows.findIndex(used), 0), rows.findLastIndex(used) + 1);
  const columns = range(SIDE).filter((x) => kept.some((row) => used(row.charAt(x))));
  return kept.map((row) => row.slice(columns[0], columns.at(-1) + 1)).join("\n");
}

/** @param {string[]} picture */
function centred(picture) {
  const [left, top] = [picture[0].length, picture.length].map((length) => (SIDE - length) >> 1);
  return range(SIDE).map((y) => ("?".repeat(left) + (picture[y - top] ?? "")).padEnd(SIDE, "?"));
}

/** @type {(cell: number[], sign: string, isSameEdit: boolean) => void} */
function paint([x, y], sign, isSameEdit) {
  if (!selected()) return complain("there is no pattern to paint yet; press New, or ask for a suggestion");
  rows[y] = rows[y].slice(0, x) + sign + rows[y].slice(x + 1);
  edit({ picture: trimmed(rows) }, isSameEdit);
}

/** The selected entry's neighbour among those of its piece. @param {number} step */
function neighbour(step) {
  const siblings = entriesOf(pieceOf(selected()));
  return siblings[siblings.indexOf(selected()) + step];
}

function show() {
  const entry = selected();
  const picture = (entry?.picture ?? "").split("\n");
  if (!rows.length || trimmed(rows) !== trimmed(picture)) rows = centred(picture);
  const ground = [
    svg("rect", { class: "ground", width: SIDE, height: SIDE }),
    svg("path", { class: "ruled", d: ruled(SIDE, SIDE) }),
  ];
  grid.draw([SIDE, SIDE], 0.05, ground, drawn(signsOf(rows), entry && pieceOf(entry)));

  const { error, warning, hits } = readings.get(entry?.id) ?? {};
  fill($("title"), entry ? `Pattern ${placeOf(entry) + 1}` : "No pattern is selected");
  fill($("hits"), hits !== undefined && `${pieceOf(entry)}, ${counted(hits, "hit")}`);
  fill($("problem"), error ? `⚠ ${capital(error)}. It is left out for now.` : warning && `⚠ It ${warning}.`);
  for (const id of ["mirror", "copy", "delete", "comment"]) $(id).disabled = !entry;
  $("earlier").disabled = !entry || !neighbour(-1);
  $("later").disabled = !entry || !neighbour(1);
}

$("canvas").addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
  if (!["o", "#", ".", "?"].includes(event.key)) return;
  event.preventDefault();
  paint(grid.cursor, event.key, false);
});
$("earlier").onclick = () => move(selected(), neighbour(-1));
$("later").onclick = () => move(selected(), neighbour(1));
$("mirror").onclick = () => edit({ picture: selected().picture.replace(/.+/g, (row) => [...row].reverse().join("")) });
$("copy").onclick = () => insert({ ...selected(), piece: pieceOf(selected()) }, placeOf(selected()) + 1);
$("delete").onclick = () =>
  history.push({
    entries: history.now.entries.toSpliced(placeOf(selected()), 1),
    selected: (neighbour(1) ?? neighbour(-1))?.id ?? null,
  });
bindComment(
  $("comment"),
  () => selected()?.comment ?? "",
  (comment, isSameEdit) => edit({ comment }, isSameEdit),
);
on("change", show);
on("readings", show);
