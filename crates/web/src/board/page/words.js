// A position in plain words.

import { number } from "/shared/dom.js";
import { places } from "/shared/ending.js";
import { seatName } from "/shared/marks.js";

/** @typedef {import("/shared/marks.js").Position} Position */

/** @type {(value: number) => string} */
export const amount = (value) => number(value + 0, Math.abs(value) < 100 ? 2 : 0);

/** @type {(scores: number[]) => string} */
const scoreList = (scores) => `${scores.length > 1 ? "scores" : "score"} ${scores.map(amount).join(" : ")}`;

/** @type {(position: Position) => {title: string, detail: string}} */
export function ending({ scores, winner }) {
  if (scores.length === 1) return { title: "Game over", detail: `The score is ${amount(scores[0])}.` };
  const leaders = [...scores.keys()].filter((seat) => scores[seat] === Math.max(...scores));
  const tie = leaders.length === scores.length ? "A draw" : `${leaders.map(seatName).join(" and ")} tie for first`;
  // With only these values, the scores of two players say no more than who won.
  const isPlain = scores.length === 2 && scores.every((score) => [-1, 0, 0.5, 1].includes(score));
  const details = [
    scores.length > 2 && places([...scores.keys()].map(seatName), scores),
    !isPlain && scoreList(scores),
  ];
  return { title: winner === null ? tie : `${seatName(winner)} wins`, detail: details.filter(Boolean).join(" · ") };
}

/** @type {(position: Position, shown: number, isThinking: boolean) => string} */
export function status(position, shown, isThinking) {
  const { over, to_move, scores, steps } = position;
  if (over) return "Game over";
  const isAgain = scores.length > 1 && steps.slice(0, shown).findLast((step) => step.seat !== null)?.seat === to_move;
  const action = isThinking ? "is thinking" : isAgain ? "to move again" : "to move";
  const turn = to_move === null ? "Chance acts next" : `${seatName(to_move)} ${action}`;
  return scores.some(Boolean) ? `${turn} · ${scoreList(scores)}` : turn;
}

/** The last move or round, and what came after it. @type {(all: import("/shared/marks.js").Step[]) => string} */
export function lastMove(all) {
  const steps = all.filter((step) => !step.hidden);
  const place = steps.findLastIndex((step) => step.seat !== null);
  const first = steps.findLastIndex((step) => step.seat !== null && !step.with_previous);
  const outcomes = steps.slice(place + 1).map((step) => step.move);
  const moves = steps.slice(Math.max(first, 0), place + 1).map(({ seat, move }) => `${seatName(seat)} played ${move}.`);
  const pending = all.filter((step) => step.hidden).map(({ seat }) => `${seatName(seat)} has chosen.`);
  return [...moves, outcomes.length && `Chance gave ${outcomes.join(" ")}.`, ...pending].filter(Boolean).join(" ");
}
