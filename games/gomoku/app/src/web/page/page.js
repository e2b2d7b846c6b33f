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
 * @property {{after: number}[]} [setups] An SGF file's setup stones and passes, each after so many moves.
 * @property {([string, string] | null)[]} [movers] The colour and player of each move that was made on this page.
 * @property {number} shown How many of the moves are on the board.
 * @property {boolean} isPaused
 * @property {string[] | null} names Those of an opened record, as is the result.
 * @property {string | null} result
 */

const about = await ask("about");
/** @type {History<Game>} */
const history = new History(30, refresh, ({ rule, moves }) => `${capital(rule)}, ${counted(moves.length, "move")}`);
const looking = new Task();
const mapping = new Task();
const thinking = new Task("task", () => history.amend({ isPaused: true }));
const seat = (/** @type {string} */ colour, /** @type {string} */ first) =>
  playerPicker(colour, capital(colour), [PERSON, ...about.players], { first, onChange: refresh });
/** @type {Record<string, () => string>} */
const seats = { black: seat("black", PERSON), white: seat("white", about.players[0]) };
const grid = new Grid($("board"), {
  press: (cell) => place(nameOf(cell, position.height)),
  describe(cell) {
    const name = nameOf(cell, position.height);
    return `${name}, ${position.stones[name] ?? position.forbidden[name] ?? "empty"}`;
  },
});

/** @type {import("./board.js").Position} */
let position;
/** @type {import("./board.js").Overlays} */
let overlays;
/** The state that `position` is of. @type {Game} */
let drawn;
let turnBegan = 0;
/** What was last opened, as the route takes it. @type {object} */
let collection;

/** @param {Game} game */
const request = ({ rule, size, moves, setups, shown } = history.now) => ({
  rule,
  size,
  moves: moves.slice(0, shown).join(""),
  setups,
});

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
  const ending = result && (result === "draw" ? "a draw" : `${result} won`);
  fill($("record"), names ? [names.join(" against "), ending].filter(Boolean).join(": ") : ending && capital(ending));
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

/** @param {string} player @param {number} [seed] Without one, the command line's. */
async function think(player, seed) {
  const advice = await thinking.ask("Thinking", "think", { ...request(), player, seed }, showLines);
  showLines(advice);
  return advice.move;
}

/**
 * The game up to the move that is shown, to be played on. A record's names and result are of another game.
 * @returns {Partial<Game>}
 */
function branch() {
  const { moves, times, setups = [], movers = [], shown } = history.now;
  return {
    moves: moves.slice(0, shown),
    times: times.slice(0, shown),
    setups: setups.filter((setup) => setup.after <= shown),
    movers: Array.from({ length: shown }, (_, ply) => movers[ply] ?? null),
    isPaused: false,
    names: null,
    result: null,
  };
}

/** @param {string} move @param {string} player @returns {Partial<Game>} */
function after(move, player) {
  const game = branch();
  game.moves.push(move);
  game.times.push(Math.round(performance.now() - turnBegan));
  game.movers.push([position.to_move, player]);
  return { ...game, shown: game.moves.length };
}

/** An engine's move is undone together with the person's before it. */
async function reply() {
  try {
    const player = seats[position.to_move]();
    history.amend(after(await think(player, randomSeed()), player));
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
  history[history.now.shown < history.now.moves.length ? "replace" : "push"](after(point, PERSON), { isOwn: true });
}

async function hint() {
  if (position.outcome || !$("pause").hidden) return;
  const engine = Object.values(seats)
    .map((seat) => seat())
    .find((player) => player !== PERSON && player !== "random" && !/[:,]\s*level=/.test(player));
  grid.moveTo(cellOf(await think(engine ?? about.players[0]), position.height));
}

/** Takes a game once the server has read it. @param {object} input */
async function load(input) {
  const { rule, size, moves, times, setups, names, result } = await ask("open", {
    default_rule: $("rule").value,
    ...input,
  });
  fill($("lines"));
  $("rule").value = rule;
  if (/^(\d+)x\1$/.test(size)) $("size").value = parseInt(size);
  const isPaused = moves.length + setups.length > 0;
  /** @type {Game} */
  const game = { rule, size, moves, times, setups, names, result, movers: [], shown: moves.length, isPaused };
  history.replace(game, { isOwn: "text" in input });
}

const newGame = () => load({ size: $("size").value });

/** Shows the first game, and offers the others even if that one is bad. @param {string} name @param {object} input */
async function loadFirst(name, input) {
  const { games } = await ask("count", input);
  collection = input;
  $("collection").hidden = games === 1;
  Object.assign($("game"), { value: 1, max: games });
  fill($("games"), `of ${games} in ${name}`);
  await load(input);
}

/** Who made each colour's moves on this page, whoever has the seats now. @returns {string[] | null} */
function players() {
  const made = (history.now.movers ?? []).filter(Boolean);
  const of = (/** @type {string} */ colour) =>
    [...new Set(made.filter((mover) => mover[0] === colour).map((mover) => mover[1]))].join(" + ") || colour;
  return made.length ? [of("black"), of("white")] : null;
}

/** @param {string} to The format. */
async function save(to) {
  const { moves, times, names, result } = history.now;
  const input = { ...request(), moves: moves.join(""), times, result, names: names ?? players(), to };
  download(`game.${to}`, (await ask("save", input)).text);
}

/** @param {number} shown */
const show = (shown) => history.amend({ shown: Math.max(0, Math.min(shown, history.now.moves.length)) });

fill(
  $("rule"),
  about.rules.map((/** @type {string} */ rule) => html("option", {}, rule)),
);
[$("size").min, $("size").max] = about.sides;
remember("rule", "size", "heat", "numbers");
onSubmit("new", newGame);
onSubmit("typed", async () => {
  const text = $("moves").value;
  const { size, setups = [] } = history.now;
  if (!setups.length) return loadFirst("the text", { text, default_size: size });
  // The box shows only the moves, so the stones that were set up before them stay.
  const input = { rule: $("rule").value, size, moves: text, setups, to: "sgf" };
  await load({ text: (await ask("save", input)).text });
});
onOpen("open", async (file) => {
  const bytes = [...new Uint8Array(await file.arrayBuffer())];
  await loadFirst(file.name, { name: file.name, bytes });
});
onSubmit("collection", () => load({ ...collection, game: Number($("game").value) }));
$("save-sgf").onclick = () => save("sgf");
$("save").onclick = () => save("psq");
$("shown").oninput = () => show(Number($("shown").value));
$("resume").onclick = () =>
  history.replace(history.now.shown < history.now.moves.length ? branch() : { isPaused: false });
$("pause").onclick = () => history.amend({ isPaused: true });
$("heat").onchange = showPolicy;
$("numbers").onchange = () => overlay({});
shortcuts({
  ",": ($("back").onclick = () => show(history.now.shown - 1)),
  ".": ($("forward").onclick = () => show(history.now.shown + 1)),
  h: ($("hint").onclick = hint),
});
history.resume(newGame);
