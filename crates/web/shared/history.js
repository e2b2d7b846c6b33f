// Work in progress: kept in the browser across reloads, with undo.
//
// Each tab's undo list is a record of the kind `tab`. The person's own work also becomes a record of the kind `kept` when
// something replaces it, and stays until they discard it. Both are in "Kept work", and at the far end of the undo list.

import { $, shortcuts } from "./dom.js";
import { addShelf } from "./shelf.js";
import { append, distinct, latest, tips } from "./steps.js";
import { erase, handOver, newName, recordsOf, store, stored, Writer } from "./storage.js";

export { store, stored };

/** @typedef {import("./steps.js").Step} Step */
/** @typedef {Step & {name: string}} Kept */
/** @typedef {{name: string, step: Step, past: Step[], future: Step[], changed: number}} Tab `changed` is 0 until the person does something. */

/** Has form controls keep their values. @type {(...ids: string[]) => void} */
export function remember(...ids) {
  for (const id of ids) {
    const key = $(id).type === "checkbox" ? "checked" : "value";
    $(id)[key] = stored(id) ?? $(id)[key];
    $(id).addEventListener("input", () => store(id, () => $(id)[key]));
  }
}

/** The name of the one undo list that bitply 0.1 stored, as a setting. */
const RELEASED = "history";

/** @returns {Promise<{tabs: Tab[], kept: Kept[]}>} */
async function read() {
  const [tabs, kept] = /** @type {[Tab[], Kept[]]} */ (await Promise.all(["tab", "kept"].map(recordsOf)));
  const { now, past = [] } = stored(RELEASED) ?? {};
  // It does not say which steps are the person's, so all count as theirs, and it is never superseded.
  const stepOf = (/** @type {unknown} */ state) => ({ state, work: 1, isOwn: true, time: 1 });
  if (now) tabs.push({ name: RELEASED, step: stepOf(now), past: past.map(stepOf), future: [], changed: 1 });
  return { tabs, kept };
}

const found = await read();

/**
 * A page's state, which is replaced and never changed. It drives `#undo`, `#redo` and their keys.
 * @template State
 */
export class History {
  /** @type {Step} */
  #step;
  /** @type {Step[]} */
  #past;
  /** @type {Step[]} */
  #future;
  /** When the person last changed it. A new tab goes on from the latest. */
  #changed;
  #writer;
  /** The steps that are records of their own. @type {WeakSet<Step>} */
  #kept = new WeakSet(found.kept);

  /**
   * @param {number} undos The person's steps that survive a reload.
   * @param {(isJump: boolean) => void} onChange
   * @param {(state: State) => string} [describe] For "Kept work".
   */
  constructor(undos, onChange, describe = () => "Your work") {
    this.undos = undos;
    this.onChange = onChange;
    /** @type {string[]} */
    const before = handOver("tab", () => this.#writer.names) ?? [];
    const own = found.tabs.find((tab) => tab.changed && before.includes(tab.name));
    const tab = own ?? found.tabs.toSorted((a, b) => a.changed - b.changed).at(-1);
    this.#step = tab?.step;
    this.#past = tab?.past ?? [];
    this.#future = tab?.future ?? [];
    this.#changed = tab?.changed ?? 0;
    this.#writer = new Writer("tab", tab && tab.name !== RELEASED ? [tab.name] : []);

    const steps = (/** @type {Tab} */ tab) => [...tab.past, tab.step, ...tab.future.toReversed()];
    const others = found.tabs.filter((other) => other !== tab);
    const elsewhere = [...found.kept, ...others.flatMap(steps).filter((step) => step.isOwn)];
    if (tab) this.#past = [...distinct(elsewhere, steps(tab)), ...this.#past];
    // The tab that wrote the record may still be open, and this one is about to supersede it.
    if (!own && this.#writer.names.length)
      distinct([this.#step, ...tips(this.#future)], found.kept).forEach((step) => this.#keep(step));

    const undo = ($("undo").onclick = () => this.#shift(this.#past, this.#future));
    const redo = ($("redo").onclick = () => this.#shift(this.#future, this.#past));
    shortcuts({ u: undo, "ctrl+z": undo, "ctrl+y": redo, "ctrl+shift+z": redo });
    addShelf(() => this.#items(describe));
  }

  /** @returns {State} */
  get now() {
    return this.#step?.state ?? null;
  }

  /** A change by the person, which can be undone. @param {Partial<State>} changes */
  push(changes) {
    if (!this.#step) return this.replace(changes);
    this.#advance(changes, this.#step.work, true);
  }

  /**
   * Something in place of the present work, which is kept if it is the person's: a new game, a file, a player's move.
   * @param {Partial<State>} changes
   * @param {{isOwn?: boolean, isJump?: boolean}} [options] `isOwn` if the person made it, as by typing it.
   */
  replace(changes, { isOwn = false, isJump = false } = {}) {
    if (this.#step) this.#keep(this.#step);
    this.#advance(changes, 1 + Math.random(), isOwn, isJump);
  }

  /** A change that is undone together with the last. @param {Partial<State>} changes */
  amend(changes) {
    this.#step = { ...this.#step, state: { ...this.now, ...changes } };
    this.#save();
    this.#show(false);
  }

  /** A player's step in the present work, which is undone by itself. @param {Partial<State>} changes */
  follow(changes) {
    this.#advance(changes, this.#step.work, this.#step.isOwn);
  }

  /** Shows the stored state, or else a first one. @param {() => unknown} begin */
  async resume(begin) {
    if (this.now) return this.#show(true);
    // Nothing can be changed before there is something to change.
    $("main").inert = true;
    await begin();
    $("main").inert = false;
  }

  /** @type {(changes: Partial<State>, work: number, isOwn: boolean, isJump?: boolean) => void} */
  #advance(changes, work, isOwn, isJump = false) {
    const time = Date.now();
    // An edit after an undo gives up the rest of that work, but no other.
    const rescued = tips(this.#future).filter((step) => step.work !== work);
    rescued.forEach((step) => this.#keep(step));
    this.#past.unshift(...rescued);
    this.#future = [];
    if (this.#step) {
      append(this.#past, this.#step);
      this.#changed = time;
    }
    this.#step = { state: { ...this.now, ...changes }, work, isOwn, time };
    this.#save();
    this.#show(isJump);
  }

  /** @param {Step[]} from @param {Step[]} to */
  #shift(from, to) {
    if (!from.length) return;
    dispatchEvent(new Event("undo"));
    to.push(this.#step);
    this.#step = from.pop();
    this.#save();
    this.#show(true);
  }

  /** @param {Step} step */
  #keep(step) {
    if (!step.isOwn || this.#kept.has(step)) return;
    this.#kept.add(step);
    this.#writer.attach({ ...step, name: newName("kept") });
  }

  #save() {
    this.#writer.save(() => {
      const redos = new Set([...tips(this.#future), ...latest(this.#future, this.undos)]);
      const future = this.#future.filter((step) => redos.has(step));
      return { step: this.#step, past: latest(this.#past, this.undos), future, changed: this.#changed };
    });
  }

  /** @param {boolean} isJump */
  #show(isJump) {
    $("undo").disabled = !this.#past.length;
    $("redo").disabled = !this.#future.length;
    this.onChange(isJump);
  }

  /** @param {(state: State) => string} describe */
  async #items(describe) {
    const pending = /** @type {Kept[]} */ (this.#writer.pending);
    const { tabs, kept } = await read();
    kept.push(...pending.filter(({ name }) => !kept.some((other) => other.name === name)));
    const others = tabs.filter((tab) => !this.#writer.names.includes(tab.name));
    const works = [...kept, ...others.map(({ step, name }) => ({ ...step, name }))];
    return works.map(({ name, state, time, isOwn }) => ({
      title:
        describe(state) + (name === RELEASED ? ", from bitply 0.1" : name.startsWith("tab") ? ", in another tab" : ""),
      time,
      open: () => this.replace(state, { isOwn, isJump: true }),
      discard: () => {
        this.#kept = new WeakSet();
        if (name === RELEASED) store(RELEASED, () => null);
        else erase([name]);
      },
    }));
  }
}
