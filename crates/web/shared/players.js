// Choosing a player: a level by its name, or any other by its text.

import { $, fill, html } from "./dom.js";
import { remember, stored } from "./history.js";

/** @typedef {{name: string, player: string}} Level */

export const PERSON = "person";
/** @type {Level} */
export const YOU = { name: "You", player: PERSON };
const OTHER = "other";

/** What a list calls a player. @type {(levels: Level[], player: string) => string} */
export const nameIn = (levels, player) => levels.find((level) => level.player === player)?.name ?? player;

/**
 * Fills the element with this id, and returns a function that gives the player.
 * @type {(id: string, label: string, levels: Level[], options: {first: string, onChange?: () => void}) => () => string}
 */
export function playerPicker(id, label, levels, { first, onChange }) {
  const options = levels.map(({ name, player }) => html("option", { value: player }, name));
  const select = html("select", { id: `${id}-choice` }, options, html("option", { value: OTHER }, "Another…"));
  const text = html("input", {
    id: `${id}-text`,
    value: first === PERSON ? levels.at(1).player : first,
    "aria-label": `${label}, as name:key=value`,
    spellcheck: "false",
    autocapitalize: "off",
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && text.blur(),
  });
  const advice = html("small", {}, "A player of the command line, as name:key=value. Enter applies it.");
  fill($(id), html("label", { class: "field" }, html("span", {}, label), select), text, advice);
  select.value = first;
  remember(select.id, text.id);
  if (!select.value) {
    text.value = stored(select.id);
    select.value = OTHER;
  }
  const show = () => (text.hidden = advice.hidden = select.value !== OTHER);
  show();
  $(id).addEventListener("change", () => (show(), onChange?.()));
  return () => (select.value === OTHER ? text.value : select.value);
}
