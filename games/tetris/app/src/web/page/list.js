// The patterns of one piece, in their order.

import { $, choose, chosen, counted, fill, html, number, svg } from "/shared/dom.js";
import { drawn, signsOf } from "./field.js";
import { entriesOf, history, insert, move, on, pieceOf, placeOf, readable, readings, selected } from "./program.js";

/** @typedef {import("./program.js").Entry} Entry */

const PAGE = 48;
let first = 0;
/** @type {Entry} */
let dragged;

/** @param {Entry} entry */
function card(entry) {
  const rows = entry.picture.split("\n");
  const side = Math.max(5, rows.length, rows[0].length);
  const { hits, error, warning } = readings.get(entry.id) ?? {};
  const note = error ? "⚠ unfinished" : `${warning ? "⚠ " : ""}${hits === undefined ? "…" : number(hits)}`;
  return html(
    "button",
    {
      id: `entry-${entry.id}`,
      draggable: "true",
      title: readable(entry.comment),
      "aria-label": `Pattern ${placeOf(entry) + 1}: ${error ?? warning ?? counted(hits ?? 0, "hit")}`,
      "aria-pressed": String(entry.id === history.now.selected),
      onclick: () => history.amend({ selected: entry.id }),
      ondragstart: () => (dragged = entry),
      ondragend: () => {
        dragged = null;
      },
      ondragover: (/** @type {Event} */ event) => dragged && event.preventDefault(),
      ondrop: () => dragged && dragged !== entry && placeOf(dragged) >= 0 && move(dragged, entry),
    },
    svg(
      "svg",
      { viewBox: `${(rows[0].length - side) / 2} ${(rows.length - side) / 2} ${side} ${side}` },
      drawn(signsOf(rows), pieceOf(entry)),
    ),
    html("span", {}, html("span", { class: "muted" }, `${placeOf(entry) + 1} · `), note),
  );
}

function show() {
  const [entries, hadFocus] = [entriesOf(chosen("piece")), $("list").contains(document.activeElement)];
  first = first < entries.length ? first : 0;
  const cards = entries.slice(first, first + PAGE).map(card);
  fill($("list"), cards.length ? cards : html("p", { class: "muted" }, `${chosen("piece")} has no pattern yet.`));
  if (hadFocus) $(`entry-${history.now.selected}`)?.focus();
  for (const tab of $("tabs").elements) fill(tab.parentElement.lastChild, entriesOf(tab.value).length);
  fill($("range"), `${first + 1} to ${first + cards.length} of ${entries.length}`);
  $("pages").hidden = entries.length <= PAGE;
  $("previous").disabled = first === 0;
  $("next").disabled = first + PAGE >= entries.length;
}

/** Turns to the tab and the page of the selected entry. */
function follow() {
  const piece = selected() && pieceOf(selected());
  if (piece) {
    choose("piece", piece);
    first = PAGE * Math.floor(entriesOf(piece).indexOf(selected()) / PAGE);
  }
  show();
}

/** @param {Record<string, string>} pieces Each one's letter and drawing. */
export function start(pieces) {
  const radio = (/** @type {string} */ value) =>
    html("input", { type: "radio", name: "piece", value, checked: value === "I" });
  fill(
    $("tabs"),
    Object.keys(pieces).map((piece) => html("label", { class: `of-${piece}` }, radio(piece), piece, html("small"))),
  );
  $("tabs").onchange = () => history.amend({ selected: entriesOf(chosen("piece"))[0]?.id ?? null });
  $("new").onclick = () => insert({ piece: chosen("piece"), picture: pieces[chosen("piece")], comment: "" });
  $("previous").onclick = () => ((first -= PAGE), show());
  $("next").onclick = () => ((first += PAGE), show());
  on("change", follow);
  on("readings", follow);
}
