// Stepping through a game of a match. Its moves and its engines' stderr are files in the match's folder of records.

import { Refusal } from "/shared/api.js";
import { $, centre, counted, fill, html, number, onSubmit, shortcuts } from "/shared/dom.js";
import { Grid } from "/shared/grid.js";
import { describeCell, draw } from "/shared/marks.js";
import { Task } from "/shared/task.js";

/** @typedef {{game: number, first: number, winner: number | null, reason: string}} Played */
/** @typedef {{name: string, game: string, seed: string, terms: string, players: string[], games?: Played[]}} Match */

/** Of a file. An engine's stderr is at most this long. */
const MOST_BYTES = 1_100_000;
/** The buttons for games, around the one that is shown. */
const LISTED = 100;
const LABEL = ".bitply-match";
const SERVED = [...document.querySelectorAll("nav a")].map((link) => link.getAttribute("href").slice(1));

const opening = new Task();
const stepping = new Task();
const board = new Grid($("replayed"), { press() {}, describe: (cell) => describeCell(grid, cell) });
/** @type {import("/shared/marks.js").Marks} */
let grid;
/** @type {Match} */
let match;
/** The files of each game. @type {Map<number, File[]>} */
let folder = new Map();
/** The record of the game that is shown. */
let text = "";

/** @type {(side: number) => string} */
const letter = (side) => String.fromCharCode(65 + side);

/** @param {number} [shown] All moves by default. */
async function step(shown) {
  const frame = await stepping.ask("", `../${match.game}/replay`, { text, shown });
  const count = Math.min(shown ?? Infinity, frame.moves.length);
  grid = frame.grid;
  $("replayed").toggleAttribute("hidden", !grid);
  $("replayed").setAttribute("class", `board marks grid ${frame.colours[0] ?? ""}`);
  if (grid) draw(board, grid, !frame.colours.length && match.players.length > 2, { last: { cell: frame.last } });
  fill($("record"), !grid && (frame.text ?? frame.moves.slice(0, count).join(" ")));
  $("stepper").hidden = false;
  Object.assign($("shown"), { max: frame.moves.length, value: count });
  fill($("count"), `${count} of ${frame.moves.length}${count ? `: ${frame.moves[count - 1]}` : ""}`);
}

/** @param {number} game */
function listGames(game) {
  const near = match.games.filter((played) => Math.abs(played.game - game) <= LISTED);
  const button = (/** @type {Played} */ { game: other, winner, reason }) => {
    const attributes = { title: reason, "aria-current": other === game && "true", onclick: () => show(other) };
    return html("button", attributes, `${other} `, html("b", {}, winner === null ? "=" : letter(winner)));
  };
  fill($("games"), near.map(button));
  centre($("games"));
}

/** @param {number} game */
async function show(game) {
  const [played, files] = [match.games.find((played) => played.game === game), folder.get(game) ?? []];
  const { first, winner, reason } = played ?? {};
  const ending =
    played &&
    `: ${letter(first)} had the first seat, and ${winner === null ? "nobody" : letter(winner)} won (${reason})`;
  stepping.cancel();
  $("game").value = game;
  listGames(game);
  fill($("outcome"), `Game ${game}`, ending);
  for (const id of ["replayed", "stepper"]) $(id).setAttribute("hidden", "");
  for (const id of ["record", "logs"]) fill($(id));
  if (!files.length) return folder.size && fill($("record"), "The folder has no record of this game.");

  const texts = await opening.run("", async (signal) => {
    const all = await Promise.all(files.map((file) => file.slice(0, MOST_BYTES).text()));
    signal.throwIfAborted();
    return all;
  });
  const main = files.findIndex((file) => /^game-\d+\.(?!stderr|json)\w+$/.test(file.name));
  const log = (/** @type {File} */ { name, size }, /** @type {number} */ place) => {
    const side = /\.([a-z])\.stderr$/.exec(name)?.[1].charCodeAt(0) - 97;
    const title = side in match.players ? `The stderr of ${letter(side)}, ${match.players[side]}` : name;
    const summary = html("summary", {}, title, size > MOST_BYTES && `, its first ${number(MOST_BYTES)} bytes`);
    return place !== main && html("details", { open: name.endsWith("stderr") }, summary, html("pre", {}, texts[place]));
  };
  const isQuiet = !files.some((file) => file.name.endsWith("stderr"));
  fill($("logs"), files.map(log), isQuiet && html("small", {}, "No engine wrote to stderr in this game."));
  text = texts[main] ?? "";
  // The text stays if the game is a referee's, or if its moves cannot be read.
  fill($("record"), text);
  if (text && SERVED.includes(match.game)) await step();
}

/** @param {string} label A folder's, in JSON. */
function isOfMatch(label) {
  try {
    const { game, seed, players, conditions, clocks } = JSON.parse(label).terms;
    const [theirs, ours] = [
      [game, seed, players, `${conditions}; ${clocks}`],
      [match.game, Number(match.seed), match.players, match.terms],
    ];
    return JSON.stringify(theirs) === JSON.stringify(ours);
  } catch {
    return false;
  }
}

/** @param {File[]} files */
async function takeFolder(files) {
  const label = await files.find((file) => file.name === LABEL)?.text();
  if (label && !isOfMatch(label)) throw new Refusal("that folder has the records of another match");
  const records = files.filter((file) => /^game-\d+\./.test(file.name)).sort((a, b) => a.name.localeCompare(b.name));
  if (!records.length) throw new Refusal("that folder has no records, whose names are such as game-000000.psq");
  if (new Set(records.map((file) => file.name)).size < records.length)
    throw new Refusal(`that folder has the records of several matches; choose ${match.name}.records itself`);
  folder = Map.groupBy(records, (file) => parseInt(file.name.slice("game-".length)));
  fill($("records-note"), `${sides()} The folder has ${counted(folder.size, "game")}.`);
  await show(Number($("game").value));
}

const sides = () => match.players.map((player, side) => `${letter(side)} is ${player}.`).join(" ");

/** Offers the games of a result file, if it is a match's. @param {Match} results */
export function offerReplays(results) {
  $("replay").hidden = !results.games?.length;
  if ($("replay").hidden) return;
  match = results;
  folder = new Map();
  const advice = `The moves are in the folder ${match.name}.records, or that of --records. It is read in the browser.`;
  fill($("records-note"), `${sides()} ${advice}`);
  show(match.games[0].game);
}

$("records").onclick = () => {
  const input = html("input", { type: "file", webkitdirectory: "", onchange: () => takeFolder([...input.files]) });
  input.click();
};
/** @param {number} moves */
const stepBy = (moves) => $("stepper").hidden || step(Math.max(0, ($("shown").valueAsNumber += moves)));
$("shown").oninput = () => stepBy(0);
onSubmit("which", () => show(Number($("game").value)));
shortcuts({ ",": ($("back").onclick = () => stepBy(-1)), ".": ($("forward").onclick = () => stepBy(1)) });
