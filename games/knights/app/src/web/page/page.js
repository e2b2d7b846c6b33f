import { ask, Refusal } from "/shared/api.js";
import {
  $,
  capital,
  centre,
  counted,
  fill,
  html,
  number,
  onPaste,
  onSubmit,
  randomSeed,
  shortcuts,
  table,
} from "/shared/dom.js";
import { announce, places, toneFor } from "/shared/ending.js";
import { Grid } from "/shared/grid.js";
import { History, remember, store, stored } from "/shared/history.js";
import { PERSON, playerPicker, YOU } from "/shared/players.js";
import { sleep, Task } from "/shared/task.js";
import { COLOURS, draw, nameOf, where } from "./board.js";

/** @typedef {import("./board.js").Position} Position */
/** @typedef {Position & {isPaused: boolean, jumps?: import("./board.js").Jump[]}} Game */

/** A quick player's move takes this long, so that it can be followed. */
const LEAST_MS = 400;

const { players, levels } = await ask("about");
/** @type {History<Game>} */
const history = new History(100, refresh, (game) => `A game after ${counted(where(game, "#").length, "move")}`);
const thinking = new Task("task", pause);
const hinting = new Task("hint-task");
const moving = new Task();
/** After an undo the players wait, or they would make the move again at once. */
let isHeld = stored("held") ?? false;
addEventListener("undo", () => (isHeld = true));
/** What the board shows: the game, or an earlier position of it. @type {Game} */
let shown;

const seats = COLOURS.map((colour, seat) =>
  playerPicker(colour, capital(colour), [YOU, ...levels], { first: seat ? players[0] : PERSON, onChange: refresh }),
);
const TIMES = [
  { name: "A moment", player: players[0] },
  { name: "1 second", player: "mcts:ms=1000" },
  { name: "5 seconds", player: "mcts:ms=5000" },
];
const analyst = playerPicker("analyst", "Think", TIMES, { first: players[0], onChange: () => show(shown) });
const grid = new Grid($("board"), {
  press: (cell) => $("pause").hidden && shown.legal.includes(nameOf(cell)) && jump(nameOf(cell)),
  describe([x, y]) {
    const sign = shown.ranks[y][x];
    const what = shown.legal.includes(nameOf([x, y])) ? "a move" : { ".": "free", "#": "used" }[sign];
    return `${nameOf([x, y])}, ${what ?? COLOURS.find((colour) => colour[0] === sign)}`;
  },
});

const mover = () => seats[COLOURS.indexOf(shown.to_move)]?.() ?? PERSON;
const isDue = () => shown === history.now && mover() !== PERSON && !shown.isPaused && !isHeld;

function pause() {
  history.amend({ isPaused: true });
}

/** @param {import("./board.js").Hint[]} hints */
const drawBoard = (hints = []) =>
  draw(grid, shown, { jumps: shown.jumps ?? [], hasTrails: $("trails").checked, hints });

function showMoves() {
  const { jumps = [] } = history.now;
  const button = (/** @type {import("./board.js").Jump} */ { colour, to }, /** @type {number} */ place) => {
    const attributes = {
      class: `swatch ${colour}`,
      "aria-label": `${place + 1}. ${capital(colour)}: ${to}`,
      "aria-current": place + 1 === shown.jumps.length && "step",
      onclick: () => lookBack(place + 1),
    };
    return html("button", attributes, to);
  };
  fill($("steps"), jumps.length ? jumps.map(button) : html("small", {}, "No move yet."));
  centre($("steps"));
}

/** @param {Game} game */
function show(game) {
  shown = game;
  store("held", () => isHeld);
  const { position, to_move, winner, scores } = game;
  hinting.cancel();
  fill($("values"));
  drawBoard();
  showMoves();
  const isWaiting = !winner && mover() !== PERSON && !isDue();
  const action = isDue() ? "is thinking" : isWaiting ? "waits for Play on" : "to move";
  fill($("status"), winner ? "Game over" : capital(`${to_move} ${action}`));
  const out = COLOURS.filter((_, seat) => scores[seat] !== null);
  fill($("scores"), !winner && out.map((colour) => `${capital(colour)} is out.`).join(" "));
  const tone = toneFor(
    seats.map((seat) => seat() === PERSON),
    COLOURS.indexOf(winner),
  );
  const detail = places(COLOURS.map(capital), scores);
  announce(winner ? { title: `${capital(winner)} wins`, detail, tone, action: ["Play again", begin] } : null);
  $("text").value = position;
  $("hint").disabled = isDue() || !!winner;
  $("pause").hidden = !isDue();
  $("resume").hidden = !isWaiting;
}

async function refresh() {
  thinking.cancel();
  moving.cancel();
  show(history.now);
  if (isDue()) await reply();
}

/** Shows the position after so many moves, and leaves the game as it is. @param {number} count */
async function lookBack(count) {
  const { jumps } = history.now;
  isHeld = true;
  if (count === jumps.length) return refresh();
  thinking.cancel();
  const earlier = await moving.ask("", "position", { position: jumps[count].before });
  show({ ...earlier, jumps: jumps.slice(0, count), isPaused: false });
}

/** The game after a move from the position that is shown. @type {(move: string, signal: AbortSignal) => Promise<Game>} */
async function after(move, signal) {
  const { position, to_move, jumps = [] } = shown;
  const made = { colour: to_move, from: nameOf(where(shown, to_move[0])[0]), to: move, before: position };
  return { ...(await ask("position", { position, move }, { signal })), jumps: [...jumps, made], isPaused: false };
}

async function reply() {
  const input = { position: shown.position, player: mover(), seed: randomSeed() };
  const work = async (/** @type {AbortSignal} */ signal) => {
    const [{ move }] = await Promise.all([ask("think", input, { signal }), sleep(LEAST_MS, signal)]);
    return after(move, signal);
  };
  try {
    history.follow(await thinking.run("Thinking", work));
  } catch (error) {
    if (error instanceof Refusal) pause();
    throw error;
  }
}

/** @param {string} move */
async function jump(move) {
  const game = await moving.run("", (signal) => after(move, signal));
  isHeld = false;
  history[shown === history.now ? "push" : "replace"](game, { isOwn: true });
}

/** @param {object} input */
async function load(input) {
  const position = await moving.ask("", "position", input);
  isHeld = false;
  history.replace({ ...position, jumps: [], isPaused: false }, { isOwn: "position" in input });
}

function begin() {
  return load({ seed: randomSeed() });
}

async function hint() {
  const { position, to_move } = shown;
  const { move, moves, nodes, exact } = await hinting.ask("Thinking", "think", { position, player: analyst() });
  const figure = (/** @type {number | null} */ value) => (value == null ? "–" : number(value, 2));
  const rows = moves.map((/** @type {any} */ { move, value, scores }) => [move, ...(scores ?? [value]).map(figure)]);
  const hasScores = moves.some((/** @type {any} */ candidate) => candidate.scores);
  const source = exact ? "They are exact." : `They are expected, from ${counted(nodes, "simulation")}.`;
  const meaning = `The points of each knight after the move: 2 for the last one left, 1 for second and 0 for third. ${source}`;
  fill(
    $("values"),
    html("p", {}, `${capital(to_move)} does best to jump to `, html("b", {}, move), "."),
    table(["Move", ...(hasScores ? COLOURS : ["value"])], rows),
    html("small", {}, hasScores ? meaning : "The values are on this player's own scale. Higher is better."),
  );
  const seat = COLOURS.indexOf(to_move);
  /** @type {import("./board.js").Hint[]} */
  const hints = moves.map((/** @type {any} */ { move, value, scores }) => ({ move, value: scores?.[seat] ?? value }));
  drawBoard(hints.toSorted((a, b) => Number(b.move === move) - Number(a.move === move)));
}

$("hint").onclick = hint;
$("pause").onclick = pause;
$("resume").onclick = () => {
  isHeld = false;
  if (shown === history.now) history.amend({ isPaused: false });
  else history.replace(shown);
};
$("new").onclick = begin;
remember("trails");
$("trails").onchange = () => show(shown);
onSubmit("typed", () => load({ position: $("text").value }));
onPaste((position) => load({ position }));
shortcuts({ h: () => $("hint").click() });
history.resume(begin);
