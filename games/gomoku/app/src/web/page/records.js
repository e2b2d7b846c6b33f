// New games, records and their variations.

import { ask } from "/shared/api.js";
import { $, capital, choose, complain, counted, fill, html, onPaste, onSubmit } from "/shared/dom.js";
import { download, onOpen } from "/shared/files.js";
import { remember } from "/shared/history.js";
import { about, history, on, request } from "./game.js";
import { following, linesOf, shared } from "./lines.js";

/** @typedef {import("./lines.js").Line} Line */

/** What was last opened, as the route takes it. @type {object} */
let collection;

/** A square's size is its side. @type {(size: string) => string} */
const shortly = (size) =>
  size
    .toLowerCase()
    .replaceAll(" ", "")
    .replace(/^(\d+)x\1$/, "$1");
const chosenSize = () => shortly($("size").value);

/** Takes a game once the server has read it. @param {object} input */
async function load(input) {
  const answer = await ask("open", { default_rule: $("rule").value, default_size: chosenSize(), ...input });
  const { rule, size, moves, setups, properties, variations, variations_left_out } = answer;
  for (const [id, value] of [
    ["rule", rule],
    ["size", shortly(size)],
  ]) {
    $(id).value = value;
    $(id).dispatchEvent(new Event("input"));
  }
  if (moves.length) choose("tool", "play");
  const isPaused = moves.length + setups.length > 0;
  const game = { ...following([answer, ...variations], 0, moves.length), rule, size, properties, isPaused };
  history.replace({ ...game, isRecord: "bytes" in input && moves.length > 0 }, { isOwn: "text" in input });
  if (variations_left_out)
    complain(`left out: ${counted(variations_left_out, "variation")}, illegal under ${rule} or past the first 200`);
}

export const newGame = () => load({});

/** Shows the first game, and offers the others even if that one is bad. @param {string} name @param {object} input */
async function loadFirst(name, input) {
  const { games } = await ask("count", input);
  collection = input;
  $("collection").hidden = games === 1;
  Object.assign($("game"), { value: 1, max: games });
  fill($("games"), `of ${games} in ${name}`);
  await load(input);
}

/** @param {string} text */
async function loadText(text) {
  const { setups = [] } = history.now;
  if (!setups.length || !/^[a-z\d\s,]*$/i.test(text)) return loadFirst("the text", { text });
  // The box shows only the moves, so the stones that were set up before them stay.
  const input = { rule: $("rule").value, size: chosenSize(), moves: text, setups, to: "sgf" };
  await load({ text: (await ask("save", input)).text });
}

/** Who made each colour's moves on this page, whoever has the seats now. @param {Line} line @returns {string[] | null} */
function players({ movers }) {
  const made = movers.filter(Boolean);
  const of = (/** @type {string} */ colour) =>
    [...new Set(made.filter((mover) => mover[0] === colour).map((mover) => mover[1]))].join(" + ") || colour;
  return made.length ? [of("black"), of("white")] : null;
}

/** @param {string} to The format. */
async function save(to) {
  const lines = linesOf(history.now);
  const [line, ...others] = to === "sgf" ? lines : [lines[history.now.place ?? 0]];
  const { times, annotations, names, result } = line;
  const variations = others.map(({ moves, times, setups, annotations }) => ({ moves, times, setups, annotations }));
  const whole = request({ ...history.now, ...line, shown: line.moves.length });
  const { properties } = history.now;
  const input = { ...whole, times, annotations, properties, result, names: names ?? players(line), variations, to };
  download(`game.${to}`, (await ask("save", input)).text);
}

function showVariations() {
  const [lines, current] = [linesOf(history.now), history.now.place ?? 0];
  const row = (/** @type {Line} */ { moves }, /** @type {number} */ place) => {
    const start = Math.max(0, ...lines.slice(0, place).map((other) => shared(moves, other.moves)));
    const shown = Math.min(
      moves.length,
      place ? start + 1 : shared(moves, history.now.moves.slice(0, history.now.shown)),
    );
    const choose = () => history.amend({ ...following(lines, place, shown), isPaused: true });
    const name = place ? `from move ${start + 1}` : "main line";
    const parts = [html("b", {}, place || "–"), html("span", {}, name), html("span", {}, moves.slice(start).join(" "))];
    const remove = () => {
      const kept = Math.min(history.now.shown, shared(history.now.moves, lines[0].moves));
      const next = current === place ? [0, kept] : [current - Number(place < current), history.now.shown];
      history.push({ ...following(lines.toSpliced(place, 1), next[0], next[1]), isPaused: true });
    };
    return html(
      "div",
      { class: "lines-row" },
      html("button", { "aria-current": place === current && "true", onclick: choose }, parts),
      place > 0 && html("button", { "aria-label": `Delete variation ${place}`, onclick: remove }, "✕"),
    );
  };
  fill($("variations"), lines.length > 1 && lines.map(row));
}

function showPending() {
  const isSame = $("rule").value === history.now.rule && chosenSize() === shortly(history.now.size);
  fill($("pending"), !isSame && "These wait for New game or Set.");
}

/** An empty board takes them at once. */
function onTerms() {
  const isEmpty = linesOf(history.now).every(({ moves, setups }) => !moves.length && !setups.length);
  showPending();
  return $("terms").reportValidity() && isEmpty && newGame();
}

on("position", () => {
  const { names, result } = linesOf(history.now)[0];
  const ending = result && (result === "draw" ? "a draw" : `${result} won`);
  fill($("record"), names ? [names.join(" against "), ending].filter(Boolean).join(": ") : ending && capital(ending));
  if (document.activeElement !== $("moves")) $("moves").value = history.now.moves.join(" ");
  showVariations();
  showPending();
});

fill(
  $("rule"),
  about.rules.map((/** @type {string} */ rule) => html("option", { value: rule }, capital(rule))),
);
remember("rule", "size");
$("terms").onchange = onTerms;
onSubmit("terms", () => {});
onSubmit("typed", () => loadText($("moves").value));
onSubmit("collection", () => load({ ...collection, game: Number($("game").value) }));
onPaste((text) => loadFirst("the text", { text }));
onOpen("open", async (file) => {
  const bytes = [...new Uint8Array(await file.arrayBuffer())];
  await loadFirst(file.name, { name: file.name, bytes });
});
$("save-sgf").onclick = () => save("sgf");
$("save").onclick = () => save("psq");
