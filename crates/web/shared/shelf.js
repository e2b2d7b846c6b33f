// Lists of stored work, from which the person opens or discards an item.

import { $, fill, html } from "./dom.js";

/** @typedef {{title: string, time: number, open: () => unknown, discard: () => unknown}} Item A `time` under 2 is unknown. */

/** A row for each, the newest first. @type {(items: Item[]) => HTMLElement[]} */
export const rowsOf = (items) =>
  items
    .toSorted((a, b) => b.time - a.time)
    .map(({ title, time, open, discard }) => {
      const onDiscard = () => {
        if (!confirm("Discard it for good?")) return;
        discard();
        row.remove();
      };
      const row = html(
        "div",
        { class: "row" },
        html("span", { class: "grows" }, title, " ", time > 1 && html("small", {}, new Date(time).toLocaleString())),
        html("button", { type: "button", onclick: open }, "Restore"),
        html("button", { type: "button", onclick: onDiscard }, "Discard"),
      );
      return row;
    });

/** Adds the button "Kept work…" to `#files`, and its dialog. @param {() => Promise<Item[]>} items */
export function addShelf(items) {
  const dialog = html("dialog", { id: "shelf", "aria-label": "Kept work" });
  const closing = (/** @type {Item} */ item) => ({ ...item, open: () => (dialog.close(), item.open()) });
  const show = async () => {
    const rows = rowsOf((await items()).map(closing));
    const close = html("button", { onclick: () => dialog.close() }, "Close");
    const about = html("p", { class: "muted" }, "Your work that something else replaced, and that of other tabs.");
    fill(
      dialog,
      html(
        "div",
        { class: "card" },
        html("div", { class: "row" }, html("h2", {}, "Kept work"), close),
        about,
        rows.length ? rows : html("p", {}, "There is none."),
      ),
    );
    dialog.showModal();
  };
  $("files").append(html("button", { id: "kept", type: "button", onclick: show }, "Kept work…"));
  document.body.append(dialog);
}
