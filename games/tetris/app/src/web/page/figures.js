// After each edit: the mean lines, each pattern's hits, and the patterns that have no effect.

import { ask } from "/shared/api.js";
import { figures } from "/shared/charts.js";
import { $, fill, number, percent } from "/shared/dom.js";
import { Task } from "/shared/task.js";
import { current } from "./challenges.js";
import { emit, history, on, pictures, readings } from "./program.js";

const measuring = new Task("measuring");
/** The mean before the last edit, and the pieces that it was measured on. */
let last = { mean: 0, terms: "" };

/** @type {(answer: any, terms: string) => void} */
function show({ mean_lines, mean_lines_interval, games, lines, pieces, unmatched }, terms) {
  const change = last.terms === terms && last.mean !== null && mean_lines !== null ? mean_lines - last.mean : 0;
  const trend = Math.abs(change) >= 0.05 ? ` ${change > 0 ? "▲" : "▼"} ${number(Math.abs(change))}` : "";
  const mean = games ? { [`mean lines${trend}`]: number(mean_lines) } : { "lines, and no game lost": number(lines) };
  const interval = mean_lines_interval?.map((/** @type {number} */ end) => number(Math.max(end, 0))).join(" to ");
  const rest = { games: number(games), patterns: number(pictures().length), "no match": percent(unmatched / pieces) };
  fill($("figures"), figures({ ...mean, ...(interval && { "95% interval": interval }), ...rest }));
  last = { mean: mean_lines, terms };
}

function measure() {
  const [{ entries }, patterns] = [history.now, pictures()];
  const terms = { kinds: current().pieces, pieces: Number($("pieces").value) };
  $("figures").classList.add("stale");
  return measuring.run("Measuring", async (signal) => {
    const onProgress = (/** @type {any} */ { share }) => (measuring.progress = share);
    const answer = await ask("measure", { patterns, ...terms }, { signal, onProgress });
    entries.forEach(({ id }, place) => readings.set(id, answer.patterns[place]));
    show(answer, JSON.stringify(terms));
    $("figures").classList.remove("stale");
    emit("readings");

    const { warnings } = await ask("check", { patterns }, { signal });
    for (const { pattern, cause, beaten_by } of warnings) {
      const winners = beaten_by.map((/** @type {number} */ place) => ` pattern ${place + 1}`).join(" or");
      readings.get(entries[pattern].id).warning = cause + winners;
    }
    if (warnings.length) emit("readings");
  });
}

on("patterns", measure);
on("challenge", measure);
$("pieces").addEventListener("change", measure);
