// Hints, analysis until it is stopped, forced wins, and the network's policy. Each goes when the position changes.

import { $, capital, counted, fill, html, percent, shortcuts, speak } from "/shared/dom.js";
import { remember } from "/shared/history.js";
import { playerPicker } from "/shared/players.js";
import { Task } from "/shared/task.js";
import { about, aimAt, history, isCurrent, on, overlay, position, request } from "./game.js";
import { after } from "./lines.js";

/** @typedef {{move: string, line: string[], value: number, plies_to_end: number | null}} Entry */

const ANALYSED_LINES = 5;
const TIMES = [
  { name: "A moment", player: about.players[0] },
  { name: "3 seconds", player: "alphabeta:ms=3000" },
  { name: "15 seconds", player: "alphabeta:ms=15000" },
];
const analyst = playerPicker("analyst", "Hint in", TIMES, { first: TIMES[0].player });
const searching = new Task("hint-task", () => setAnalysing(false));
const mapping = new Task();
let isAnalysing = false;

/** An engine that is about to move has the position to itself. */
const isOpen = () => isCurrent() && !position.outcome && $("pause").hidden;

/** @type {(entry: Entry) => string} */
const label = ({ value, plies_to_end }) =>
  plies_to_end === null
    ? String(Math.min(99, Math.max(1, Math.round(100 * value))))
    : (value > 0.5 ? "W" : "L") + plies_to_end;

/** @type {(advice: {lines: Entry[], depth: number, nodes: number, timed_out?: boolean}) => void} */
function showLines({ lines, depth, nodes, timed_out }) {
  const row = (/** @type {Entry} */ { move, line, value, plies_to_end }) => {
    const worth = plies_to_end === null ? percent(value) : `${value > 0.5 ? "wins" : "loses"} in ${plies_to_end}`;
    const [on, off] = [() => overlay({ preview: line }), () => overlay({ preview: [] })];
    const listeners = { onpointerenter: on, onclick: on, onpointerleave: off, onblur: off };
    return html("button", listeners, html("b", {}, move), html("span", {}, worth), html("span", {}, line.join(" ")));
  };
  const effort = `Depth ${depth}, ${counted(nodes, "node")}${timed_out ? ", until the server's time limit" : ""}.`;
  fill(
    $("lines"),
    lines.map(row),
    html(
      "small",
      {},
      `${effort} A draw counts as half a win, and the moves are of both sides. Point at a line to see it.`,
    ),
  );
  const mover = capital(position.to_move);
  fill($("lead"), `The numbers are ${mover}'s win rate in %. W5 wins, and L5 loses, within 5 moves.`);
  overlay({ candidates: lines.map((entry) => ({ move: entry.move, label: label(entry) })), preview: [] });
}

/** @param {boolean} value */
function setAnalysing(value) {
  isAnalysing = value;
  $("analyse").setAttribute("aria-pressed", value);
  fill($("analyse"), value ? "Stop" : "Analyse");
  searching.cancel();
}

async function analyse() {
  if (!isAnalysing || !isCurrent()) return;
  if (!isOpen()) return fill($("lines"), html("small", {}, "The analysis waits for a position in which you can move."));
  showLines(await searching.ask("Analysing", "analyze", { ...request(), lines: ANALYSED_LINES }, showLines));
}

async function hint() {
  if (!isOpen()) return;
  setAnalysing(false);
  const advice = await searching.ask("Thinking", "think", { ...request(), player: analyst() }, showLines);
  showLines(advice);
  aimAt(advice.move);
  speak(`The best move is ${advice.move}.`);
}

async function solve() {
  if (!isOpen()) return;
  setAnalysing(false);
  const { status, line } = await searching.ask("Solving", "solve", request());
  const mover = capital(position.to_move);
  /** @type {Record<string, string>} */
  const verdicts = {
    win: `${mover} wins by force from ${line[0]}, within ${counted(line.length, "move")} of both sides. The board shows one defence.`,
    none: `${mover} has no win by fours and threes. A quiet move may still win.`,
    limit: "The limit of time or memory came before the answer was known.",
  };
  const keep = () => history.push({ ...after(history.now, line), shown: history.now.shown, isPaused: true });
  const button = status === "win" && html("button", { class: "plain", onclick: keep }, "Add it to the record");
  fill($("lines"), html("p", {}, verdicts[status]), button);
  fill($("lead"), status === "win" ? `${mover} wins by force, as the numbered stones show.` : verdicts[status]);
  overlay({ candidates: [], preview: line });
}

async function showPolicy() {
  mapping.cancel();
  if (!$("heat").checked) return (fill($("heat-note")), overlay({ policy: {} }));
  const { policy, rule } = await mapping.ask("", "policy", request());
  fill($("heat-note"), `Its percentage for each move, before any search. It was trained for ${rule}.`);
  overlay({ policy });
}

/** Follows the position, once the page knows whether an engine is about to move. */
export function start() {
  on("leave", () => {
    searching.cancel();
    mapping.cancel();
  });
  on("position", () => {
    for (const id of ["hint", "solve"]) $(id).disabled = !isOpen();
    fill($("lines"));
  });
  on("position", showPolicy);
  on("position", analyse);
}

remember("heat");
$("heat").onchange = showPolicy;
$("solve").onclick = solve;
shortcuts({
  h: ($("hint").onclick = hint),
  a: ($("analyse").onclick = () => (setAnalysing(!isAnalysing), analyse())),
});
