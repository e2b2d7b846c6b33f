import { ask, inOrder } from "/shared/api.js";
import { figures } from "/shared/charts.js";
import { $, capital, counted, fill, number, onPaste, onSubmit, percent, randomSeed, shortcuts } from "/shared/dom.js";
import { announce } from "/shared/ending.js";
import { download, onOpen, textOf as textOfFile } from "/shared/files.js";
import { range } from "/shared/grid.js";
import { History, remember } from "/shared/history.js";
import { playerPicker } from "/shared/players.js";
import { achieve, achieved } from "/shared/storage.js";
import { Pace, Task } from "/shared/task.js";
import { showChances, showValues } from "./advice.js";
import { animate, ARROWS, draw, onSwipe, point } from "./board.js";
import { noteMove, recordOf } from "./record.js";
import { review } from "./review.js";
import { onPut, textOf } from "./setup.js";

/**
 * @typedef {object} Game
 * @property {string} board
 * @property {number[]} tiles
 * @property {boolean} over
 * @property {number} seed
 * @property {number} turn
 * @property {number} score
 * @property {{move: string, newest: number, hasWon: boolean} | null} [last] `hasWon` if it made the first 2048.
 * @property {boolean} [isAssisted] It was set up, or a player moved in it, so its score is no best score.
 */

const FASTEST_ANIMATED = 10;
const GOAL = 2048;
const RECORD_BYTES = 4_000_000;

/** @type {History<Game>} */
const history = new History(
  500,
  (isJump) => (isJump && stop(), show()),
  ({ score, turn }) => `Score ${number(score)}, ${counted(turn, "move")}`,
);
const thinking = new Task("task");
const watching = new Task();
const looking = new Task();
const queue = inOrder();
/** Whether the board shows a move of a review, and not the game. */
let isLooking = false;

/** @type {{players: string[], levels: import("/shared/players.js").Level[]}} */
const { players, levels } = await ask("about");
const SEARCHES = [
  { name: "A quick look", player: "expectimax:depth=3" },
  { name: "A strong search", player: players[0] },
  { name: "A search of 1 second", player: "expectimax:ms=1000" },
  ...levels.filter((level) => ["ntuple", "tables"].includes(level.player)),
];
const player = playerPicker("player", "Player", levels, { first: players[0], onChange: stop });
const analyst = playerPicker("analyst", "By", SEARCHES, { first: players[0], onChange: () => (stop(), show()) });
remember("speed", "tables");
const pace = new Pace();

/** @param {Game} game @returns {import("/shared/ending.js").Ending | null} */
function ending({ tiles, over, score, last, isAssisted }) {
  const largest = Math.max(...tiles);
  if (!over || !largest) return last?.hasWon ? { title: `You made ${GOAL}!`, detail: "Play on.", tone: "good" } : null;
  const isBest = !isAssisted && score > 0 && score === achieved("best");
  const detail = `${number(score)} points${isBest ? ", your best" : ""}, and a tile of ${largest}`;
  return { title: "Game over", detail, tone: isBest ? "good" : undefined, action: ["Play again", () => begin()] };
}

function show() {
  const { board, tiles, over, turn, score, last } = history.now;
  looking.cancel();
  isLooking = false;
  draw(tiles, over, last?.newest);
  fill($("tally"), figures({ score: number(score), moves: number(turn) }));
  fill($("best"), figures({ best: number(achieved("best") ?? 0) }));
  const lastMove = last && `The last move was ${ARROWS[last.move]} ${last.move}. The new tile is framed.`;
  fill($("status"), tiles.some(Boolean) ? lastMove : "The board is empty.");
  announce(ending(history.now));
  fill($("values"));
  for (const id of ["hint", "watch", "step"]) $(id).disabled = over;
  $("text").value = board;
  showChances(board, players.includes("tables"));
}

function stop() {
  thinking.cancel();
  watching.cancel();
}

/** @param {string} [text] */
async function begin(text, isCell = false) {
  stop();
  const [seed, isSetUp] = [randomSeed(), text !== undefined];
  const board = await ask("board", { board: text, seed });
  const game = { ...board, seed, turn: 0, score: 0, last: /** @type {null} */ (null), isAssisted: isSetUp };
  // Setting up one cell after another is one work.
  if (isCell && !history.now.turn) history.push(game);
  else history.replace(game, { isOwn: isSetUp });
}

function position() {
  const { board, seed, turn } = history.now;
  return { board, seed, turn };
}

/** @param {any} step */
function advance(
  { move, board, tiles, over, score, journeys },
  { isAnimated = true, isWatched = false, isOwn = true } = {},
) {
  const before = history.now;
  noteMove(before, move);
  const newest = range(16).find(
    (cell) => tiles[cell] && journeys.every((/** @type {number[]} */ [, to]) => to !== cell),
  );
  const isAssisted = before.isAssisted || !isOwn;
  const last = { move, newest, hasWon: !isAssisted && Math.max(...before.tiles) < GOAL && tiles.includes(GOAL) };
  const game = { board, tiles, over, turn: before.turn + 1, score: before.score + score, last, isAssisted };
  if (!isAssisted && game.score > achieved("best")) achieve("best", () => game.score);
  history[isWatched ? "replace" : "push"](game);
  if (isAnimated) animate(before.tiles, tiles, journeys);
}

/** @param {string} move */
function slide(move) {
  stop();
  if (isLooking) return show();
  return queue(async () => {
    const before = history.now;
    if (before.over) return;
    const step = await ask("move", { ...position(), move });
    if (step.moved && history.now === before) advance(step);
  });
}

function hint() {
  stop();
  return queue(async () => {
    show();
    // Without the game's seed and turn, the player draws the random numbers that it does in `2048 best`.
    const { steps } = await thinking.ask("Thinking", "play", { board: history.now.board, player: analyst() });
    if (!steps.length) return;
    showValues(steps[0]);
    point(steps[0].move);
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
        const input = { ...position(), player: player(), moves: Math.min(most, Math.ceil(pace.rate / 4), 200) };
        for (const step of (await thinking.ask("Thinking", "play", input)).steps) {
          advance(step, { isAnimated: pace.rate <= FASTEST_ANIMATED, isWatched, isOwn: false });
          if (--most > 0) await pace.wait(signal);
        }
      }
    });
  } finally {
    if (!watching.isRunning) fill($("watch"), "Watch");
  }
}

/** @type {(graded: import("./review.js").Graded, count: number) => Promise<void>} */
async function look({ board, played, best, ratio, grade }, count) {
  stop();
  const { tiles } = await looking.ask("", "board", { board });
  isLooking = true;
  for (const id of ["values", "status"]) fill($(id));
  draw(tiles, false);
  point(best, played);
  const detail = best === played ? capital(played) : `${capital(played)} kept ${percent(ratio)} of what ${best} had`;
  announce({ title: `Move ${number(count)}: ${grade}`, detail, action: ["Back", show] });
  showChances(board, players.includes("tables"));
  $("ending").scrollIntoView({ block: "nearest" });
}

async function save() {
  const { text, words } = await recordOf(history.now);
  download("2048.txt", text);
  fill($("status"), `Saved ${words}.`);
}

const toggle = () => (watching.isRunning ? (stop(), fill($("watch"), "Watch")) : watch(Infinity));

$("hint").onclick = hint;
$("watch").onclick = toggle;
$("step").onclick = () => watch(1);
$("save").onclick = () => (stop(), queue(save));
$("review").onclick = async () => (stop(), review((await recordOf(history.now)).text, analyst(), look));
$("new").onclick = () => begin();
$("clear").onclick = () => begin(textOf(Array(16).fill(0)));
$("tables").onchange = show;
onOpen("open", async (file) => review(await textOfFile(file), analyst(), look), RECORD_BYTES);
onPut((cell, tile) => {
  const toggled = () => history.now.tiles.with(cell, history.now.tiles[cell] === tile ? 0 : tile);
  return queue(() => begin(textOf(toggled()), true));
});
onSubmit("typed", () => begin($("text").value));
onPaste((text) => begin(text));
onSwipe(slide);
shortcuts({ h: hint, p: toggle });
for (const [letter, move] of Object.entries({ a: "left", d: "right", w: "up", s: "down" })) {
  shortcuts({ [letter]: () => slide(move), [`arrow${move}`]: () => slide(move) });
}
history.resume(begin);
