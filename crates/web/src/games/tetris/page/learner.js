// The learner. Its program waits until the person takes it, so that it never replaces theirs unasked.

import { ask } from "/shared/api.js";
import { $, counted, fill, number, onSubmit, randomSeed } from "/shared/dom.js";
import { remember, store, stored } from "/shared/history.js";
import { Task } from "/shared/task.js";
import { load, pictures } from "./program.js";

const task = new Task("learning");

/** @param {{patterns: string[], pieces: string, estimated_lines: number}} learned */
function offer(learned) {
  store("learned", () => learned);
  fill(
    $("learned"),
    `Best so far: ${counted(learned.patterns.length, "pattern")}, about ${number(learned.estimated_lines)} lines a game`,
  );
  $("adopt").hidden = false;
  $("adopt").onclick = () => {
    load("learned.txt", learned);
    scrollTo(0, 0);
  };
}

remember("seconds", "most", "from");
onSubmit("learn", () => {
  const [seconds, most_patterns] = [Number($("seconds").value), Number($("most").value)];
  const input = { seconds, most_patterns, patterns: $("from").checked ? pictures() : [], seed: randomSeed() };
  return task.run(
    "Learning",
    async (signal) => offer(await ask("learn", input, { signal, onProgress: offer })),
    seconds,
  );
});
if (stored("learned")) offer(stored("learned"));
