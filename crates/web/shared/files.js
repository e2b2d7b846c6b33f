// Opening and saving the person's files. The server sees their contents, and never a path.

import { Refusal } from "./api.js";
import { $, html, number } from "./dom.js";

/** Has a button open a file, which may also be dropped on the page. @type {(id: string, open: (file: File) => unknown, mostBytes?: number) => void} */
export function onOpen(id, open, mostBytes = 1_500_000) {
  const take = async (/** @type {File} */ file) => {
    try {
      if (file.size > mostBytes) throw new Refusal(`it is longer than the limit of ${number(mostBytes)} bytes`);
      await open(file);
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(`cannot open ${file.name}: ${error.message}`) : error;
    }
  };
  $(id).onclick = () => {
    const input = html("input", { type: "file", onchange: () => take(input.files[0]) });
    input.click();
  };
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    take(event.dataTransfer.files[0]);
  });
}

/** @type {(file: File) => Promise<string>} */
export async function textOf(file) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    throw new Refusal("it is not UTF-8 text");
  }
}

/** @type {(name: string, text: string) => void} */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
