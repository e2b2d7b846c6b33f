// Charts, in HTML so that their text stays readable at any width. Each mark has its number beside it or in its title.

import { compact, counted, html, number, svg } from "./dom.js";

/** @typedef {{label: string, share: number, text: string, isBest?: boolean, isWrong?: boolean}} Bar `share` is from 0 to 1. */

/** @type {(rows: Bar[]) => HTMLElement} */
export function bars(rows) {
  const row = (/** @type {Bar} */ { label, share, text, isBest, isWrong }) =>
    html(
      "div",
      { role: "listitem", class: isWrong ? "wrong" : isBest && "best" },
      html("span", {}, label),
      html("i", { vars: { share } }),
      html("span", {}, text),
    );
  return html("div", { class: "bars", role: "list" }, rows.map(row));
}

/** Counts in bins of one width, from `start`. @type {(bins: number[], start: number, width: number, unit: string) => HTMLElement} */
export function histogram(bins, start, width, unit) {
  const edge = (/** @type {number} */ bin) => number(start + bin * width, 9);
  const most = Math.max(...bins, 1);
  const titles = bins.map((count, bin) => `${edge(bin)} to ${edge(bin + 1)}: ${counted(count, "game")}`);
  const columns = bins.map((count, bin) => html("i", { title: titles[bin], vars: { share: count / most } }));
  const ticks = [0, 1, 2, 3].map((third) => html("span", {}, compact(start + (third * bins.length * width) / 3)));
  const label = `Games by ${unit}. ${titles.filter((_, bin) => bins[bin]).join("; ")}`;
  return html(
    "div",
    { class: "histogram", role: "img", "aria-label": label },
    html("small", {}, `Games by ${unit}; the tallest bar has ${number(most)}`),
    html("div", { class: "columns" }, columns),
    html("div", { class: "ticks" }, ticks),
  );
}

/** An estimate on an axis around 0. An end that is `null` is unbounded. @type {(value: number, ends: (number | null)[]) => HTMLElement} */
export function interval(value, ends) {
  const reach = 50 * Math.ceil(Math.max(1, ...[value, ...ends].map((end) => Math.abs(end ?? 0) * 1.1)) / 50);
  const at = (/** @type {number} */ point) => (point + reach) / (2 * reach);
  const vars = { low: at(ends[0] ?? -reach), high: at(ends[1] ?? reach), at: at(value) };
  return html(
    "div",
    { class: "interval", "aria-hidden": "true" },
    html("div", { class: "axis", vars }, html("i"), html("b")),
    html(
      "div",
      { class: "ticks" },
      [-reach, 0, reach].map((tick) => html("span", {}, number(tick))),
    ),
  );
}

/**
 * @typedef {object} Plot
 * @property {string} label For screen readers.
 * @property {number[][]} points From left to right.
 * @property {number[]} range Of the values, from the bottom to the top.
 * @property {string[]} sides What the bottom and the top are called.
 * @property {string[]} ends What the left and the right end are called.
 * @property {number} [middle] A value with a line of its own. The area between the two is shaded.
 * @property {{x: number, y: number, kind: string, title: string}[]} [marks]
 * @property {number} [at] An x that is pointed out.
 * @property {(x: number) => void} [onPick]
 */

/** A line chart. @param {Plot} plot @returns {HTMLElement} */
export function lineChart({ label, points, range: [low, high], sides, ends, middle, marks = [], at, onPick }) {
  const [first, last] = [points[0][0], points.at(-1)[0]];
  const across = (/** @type {number} */ x) => (last > first ? (x - first) / (last - first) : 0.5);
  const down = (/** @type {number} */ y) => (high > low ? (high - y) / (high - low) : 0.5);
  const line = points.map(([x, y]) => `${across(x).toFixed(4)} ${down(y).toFixed(4)}`).join("L");
  const picture = svg(
    "svg",
    { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" },
    middle !== undefined && svg("path", { class: "area", d: `M0 ${down(middle)}L${line}V${down(middle)}z` }),
    middle !== undefined && svg("path", { class: "middle", d: `M0 ${down(middle)}H1` }),
    svg("path", { class: "line", d: `M${line}h0` }),
    at >= first && at <= last && svg("path", { class: "at", d: `M${across(at)} 0V1` }),
  );
  const dots = marks.map(({ x, y, kind, title }) =>
    html("i", { class: kind, title, vars: { x: across(x), y: down(y) } }),
  );
  const pick = (/** @type {MouseEvent} */ event) => {
    const { left, width } = picture.getBoundingClientRect();
    onPick?.(first + (last - first) * Math.max(0, Math.min(1, (event.clientX - left) / width)));
  };
  const ticks = (/** @type {string[]} */ texts) => texts.map((text) => html("span", {}, text));
  return html(
    "div",
    { class: "chart", role: "img", "aria-label": label },
    html("div", { class: "ticks upright" }, ticks(sides)),
    html("div", { class: onPick ? "plot picks" : "plot", onclick: pick }, picture, dots),
    html("div", { class: "ticks" }, ticks(ends)),
  );
}

/** Large figures, each over its name. @type {(figures: Record<string, string>) => HTMLElement[]} */
export const figures = (figures) =>
  Object.entries(figures).map(([name, value]) => html("div", {}, html("b", {}, value), html("span", {}, name)));
