// What a page keeps in the browser: settings, and records of work.
//
// A record is written once, under a name that no other has, and lists the records that it supersedes. So two tabs that
// go on from one record leave two, and neither overwrites the other. Records go to local storage, whose writes are
// complete before a tab closes, and to IndexedDB when that is full.

import { PAGE } from "./api.js";
import { complain } from "./dom.js";

/** The numbers are the versions of what is stored. */
const SETTINGS = `bitply.1.${PAGE}.`;
const RECORDS = `bitply.2.${PAGE}.`;
const SAVE_MS = 300;

/** @type {(text: string | null) => any} */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** Whether there was room. @type {(storage: Storage, key: string, text: string) => boolean} */
function tryToSet(storage, key, text) {
  try {
    storage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}

/** @type {Map<unknown, () => unknown>} */
const due = new Map();
let savedAt = -Infinity;

function saveNow() {
  const saves = [...due.values()];
  due.clear();
  savedAt = performance.now();
  saves.forEach((save) => save());
}
addEventListener("pagehide", saveNow);
addEventListener("visibilitychange", saveNow);

/** Runs the owner's latest `save` in a moment, so that many changes cost one write. @type {(owner: unknown, save: () => unknown) => void} */
export function saveSoon(owner, save) {
  if (!due.size) setTimeout(saveNow, savedAt + SAVE_MS - performance.now());
  due.set(owner, save);
}

/** A setting: this tab's own, or else the last of any tab. @type {(name: string) => any} */
export const stored = (name) =>
  parsed(sessionStorage.getItem(SETTINGS + name) ?? localStorage.getItem(SETTINGS + name));

/** Stores what `value` gives as a setting. @type {(name: string, value: () => unknown) => void} */
export function store(name, value) {
  saveSoon(name, () => {
    const text = JSON.stringify(value());
    const isInTab = tryToSet(sessionStorage, SETTINGS + name, text);
    const isShared = tryToSet(localStorage, SETTINGS + name, text);
    if (!isInTab) sessionStorage.removeItem(SETTINGS + name);
    if (!isInTab && !isShared) complain("the browser has no room to keep this across a reload");
  });
}

/** What all tabs have achieved together, such as a best score. @type {(name: string) => any} */
export const achieved = (name) => parsed(localStorage.getItem(SETTINGS + name));

/** Adds to it at once, so that no tab undoes another's. @type {(name: string, add: (old: any) => unknown) => void} */
export function achieve(name, add) {
  const isStored = tryToSet(localStorage, SETTINGS + name, JSON.stringify(add(achieved(name))));
  if (!isStored) complain("the browser has no room to keep your progress");
}

/** A value for this tab's next page alone. It is set as the page goes, so a duplicated tab does not get it.
 * @type {(name: string, value: () => unknown) => any} What the last page left. */
export function handOver(name, value) {
  const left = parsed(sessionStorage.getItem(RECORDS + name));
  sessionStorage.removeItem(RECORDS + name);
  addEventListener("pagehide", () => tryToSet(sessionStorage, RECORDS + name, JSON.stringify(value())));
  return left;
}

/** @type {IDBDatabase | null} */
const database = await new Promise((resolve) => {
  const request = indexedDB.open(`${RECORDS}overflow`);
  request.onupgradeneeded = () => request.result.createObjectStore("records");
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => resolve(null);
}).catch(() => /** @type {null} */ (null));

/** Whether it was committed. @type {(mode: IDBTransactionMode, work: (records: IDBObjectStore) => void) => Promise<boolean>} */
function transact(mode, work) {
  return new Promise((resolve) => {
    const transaction = database.transaction("records", mode);
    transaction.oncomplete = () => resolve(true);
    transaction.onabort = () => resolve(false);
    work(transaction.objectStore("records"));
    // Without this, leaving the page would abort it.
    transaction.commit();
  }).catch(() => false);
}

/** @typedef {{name: string, supersedes?: string[], [key: string]: any}} Stored */

/** A name for a new record. @type {(kind: string) => string} */
export const newName = (kind) => `${kind}.${crypto.randomUUID()}`;

/** @param {string[]} names */
export function erase(names) {
  const others = names.filter((name) => localStorage.getItem(RECORDS + name) === null);
  names.forEach((name) => localStorage.removeItem(RECORDS + name));
  if (others.length) transact("readwrite", (records) => others.forEach((name) => records.delete(name)));
}

/** The records of one kind that none supersedes. @type {(kind: string) => Promise<Stored[]>} */
export async function recordsOf(kind) {
  /** @type {IDBRequest<string[]>} */
  let overflow;
  const range = IDBKeyRange.bound(`${kind}.`, `${kind}.\uffff`);
  const isRead = await transact("readonly", (records) => (overflow = records.getAll(range)));
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${RECORDS}${kind}.`));
  const texts = [...keys.map((key) => localStorage.getItem(key)), ...(isRead ? overflow.result : [])];
  /** @type {Stored[]} */
  const records = texts.map(parsed).filter((record) => record?.name);
  const superseded = new Set(records.flatMap((record) => record.supersedes ?? []));
  // A tab that closed during a write has left these.
  erase(records.map((record) => record.name).filter((name) => superseded.has(name)));
  return records.filter((record) => !superseded.has(record.name));
}

/** Writes records, and only then erases those that they supersede. @type {(records: Stored[]) => Promise<boolean>} */
async function write(records) {
  const texts = new Map(records.map((record) => [record.name, JSON.stringify(record)]));
  if (![...texts].every(([name, text]) => tryToSet(localStorage, RECORDS + name, text))) {
    // A record must not be seen without those that go with it.
    texts.forEach((_, name) => localStorage.removeItem(RECORDS + name));
    if (!(await transact("readwrite", (records) => texts.forEach((text, name) => records.put(text, name)))))
      return false;
  }
  erase(records.flatMap((record) => record.supersedes ?? []));
  return true;
}

/** The writers whose last write failed. @type {Set<Writer>} */
const failed = new Set();
addEventListener("beforeunload", (event) => failed.size && event.preventDefault());

/** Keeps one value that changes, as records of which each supersedes the last. */
export class Writer {
  /** Records to write with the next value. @type {Stored[]} */
  #attached = [];

  /** @param {string} kind @param {string[]} [names] The records that the first one supersedes. */
  constructor(kind, names = []) {
    this.kind = kind;
    /** Its records that may still exist, the newest first. */
    this.names = names;
  }

  /** @param {Stored} record One that must be stored before the last value is given up. */
  attach(record) {
    this.#attached.push(record);
  }

  /** The attached records that are not stored yet. */
  get pending() {
    return [...this.#attached];
  }

  /** @param {() => object} value */
  save(value) {
    saveSoon(this, async () => {
      const record = { ...value(), name: newName(this.kind), supersedes: this.names };
      const attached = this.#attached;
      this.#attached = [...attached];
      this.names = [record.name, ...record.supersedes];
      if (await write([...attached, record])) {
        this.names = this.names.filter((name) => !record.supersedes.includes(name));
        this.#attached = this.#attached.filter((other) => !attached.includes(other));
        failed.delete(this);
      } else {
        this.names = this.names.filter((name) => name !== record.name);
        failed.add(this);
        complain("the browser has no room to keep this across a reload; save it as a file");
      }
    });
  }
}
