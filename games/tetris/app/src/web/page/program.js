// The program that is being edited, and what the server last said of it. The other parts listen for its events.

import { counted } from "/shared/dom.js";
import { History } from "/shared/history.js";

/** @typedef {{id: number, picture: string, comment: string, piece?: string}} Entry `piece` is the last that it was known to show. */
/** @typedef {{name: string, introduction: string, ending: string, entries: Entry[], selected: number | null, isBorrowed?: boolean}} Program
 * `isBorrowed` if it began as a shipped or a learned one. */
/** @typedef {{piece?: string, error?: string, hits?: number, warning?: string}} Reading */

/** @type {Record<string, (() => unknown)[]>} */
const listeners = { change: [], patterns: [], readings: [], challenge: [] };
/** `change` is any change, `patterns` one that may alter play, `readings` fresh figures, and `challenge` other pieces to deal. @type {(event: string, listener: () => unknown) => void} */
export const on = (event, listener) => void listeners[event].push(listener);
/** @param {string} event */
export const emit = (event) => listeners[event].forEach((listener) => listener());

/** By entry. @type {Map<number, Reading>} */
export const readings = new Map();
/** @type {string} */
let played;

/** @param {Program} program */
const describe = ({ name, entries }) => `${name}, ${counted(entries.length, "pattern")}`;

/** @type {History<Program>} */
export const history = new History(2, onChange, describe);

function onChange() {
  const before = played;
  played = JSON.stringify(history.now.entries.map(({ id, picture }) => [id, picture]));
  emit("change");
  if (played !== before) emit("patterns");
}

let lastId = Date.now() * 1000;

export const pictures = () => history.now.entries.map((entry) => entry.picture);
export const selected = () => history.now.entries.find((entry) => entry.id === history.now.selected);
/** @param {Entry} entry */
export const pieceOf = (entry) => readings.get(entry.id)?.piece ?? entry.piece;
/** @param {Entry} entry */
export const placeOf = (entry) => history.now.entries.indexOf(entry);

/** @type {(name: string, parts: {patterns: string[], pieces?: string, comments?: string[], introduction?: string, ending?: string}, isBorrowed?: boolean) => void} */
export function load(name, { patterns, pieces, comments = [], introduction = "", ending = "" }, isBorrowed = false) {
  const entries = patterns.map((picture, place) => ({
    id: ++lastId,
    picture,
    piece: pieces[place],
    comment: comments[place] ?? "",
  }));
  history.replace({ name, introduction, ending, entries, isBorrowed, selected: entries[0]?.id ?? null });
}

/** Changes the selected entry. @type {(changes: Partial<Entry>, isSameEdit?: boolean) => void} */
export function edit(changes, isSameEdit = false) {
  const entry = selected();
  const entries = history.now.entries.with(placeOf(entry), { ...entry, piece: pieceOf(entry), ...changes });
  history[isSameEdit ? "amend" : "push"]({ entries });
}

/** Adds an entry and selects it. Without a place it goes after the others of its piece. @type {(entry: Omit<Entry, "id">, place?: number) => void} */
export function insert(entry, place) {
  const { entries } = history.now;
  place ??= entries.findLastIndex((other) => pieceOf(other) === entry.piece) + 1 || entries.length;
  history.push({ entries: entries.toSpliced(place, 0, { ...entry, id: ++lastId }), selected: lastId });
}

/** Moves an entry to where another is. @type {(entry: Entry, target: Entry) => void} */
export function move(entry, target) {
  const entries = history.now.entries.toSpliced(placeOf(entry), 1).toSpliced(placeOf(target), 0, entry);
  history.push({ entries, selected: entry.id });
}

/** The entries of one piece, in order. @param {string} piece */
export const entriesOf = (piece) => history.now.entries.filter((entry) => pieceOf(entry) === piece);

/** A comment less its usual semicolons. @param {string} comment */
export const readable = (comment) => comment.replace(/^;( |$)/gm, "");

/** Has a text area show a comment without its semicolons, and report edits. A run of typing is undone as one.
 * @type {(area: HTMLTextAreaElement, comment: () => string, onEdit: (text: string, isSameEdit: boolean) => void) => void} */
export function bindComment(area, comment, onEdit) {
  /** @type {Program} */
  let afterLastKey;
  let typed = "";
  area.oninput = () => {
    onEdit((typed = area.value), history.now === afterLastKey);
    afterLastKey = history.now;
  };
  area.onblur = () => {
    afterLastKey = null;
  };
  on("change", () => {
    if (document.activeElement !== area || comment() !== typed) area.value = readable(comment());
  });
}
