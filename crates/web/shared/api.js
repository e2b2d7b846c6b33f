// Asking the server. A refusal that nobody catches is shown to the person, and a cancellation is dropped.

import { complain } from "./dom.js";

export const PAGE = document.documentElement.dataset.page;

/** An error whose message is meant for the person. */
export class Refusal extends Error {}

addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) complain(event.reason.message);
  if (event.reason instanceof Refusal || event.reason?.name === "AbortError") event.preventDefault();
});

/** @typedef {{signal?: AbortSignal, onProgress?: (progress: any) => void}} Options */

/** One of this page's routes. A file is sent as it is. @type {(route: string, input?: object, options?: Options) => Promise<any>} */
export async function ask(route, input = {}, { signal, onProgress } = {}) {
  const body = input instanceof Blob ? input : JSON.stringify(input);
  const gone = () => {
    signal?.throwIfAborted();
    throw new Refusal("the server does not answer. Is bitply serve still running?");
  };
  const response = await fetch(`/api/${PAGE}/${route}`, { method: "POST", body, signal }).catch(gone);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, answer] = ["", /** @type {any} */ (null)];
  for (let part; !(part = await reader.read().catch(gone)).done;) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const line of lines.map((text) => JSON.parse(text))) {
      signal?.throwIfAborted();
      if (line.progress) onProgress?.(line.progress);
      else answer = line;
    }
  }
  signal?.throwIfAborted();
  if (answer?.error) throw new Refusal(answer.error);
  return answer ?? gone();
}

/** Runs actions one after another, so that quick keys each see the last one's result. */
export function inOrder() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  return (/** @type {() => unknown} */ action) => {
    const result = last.then(action);
    last = result.catch(() => {});
    return result.then(() => {});
  };
}
