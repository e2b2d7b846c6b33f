import { ask } from "/shared/api.js";
import { $, fill } from "/shared/dom.js";
import { download, onOpen, textOf } from "/shared/files.js";
import { remember, store, stored } from "/shared/history.js";
import { about } from "./challenges.js";
import { drawn, signsOf } from "./field.js";
import "./figures.js";
import "./learner.js";
import * as list from "./list.js";
import "./painter.js";
import { bindComment, history, load, on, pictures, pieceOf } from "./program.js";
import "./watch.js";

remember("pieces");
list.start(about.pieces);

const loadEmpty = () => load("program.txt", { patterns: [] });

$("load").onchange = async () => {
  const name = $("load").value;
  $("load").value = "";
  return name === "empty" ? loadEmpty() : load(`${name}.txt`, await ask("open", { name }), true);
};
onOpen("open", async (file) => load(file.name, await ask("open", { text: await textOf(file) })));
$("save").onclick = async () => {
  const { name, introduction, ending, entries } = history.now;
  const comments = entries.map((entry) => entry.comment);
  const pieces = entries.map(pieceOf).join("");
  download(name, (await ask("save", { introduction, ending, comments, pieces, patterns: pictures() })).text);
};
for (const part of /** @type {const} */ (["introduction", "ending"])) {
  bindComment(
    $(`${part}-text`),
    () => history.now[part],
    (text, isSameEdit) => history[isSameEdit ? "amend" : "push"]({ [part]: text }),
  );
}
on("change", () => fill($("name"), history.now.name));
fill($("example"), drawn(signsOf(["oo", "oo", "##"]), "O"));
$("help").onclick = () => $("intro").showModal();
$("intro").onclose = () => store("introduced", () => true);
await history.resume(loadEmpty);
if (!stored("introduced")) $("intro").showModal();
