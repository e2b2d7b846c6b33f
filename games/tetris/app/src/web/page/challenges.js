// The ladder: the current challenge, which is tried after each edit, and the medals that have been won.

import { ask } from "/shared/api.js";
import { $, capital, counted, fill, html, number, table } from "/shared/dom.js";
import { announce } from "/shared/ending.js";
import { store, stored } from "/shared/history.js";
import { achieve, achieved } from "/shared/storage.js";
import { Task } from "/shared/task.js";
import { icon } from "./field.js";
import { emit, history, on, pictures } from "./program.js";

/** @typedef {{challenge: string, pieces: string, games: number, measure: string, goal: number}} Challenge */
/** @typedef {{lines: number, capped: number, passed: boolean}} Attempt */
/** @typedef {{isOwn: boolean, patterns: number}} Medal The fewest patterns that won it. */

/** @type {{challenges: Challenge[], pieces: Record<string, string>}} */
export const about = await ask("about");
const ladder = about.challenges;
/** @type {Record<string, string>} */
const MEASURES = { least: "in every game", mean: "a game, on average", most: "in the best game" };

const trying = new Task();
const tryingAll = new Task("attempting");
/** Of the program as it is. @type {Map<Challenge, Attempt>} */
const attempts = new Map();
// Someone who has a program from before there was a current challenge goes on with its pieces.
const pieces = stored("kinds") ?? (history.now ? ladder.at(-1).pieces : ladder[0].pieces);
let chosen =
  ladder.find((it) => it.challenge === stored("challenge")) ?? ladder.find((it) => it.pieces === pieces) ?? ladder[0];

export const current = () => chosen;
/** @type {(challenge: Challenge) => Medal | undefined} */
const medalOf = ({ challenge }) => achieved("medals")?.[challenge];
/** @type {(medal?: Medal) => string} */
const emblem = (medal) => (medal ? (medal.isOwn ? "🥇" : "🥈") : "");
/** @type {(challenge: Challenge) => string} */
const titleOf = ({ challenge }) => capital(challenge.replaceAll("-", " "));
/** @type {(attempt: Attempt) => string} */
const linesOf = ({ lines, capped, passed }) => `${number(lines)}${capped && passed ? "+" : ""}`;

/** @param {Challenge} challenge */
function take(challenge) {
  chosen = challenge;
  emit("challenge");
}

/** Gold beats silver, and of two alike the shorter program. @param {Challenge} challenge */
function award(challenge) {
  const [old, medal] = [medalOf(challenge), { isOwn: !history.now.isBorrowed, patterns: pictures().length }];
  const isBetter = !old || (old.isOwn === medal.isOwn ? medal.patterns < old.patterns : medal.isOwn);
  if (isBetter) achieve("medals", (medals) => ({ ...medals, [challenge.challenge]: medal }));
}

function showCurrent() {
  const [{ pieces, goal, measure }, attempt] = [chosen, attempts.get(chosen)];
  const icons = [...pieces].map((piece) => icon(piece, about.pieces[piece]));
  fill(
    $("goal"),
    "Add patterns until ",
    icons,
    " make ",
    html("b", {}, counted(goal, "line")),
    ` ${MEASURES[measure]}.`,
  );
  $("meter").classList.toggle("stale", !attempt);
  if (!attempt) return;
  const bar = html("progress", { max: goal, value: attempt.lines, "aria-label": "Lines so far" });
  fill($("meter"), bar, `${linesOf(attempt)} of ${number(goal)}`);
  if (!attempt.passed) return announce(null);
  const [next, medal, count] = [ladder[ladder.indexOf(chosen) + 1], medalOf(chosen), pictures().length];
  const record = medal?.isOwn && medal.patterns < count ? ` Your record is ${medal.patterns}.` : "";
  announce({
    title: `${history.now.isBorrowed ? "🥈" : "🥇"} ${titleOf(chosen)}: passed!`,
    detail: `${linesOf(attempt)} lines, with ${counted(count, "pattern")}.${record}${next ? "" : " That was the last one."}`,
    tone: "good",
    action: next && ["Next challenge", () => take(next)],
  });
}

function show() {
  const option = (/** @type {Challenge} */ it, /** @type {number} */ place) =>
    html(
      "option",
      { value: it.challenge, selected: it === chosen },
      `${place + 1}. ${titleOf(it)} ${emblem(medalOf(it))}`,
    );
  if (document.activeElement !== $("challenge")) fill($("challenge"), ladder.map(option));
  const rows = ladder.map((it) => {
    const [attempt, medal] = [attempts.get(it), medalOf(it)];
    const onclick = () => (take(it), scrollTo(0, 0));
    return [
      html("button", { "aria-current": it === chosen && "true", onclick }, titleOf(it)),
      html("span", {}, `${number(it.goal)} ${MEASURES[it.measure]} `, html("small", {}, it.pieces)),
      attempt &&
        html("b", { class: attempt.passed ? "good" : "bad" }, `${linesOf(attempt)} ${attempt.passed ? "✓" : "✗"}`),
      medal &&
        html("span", { title: counted(medal.patterns, "pattern") }, `${emblem(medal)} ${number(medal.patterns)}`),
    ];
  });
  fill($("challenges"), table(["Challenge", "Lines to make", "Now", "Fewest patterns"], rows));
  fill($("passed"), `${ladder.filter(medalOf).length} of ${ladder.length} passed`);
  showCurrent();
}

/** @type {(challenge: Challenge, signal: AbortSignal) => Promise<void>} */
async function attempt(challenge, signal) {
  if (!attempts.has(challenge))
    attempts.set(
      challenge,
      await ask("challenge", { patterns: pictures(), challenge: challenge.challenge }, { signal }),
    );
  if (attempts.get(challenge).passed) award(challenge);
  show();
}

function tryCurrent() {
  store("challenge", () => chosen.challenge);
  show();
  return trying.run("", (signal) => attempt(chosen, signal));
}

$("challenge").onchange = () => take(ladder.find((it) => it.challenge === $("challenge").value));
$("attempt").onclick = () =>
  tryingAll.run("Playing", async (signal) => {
    for (const [done, challenge] of ladder.entries()) {
      tryingAll.progress = done / ladder.length;
      await attempt(challenge, signal);
    }
  });
on("challenge", () => (announce(null), fill($("meter")), tryCurrent()));
on("patterns", () => (tryingAll.cancel(), attempts.clear(), tryCurrent()));
