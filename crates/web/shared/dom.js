// Making elements, and words for people. Text only ever goes into text nodes, so it cannot become markup.

import { release } from "./focus.js";

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, any>} Attributes `on…` are listeners, and `vars` are CSS variables. */

/** @type {(id: string) => any} */
export const $ = (id) => document.getElementById(id);

/** Replaces an element's children. @type {(element: Element, ...children: (Child | Child[])[]) => void} */
export function fill(element, ...children) {
  const shown = children.flat().filter((child) => child || child === 0);
  element.replaceChildren(...shown.map((child) => (child instanceof Node ? child : String(child))));
}

/** @type {(element: HTMLElement | SVGElement, attributes: Attributes, children: (Child | Child[])[]) => any} */
function dress(element, { vars = {}, ...attributes }, children) {
  for (const [name, value] of Object.entries(vars)) element.style.setProperty(`--${name}`, value);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  fill(element, ...children);
  return element;
}

/** @typedef {(tag: string, attributes?: Attributes, ...children: (Child | Child[])[]) => any} Maker */
/** @type {Maker} */
export const html = (tag, attributes = {}, ...children) => dress(document.createElement(tag), attributes, children);
/** @type {Maker} */
export const svg = (tag, attributes = {}, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(head: string[], rows: Child[][]) => HTMLElement} */
export function table(head, rows) {
  const row = (/** @type {string} */ tag, /** @type {Child[]} */ cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html(tag, {}, cell)),
    );
  const body = html(
    "tbody",
    {},
    rows.map((cells) => row("td", cells)),
  );
  return html("div", { class: "scrolls" }, html("table", {}, html("thead", {}, row("th", head)), body));
}

/** The value of the radio button with this name that is chosen. @type {(name: string) => string} */
export const chosen = (name) =>
  /** @type {HTMLInputElement} */ (document.querySelector(`[name="${name}"]:checked`)).value;

/** Chooses a radio button. @type {(name: string, value: string) => void} */
export function choose(name, value) {
  /** @type {HTMLInputElement} */ (document.querySelector(`[name="${name}"][value="${value}"]`)).checked = true;
}

/** @type {(value: number, decimals?: number) => string} */
export const number = (value, decimals = Math.abs(value) < 100 ? 1 : 0) =>
  value.toLocaleString("en", { maximumFractionDigits: decimals });
/** @type {(value: number) => string} */
export const compact = (value) => value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
/** @type {(share: number) => string} */
export const percent = (share) => (share > 0 && share < 0.0005 ? "<0.1%" : `${number(100 * share, 1)}%`);
/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${number(count, 0)} ${noun}${count === 1 ? "" : "s"}`;
/** @type {(text: string) => string} */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const randomSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];

/** Shows what went wrong, until the next click or key. @type {(message: string) => void} */
export function complain(message) {
  fill($("notice"), html("p", {}, html("b", { "aria-hidden": "true" }, "!"), html("span", {}, capital(message))));
}
for (const kind of ["pointerdown", "keydown", "input"]) addEventListener(kind, () => fill($("notice")), true);

/** For screen readers alone. @type {(message: string) => void} */
export const speak = (message) => fill($("spoken"), message);

/** Keys such as `h` or `ctrl+z` that work anywhere but in a field. @type {(actions: Record<string, () => void>) => void} */
export function shortcuts(actions) {
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const name = event.ctrlKey || event.metaKey ? `ctrl+${event.shiftKey ? "shift+" : ""}${key}` : key;
    const fields = key.startsWith("arrow")
      ? "input:not([type=checkbox])"
      : "input:not([type=checkbox], [type=radio], [type=range])";
    const isTyping = /** @type {Element} */ (event.target).closest?.(`${fields}, textarea, select, dialog`);
    if (isTyping || event.defaultPrevented || event.altKey || !Object.hasOwn(actions, name)) return;
    event.preventDefault();
    actions[name]();
  });
}

/** Runs `action` when a form is sent, also by Enter in a `textarea.line`. If it fails, the keys stay in the form. @type {(id: string, action: () => unknown) => void} */
export function onSubmit(id, action) {
  $(id).addEventListener("submit", async (/** @type {Event} */ event) => {
    event.preventDefault();
    await action();
    release($(id));
  });
  $(id).addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    const isLine = /** @type {Element} */ (event.target).matches("textarea.line");
    if (!isLine || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    $(id).requestSubmit();
  });
}

/** Gives `read` the text that is pasted anywhere but in a field. @param {(text: string) => unknown} read */
export function onPaste(read) {
  addEventListener("paste", (/** @type {ClipboardEvent} */ event) => {
    const text = event.clipboardData.getData("text");
    if (text.trim() && !(/** @type {Element} */ (event.target).closest?.("input, textarea"))) read(text);
  });
}

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Scrolls a list, and not the page, to an item. @param {HTMLElement} list @param {HTMLElement} [item] */
export function centre(list, item = list.querySelector("[aria-current]")) {
  list.scrollTop = (item?.offsetTop ?? 0) - list.clientHeight / 2;
}
