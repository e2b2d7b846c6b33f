import { ask, inOrder } from "/shared/api.js";
import { bars, figures } from "/shared/charts.js";
import { $, counted, fill, html, number, onSubmit, randomSeed, shortcuts } from "/shared/dom.js";
import { range } from "/shared/grid.js";
import { History, remember } from "/shared/history.js";
import { playerPicker } from "/shared/players.js";
import { Pace, Task } from "/shared/task.js";
import { animate, draw, onSwipe } from "./board.js";
import { noteMove, saveRecord } from "./record.js";

/** @typedef {{board: string, tiles: number[], over: boolean, seed: number, turn: number, score: number}} Game */

const ARROWS = { left: "←", right: "→", up: "↑", down: "↓" };
const FASTEST_ANIMATED = 10;

/** @type {History<Game>} */
const history = new History(
  500,
  (isJump) => (isJump && stop(), show()),
  ({ score, turn }) => `Score ${number(score)}, ${counted(turn, "move")}`,
);
const thinking = new Task("task");
const watching = new Task();
const queue = inOrder();
const player = playerPicker("player", "Player", (await ask("about")).players, { onChange: stop });
remember("speed");
const pace = new Pace();

const cells = range(16).map((cell) => {
  const options = range(18).map((rank) => html("option", { value: rank && 2 ** rank }, rank ? 2 ** rank : "·"));
  return html("select", { "aria-label": `Row ${(cell >> 2) + 1}, column ${(cell % 4) + 1}` }, options);
});
fill($("cells"), cells);

function show() {
  const { board, tiles, over, turn, score } = history.now;
  draw(tiles, over);
  fill($("tally"), figures({ score: number(score), moves: number(turn) }));
  fill($("status"), !tiles.some(Boolean) ? "The board is empty." : over ? "The game is over." : "");
  fill($("values"));
  for (const id of ["hint", "watch", "step"]) $(id).disabled = over;
  cells.forEach((select, cell) => (select.value = tiles[cell]));
  $("text").value = board;
}

function stop() {
  thinking.cancel();
  watching.cancel();
}

/** @param {string} [text] */
async function begin(text, isCell = false) {
  stop();
  const seed = randomSeed();
  const game = { ...(await ask("board", { board: text, seed })), seed, turn: 0, score: 0 };
  const isSetUp = text !== undefined;
  // Setting up one cell after another is one work.
  if (isCell && !history.now.turn) history.push(game);
  else history.replace(game, { isOwn: isSetUp });
}

function position() {
  const { board, seed, turn } = history.now;
  return { board, seed, turn };
}

/** @param {any} step */
function advance({ move, board, tiles, over, score, journeys }, { isAnimated = true, isWatched = false } = {}) {
  const before = history.now;
  noteMove(before, move);
  history[isWatched ? "replace" : "push"]({ board, tiles, over, turn: before.turn + 1, score: before.score + score });
  if (isAnimated) animate(before.tiles, tiles, journeys);
}

/** @param {string} move */
function slide(move) {
  stop();
  return queue(async () => {
    const before = history.now;
    if (before.over) return;
    const step = await ask("move", { ...position(), move });
    if (step.moved && history.now === before) advance(step);
  });
}

/** @param {number} moves */
const think = (moves) => thinking.ask("Thinking", "play", { ...position(), player: player(), moves });

/** @param {any} step @param {string} verb */
function showValues({ move, values, legal, nodes, depth, table }, verb) {
  const show = table ? (/** @type {number} */ value) => `${(100 * value).toFixed(3)}%` : number;
  const known = Object.values(values).filter((value) => value !== null);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  // Values lie close together, so the bars show their differences.
  const rows = Object.entries(ARROWS).map(([name, arrow]) => ({
    label: `${arrow} ${name}`,
    share: values[name] === null ? 0 : 0.1 + 0.9 * (most > least ? (values[name] - least) / (most - least) : 1),
    text: !legal.includes(name) ? "illegal" : values[name] === null ? "not valued" : show(values[name]),
    isBest: name === move,
  }));
  fill(
    $("values"),
    html("p", { class: "status" }, `${verb} ${move}`),
    bars(rows),
    html("small", {}, table ? `The probabilities of table ${table}` : `Depth ${depth}, ${counted(nodes, "node")}`),
  );
}

function hint() {
  stop();
  return queue(async () => {
    // Without the game's seed and turn, the player draws the random numbers that it does in `2048 best`.
    const { steps } = await thinking.ask("Thinking", "play", { board: history.now.board, player: player() });
    if (steps.length) showValues(steps[0], "Play");
  });
}

/** @param {number} most The moves to watch. */
async function watch(most) {
  const isWatched = most > 1;
  stop();
  await queue(() => {});
  try {
    await watching.run("Playing", async (signal) => {
      fill($("watch"), "Pause");
      while (!history.now.over && most > 0) {
        for (const step of (await think(Math.min(most, Math.ceil(pace.rate / 4), 200))).steps) {
          advance(step, { isAnimated: pace.rate <= FASTEST_ANIMATED, isWatched });
          if (pace.rate <= FASTEST_ANIMATED || most === 1) showValues(step, "It played");
          if (--most > 0) await pace.wait(signal);
        }
      }
    });
  } finally {
    if (!watching.isRunning) fill($("watch"), "Watch");
  }
}

const toggle = () => (watching.isRunning ? (stop(), fill($("watch"), "Watch")) : watch(Infinity));
/** @param {string[]} tiles */
const textOf = (tiles) =>
  range(4)
    .map((y) => tiles.slice(4 * y, 4 * y + 4))
    .join("/");

$("hint").onclick = hint;
$("watch").onclick = toggle;
$("step").onclick = () => watch(1);
$("save").onclick = () => (stop(), queue(async () => fill($("status"), await saveRecord(history.now))));
$("new").onclick = () => begin();
$("cells").onchange = () => begin(textOf(cells.map((select) => select.value)), true);
$("clear").onclick = () => begin(textOf(Array(16).fill("0")));
onSubmit("typed", () => begin($("text").value));
onSwipe(slide);
shortcuts({ h: hint, p: toggle });
for (const [letter, move] of Object.entries({ a: "left", d: "right", w: "up", s: "down" })) {
  shortcuts({ [letter]: () => slide(move), [`arrow${move}`]: () => slide(move) });
}
history.resume(begin);
