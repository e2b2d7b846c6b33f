// The line over a board: how to start, and in its place how the game ended.

import { $, fill, html } from "./dom.js";

/** @typedef {{title: string, detail?: string, tone?: "good" | "bad", action?: [string, () => unknown]}} Ending */

/** Fills `#ending`, which hides `#lead` while it has anything. @param {Ending | null} ending */
export function announce(ending) {
  const { title, detail, tone = "", action } = ending ?? {};
  $("ending").className = ending ? `ending ${tone}` : "";
  const words = html("p", {}, html("b", {}, title), detail && html("span", {}, detail));
  fill($("ending"), ending && words, action && html("button", { class: "primary", onclick: action[1] }, action[0]));
}

/** Such as "1st Red · 2nd Blue". Equal scores share a place. @type {(names: string[], scores: number[]) => string} */
export function places(names, scores) {
  const placeOf = (/** @type {number} */ seat) => scores.filter((score) => score > scores[seat]).length;
  const ordinal = (/** @type {number} */ place) => ["1st", "2nd", "3rd"][place] ?? `${place + 1}th`;
  const seats = [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
  return seats.map((seat) => `${ordinal(placeOf(seat))} ${names[seat]}`).join(" · ");
}

/** Good if a person won, and bad if all people lost. @type {(isPerson: boolean[], winner: number | null) => Ending["tone"]} */
export function toneFor(isPerson, winner) {
  if (winner === null || !isPerson.includes(true)) return undefined;
  return isPerson[winner] ? "good" : "bad";
}
