import { ask, Refusal } from "/shared/api.js";
import { $, capital, counted, fill, html, onSubmit, percent, randomSeed, shortcuts } from "/shared/dom.js";
import { download, onOpen } from "/shared/files.js";
import { Grid } from "/shared/grid.js";
import { History, remember } from "/shared/history.js";
import { PERSON, playerPicker } from "/shared/players.js";
import { Task } from "/shared/task.js";
import { cellOf, draw, nameOf } from "./board.js";

/**
 * @typedef {object} Game
 * @property {string} rule
 * @property {string} size
 * @property {string[]} moves
 * @property {number[]} times
 * @property {number} shown How many of the moves are on the board.
 * @property {boolean} isPaused
 * @property {string[] | null} names Those of an opened record, as is the result.
 * @property {string | null} result
 */

const about = await ask("about");
/** @type {History<Game>} */
const history = new History(30, refresh);
const looking = new Task();
const mapping = new Task();
const thinking = new Task("task", () => history.amend({ isPaused: true }));
const seat = (/** @type {string} */ colour, /** @type {string} */ first) =>
  playerPicker(colour, capital(colour), [PERSON, ...about.players], { first, onChange: refresh });
/** @type {Record<string, () => string>} */
const seats = { black: seat("black", PERSON), white: seat("white", about.players[0]) };
const grid = new Grid($("board"), {
  press: (cell) => place(nameOf(cell)),
  describe: (cell) =>
    `${nameOf(cell)}, ${position.stones[nameOf(cell)] ?? position.forbidden[nameOf(cell)] ?? "empty"}`,
});

/** @type {import("./board.js").Position} */
let position;
/** @type {import("./board.js").Overlays} */
let overlays;
/** The state that `position` is of. @type {Game} */
let drawn;
let turnBegan = 0;

/** @param {Game} game */
const request = ({ rule, size, moves, shown } = history.now) => ({ rule, size, moves: moves.slice(0, shown).join("") });

/** @param {Partial<import("./board.js").Overlays>} changes */
function overlay(changes) {
  overlays = { ...overlays, ...changes, isNumbered: $("numbers").checked };
  draw(grid, position, overlays);
}

async function refresh() {
  const { rule, moves, shown, isPaused, names, result } = history.now;
  thinking.cancel();
  mapping.cancel();
  position = await looking.ask("", "position", request());
  [drawn, turnBegan] = [history.now, performance.now()];
  overlay({ moves: moves.slice(0, shown), policy: {}, candidates: [], preview: [] });
  $("lines")
    .querySelectorAll("button")
    .forEach((/** @type {HTMLButtonElement} */ line) => (line.disabled = true));
  Object.assign($("shown"), { max: moves.length, value: shown });
  fill($("count"), `${shown} of ${moves.length}`);
  fill(
    $("record"),
    names && `${names[0]} against ${names[1]}`,
    result && (result === "draw" ? ": a draw" : `: ${result} won`),
  );
  $("moves").value = moves.join(" ");
  $("hint").disabled = !!position.outcome;

  const isEngines = !position.outcome && seats[position.to_move]() !== PERSON;
  const isDue = isEngines && !isPaused && shown === moves.length;
  const state = position.outcome ?? `${position.to_move} ${isDue ? "is thinking" : "to move"}`;
  fill($("status"), `${capital(state)} · ${rule}`);
  $("resume").hidden = !isEngines || isDue;
  $("pause").hidden = !isDue;
  showPolicy();
  if (isDue) await reply();
}

async function showPolicy() {
  mapping.cancel();
  if (!$("heat").checked) return (fill($("heat-note")), overlay({ policy: {} }));
  const { policy, rule } = await mapping.ask("", "policy", request());
  fill($("heat-note"), `Its percentage for each move, before any search. It was trained for ${rule}.`);
  overlay({ policy });
}

/** @param {any} advice */
function showLines({ lines, depth, nodes }) {
  const row = (/** @type {any} */ { line, value, plies_to_end }, /** @type {number} */ place) => {
    const worth = plies_to_end === null ? percent(value) : `${value > 0.5 ? "wins" : "loses"} in ${plies_to_end}`;
    const [on, off] = [() => button.disabled || overlay({ preview: line }), () => overlay({ preview: [] })];
    const listeners = { onpointerenter: on, onfocus: on, onclick: on, onpointerleave: off, onblur: off };
    const button = html(
      "button",
      listeners,
      html("b", {}, "ABC"[place]),
      html("span", {}, worth),
      html("span", {}, line.join(" ")),
    );
    return button;
  };
  const heading = `Lines of ${position.to_move} at move ${history.now.shown + 1}: depth ${depth}, ${counted(nodes, "node")}`;
  fill($("lines"), html("small", {}, heading), lines.map(row));
  overlay({ candidates: lines.map((/** @type {any} */ line) => line.move), preview: [] });
}

/** @param {string} player */
async function think(player) {
  const advice = await thinking.ask("Thinking", "think", { ...request(), player, seed: randomSeed() }, showLines);
  showLines(advice);
  return advice.move;
}

/** @param {string} move @returns {Partial<Game>} */
function after(move) {
  const { moves, times, shown } = history.now;
  const time = Math.round(performance.now() - turnBegan);
  return {
    moves: [...moves.slice(0, shown), move],
    times: [...times.slice(0, shown), time],
    shown: shown + 1,
    isPaused: false,
    names: null,
    result: null,
  };
}

/** An engine's move is undone together with the person's before it. */
async function reply() {
  try {
    history.amend(after(await think(seats[position.to_move]())));
  } catch (error) {
    if (error instanceof Refusal) history.amend({ isPaused: true });
    throw error;
  }
}

/** @param {string} point */
async function place(point) {
  if (drawn !== history.now) return refresh();
  if (!$("pause").hidden || position.outcome || position.stones[point]) return;
  const foul = position.to_move === "black" && position.forbidden[point];
  if (foul) throw new Refusal(`${point} is forbidden to Black: it makes ${foul === "overline" ? "an" : "a"} ${foul}`);
  history.push(after(point));
}

async function hint() {
  if (position.outcome || !$("pause").hidden) return;
  const engine = Object.values(seats)
    .map((seat) => seat())
    .find((player) => player !== PERSON && player !== "random");
  grid.moveTo(cellOf(await think(engine ?? about.players[0])));
}

/** Takes a game once the server has accepted it. @param {Partial<Game>} game */
async function load({ size = $("size").value, moves = [], times = moves.map(() => 0), names = null, result = null }) {
  const game = {
    rule: $("rule").value,
    size,
    moves,
    times,
    names,
    result,
    shown: moves.length,
    isPaused: moves.length > 0,
  };
  await ask("position", request(game));
  fill($("lines"));
  if (/^(\d+)x\1$/.test(size)) $("size").value = parseInt(size);
  history.push(game);
}

/** @param {number} shown */
const show = (shown) => history.amend({ shown: Math.max(0, Math.min(shown, history.now.moves.length)) });

fill(
  $("rule"),
  about.rules.map((/** @type {string} */ rule) => html("option", {}, rule)),
);
[$("size").min, $("size").max] = about.sides;
remember("rule", "size", "heat", "numbers");
onSubmit("new", () => load({}));
onSubmit("typed", () =>
  load({
    size: history.now.size,
    moves:
      $("moves")
        .value.toLowerCase()
        .match(/[^\s,]\d*/g) ?? [],
  }),
);
// Only the engines' names in a record can be in an old code page.
onOpen("open", async (file) => load(await ask("open", { rule: $("rule").value, text: await file.text() })));
$("save").onclick = async () => {
  const { moves, times, names, result } = history.now;
  const input = { ...request(), moves: moves.join(""), times, result, names: names ?? [seats.black(), seats.white()] };
  download("game.psq", (await ask("save", input)).text);
};
$("shown").oninput = () => show(Number($("shown").value));
$("resume").onclick = () => {
  const { moves, times, shown } = history.now;
  history.push({ moves: moves.slice(0, shown), times: times.slice(0, shown), isPaused: false });
};
$("pause").onclick = () => history.amend({ isPaused: true });
$("heat").onchange = showPolicy;
$("numbers").onchange = () => overlay({});
shortcuts({
  ",": ($("back").onclick = () => show(history.now.shown - 1)),
  ".": ($("forward").onclick = () => show(history.now.shown + 1)),
  h: ($("hint").onclick = hint),
});
history.resume(() => load({}));
