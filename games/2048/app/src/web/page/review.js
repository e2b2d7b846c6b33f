// The review of a game: each move's grade, a chart of them, and the worst.

import { lineChart } from "/shared/charts.js";
import { $, capital, counted, fill, html, number, percent } from "/shared/dom.js";
import { Task } from "/shared/task.js";

/** @typedef {{board: string, played: string, best: string, ratio: number, grade: string, table: string | null}} Graded */

const MOST_LISTED = 10;
const MOST_POINTS = 400;
const task = new Task("reviewing");

/**
 * Grades a record, and tells `look` of each move that the person chooses.
 * @type {(text: string, player: string, look: (graded: Graded, number: number) => void) => Promise<void>}
 */
export async function review(text, player, look) {
  /** @type {{moves: Graded[], total: number, grades: string[]}} */
  const { moves, total, grades } = await task.askCounting("Reviewing", "review", { text, player });
  const worse = (/** @type {number} */ a, /** @type {number} */ b) => moves[a].ratio - moves[b].ratio;
  const faults = [...moves.keys()].filter((place) => moves[place].grade !== grades[0]).sort(worse);
  // Each point of a long game is the worst move of its stretch.
  const stretch = Math.ceil(moves.length / MOST_POINTS);
  const stretches = Map.groupBy(moves.keys(), (place) => Math.floor(place / stretch));
  const drawn = [...stretches.values()].map((places) => places.sort(worse)[0]);
  const least = Math.min(0.95, Math.floor(20 * (moves[faults[0]]?.ratio ?? 1)) / 20);
  const choose = (/** @type {number} */ place) => look(moves[place], place + 1);
  const chart = () =>
    lineChart({
      label: "The share of the best move's prospects that each move kept",
      points: drawn.map((place) => [place, moves[place].ratio]),
      range: [least, 1],
      sides: [percent(least), "100%"],
      ends: ["move 1", number(moves.length)],
      marks: faults.slice(0, 1).map((x) => ({ x, y: moves[x].ratio, kind: "worst", title: `Move ${x + 1}` })),
      onPick: (x) => choose(drawn.toSorted((a, b) => Math.abs(a - x) - Math.abs(b - x))[0]),
    });
  const row = (/** @type {number} */ place) => {
    const { played, best, ratio, grade } = moves[place];
    const detail = `${played}, not ${best}: ${percent(ratio)}`;
    const parts = [html("b", {}, number(place + 1)), html("span", {}, capital(grade)), html("span", {}, detail)];
    return html("button", { onclick: () => choose(place) }, parts);
  };
  const counts = grades.map((grade) => `${grade} ${number(moves.filter((move) => move.grade === grade).length)}`);
  const cut = moves.length < total ? ` of ${number(total)}, until the server's time limit` : "";
  fill(
    $("report"),
    html("p", {}, html("b", {}, `${counted(moves.length, "move")}${cut}: `), counts.join(", ")),
    moves.length > 0 && chart(),
    html("small", {}, "How much of the best move's prospects each move kept. Choose one to see it on the board."),
    html("div", { class: "lines" }, faults.slice(0, MOST_LISTED).map(row)),
  );
}
