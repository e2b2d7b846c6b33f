// A game by the program, piece by piece, and new patterns from its spots.

import { ask } from "/shared/api.js";
import { $, counted, fill, randomSeed, shortcuts } from "/shared/dom.js";
import { remember, store, stored } from "/shared/history.js";
import { Pace, Task } from "/shared/task.js";
import { current } from "./challenges.js";
import { drawField } from "./field.js";
import { history, insert, on, pictures } from "./program.js";
import { gain, why } from "./reasons.js";

/** @typedef {{seed: number, field: string, colours?: string, dealt: number, lines: number, isOver: boolean}} Game */
/**
 * @typedef {object} Step
 * @property {string} field
 * @property {string} colours
 * @property {string} piece
 * @property {number | null} pattern
 * @property {import("./field.js").Sign[]} signs
 * @property {number[][]} spots
 * @property {import("./reasons.js").Mistake | null} mistake
 * @property {number} lines
 * @property {boolean} over
 * @property {string} after
 * @property {string} colours_after
 */
/** @typedef {{turns: number, column: number, spots: number[][], pattern: string, suggested: boolean}} Place */

const BATCH = 200;
const MOST_BACK = 1000;
const FASTEST_ANIMATED = 10;
const LONGEST_FALL_MS = 450;

const fresh = () => ({ seed: randomSeed(), field: "", colours: "", dealt: 0, lines: 0, isOver: false });
/** @type {Game} */
let game = stored("game") ?? fresh();
/** @type {Game[]} */
let past = [];
/** What the program does with the piece in hand, and with those after it. @type {Step[]} */
let coming = [];
/**
 * A new pattern on offer: one of the `places` that the person steers among, or a suggestion.
 * @type {{place: Pick<Place, "spots" | "pattern"> & Partial<Place>, places?: Place[], advice?: any} | null}
 */
let placing = null;
const fetching = new Task("playing");
const playing = new Task();
remember("speed", "stops");
const pace = new Pace();

/** @type {(step?: Step) => boolean} */
const isFault = (step) => !!step && (step.pattern === null || !!step.mistake);

/** @param {boolean} isNew Whether the piece has just come, and falls. */
function show(isNew = false) {
  const step = game.isOver ? null : coming[0];
  const [{ piece, spots, signs, pattern } = /** @type {Step} */ ({}), colours] = [
    step ?? undefined,
    game.colours ?? game.field,
  ];
  const isSlow = pace.rate <= FASTEST_ANIMATED || !playing.isRunning;
  const fallMs = isNew && isSlow ? Math.min(LONGEST_FALL_MS, playing.isRunning ? 700 / pace.rate : Infinity) : 0;
  const isWrong = !placing && isFault(step);
  if (placing)
    drawField({ colours, piece, spots: placing.place.spots, signs: placing.advice?.signs, instead: spots, fallMs });
  else drawField({ colours, piece, spots, signs, isWrong, fallMs });
  fill($("tally"), `${counted(game.lines, "line")}, ${counted(game.dealt, "piece")}`);
  const offer = placing?.advice ? "it does better here" : "where should it go?";
  const verdict = placing
    ? offer
    : pattern === null
      ? "no pattern matches"
      : `pattern ${pattern + 1} matches${isWrong ? ", badly" : ""}`;
  fill(
    $("verdict"),
    game.isOver ? `The game is over, with ${counted(game.lines, "line")}.` : step && `${piece}: ${verdict}`,
  );
  const steering = "Move and turn it. The new pattern asks for the cells under it and the full ones beside it.";
  const words = placing ? (placing.advice ? gain(placing.advice) : steering) : step && why(step);
  fill($("why"), game.isOver ? "The stack reached the top. Ask for a suggestion, or start a new game." : words);
  $("words").setAttribute("aria-busy", playing.isRunning && !isWrong);
  $("verdict").classList.toggle("bad", isWrong || game.isOver);
  for (const id of ["play", "step", "skip", "make"]) $(id).disabled = !step;
  $("reveal").disabled = !step || pattern === null;
  $("back").disabled = !past.length;
  $("watching").hidden = !!placing;
  $("placing").hidden = !placing;
  $("steering").hidden = !placing?.places;
  store("game", () => game);
}

/** Asks for the steps from here. With `skip`, it first plays on to a piece that is placed badly, or by no pattern. */
async function look(skip = false) {
  if (!game.isOver) {
    const { seed, field, colours, dealt, lines } = game;
    const input = {
      patterns: pictures(),
      kinds: current().pieces,
      seed,
      field,
      colours,
      dealt,
      steps: playing.isRunning ? BATCH : 1,
      skip,
      mistakes: true,
    };
    const { steps, skipped, skipped_lines } = await fetching.ask("Playing", "play", input);
    game = {
      ...game,
      field: steps[0].field,
      colours: steps[0].colours,
      dealt: dealt + skipped,
      lines: lines + skipped_lines,
    };
    coming = steps;
  }
  show(true);
}

async function advance(skip = false) {
  if (fetching.isRunning || game.isOver) return;
  if (!coming.length) return look();
  const { after, colours_after, lines, over } = coming.shift();
  past = [...past.slice(-MOST_BACK), game];
  game = {
    ...game,
    field: after,
    colours: colours_after,
    dealt: game.dealt + 1,
    lines: game.lines + lines,
    isOver: over,
  };
  if (skip || !coming.length) await look(skip);
  else show(true);
}

function pause() {
  playing.cancel();
  fill($("play"), "Play");
  $("words").setAttribute("aria-busy", false);
}

function play() {
  return playing.run("", async (signal) => {
    fill($("play"), "Pause");
    try {
      for (; ; await pace.wait(signal)) {
        await advance();
        if (game.isOver || ($("stops").checked && isFault(coming[0]))) return;
      }
    } finally {
      if (!signal.aborted) pause();
    }
  });
}

/** @param {Game} other */
function jump(other) {
  pause();
  fetching.cancel();
  [game, placing, coming] = [other, null, []];
  return look();
}

function restart() {
  past = [];
  return jump(fresh());
}

/** @type {(dx: number, turns: number) => void} */
function steer(dx, turns) {
  if (!placing?.places) return;
  const { places, place } = placing;
  const shapes = [...new Set(places.map((other) => other.turns))];
  const shape = shapes[(shapes.indexOf(place.turns) + turns) % shapes.length];
  const distance = (/** @type {Place} */ other) => Math.abs(other.column - place.column - 1.1 * dx);
  [placing.place] = places.filter((other) => other.turns === shape).sort((a, b) => distance(a) - distance(b));
  show();
}

$("make").onclick = async () => {
  pause();
  if (!coming.length) await look();
  /** @type {{places: Place[]}} */
  const { places } = await ask("spot", { field: game.field, piece: coming[0].piece });
  if (!places.length) return fill($("verdict"), "The piece fits nowhere.");
  placing = { places, place: places.find((place) => place.suggested) ?? places[0] };
  show();
  $("add").focus();
};
$("suggest").onclick = async () => {
  pause();
  const input = { patterns: pictures(), kinds: current().pieces, seed: randomSeed() };
  const { advice } = await fetching.ask("Trying patterns", "advise", input);
  if (!advice) {
    await look();
    fill($("verdict"), "No suggestion this time");
    return fill(
      $("why"),
      "No one new pattern was found that loses fewer games. Ask again, change the order of yours, or use the learner.",
    );
  }
  const { seed, field, colours, dealt, lines } = advice;
  past = [];
  await jump({ seed, field, colours, dealt, lines, isOver: false });
  placing = { place: advice, advice };
  show(true);
  $("add").focus({ preventScroll: true });
};
// It goes before the pattern that matches now, or it would never be tried here.
$("add").onclick = () => {
  if (!placing) return;
  const entry = { piece: coming[0].piece, picture: placing.place.pattern, comment: "" };
  const next = placing.advice ? "suggest" : "play";
  insert(entry, placing.advice?.place ?? coming[0].pattern);
  $("watching").hidden = false;
  $("placing").hidden = true;
  $(next).focus({ preventScroll: true });
};
$("abandon").onclick = () => jump(game).then(() => $("make").focus());
$("reveal").onclick = () => (
  pause(),
  coming.length && history.amend({ selected: history.now.entries[coming[0].pattern].id })
);
$("play").onclick = () => (playing.isRunning ? pause() : play());
$("step").onclick = () => (pause(), advance());
$("skip").onclick = () => (pause(), advance(true));
$("back").onclick = () => jump(past.pop());
$("restart").onclick = restart;
on("challenge", restart);
$("left").onclick = () => steer(-1, 0);
$("right").onclick = () => steer(1, 0);
$("turn").onclick = () => steer(0, 1);
addEventListener("keydown", (event) => {
  const id = { ArrowLeft: "left", ArrowRight: "right", ArrowUp: "turn", Escape: "abandon" }[event.key];
  const isFree = event.target === document.body || $("placing").contains(event.target);
  if (id && placing && isFree) (event.preventDefault(), $(id).click());
});
shortcuts({
  h: () => placing || $("suggest").click(),
  p: () => placing || $("play").click(),
  ",": () => $("back").click(),
  ".": () => placing || $("step").click(),
});
on("patterns", () => jump(game));
