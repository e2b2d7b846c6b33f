import { Refusal, ask } from "/shared/api.js";
import { $, chosen, counted, fill, onPaste, onSubmit, randomSeed, shortcuts } from "/shared/dom.js";
import { announce } from "/shared/ending.js";
import { download, onOpen, textOf } from "/shared/files.js";
import { Grid } from "/shared/grid.js";
import { History, remember, store } from "/shared/history.js";
import { Task } from "/shared/task.js";
import { draw } from "./board.js";
import { explain } from "./flaws.js";
import { adopt, follow, onChoice, pack, unsolvedFrom } from "./pack.js";
import { canStep, dragged, grasp, isJoined, laid } from "./paths.js";
import { blank, isTile, resized, TILES } from "./sketch.js";
import { press, showSwatches, takeTool } from "./tools.js";

/** @typedef {import("/shared/grid.js").Cell} Cell */
/** @typedef {import("./sketch.js").Puzzle} Puzzle */
/**
 * @typedef {object} Work
 * @property {Puzzle} puzzle
 * @property {Cell[][]} paths
 * @property {import("./pack.js").Level | null} [level]
 * @property {boolean} [isGiven] The solver or a file gave the paths.
 * @property {number} [hints]
 */

/** @type {Record<string, string>} */
const TILE_NAMES = { blockers: "blocker", horizontal: "one-way across", vertical: "one-way down", bridges: "bridge" };

const FILE_BYTES = 3_500_000;

/** By whether there is a solution if cells may stay empty. @type {Record<string, string>} */
const NO_SOLUTION = {
  true: "There is no solution under these rules, but there is one if cells may stay empty.",
  false: "There is no solution under these rules.",
  null: "There is no solution under these rules. There may be one if cells may stay empty.",
};

/** @type {History<Work>} */
const history = new History(30, refresh, ({ puzzle }) => `A puzzle of ${puzzle.width}x${puzzle.height}`);
const checking = new Task();
const searching = new Task("task");
const generating = new Task("generating");
/** @type {number[]} */
let exits = [];
/** @type {import("./tools.js").Drag} */
let onDrag = null;
/** @type {import("./board.js").Overlays} */
let overlays = {};
/** The one that the controls were last set for. @type {Puzzle} */
let listed;

/** @type {(puzzle: Puzzle, level?: Work["level"]) => Work} */
const fresh = (puzzle, level = null) => ({ puzzle, paths: [], level, isGiven: false, hints: 0 });

/** @type {import("./tools.js").Editor} */
const editor = {
  puzzle: () => history.now.puzzle,
  change: (puzzle, isSameEdit) => history[isSameEdit ? "amend" : "push"](fresh(puzzle)),
  pick: (picked) => overlay({ picked }),
  picked: () => overlays.picked,
};

/** @type {(cell: Cell) => import("./tools.js").Drag} */
function takePath(cell) {
  const { puzzle, paths } = history.now;
  let { colour, path } = grasp(puzzle, paths, cell) ?? {};
  if (!path) return null;
  history.push({ paths: laid(puzzle, paths, colour, path) });
  // Always laid over the paths of before, so that one that was cut comes back when this one retreats.
  return (next) =>
    history.amend({ paths: laid(puzzle, paths, colour, (path = dragged(puzzle, exits, colour, path, next))) });
}

const grid = new Grid($("board"), {
  press: (cell) => (onDrag = chosen("tool") === "paths" ? takePath(cell) : press(editor, cell)),
  drag: (cell, from) => onDrag?.(cell, from),
  grabs: (cell) => chosen("tool") === "paths" && !!grasp(history.now.puzzle, history.now.paths, cell),
  describe(cell) {
    const { puzzle, paths } = history.now;
    const held = grasp(puzzle, paths, cell);
    const what = held && `${held.path.length > 1 ? "path" : "mark"} ${puzzle.colours[held.colour].mark}`;
    const tile = TILE_NAMES[TILES.find((kind) => isTile(puzzle, kind, cell))];
    return `${cell.join(", ")}: ${[tile, what].filter(Boolean).join(", ") || "empty"}`;
  },
});

const rules = () => ({ no_touch: $("no_touch").checked, allow_empty: $("allow_empty").checked });
const question = () => ({ puzzle: history.now.puzzle, ...rules() });
const request = () => ({ ...question(), paths: history.now.paths });
/** @param {{solvable_with_empty?: boolean | null}} answer */
const sayUnsolvable = ({ solvable_with_empty = false }) => fill($("remark"), NO_SOLUTION[String(solvable_with_empty)]);

/** A wall can be put on any edge, but a path crosses only an open one. @type {(from: Cell, to: Cell) => boolean} */
const mayWarp = (from, to) =>
  chosen("tool") === "walls" || (chosen("tool") === "paths" && canStep(history.now.puzzle, exits, from, to));

/** @param {import("./board.js").Overlays} changes */
function overlay(changes) {
  overlays = { ...overlays, ...changes };
  draw(grid, history.now.puzzle, history.now.paths, overlays, mayWarp);
}

/** @param {Puzzle} puzzle */
function showControls(puzzle) {
  const { horizontal, vertical, colours } = (listed = puzzle);
  $("own_rule").hidden = !puzzle.allows_empty;
  $("allows_empty").checked = Boolean(puzzle.allows_empty);
  for (const topology of ["warps", "hexes"]) $(topology).hidden = puzzle.topology !== topology;
  $("tiles").hidden = ![horizontal, vertical, ...colours.map((colour) => colour.checkpoints)].some((it) => it.length);
  [$("columns").value, $("lines").value] = [puzzle.width, puzzle.height];
  showSwatches(puzzle);
}

/** @returns {import("/shared/ending.js").Ending} */
function ending() {
  const { level, isGiven, hints } = history.now;
  const next = pack && level?.pack === pack.hash ? unsolvedFrom(level.number + 1) : undefined;
  const detail = isGiven ? "The solution was given." : hints ? `With ${counted(hints, "hint")}.` : "With no hint.";
  return {
    title: "Solved!",
    detail,
    tone: "good",
    action: next ? ["Next puzzle", () => openLevel(next)] : ["Another", generate],
  };
}

async function refresh() {
  const { puzzle, paths, level = null, isGiven } = history.now;
  searching.cancel();
  fill($("remark"));
  if (puzzle !== listed) showControls(puzzle);
  overlay({ flaws: [], hinted: undefined, picked: undefined });
  const { status, cause, ...answer } = await checking.ask("", "check", request());
  exits = answer.exits ?? [];
  const joined = paths.filter((path, colour) => isJoined(puzzle, colour, path)).length;
  const isUnderWay = status === "wrong" && joined < puzzle.colours.length;
  const flaw = status !== "valid" && !isUnderWay && explain(cause, puzzle, paths);
  const verdict = flaw ? "Not yet" : "✓ Solved";
  fill($("status"), isUnderWay ? `${joined} of ${puzzle.colours.length} joined` : verdict);
  $("status").classList.toggle("good", status === "valid");
  if (flaw) overlay({ flaws: flaw.cells });
  follow(level, status === "valid" && !isGiven);
  announce(
    status === "valid" ? ending() : flaw && status === "wrong" ? { title: "", detail: flaw.words, tone: "bad" } : null,
  );
  if (status === "unfinished") fill($("remark"), flaw && `${flaw.words}.`);
  for (const id of ["solve", "count", "svg", "link", "rows", "solution"]) $(id).disabled = status === "unfinished";
  $("hint").disabled = status !== "wrong";
}

async function hint() {
  const { hint, ...answer } = await searching.ask("Solving", "hint", request());
  if (!hint) return sayUnsolvable(answer);
  const { puzzle, paths } = history.now;
  const { mark } = puzzle.colours[hint.colour];
  history.push({ paths: laid(puzzle, paths, hint.colour, hint.path), hints: (history.now.hints ?? 0) + 1 });
  overlay({ hinted: hint.colour });
  takeTool("paths");
  fill(
    $("remark"),
    hint.correction
      ? `No solution has all your paths, so ${mark} now runs another way.`
      : `The outlined path, of ${mark}, is part of a solution.`,
  );
}

async function generate() {
  const [width, height, colours] = ["width", "height", "colours"].map((id) => Number($(id).value) || undefined);
  const kind = { topology: $("topology").value, bridges: Number($("bridges").value) };
  const input = { width, height, ...kind, colours, unique: $("unique").checked, seed: randomSeed(), ...rules() };
  history.replace(fresh((await generating.ask("Generating", "generate", input)).puzzle));
  takeTool("paths");
}

/** @param {number} number */
async function openLevel(number) {
  const { puzzle } = await ask("read", { text: pack.text, number });
  history.replace(fresh(puzzle, { pack: pack.hash, number }));
  takeTool("paths");
  $("board").scrollIntoView({ block: "nearest" });
}

/** A pack is offered even if its first puzzle is bad. @param {string} text @param {string} name */
async function read(text, name = "Pasted puzzles") {
  const { puzzles } = await ask("puzzles", { text });
  if (puzzles > 1) {
    await adopt(name, text, puzzles);
    follow({ pack: pack.hash, number: 1 }, false);
    return openLevel(unsolvedFrom(1) ?? 1);
  }
  history.replace(fresh((await ask("read", { text })).puzzle), { isOwn: true });
  takeTool("paths");
}

/** Lays a solution on the board. Of several, it takes the one with the puzzle's number. @param {string} text */
async function readSolution(text) {
  const input = { puzzle: history.now.puzzle, text, number: history.now.level?.number };
  const { paths } = await searching.ask("Reading", "read_solution", input);
  history.replace({ paths, isGiven: true }, { isOwn: true });
  takeTool("paths");
}

/** A text that holds no puzzle may hold the solution of the one on the board. @param {string} text @param {string} [name] */
async function readEither(text, name) {
  try {
    await read(text, name);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await readSolution(text).catch(() => Promise.reject(error));
  }
}

/** @param {string} text */
function showText(text) {
  $("text").value = text;
  store("text", () => text);
}

/** @param {string} to */
const written = async (to) => (await ask("write", { ...request(), to })).text;

$("solve").onclick = async () => {
  const { paths, empty_cells, ...answer } = await searching.ask("Solving", "solve", question());
  if (!paths) return sayUnsolvable(answer);
  history.replace({ paths, isGiven: true });
  takeTool("paths");
  if (empty_cells) fill($("remark"), `This solution leaves ${counted(empty_cells, "cell")} empty.`);
};
$("count").onclick = async () => {
  const answer = await searching.ask("Counting", "count", question());
  const count = BigInt(answer.count);
  if (!count && answer.solvable_with_empty !== false) return sayUnsolvable(answer);
  fill(
    $("remark"),
    `${count === 1n ? counted(1, "solution") : `${count.toLocaleString("en")} solutions`} under these rules.`,
  );
};
$("blank").onclick = () => {
  if (!$("new").reportValidity()) return;
  const puzzle = blank(Number($("width").value), Number($("height").value), $("topology").value);
  history.replace(fresh(puzzle));
  takeTool("marks");
};
$("rows").onclick = async () => {
  const { puzzle } = history.now;
  const extras = [puzzle.walls, ...TILES.map((kind) => puzzle[kind]), ...puzzle.colours.map((it) => it.checkpoints)];
  const isPlain = (puzzle.topology ?? "squares") === "squares" && !extras.some((cells) => cells?.length);
  showText(await written(isPlain ? "numberlink" : "bitply"));
};
$("link").onclick = async () => showText(await written("puzzlink"));
$("svg").onclick = async () => download("flow.svg", await written("svg"));
$("wipe").onclick = () => history.push({ paths: [], isGiven: false, hints: 0 });
$("another").onclick = () => $("new").requestSubmit();
$("no_touch").onchange = $("allow_empty").onchange = refresh;
$("allows_empty").onchange = () => history.push({ puzzle: { ...history.now.puzzle, allows_empty: false } });
$("solution").onclick = () => readSolution($("text").value);
onChoice(openLevel);
onSubmit("new", generate);
onSubmit("resize", () => {
  const [{ puzzle }, width, height] = [history.now, Number($("columns").value), Number($("lines").value)];
  if (width !== puzzle.width || height !== puzzle.height) editor.change(resized(puzzle, width, height));
});
onSubmit("pasted", () => read($("text").value));
onPaste((text) => (showText(text), readEither(text)));
onOpen(
  "open",
  async (file) => {
    const text = await textOf(file);
    showText(text);
    await readEither(text, file.name);
  },
  FILE_BYTES,
);
shortcuts({ h: () => $("hint").click() });
$("hint").onclick = hint;
remember("no_touch", "allow_empty", "width", "height", "topology", "bridges", "colours", "unique", "text");
history.resume(generate);
