// Work in progress: kept in the browser across reloads, with undo.

import { PAGE } from "./api.js";
import { $, complain, shortcuts } from "./dom.js";

/** The number is the version of what is stored. */
const PREFIX = `bitply.1.${PAGE}.`;
const SAVE_MS = 300;

/** @type {Map<string, () => unknown>} */
const unsaved = new Map();

function save() {
  try {
    for (const [name, value] of unsaved) localStorage.setItem(PREFIX + name, JSON.stringify(value()));
  } catch {
    complain("the browser has no room to keep this across a reload; save it as a file");
  }
  unsaved.clear();
}
addEventListener("pagehide", save);

/** @type {(name: string) => any} */
export const stored = (name) => JSON.parse(localStorage.getItem(PREFIX + name));

/** Stores what `value` gives in a moment, so that many changes cost one write. @type {(name: string, value: () => unknown) => void} */
export function store(name, value) {
  if (!unsaved.size) setTimeout(save, SAVE_MS);
  unsaved.set(name, value);
}

/** Has form controls keep their values. @type {(...ids: string[]) => void} */
export function remember(...ids) {
  for (const id of ids) {
    const key = $(id).type === "checkbox" ? "checked" : "value";
    $(id)[key] = stored(id) ?? $(id)[key];
    $(id).addEventListener("input", () => store(id, () => $(id)[key]));
  }
}

const MOST_UNDOS = 5000;

/**
 * A page's state, which is replaced and never changed. It drives `#undo`, `#redo` and their keys.
 * @template State
 */
export class History {
  /** @param {number} kept The undos that survive a reload. @param {(isJump: boolean) => void} onChange */
  constructor(kept, onChange) {
    const { now = null, past = [] } = stored("history") ?? {};
    /** @type {State} */
    this.now = now;
    /** @type {State[]} */
    this.past = past;
    /** @type {State[]} */
    this.future = [];
    this.kept = kept;
    this.onChange = onChange;
    const undo = ($("undo").onclick = () => this.#shift(this.past, this.future));
    const redo = ($("redo").onclick = () => this.#shift(this.future, this.past));
    shortcuts({ u: undo, "ctrl+z": undo, "ctrl+y": redo, "ctrl+shift+z": redo });
  }

  /** A change that can be undone. @param {Partial<State>} changes */
  push(changes) {
    if (this.now) this.past.push(this.now);
    if (this.past.length > MOST_UNDOS) this.past.shift();
    this.future = [];
    this.amend(changes);
  }

  /** A change that is undone together with the last. @param {Partial<State>} changes */
  amend(changes, isJump = false) {
    this.now = { ...this.now, ...changes };
    $("undo").disabled = !this.past.length;
    $("redo").disabled = !this.future.length;
    store("history", () => ({ now: this.now, past: this.past.slice(-this.kept) }));
    this.onChange(isJump);
  }

  /** Shows the stored state, or else a first one. @param {() => unknown} begin */
  async resume(begin) {
    if (this.now) return this.amend({}, true);
    // Nothing can be changed before there is something to change.
    $("main").inert = true;
    await begin();
    $("main").inert = false;
  }

  /** @param {State[]} from @param {State[]} to */
  #shift(from, to) {
    if (!from.length) return;
    dispatchEvent(new Event("undo"));
    to.push(this.now);
    this.now = from.pop();
    this.amend({}, true);
  }
}
