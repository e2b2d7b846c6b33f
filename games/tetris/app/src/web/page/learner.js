// The learner. Its program waits until the person takes it, so that it never replaces theirs unasked.
// Each run keeps its own result, so that none replaces another's.

import { ask, Refusal } from "/shared/api.js";
import { $, counted, fill, number, onSubmit, randomSeed } from "/shared/dom.js";
import { remember, store, stored } from "/shared/history.js";
import { rowsOf } from "/shared/shelf.js";
import { erase, recordsOf, Writer } from "/shared/storage.js";
import { Task } from "/shared/task.js";
import { load, pictures } from "./program.js";

/** @typedef {{patterns: string[], pieces: string, estimated_lines: number}} Learned */
/** @typedef {{learned: Learned, time: number, isFinished: boolean, discard: () => void}} Result `time` is when its run began. */

const task = new Task("learning");

/** @type {Set<Result>} */
const results = new Set();
for (const { name, learned, time, isFinished } of await recordsOf("learned"))
  results.add({ learned, time, isFinished, discard: () => erase([name]) });
// bitply 0.1 stored one result, as a setting.
if (stored("learned")?.patterns.length)
  results.add({ learned: stored("learned"), time: 1, isFinished: true, discard: () => store("learned", () => null) });

/** @param {Learned} learned */
const summary = ({ patterns, estimated_lines }) =>
  `${counted(patterns.length, "pattern")}, about ${number(estimated_lines)} lines a game`;

/** @param {Result} result */
function adopt({ learned }) {
  load("learned.txt", learned, true);
  scrollTo(0, 0);
}

/** Offers the result of the last run that finished, unless a later one is better. The others are listed. */
function show() {
  if (!results.size) return;
  const offered = [...results]
    .sort((a, b) => a.time - b.time)
    .reduce((best, next) =>
      next.isFinished || next.learned.estimated_lines > best.learned.estimated_lines ? next : best,
    );
  fill($("learned"), `Best so far: ${summary(offered.learned)}`);
  $("adopt").hidden = false;
  $("adopt").onclick = () => adopt(offered);
  const itemOf = (/** @type {Result} */ result) => ({
    title: summary(result.learned),
    time: result.time,
    open: () => adopt(result),
    discard: () => {
      results.delete(result);
      result.discard();
    },
  });
  fill($("results"), rowsOf([...results].filter((result) => result !== offered).map(itemOf)));
  $("others").hidden = results.size === 1;
}

/** @param {AbortSignal} signal */
async function learn(signal) {
  const [seconds, most_patterns] = [Number($("seconds").value), Number($("most").value)];
  const input = { seconds, most_patterns, patterns: $("from").checked ? pictures() : [], seed: randomSeed() };
  const writer = new Writer("learned");
  /** @type {Result} */
  const result = { learned: null, time: Date.now(), isFinished: false, discard: () => erase(writer.names) };
  const record = (/** @type {Learned} */ learned, isFinished = false) => {
    if (!learned.patterns.length) return;
    results.add(Object.assign(result, { learned, isFinished }));
    writer.save(() => result);
    show();
  };
  record(await ask("learn", input, { signal, onProgress: record }), true);
  if (!result.learned)
    throw new Refusal("the learner found no pattern that helps; allow it more patterns or more time");
}

remember("seconds", "most", "from");
onSubmit("learn", () => task.run("Learning", learn, Number($("seconds").value)));
show();
