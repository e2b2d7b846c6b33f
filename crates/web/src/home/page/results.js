// A result file, as charts.

import { bars, figures, histogram, interval } from "/shared/charts.js";
import { $, counted, fill, html, number, percent, table } from "/shared/dom.js";
import { onOpen } from "/shared/files.js";
import { store, stored } from "/shared/history.js";
import { Task } from "/shared/task.js";
import { league, learned, tuned } from "./progress.js";
import { offerReplays } from "./replay.js";

const MOST_BYTES = 64_000_000;
const task = new Task("results-task");

/** A score, which may be a small fraction. @type {(value: number) => string} */
const figure = (value) => (Math.abs(value) < 1 ? number(value, 3) : number(value));
/** @type {(ends: (number | null)[] | null) => string} */
const span = (ends) => ends?.map((end, side) => (end === null ? ["−∞", "∞"][side] : figure(end))).join(" to ") ?? "–";

/** Where too many games were capped, there is none. @type {(value: number | null) => string} */
const estimate = (value) => (value === null ? "–" : figure(value));

/** @type {(title: string, shares: [string, number][]) => HTMLElement} */
function shareChart(title, shares) {
  const most = Math.max(...shares.map(([, share]) => share));
  const rows = shares.map(([label, share]) => ({ label, share: share / most, text: percent(share) }));
  return html("div", {}, html("small", {}, title), bars(rows));
}

/** @type {(standings: any[]) => HTMLElement[]} */
function run(standings) {
  const panel = (
    /** @type {any} */ { player, name = player, measure, games, mean, median, interval, charts, ...chart },
  ) =>
    html(
      "div",
      {},
      html("h3", { title: player }, name),
      html(
        "div",
        { class: "figures" },
        figures({
          [`mean ${measure}`]: estimate(mean),
          "95% interval": span(interval),
          median: estimate(median),
          games: number(games),
        }),
      ),
      histogram(chart.bins, chart.bin_start ?? 0, chart.bin_width, measure),
      charts.map((/** @type {any} */ { title, shares }) => shareChart(title, shares)),
    );
  return [
    html("div", { class: "panels" }, standings.length ? standings.map(panel) : "No game is finished yet."),
    differenceTable(standings),
  ];
}

/** @param {any[]} standings */
function differenceTable(standings) {
  const rows = standings.flatMap(({ player, name = player, differences }) =>
    differences.map((/** @type {any} */ { against, mean, interval }) => [
      `${name} − ${against}`,
      estimate(mean),
      span(interval),
    ]),
  );
  return rows.length > 0 && table(["Difference on the same games", "mean", "95% interval"], rows);
}

/** Bots that each played the same seeds alone. @type {(sides: any[]) => HTMLElement[]} */
function alone(sides) {
  const rows = sides.map((side) => [
    side.player,
    number(side.games),
    estimate(side.mean_score),
    span(side.mean_score_interval),
  ]);
  return [table(["Bot", "games", "mean score", "95% interval"], rows), differenceTable(sides)];
}

/** @type {(players: string[], score: any) => HTMLElement[]} */
function duel([a, b], { wins, draws, losses, fault_count, score, elo, elo_interval, pentanomial }) {
  const tally = { wins: number(wins), draws: number(draws), losses: number(losses), faults: number(fault_count) };
  const heading = [html("h3", {}, `${a} against ${b}`), html("div", { class: "figures" }, figures(tally))];
  if (score === null) return [...heading, html("p", {}, "No opening has both its games yet.")];
  const pairs = pentanomial.reduce((/** @type {number} */ sum, /** @type {number} */ count) => sum + count);
  const lead = {
    ...(elo_interval && { Elo: `${elo > 0 ? "+" : ""}${number(elo, 0)}`, "95% interval": span(elo_interval) }),
    score: percent(score),
  };
  const shares = pentanomial.map((/** @type {number} */ count, /** @type {number} */ halves) => [
    `${halves / 2} of 2`,
    count / pairs,
  ]);
  const left = html(
    "div",
    {},
    html("div", { class: "figures" }, figures(lead)),
    elo_interval && interval(elo, elo_interval),
  );
  return [
    ...heading,
    html("div", { class: "panels" }, left, shareChart(`Points in ${counted(pairs, "opening")}`, shares)),
  ];
}

/** @type {(players: string[], placings: any[]) => HTMLElement[]} */
function places(players, placings) {
  if (!placings[0]?.games) return [html("p", {}, "No game is finished yet.")];
  const rows = placings.map(({ win_rate, win_rate_interval, mean_score }, side) => ({
    label: players[side],
    share: win_rate,
    text: `${percent(win_rate)} (${win_rate_interval?.map(percent).join(" to ") ?? "–"}), mean score ${number(mean_score, 2)}`,
  }));
  return [html("small", {}, `First places in ${counted(placings[0].games, "game")}, with 95% intervals`), bars(rows)];
}

/** Each fault, which opens to its engine's stderr. @type {(sides: any[]) => HTMLElement[]} */
const faultList = (sides) =>
  sides.flatMap(({ faults = [], fault_count = 0 }) => [
    ...faults.map((/** @type {any} */ { game, reason, stderr }) =>
      html("details", {}, html("summary", {}, `game ${game}: ${reason}`), html("pre", {}, stderr || "No stderr.")),
    ),
    faults.length > 0 && fault_count > faults.length && html("p", {}, `and ${fault_count - faults.length} more`),
  ]);

/** @param {any} results */
function body({ players, standings, match, placings, solo, ratings, tuning, curves }) {
  if (standings) return run(standings);
  if (match) return duel(players, match);
  if (solo) return alone(solo);
  if (ratings) return league(ratings);
  if (tuning) return tuned(tuning);
  return curves ? learned(curves) : places(players, placings);
}

/** @param {any} results */
function show(results) {
  const { name, game, seed, terms, match, placings, solo, sprt, warnings = [] } = results;
  fill(
    $("results"),
    html("p", { class: "status" }, [name, game, seed && `seed ${seed}`, terms].filter(Boolean).join(" · ")),
    warnings.map((/** @type {string} */ warning) => html("p", { class: "warning" }, `Warning: ${warning}.`)),
    body(results),
    sprt && html("p", {}, sprt),
    faultList(placings ?? solo ?? (match ? [match] : [])),
  );
  offerReplays(results);
}

onOpen(
  "open",
  async (file) => {
    const results = { name: file.name, ...(await task.ask("Reading", "results", file)) };
    store("results", () => results);
    show(results);
    $("results").scrollIntoView({ block: "nearest" });
  },
  MOST_BYTES,
);
if (stored("results")) show(stored("results"));
