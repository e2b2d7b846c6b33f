// Playing, and setting up stones.

import { ask, Refusal } from "/shared/api.js";
import { $, capital, choose, chosen, fill, randomSeed, shortcuts } from "/shared/dom.js";
import { announce, toneFor } from "/shared/ending.js";
import { nameIn, PERSON, playerPicker, YOU } from "/shared/players.js";
import { sleep, Task } from "/shared/task.js";
import * as analysis from "./analysis.js";
import { about, history, on, position, refresh, request } from "./game.js";
import { after, branched, following, linesOf } from "./lines.js";
import { newGame } from "./records.js";
import "./review.js";

const COLOURS = ["black", "white"];
const FIRST_OPPONENT = "alphabeta:level=4";
/** An engine's move takes at least this long, so that the person sees their own first. */
const LEAST_TURN_MS = 200;
/** @type {Record<string, string>} */
const AIMS = {
  freestyle: "five or more in a row",
  standard: "exactly five in a row",
  renju: "five in a row; Black may not play on a cross",
};

const thinking = new Task("task", pause);
const seats = COLOURS.map((colour, seat) =>
  playerPicker(colour, capital(colour), [YOU, ...about.levels], {
    first: seat ? FIRST_OPPONENT : PERSON,
    onChange: refresh,
  }),
);
let turnBegan = 0;

const mover = () => seats[COLOURS.indexOf(position.to_move)]();
const isEditing = () => chosen("tool") !== "play";

function pause() {
  history.amend({ isPaused: true });
}

/** @returns {import("/shared/ending.js").Ending} */
function ending() {
  const winner = COLOURS.includes(position.result) ? COLOURS.indexOf(position.result) : null;
  const isPerson = seats.map((seat) => seat() === PERSON);
  const isDuel = isPerson[0] !== isPerson[1] && winner !== null && !!history.now.movers?.at(-1);
  const engine = nameIn(about.levels, seats[isPerson.indexOf(false)]?.());
  const title = isDuel
    ? `You ${isPerson[winner] ? "beat" : "lost to"} ${engine}`
    : winner === null
      ? "A draw"
      : `${capital(position.result)} wins`;
  return {
    title,
    detail: capital(position.outcome) + (history.now.shown ? `, at move ${history.now.shown}` : ""),
    tone: isDuel ? toneFor(isPerson, winner) : undefined,
    action: ["Play again", playAgain],
  };
}

function playAgain() {
  choose("tool", "play");
  return newGame();
}

function show() {
  const { rule, moves, shown, isPaused } = history.now;
  turnBegan = performance.now();
  Object.assign($("shown"), { max: moves.length, value: shown });
  fill($("count"), `${shown} of ${moves.length}`);
  const isEngines = !position.outcome && mover() !== PERSON && !isEditing();
  const isDue = isEngines && !isPaused && shown === moves.length;
  const state = position.outcome ? "game over" : `${position.to_move} ${isDue ? "is thinking" : "to move"}`;
  fill($("status"), `${capital(state)} · ${rule}`);
  const invitation = `Choose a point to place a stone. The aim is ${AIMS[rule] ?? "five in a row that is not blocked at both ends"}.`;
  const waiting = "The engine waits for Play on. You can also make its move yourself.";
  const editing = "Choose points to change them. Then Solve, or go back to Play under Board.";
  fill($("lead"), isEditing() ? editing : isEngines && !isDue ? waiting : invitation);
  announce(position.outcome ? ending() : null);
  $("resume").hidden = !isEngines || isDue;
  $("pause").hidden = !isDue;
  $("editing").hidden = !isEditing();
  return isDue && reply();
}

/** @type {(move: string, player: string) => Partial<import("./lines.js").Game>} */
const played = (move, player) =>
  after(history.now, [move], Math.round(performance.now() - turnBegan), [position.to_move, player]);

/** An engine's move is undone together with the person's before it. */
async function reply() {
  const input = { ...request(), player: mover(), lines: 1, seed: randomSeed() };
  const work = async (/** @type {AbortSignal} */ signal) => {
    const thought = ask("think", input, { signal }).then(({ move }) => played(move, input.player));
    return (await Promise.all([thought, sleep(LEAST_TURN_MS, signal)]))[0];
  };
  try {
    history.amend({ ...(await thinking.run("Thinking", work)), isPaused: false });
  } catch (error) {
    if (error instanceof Refusal) pause();
    throw error;
  }
}

/** @param {string} point */
async function place(point) {
  if (!$("pause").hidden || position.outcome || position.stones[point]) return;
  const foul = position.to_move === "black" && position.forbidden[point];
  if (foul) throw new Refusal(`${point} is forbidden to Black: it makes ${foul === "overline" ? "an" : "a"} ${foul}`);
  // A person who studies a record, or moves for the engine, wants no reply.
  const { isRecord, isPaused } = history.now;
  history.push({ ...played(point, PERSON), isPaused: mover() !== PERSON || (isRecord && isPaused) });
}

/** A position without moves. The game that it comes from is kept. @type {(stones: Record<string, string>, to_move: string) => void} */
function setUp(stones, to_move) {
  const isSame = linesOf(history.now).every((line) => !line.moves.length);
  const line = {
    moves: /** @type {string[]} */ ([]),
    times: /** @type {number[]} */ ([]),
    setups: [{ after: 0, stones, to_move }],
  };
  history[isSame ? "push" : "replace"](
    { ...following([line], 0, 0), isRecord: false, isPaused: true },
    { isOwn: true },
  );
}

/** @param {string} point */
function edit(point) {
  const { [point]: old, ...others } = position.stones;
  const tool = chosen("tool");
  if (tool === "erase" && !old) return;
  setUp(tool === "erase" || tool === old ? others : { ...others, [point]: tool }, position.to_move);
}

/** @param {number} shown */
const step = (shown) => history.amend({ shown: Math.max(0, Math.min(shown, history.now.moves.length)) });

on("leave", () => thinking.cancel());
on("position", show);
on("press", (point) => (isEditing() ? edit(point) : place(point)));
analysis.start();
$("shown").oninput = () => step(Number($("shown").value));
$("resume").onclick = () => {
  const { shown, moves } = history.now;
  history.push({ ...(shown < moves.length && branched(history.now)), isPaused: false });
};
$("pause").onclick = pause;
$("tools").onchange = refresh;
$("swap").onclick = () =>
  setUp(
    position.stones,
    COLOURS.find((colour) => colour !== position.to_move),
  );
$("clear").onclick = () => setUp({}, "black");
$("new").onclick = playAgain;
shortcuts({
  ",": ($("back").onclick = () => step(history.now.shown - 1)),
  ".": ($("forward").onclick = () => step(history.now.shown + 1)),
});
history.resume(newGame);
