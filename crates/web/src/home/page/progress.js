// Leagues, tuning and learning curves.

import { lineChart } from "/shared/charts.js";
import { compact, counted, html, number, table } from "/shared/dom.js";

/** @type {(ends: number[] | null) => string} */
const span = (ends) => ends?.map((end) => number(end, 0)).join(" to ") ?? "–";

/** @type {(ratings: any[]) => HTMLElement[]} */
export function league(ratings) {
  if (!ratings.length) return [html("p", {}, "No round is finished yet.")];
  const reach = Math.max(1, ...ratings.flatMap((it) => it.rating_interval ?? [it.rating]).map(Math.abs)) * 1.1;
  const at = (/** @type {number} */ elo) => (elo + reach) / (2 * reach);
  const rows = ratings.map(({ player, rating, rating_interval, games, lead, lead_interval }) => {
    const [low, high] = (rating_interval ?? [rating, rating]).map(at);
    return [
      player,
      html("b", {}, number(Math.round(rating) + 0, 0)),
      html("div", { class: "axis", vars: { low, high, at: at(rating) } }, html("i"), html("b")),
      span(rating_interval),
      number(games),
      lead === null ? "–" : `${number(lead, 0)} (${span(lead_interval)})`,
    ];
  });
  return [
    table(["Player", "Elo", "", "95% interval", "games", "lead over the next"], rows),
    html("small", {}, "The mean of all players is 0. A lead is real if its interval is above 0."),
  ];
}

/** @type {(tuning: {player: string, games: number, params: any[]}) => HTMLElement[]} */
export function tuned({ player, games, params }) {
  const panel = (/** @type {any} */ { name, start, range, value, points }) => {
    const title = `${name}: from ${start} to ${value}`;
    const ends = ["0", counted(games, "game")];
    const chart = lineChart({ label: title, points, range, sides: range.map(String), ends, middle: start });
    return html("div", {}, html("h3", {}, title), chart);
  };
  return [
    html("p", {}, "The result, which is the mean over the second half: ", html("code", {}, player)),
    html("div", { class: "panels" }, params.map(panel)),
    html(
      "small",
      {},
      "Its match against the start is a result file beside this one, whose name ends in .match- and a hash.",
    ),
  ];
}

/** @type {(curves: {name: string, points: number[][]}[]) => HTMLElement[]} */
export function learned(curves) {
  const panel = (/** @type {typeof curves[0]} */ { name, points }) => {
    const values = points.map(([, value]) => value);
    const range = [Math.min(...values), Math.max(...values)];
    const title = `${name.replaceAll("_", " ")}: ${number(values.at(-1), 4)} at the end`;
    const ends = [points[0], points.at(-1)].map(([seconds]) => `${number(seconds)} s`);
    return html(
      "div",
      {},
      html("h3", {}, title),
      lineChart({ label: title, points, range, sides: range.map(compact), ends }),
    );
  };
  const panels = curves.filter((curve) => curve.points.length).map(panel);
  return [html("div", { class: "panels" }, panels.length ? panels : "The curve has no rows yet.")];
}
