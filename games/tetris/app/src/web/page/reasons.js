// Why a piece lands where it does, and what is wrong with that, in words.

import { counted, number } from "/shared/dom.js";
import { entriesOf, placeOf } from "./program.js";

/** @typedef {{kind: string, count?: number}} Mistake */

/** @type {(mistake: Mistake) => string} */
export function harm({ kind, count }) {
  if (kind === "covers") return `covers ${counted(count, "empty cell")} that it need not`;
  return kind === "towers" ? `lands ${count} rows higher than it could` : "loses the game";
}

/** @type {(step: import("./watch.js").Step) => string} */
export function why({ piece, pattern, signs, spots, mistake, lines, over }) {
  const numbers = entriesOf(piece).map((entry) => placeOf(entry) + 1);
  const effect = mistake
    ? ` There it ${harm(mistake)}.`
    : over
      ? " That ends the game."
      : lines
        ? ` That clears ${counted(lines, "line")}.`
        : "";
  if (pattern === null) {
    const none = numbers.length
      ? `None of its ${counted(numbers.length, "pattern")} fits anywhere`
      : "It has no pattern yet";
    return `${none}, so it drops by the left wall.${effect}`;
  }
  const earlier = numbers.filter((other) => other <= pattern);
  const tried =
    earlier.length > 3
      ? `Its ${earlier.length} earlier patterns fit`
      : `Pattern${earlier.length > 1 ? "s" : ""} ${earlier.join(", ")} ${earlier.length > 1 ? "come first, but fit" : "comes first, but fits"}`;
  const lowest = (/** @type {number[][]} */ cells) => Math.max(...cells.map(([, y]) => y));
  const fall = lowest(spots) - lowest(signs.filter(([, sign]) => sign === "o").map(([cell]) => cell));
  const further =
    fall > 0 ? ` It asks for no full cell under the piece, which falls ${counted(fall, "row")} more.` : "";
  return `${earlier.length ? `${tried} nowhere. ` : ""}This is the lowest place where pattern ${pattern + 1} fits, and the leftmost of those.${further}${effect}`;
}

/** @type {(advice: {mistake: Mistake | null, mean_lines: (number | null)[], needs_another: boolean}) => string} */
export function gain({ mistake, mean_lines: [before, after], needs_another }) {
  const now = `Your program puts it in the dashed place${mistake ? `, where it ${harm(mistake)}` : ""}.`;
  const lines =
    after - before < 0.5 ? "a game lasts longer" : `the lines of a game go from ${number(before)} to ${number(after)}`;
  const result = after === null ? "no test game was lost" : lines;
  return `${now} With the pattern that is shown${needs_another ? " and the next suggestion" : ""}, ${result}.`;
}
