// Browsing a file of many puzzles, with a tick on each that the person has solved.

import { $, fill, html, number, onSubmit } from "/shared/dom.js";
import { range } from "/shared/grid.js";
import { store, stored } from "/shared/history.js";
import { achieve, achieved } from "/shared/storage.js";

/** @typedef {{pack: string, number: number}} Level `pack` is a hash of its text. */
/** @typedef {{name: string, text: string, hash: string, count: number}} Pack */

const PAGE = 30;

/** The last that was opened. @type {Pack | null} */
export let pack = stored("pack");
/** @type {Level | null} */
let current = null;
/** The first puzzle that is listed, from 0. */
let first = 0;
/** @type {(number: number) => unknown} */
let open;

/** @type {(hash: string) => number[]} */
const solvedIn = (hash) => achieved("solved")?.[hash] ?? [];

/** The same pack keeps its ticks however its lines end. @type {(name: string, text: string, count: number) => Promise<void>} */
export async function adopt(name, text, count) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text.replaceAll("\r", "").trim()));
  pack = { name, text, count, hash: new BigUint64Array(digest)[0].toString(36) };
  store("pack", () => pack);
  first = 0;
}

/** The first puzzle without a tick from this number on, or else any, or else none. @param {number} start */
export function unsolvedFrom(start) {
  const solved = new Set(solvedIn(pack.hash));
  return range(pack.count)
    .map((later) => ((start - 1 + later) % pack.count) + 1)
    .find((number) => !solved.has(number));
}

function list() {
  $("pack").hidden = !pack;
  if (!pack) return;
  const solved = solvedIn(pack.hash);
  const button = (/** @type {number} */ place) => {
    const [level, isSolved] = [first + place + 1, solved.includes(first + place + 1)];
    const attributes = {
      class: isSolved && "good",
      "aria-label": `Puzzle ${level}${isSolved ? ", solved" : ""}`,
      "aria-current": level === current?.number && "true",
      onclick: () => open(level),
    };
    return html("button", attributes, level, isSolved && " ✓");
  };
  fill($("pack-name"), pack.name);
  fill($("ticks"), `${number(solved.length)} of ${number(pack.count)} solved`);
  fill($("levels"), range(Math.min(PAGE, pack.count - first)).map(button));
  $("number").max = pack.count;
  $("earlier").disabled = first === 0;
  $("later").disabled = first + PAGE >= pack.count;
}

/** Follows the puzzle on the board. @type {(level: Level | null, isSolved: boolean) => void} */
export function follow(level, isSolved) {
  if (level && isSolved && !solvedIn(level.pack).includes(level.number))
    achieve("solved", (old) => ({ ...old, [level.pack]: [...solvedIn(level.pack), level.number] }));
  else if (level === current && $("levels").firstChild) return;
  current = level?.pack === pack?.hash ? level : null;
  if (current) {
    first = PAGE * Math.floor((current.number - 1) / PAGE);
    $("number").value = current.number;
  }
  list();
}

/** @param {(number: number) => unknown} action */
export function onChoice(action) {
  open = action;
  onSubmit("which", () => open(Number($("number").value)));
  $("earlier").onclick = () => ((first -= PAGE), list());
  $("later").onclick = () => ((first += PAGE), list());
}
