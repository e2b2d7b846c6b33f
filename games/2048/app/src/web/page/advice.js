// What a search and the endgame tables say of each move.

import { bars } from "/shared/charts.js";
import { $, counted, fill, html, number } from "/shared/dom.js";
import { Task } from "/shared/task.js";
import { ARROWS } from "./board.js";

const probing = new Task();

/** @type {(chance: number) => string} */
const exactly = (chance) => `${(100 * chance).toFixed(3)}%`;

/** @type {(step: any) => void} */
export function showValues({ move, values, legal, nodes, depth, table }) {
  const known = Object.values(values).filter((value) => value !== null);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const behind = (/** @type {number} */ value) => (value === most ? "best" : `${number(most - value)} less`);
  // Values lie close together, so the bars show their differences.
  const rows = Object.entries(ARROWS).map(([name, arrow]) => ({
    label: `${arrow} ${name}`,
    share: values[name] === null ? 0 : 0.1 + 0.9 * (most > least ? (values[name] - least) / (most - least) : 1),
    text: !legal.includes(name)
      ? "moves nothing"
      : values[name] === null
        ? "not valued"
        : (table ? exactly : behind)(values[name]),
    isBest: name === move,
  }));
  const bySearch = `How far each move falls short of the best, on the search's own scale, where the best has ${number(most)}.`;
  const meaning = table ? `The chance of reaching the goal of table ${table}.` : known.length ? bySearch : "";
  fill(
    $("values"),
    html("p", { class: "status" }, `Play ${move}`),
    bars(rows),
    html("small", {}, `${meaning} Depth ${depth}, ${counted(nodes, "node")}.`),
  );
}

/** Follows the box `#tables`. @type {(board: string, hasTables: boolean) => Promise<void>} */
export async function showChances(board, hasTables) {
  const say = (/** @type {string} */ text) => fill($("chances"), html("small", {}, text));
  probing.cancel();
  if (!$("tables").checked) return fill($("chances"));
  if (!hasTables)
    return say(
      "They need tables. Build them with bitply 2048 tables, and start the server with --weights tables=FOLDER.",
    );
  $("chances").classList.add("stale");
  const { probe } = await probing.ask("", "probe", { board });
  $("chances").classList.remove("stale");
  if (!probe) return say("No table has this board. They begin once several large tiles are locked in a corner.");
  const { table, goal, exact, chances } = probe;
  const rows = Object.entries(ARROWS).map(([name, arrow]) => ({
    label: `${arrow} ${name}`,
    share: chances[name] ?? 0,
    text: chances[name] === null ? "–" : exactly(chances[name]),
    isBest: chances[name] === Math.max(...Object.values(chances)),
  }));
  const caveat = exact ? "" : ", if they were larger than that";
  const meaning = `The chance of making ${number(goal)} without moving the corner's tiles${caveat}, by table ${table}.`;
  fill($("chances"), bars(rows), html("small", {}, meaning));
}
