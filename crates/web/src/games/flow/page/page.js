import { ask } from "/shared/api.js";
import { $, capital, choose, chosen, counted, fill, onSubmit, randomSeed, shortcuts } from "/shared/dom.js";
import { download, onOpen, textOf } from "/shared/files.js";
import { Grid } from "/shared/grid.js";
import { History, remember, store, stored } from "/shared/history.js";
import { Task } from "/shared/task.js";
import { draw } from "./board.js";
import { dragged, grasp, isJoined, laid } from "./paths.js";
import { blank, has, withBlocker, withMarkToggled, withWallToggled } from "./sketch.js";

/** @typedef {import("/shared/grid.js").Cell} Cell */
/** @typedef {import("./sketch.js").Puzzle} Puzzle */

/** @type {Record<string, string>} */
const ADVICE = {
  paths: "Drag from a mark or from a path. The other tools change the puzzle.",
  marks: "Click two cells for each pair. Click a mark to take it away.",
  blockers: "Click or drag to block cells, or to free them.",
  walls: "Drag from a cell to its neighbour to put a wall between them, or to take it away.",
};

const NO_SOLUTION = "There is no solution under these rules.";

const { palette } = await ask("about");
/** @type {History<{puzzle: Puzzle, paths: Cell[][]}>} */
const history = new History(30, refresh);
const checking = new Task();
const searching = new Task("task");
const generating = new Task("generating");
/** @type {number[]} */
let exits = [];
/** What the rest of a drag does. @type {((cell: Cell, from: Cell) => void) | null} */
let onDrag = null;

/** What a press does with each tool. @type {Record<string, (cell: Cell) => typeof onDrag>} */
const TOOLS = {
  paths(cell) {
    const { puzzle, paths } = history.now;
    let { colour, path } = grasp(puzzle, paths, cell) ?? {};
    if (!path) return null;
    history.push({ paths: laid(puzzle, paths, colour, path) });
    // Always laid over the paths of before, so that one that was cut comes back when this one retreats.
    return (next) =>
      history.amend({ paths: laid(puzzle, paths, colour, (path = dragged(puzzle, exits, colour, path, next))) });
  },
  marks(cell) {
    begin(withMarkToggled(history.now.puzzle, cell));
    return null;
  },
  blockers(cell) {
    const isBlocked = !has(history.now.puzzle.blockers, cell);
    begin(withBlocker(history.now.puzzle, cell, isBlocked));
    return (next) => history.amend({ puzzle: withBlocker(history.now.puzzle, next, isBlocked) });
  },
  walls: () => (next, from) => begin(withWallToggled(history.now.puzzle, from, next)),
};

const grid = new Grid($("board"), {
  press: (cell) => (onDrag = TOOLS[chosen("tool")](cell)),
  drag: (cell, from) => onDrag?.(cell, from),
  describe(cell) {
    const { puzzle, paths } = history.now;
    const held = grasp(puzzle, paths, cell);
    const what = held && `${held.path.length > 1 ? "path" : "mark"} ${puzzle.colours[held.colour].mark}`;
    return `${cell.join(", ")}: ${what ?? (has(puzzle.blockers, cell) ? "blocker" : "empty")}`;
  },
});

const rules = () => ({ no_touch: $("no_touch").checked, allow_empty: $("allow_empty").checked });
const request = () => ({ ...history.now, ...rules() });
/** @param {Puzzle} puzzle */
const begin = (puzzle) => history.push({ puzzle, paths: [] });

async function refresh() {
  const { puzzle, paths } = history.now;
  searching.cancel();
  fill($("remark"));
  draw(grid, puzzle, paths, palette);
  const { status, cause, ...answer } = await checking.ask("", "check", request());
  exits = answer.exits ?? [];
  const joined = paths.filter((path, colour) => isJoined(puzzle, colour, path)).length;
  const isUnderWay = status === "wrong" && joined < puzzle.colours.length;
  fill(
    $("status"),
    status === "valid" ? "✓ Solved" : isUnderWay ? `${joined} of ${puzzle.colours.length} joined` : capital(cause),
  );
  $("status").classList.toggle("good", status === "valid");
  for (const id of ["solve", "count", "svg", "link", "rows"]) $(id).disabled = status === "unfinished";
  $("hint").disabled = status !== "wrong";
}

/** @param {string} tool */
function takeTool(tool) {
  choose("tool", tool);
  store("tool", () => tool);
  fill($("advice"), ADVICE[tool]);
}

async function hint() {
  const { hint } = await searching.ask("Solving", "hint", request());
  if (!hint) return fill($("remark"), NO_SOLUTION);
  const { puzzle, paths } = history.now;
  const { mark } = puzzle.colours[hint.colour];
  history.push({ paths: laid(puzzle, paths, hint.colour, hint.path) });
  fill(
    $("remark"),
    hint.correction
      ? `No solution has all your paths, so ${mark} now runs another way.`
      : `This is a path for ${mark}.`,
  );
}

async function generate() {
  const [width, height, colours] = ["width", "height", "colours"].map((id) => Number($(id).value) || undefined);
  const input = { width, height, colours, unique: $("unique").checked, seed: randomSeed(), ...rules() };
  begin((await generating.ask("Generating", "generate", input)).puzzle);
  takeTool("paths");
}

async function read(number = 1) {
  const { puzzle, puzzles } = await ask("read", { text: $("text").value, number });
  Object.assign($("number"), { max: puzzles, value: number });
  fill($("total"), `of ${puzzles}`);
  $("which").hidden = puzzles === 1;
  begin(puzzle);
  takeTool("paths");
}

/** @param {string} to */
const written = async (to) => (await ask("write", { ...request(), to })).text;

$("solve").onclick = async () => {
  const { paths } = await searching.ask("Solving", "solve", request());
  if (paths) history.push({ paths });
  else fill($("remark"), NO_SOLUTION);
};
$("count").onclick = async () => {
  const count = BigInt((await searching.ask("Counting", "count", request())).count);
  fill(
    $("remark"),
    `${count === 1n ? counted(1, "solution") : `${count.toLocaleString("en")} solutions`} under these rules.`,
  );
};
$("blank").onclick = () => {
  if (!$("new").reportValidity()) return;
  begin(blank(Number($("width").value), Number($("height").value)));
  takeTool("marks");
};
$("rows").onclick = async () => {
  const { blockers, horizontal, vertical, colours } = history.now.puzzle;
  const hasTiles = [blockers, horizontal, vertical, ...colours.map((colour) => colour.checkpoints)].some(
    (cells) => cells.length,
  );
  $("text").value = await written(hasTiles ? "codingame1" : "numberlink");
};
$("link").onclick = async () => ($("text").value = await written("puzzlink"));
$("svg").onclick = async () => download("flow.svg", await written("svg"));
$("wipe").onclick = () => history.push({ paths: [] });
$("tools").onchange = () => takeTool(chosen("tool"));
$("no_touch").onchange = $("allow_empty").onchange = refresh;
$("number").onchange = () => $("number").reportValidity() && read(Number($("number").value));
onSubmit("new", generate);
onSubmit("pasted", () => read());
onOpen("open", async (file) => {
  $("text").value = await textOf(file);
  store("text", () => $("text").value);
  await read();
});
shortcuts({ h: () => $("hint").click() });
$("hint").onclick = hint;
remember("no_touch", "allow_empty", "width", "height", "colours", "unique", "text");
takeTool(stored("tool") ?? "paths");
history.resume(generate);
