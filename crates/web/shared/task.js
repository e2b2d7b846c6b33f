// Work that takes a while: it shows its progress, can be cancelled, and gives way to a newer request.

import { ask } from "./api.js";
import { $, fill, html } from "./dom.js";

/** Quicker work shows no bar. */
const QUIET_MS = 250;

export class Task {
  /** @type {AbortController | null} */
  #running = null;
  #bar = html("progress");

  /** @param {string} [slot] The id of the element for its bar. @param {() => void} [onCancel] For its button alone. */
  constructor(slot, onCancel) {
    this.slot = slot && $(slot);
    this.onCancel = onCancel;
  }

  get isRunning() {
    return this.#running !== null;
  }

  /** @param {number} share From 0 to 1. */
  set progress(share) {
    this.#bar.value = share;
  }

  /** The work that is cancelled ends by an `AbortError`. Its request closes, which stops the server's search. */
  cancel() {
    this.#running?.abort();
    this.#running = null;
    if (this.slot) fill(this.slot);
  }

  /**
   * @template T
   * @param {string} label
   * @param {(signal: AbortSignal) => Promise<T>} work
   * @param {number} [seconds] How long it will take, if that is known.
   */
  async run(label, work, seconds) {
    this.cancel();
    const running = (this.#running = new AbortController());
    const [started, clock] = [performance.now(), html("span", { class: "muted" })];
    const button = html("button", { type: "button", onclick: () => (this.cancel(), this.onCancel?.()) }, "Cancel");
    this.#bar = html("progress", { "aria-label": label });
    const timer = setInterval(() => {
      const elapsed = (performance.now() - started) / 1000;
      if (running.signal.aborted || !this.slot) return;
      if (seconds) this.progress = elapsed / seconds;
      fill(clock, `${Math.floor(elapsed)} s`);
      if (!clock.isConnected) fill(this.slot, html("span", {}, label), this.#bar, clock, button);
    }, QUIET_MS);
    try {
      return await work(running.signal);
    } finally {
      clearInterval(timer);
      if (this.#running === running) this.cancel();
    }
  }

  /** @type {(label: string, route: string, input: object, onProgress?: (progress: any) => void) => Promise<any>} */
  ask(label, route, input, onProgress) {
    return this.run(label, (signal) => ask(route, input, { signal, onProgress }));
  }

  /** The same for a route whose progress is `done` of `total`. @type {(label: string, route: string, input: object) => Promise<any>} */
  askCounting(label, route, input) {
    return this.ask(label, route, input, ({ done, total }) => (this.progress = done / total));
  }
}

/** @type {(ms: number, signal: AbortSignal) => Promise<void>} */
export async function sleep(ms, signal) {
  await new Promise((resolve) => setTimeout(resolve, ms));
  signal.throwIfAborted();
}

const RATES = [1, 2, 5, 10, 30, 100, 300, Infinity];
const FRAME_MS = 16;

/** The slider `#speed`, and waiting between moves to keep to it. */
export class Pace {
  #due = 0;
  #rested = 0;

  constructor() {
    const label = () => {
      fill($("speed-label"), this.rate === Infinity ? "fastest" : `${this.rate} a second`);
      $("speed").setAttribute("aria-valuetext", $("speed-label").textContent);
    };
    $("speed").max = RATES.length - 1;
    $("speed").addEventListener("input", label);
    label();
  }

  get rate() {
    return RATES[$("speed").value];
  }

  /** Moves that come quicker than frames are made several to a frame. @param {AbortSignal} signal */
  async wait(signal) {
    const now = performance.now();
    this.#due = Math.max(
      this.#due + 1000 / this.rate,
      now - FRAME_MS,
      this.#due < now - 100 ? now + 1000 / this.rate : 0,
    );
    if (this.#due <= now && now - this.#rested < FRAME_MS) return;
    await sleep(this.#due - now, signal);
    this.#rested = performance.now();
  }
}
