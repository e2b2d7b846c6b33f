// The benchmark ladders, as charts.

import { ask } from "/shared/api.js";
import { bars } from "/shared/charts.js";
import { $, compact, fill, html, number, table } from "/shared/dom.js";
import { remember, store, stored } from "/shared/history.js";
import { Task } from "/shared/task.js";

/** @typedef {{game: string, ladder: string, rung: string, ratio: number | null, disagreement: string | null} & Record<string, any>} Rung */

const NOT_FIGURES = ["game", "ladder", "rung", "ratio", "disagreement"];
const links = [...document.querySelectorAll("nav a")];
const games = links.map((link) => link.getAttribute("href").slice(1));
const task = new Task("bench-task");
/** By game, the latest first. @type {[string, Rung[]][]} */
let measured = stored("rungs") ?? [];

/** @param {Rung[]} rungs */
function chart(rungs) {
  const keys = Object.keys(rungs[0]).filter((key) => !NOT_FIGURES.includes(key));
  const names = keys.map((key) => key.replace("_per_second", " a second").replaceAll("_", " "));
  const title = html("h3", {}, `${rungs[0].game}: ${rungs[0].ladder}`);
  const verdict = (/** @type {Rung} */ rung) => (rung.disagreement ? ` ✗ wrong: ${rung.disagreement}` : "");
  if (rungs[0].ratio === null) {
    const rows = rungs.map((rung) => [rung.rung + verdict(rung), ...keys.map((key) => number(rung[key] ?? NaN))]);
    return html("div", {}, title, table(["", ...names], rows));
  }
  const fastest = Math.max(...rungs.map((rung) => rung.ratio));
  const rows = rungs.map((rung) => ({
    label: rung.rung + verdict(rung),
    share: rung.ratio / fastest,
    text: `${compact(rung[keys[0]])} · ${number(rung.ratio)}×`,
    isBest: rung.ratio === fastest,
    isWrong: !!rung.disagreement,
  }));
  return html("div", {}, html("div", {}, title, html("small", {}, names[0])), bars(rows));
}

function show() {
  const ladders = measured.flatMap(([, rungs]) => [...Map.groupBy(rungs, (rung) => rung.ladder).values()]);
  fill($("ladders"), ladders.map(chart));
}

$("bench-game").append(...links.map((link, place) => html("option", { value: games[place] }, link.textContent)));
remember("bench-game");
$("bench").onclick = () => {
  const wanted = $("bench-game").value ? [$("bench-game").value] : games;
  return task.run("Timing", async (signal) => {
    for (const [done, game] of wanted.entries()) {
      if (wanted.length > 1) task.progress = done / wanted.length;
      const { rungs } = await ask("bench", { game }, { signal });
      measured = [[game, rungs], ...measured.filter(([other]) => other !== game)];
      store("rungs", () => measured);
      show();
    }
  });
};
show();
