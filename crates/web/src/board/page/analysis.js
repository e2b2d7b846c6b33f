// A search's best moves, in plain words.

import { counted, html, percent } from "/shared/dom.js";
import { LETTERS, seatName } from "/shared/marks.js";
import { amount } from "./words.js";

/** @typedef {import("/shared/marks.js").Step} Step */
/** @typedef {{move: string, value: number | null, outcome: string | null, plies_to_end: number | null, steps: Step[]}} Entry */
/** @typedef {{move: string, moves: Entry[], nodes: number, is_share: boolean, timed_out?: boolean, strategy?: Record<string, number>}} Analysis */

/** @type {Record<string, string>} */
const VERBS = { win: "wins", draw: "draws", loss: "loses" };

/** @type {(entry: Entry, isShare: boolean) => string} */
function worth({ value, outcome, plies_to_end }, isShare) {
  if (outcome) return VERBS[outcome] + (plies_to_end === null ? "" : ` in ${plies_to_end}`);
  return value === null ? "no value" : isShare ? percent(value) : amount(value);
}

/** @type {(best: Entry, isShare: boolean, mover: string) => string} */
function verdict({ value, outcome, plies_to_end }, isShare, mover) {
  const end = plies_to_end === null ? "" : `, within ${counted(plies_to_end, "move")} of both players`;
  if (outcome === "win") return `${mover} can force a win${end}.`;
  if (outcome === "loss") return `${mover} loses against best play${end}.`;
  if (outcome) return "With best play it is a draw.";
  if (value === null) return "It gives the move no value.";
  return isShare
    ? `It expects ${mover} to score ${percent(value)}, where a win is 100% and a draw 50%.`
    : `It expects ${mover} to score ${amount(value)} from here on.`;
}

/** @type {(analysis: Analysis, seat: number, onPreview: (steps: Step[]) => void) => HTMLElement[]} */
export function explain({ moves, nodes, is_share, timed_out, strategy }, seat, onPreview) {
  const row = (/** @type {Entry} */ entry, /** @type {number} */ place) => {
    const [on, off] = [() => onPreview(entry.steps), () => onPreview([])];
    return html(
      "button",
      { onpointerenter: on, onfocus: on, onclick: on, onpointerleave: off, onblur: off },
      html("b", {}, LETTERS[place]),
      html("span", {}, worth(entry, is_share)),
      html("span", {}, entry.steps.map((step) => step.move).join(" ")),
    );
  };
  const [best] = moves;
  const isDone = timed_out !== undefined;
  const ending = timed_out ? ", until the server's time limit" : isDone ? "" : " so far";
  const shares = Object.entries(strategy ?? {}).map(([move, share]) => `${move} ${percent(share)}`);
  const choice = shares.length > 1 ? `mixes ${shares.join(", ")}, and drew` : "prefers";
  return [
    html("p", {}, `The search ${choice} `, html("b", {}, best.move), `. ${verdict(best, is_share, seatName(seat))}`),
    ...moves.map(row),
    html("small", {}, `It searched ${counted(nodes, "node")}${ending}.`),
  ];
}
