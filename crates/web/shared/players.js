// Choosing a player: one of the usual ones, or any other by its text.

import { $, fill, html } from "./dom.js";
import { remember } from "./history.js";

export const PERSON = "person";
const OTHER = "other";

/**
 * Fills the element with this id, and returns a function that gives the player.
 * @type {(id: string, label: string, players: string[], options?: {first?: string, onChange?: () => void}) => () => string}
 */
export function playerPicker(id, label, players, { first = players[0], onChange } = {}) {
  const options = players.map((player) => html("option", { value: player }, player === PERSON ? "You" : player));
  const select = html("select", { id: `${id}-choice` }, options, html("option", { value: OTHER }, "Another…"));
  const text = html("input", {
    id: `${id}-text`,
    value: players.find((player) => player !== PERSON),
    "aria-label": `${label}, as name:key=value`,
    spellcheck: "false",
    autocapitalize: "off",
  });
  fill($(id), html("label", { class: "field" }, html("span", {}, label), select), text);
  select.value = first;
  remember(select.id, text.id);
  select.value ||= first;
  const show = () => (text.hidden = select.value !== OTHER);
  show();
  $(id).addEventListener("change", () => (show(), onChange?.()));
  return () => (select.value === OTHER ? text.value : select.value);
}
