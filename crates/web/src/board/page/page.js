import { ask, PAGE, Refusal } from "/shared/api.js";
import { $, centre, counted, fill, html, onPaste, onSubmit, randomSeed, shortcuts, speak } from "/shared/dom.js";
import { announce, toneFor } from "/shared/ending.js";
import { download, onOpen, textOf } from "/shared/files.js";
import { Grid, range, same } from "/shared/grid.js";
import { History, remember } from "/shared/history.js";
import { describeCell, draw, isOn, LETTERS, seatClass, seatName } from "/shared/marks.js";
import { PERSON, playerPicker, YOU } from "/shared/players.js";
import { sleep, Task } from "/shared/task.js";
import { explain } from "./analysis.js";
import { ending, lastMove, status } from "./words.js";

/** @typedef {import("/shared/marks.js").Step} Step */
/** @typedef {import("/shared/marks.js").Cell} Cell */
/**
 * @typedef {object} Game
 * @property {string} header A record's first line, which names the game and its rules.
 * @property {string[]} notes The comments of an opened record.
 * @property {string} line
 * @property {number} length Its moves and outcomes of chance.
 * @property {number} shown How many of them are on the board.
 * @property {number} seed For chance.
 * @property {boolean} isPaused
 */

/** A player's move takes at least this long, so that the eye can follow. */
const LEAST_TURN_MS = 200;
/** The move list has so many steps on each side of the one that is shown. */
const STEPS_LISTED = 200;

const about = await ask("about");
/** A line may end in pending moves, which stay hidden. @type {(game: Game) => string} */
const label = ({ line, length }) => counted(length, "move") + (about.simultaneous ? "" : `: ${line.slice(0, 60)}`);
/** @type {History<Game>} */
const history = new History(30, refresh, label);
const looking = new Task();
const thinking = new Task("task", () => history.amend({ isPaused: true }));
const hinting = new Task("hint-task");
const seats = range(about.seats).map((seat) => {
  $("seats").append(html("div", { id: `seat-${seat}`, class: `picker ${seatClass(seat)}` }));
  const first = seat ? about.players[0] : PERSON;
  return playerPicker(`seat-${seat}`, seatName(seat), [YOU, ...about.levels], { first, onChange: refresh });
});
const analyst = playerPicker("analyst", "By", about.levels, {
  first: about.players[0],
  onChange: () => $("always").checked && hint(),
});
const board = new Grid($("board"), {
  press,
  describe: (cell) =>
    [describeCell(position.grid, cell), ...movesAt(cell).map(({ move }) => `plays ${move}`)].join(", "),
});

/** @type {import("/shared/marks.js").Position} */
let position;
/** @type {import("/shared/marks.js").Overlays} */
let overlays;
/** The state that `position` is of. @type {Game} */
let drawn;
/** Whether a player other than the person is about to move. */
let isDue = false;
/** Whether the keyboard was among the buttons of moves, which are made anew at each turn. */
let wasInLegal = false;

const request = ({ header, line, shown } = history.now) => ({ line: `${header}\n${line}`, shown });
const isCurrent = () => drawn === history.now;

/** @param {Partial<import("/shared/marks.js").Overlays>} changes */
function overlay(changes) {
  overlays = { ...overlays, ...changes };
  // Two colours differ in lightness. More need numbers as well.
  if (position.grid) draw(board, position.grid, about.seats > 2, overlays);
  if (changes.candidates || "picked" in changes) showLegal();
}

/** Buttons for the moves that share the picked cell, and for those that have no cell. */
function showLegal() {
  const { picked, candidates } = overlays;
  const isListed = (/** @type {Step} */ { cell }) => !isOn(position.grid, cell) || (picked && same(cell, picked));
  const button = (/** @type {Step} */ { move }) => {
    const place = candidates.findIndex((other) => other.move === move);
    const attributes = { class: place === 0 && "best", disabled: isDue, "data-move": move, onclick: () => play(move) };
    return html("button", attributes, move, place >= 0 && html("b", {}, LETTERS[place]));
  };
  const focused = $("legal").querySelector(":focus")?.dataset.move;
  wasInLegal = focused !== undefined || (wasInLegal && document.activeElement === document.body);
  fill($("legal"), picked && html("span", {}, "Which move?"), position.legal.filter(isListed).map(button));
  const buttons = [...$("legal").querySelectorAll("button:enabled")];
  const next = buttons.find((other) => other.dataset.move === focused) ?? buttons[0];
  if (wasInLegal) (next ?? (position.grid && $("board")))?.focus({ preventScroll: true });
}

function showSteps() {
  const { shown, length } = history.now;
  const first = Math.max(0, shown - STEPS_LISTED);
  const button = (/** @type {Step} */ { move, seat }, /** @type {number} */ place) => {
    const count = first + place + 1;
    const attributes = {
      class: seat === null ? "chance" : `swatch ${seatClass(seat)}`,
      "aria-label": `${count}. ${seat === null ? "Chance" : seatName(seat)}: ${move}`,
      "aria-current": count === shown && "step",
      tabindex: count === Math.max(shown, 1) ? 0 : -1,
      onclick: () => show(count),
    };
    return html("button", attributes, move);
  };
  const hadFocus = $("steps").contains(document.activeElement);
  fill($("steps"), position.steps.slice(first, shown + STEPS_LISTED).map(button));
  const current = $("steps").querySelector("[tabindex='0']");
  centre($("steps"), current);
  if (hadFocus) current?.focus({ preventScroll: true });
  Object.assign($("shown"), { max: length, value: shown });
  fill($("count"), `${shown} of ${length}`);
}

/** A stored game that the server no longer reads, as after a change of the rules, can still be saved. @param {string} cause */
function showUnreadable(cause) {
  drawn = undefined;
  $("board").setAttribute("hidden", "");
  for (const id of ["legal", "last", "steps"]) fill($(id));
  $("status").className = "status bad";
  fill($("status"), `This game cannot be shown: ${cause}`);
  fill($("text"), history.now.line);
}

async function refresh() {
  const game = history.now;
  const { shown, length, isPaused } = game;
  thinking.cancel();
  hinting.cancel();
  fill($("lines"));
  fill($("notes"), game.notes.join("\n"));
  try {
    position = await looking.ask("", "position", request());
  } catch (error) {
    if (error instanceof Refusal) return showUnreadable(error.message);
    throw error;
  }
  drawn = game;

  const { grid, text, line, over, to_move, legal, winner } = position;
  const isOthers = !over && (to_move === null || seats[to_move]() !== PERSON);
  isDue = isOthers && to_move !== null && !isPaused && shown === length;
  const steps = position.steps.slice(0, shown);
  const last = steps.findLast((step) => step.seat !== null);
  $("board").toggleAttribute("hidden", !grid);
  $("board-keys").hidden = !grid;
  overlay({ last, playable: isDue ? [] : legal, picked: undefined, candidates: [], preview: [] });
  showSteps();
  fill($("text"), !grid && (text ?? (line || "The start")));
  fill($("line"), line);
  fill($("last"), lastMove(steps));
  const seat = to_move ?? winner;
  $("status").className = `status ${seat === null ? "" : `swatch ${seatClass(seat)}`}`;
  fill($("status"), status(position, shown, isDue));
  const tone = toneFor(
    seats.map((seat) => seat() === PERSON),
    winner,
  );
  announce(over ? { ...ending(position), tone, action: ["Play again", newGame] } : null);
  $("hint").disabled = to_move === null || isDue;
  $("resume").hidden = !isOthers || isDue;
  $("pause").hidden = !isDue;
  if (isDue) await reply();
  else if ($("always").checked) await hint();
}

/** The game from the move that is shown, after this one or only after chance. @type {(move?: string, signal?: AbortSignal) => Promise<Partial<Game>>} */
async function after(move, signal) {
  const { line, length } = await ask("play", { ...request(), seed: history.now.seed, move }, { signal });
  return { line, length, shown: length, notes: [], isPaused: false };
}

/** A player's move is undone together with the person's before it. */
async function reply() {
  const input = { ...request(), player: seats[position.to_move](), seed: randomSeed() };
  const work = async (/** @type {AbortSignal} */ signal) => {
    const [{ move }] = await Promise.all([ask("think", input, { signal }), sleep(LEAST_TURN_MS, signal)]);
    return after(move, signal);
  };
  try {
    history.amend(await thinking.run("Thinking", work));
  } catch (error) {
    if (error instanceof Refusal) history.amend({ isPaused: true });
    throw error;
  }
}

/** The person's move. Without one, chance and the players go on. @param {string} [move] */
async function play(move) {
  if (!isCurrent()) return refresh();
  const game = history.now;
  const next = await after(move);
  if (game !== history.now) return;
  if (move !== undefined && game.shown === game.length) history.push(next);
  else history.replace(next, { isOwn: move !== undefined });
}

/** @param {Cell} cell */
function movesAt(cell) {
  const placed = position.legal.filter((step) => step.cell);
  const here = placed.filter((step) => same(step.cell, cell));
  const inColumn = placed.filter((step) => step.cell[0] === cell[0]);
  return !here.length && about.by_column && inColumn.length === 1 ? inColumn : here;
}

/** @param {Cell} cell */
function press(cell) {
  if (!isCurrent()) return refresh();
  if (isDue) return;
  const moves = movesAt(cell);
  if (moves.length === 1) return play(moves[0].move);
  overlay({ picked: moves.length ? cell : undefined });
  if (moves.length)
    $("legal")
      .querySelector(`[data-move="${CSS.escape(moves[0].move)}"]`)
      .focus();
}

async function hint() {
  if (!isCurrent() || $("hint").disabled) return;
  const player = analyst();
  const showAnalysis = (/** @type {import("./analysis.js").Analysis} */ analysis) => {
    fill(
      $("lines"),
      explain(analysis, position.to_move, (preview) => overlay({ preview })),
    );
    overlay({ candidates: analysis.moves.map((entry) => entry.steps[0]), preview: [] });
  };
  showAnalysis(await hinting.ask("Analysing", "think", { ...request(), player, lines: LETTERS.length }, showAnalysis));
  speak($("lines").firstChild.textContent);
}

async function newGame() {
  const seed = randomSeed();
  const game = await ask("play", { seed });
  history.replace({ ...game, seed, shown: game.length, isPaused: false });
}

/** It is read with the command line's seed, and waits to be looked at. @type {(line: string, isOwn: boolean) => Promise<void>} */
async function load(line, isOwn) {
  const game = await ask("play", { line });
  history.replace({ ...game, seed: randomSeed(), shown: game.length, isPaused: true }, { isOwn });
}

function save() {
  const { header, notes, line } = history.now;
  download(`${PAGE}.txt`, [header, ...notes.map((note) => `# ${note}`), line, ""].join("\n"));
}

/** @param {number} shown */
const show = (shown) => history.amend({ shown: Math.max(0, Math.min(shown, history.now.length)) });

fill($("rules"), about.rules);
fill(
  $("lead"),
  `Choose a ${about.by_column ? "column" : "tinted cell or a button"} to move, and who you play against under Players.`,
);
remember("draft", "always");
onSubmit("typed", () => load($("draft").value, true));
onOpen("open", async (file) => load(await textOf(file), false));
onPaste((text) => load(text, true));
$("legal").onkeydown = (/** @type {KeyboardEvent} */ event) => {
  if (event.key !== "Escape" || !overlays.picked) return;
  $("board").focus();
  overlay({ picked: undefined });
};
$("new").onclick = newGame;
$("save").onclick = save;
$("shown").oninput = () => show(Number($("shown").value));
$("resume").onclick = () => play();
$("pause").onclick = () => history.amend({ isPaused: true });
$("always").onchange = () => ($("always").checked ? hint() : hinting.cancel());
shortcuts({
  ",": ($("back").onclick = () => show(history.now.shown - 1)),
  ".": ($("forward").onclick = () => show(history.now.shown + 1)),
  h: ($("hint").onclick = hint),
});
// A game under other rules goes to "Kept work".
if (history.now && history.now.header !== about.header) await newGame();
else history.resume(newGame);
