// The review of a whole game: a graph of Black's win rate, and the move that lost.

import { Refusal } from "/shared/api.js";
import { lineChart } from "/shared/charts.js";
import { $, capital, fill, html, percent } from "/shared/dom.js";
import { store, stored } from "/shared/history.js";
import { Task } from "/shared/task.js";
import { history, isCurrent, on, overlay, request } from "./game.js";
import { following, linesOf, shared } from "./lines.js";

/** @typedef {{number: number, colour: string, move: string, value: number, best: string, loss: number, lost_here: boolean}} Reviewed */

/** The least loss of each mark, as in `gomoku review`. @type {[number, string][]} */
const SIGNS = [
  [0.3, "??"],
  [0.1, "?"],
];

const task = new Task("reviewing");
/** The last one. `start` tells its game's rule, size and first stones. @type {{start: string, line: string[], moves: Reviewed[]} | null} */
let review = stored("review");

/** @param {import("./lines.js").Game} game */
const startOf = ({ rule, size, setups = [] }) => JSON.stringify([rule, size, setups.filter((setup) => !setup.after)]);
/** @param {Reviewed} reviewed */
const signOf = ({ loss, lost_here }) => (lost_here ? "??" : SIGNS.find(([least]) => loss >= least)?.[1]);

/** The place of a line of the game that the review is of. */
function reviewedLine() {
  const lines = review?.start === startOf(history.now) ? linesOf(history.now) : [];
  const fits = (/** @type {number} */ place) =>
    lines[place] && shared(review.line, lines[place].moves) === review.line.length;
  return [history.now.place ?? 0, ...lines.keys()].find(fits);
}

/** @param {number} shown */
const jump = (shown) => history.amend({ ...following(linesOf(history.now), reviewedLine(), shown), isPaused: true });

function show() {
  if (reviewedLine() === undefined || !review.moves.length) return fill($("report"));
  const [{ moves, line }, { shown }] = [review, history.now];
  const at = Math.min(shown, shared(line, history.now.moves));
  const [first, losing] = [moves[0].number, moves.find((reviewed) => reviewed.lost_here)];
  const marks = moves.filter(signOf).map(({ number, value, move, lost_here }) => ({
    x: number,
    y: value,
    kind: lost_here ? "worst" : "",
    title: `${number}. ${move}`,
  }));
  const chart = lineChart({
    label: "Black's win rate after each move",
    points: moves.map(({ number, value }) => [number, value]),
    range: [0, 1],
    sides: ["White", "even", "Black"],
    ends: [`move ${first}`, String(line.length)],
    middle: 0.5,
    marks,
    at,
    onPick: (number) => jump(Math.round(number)),
  });
  const verdict = losing
    ? html(
        "p",
        { class: "row" },
        html(
          "span",
          { class: "grows" },
          `${capital(losing.colour)} lost the game at move ${losing.number}, ${losing.move}.`,
        ),
        html("button", { onclick: () => jump(losing.number) }, "Show it"),
      )
    : html("p", {}, first > 1 ? "The server's time ran out before the first moves." : "No one move lost the game.");
  const last = at === shown && moves.find((reviewed) => reviewed.number === shown);
  const sign = last && signOf(last);
  const better = sign && ` It gave up ${percent(last.loss)}: ${last.best}, in the dashed ring, was better.`;
  const words = last && `After ${shown}. ${last.move}, Black's win rate is ${percent(last.value)}.`;
  fill(
    $("report"),
    chart,
    verdict,
    html("small", {}, words || "Dots are mistakes. Click the graph to go to a move.", better),
  );
  overlay({ annotation: sign ? { sign, better: last.best } : null });
}

$("review").onclick = async () => {
  const game = history.now;
  if (!game.moves.length) throw new Refusal("there is no move to review yet; play a game, or open a record");
  const { moves } = await task.askCounting("Reviewing", "review", request({ ...game, shown: game.moves.length }));
  review = { start: startOf(game), line: game.moves, moves };
  store("review", () => review);
  if (isCurrent()) show();
};
on("position", show);
