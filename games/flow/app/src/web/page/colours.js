// Which colour a mark has. The pictures of the command line follow the same rule.

import { ask } from "/shared/api.js";

/** @type {{palette: string[], letters: string}} */
export const { palette, letters } = await ask("about");

/** A letter such as R has its own colour, and other marks take those that are left. @type {(puzzle: import("./sketch.js").Puzzle) => string[]} */
export function shadesOf({ colours }) {
  const own = colours.map(({ mark }) => [...letters].indexOf(mark));
  const left = palette.filter((_, shade) => !own.includes(shade));
  let taken = 0;
  return own.map((shade) => palette[shade] ?? left[taken++ % left.length]);
}
