// A board of cells in an SVG element, which takes a mouse, a finger or the keyboard alike.

import { fill, speak, svg } from "./dom.js";

/** @typedef {[number, number]} Cell */
/**
 * @typedef {object} Handlers
 * @property {(cell: Cell) => void} press
 * @property {(cell: Cell, from: Cell) => void} [drag] For each step to a neighbour, by pointer or by Shift and an arrow.
 * @property {() => void} [release]
 * @property {(cell: Cell) => string} describe For screen readers.
 */

/** @type {Record<string, Cell>} */
const ARROWS = { ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] };

/** @type {(a: Cell, b: Cell) => boolean} */
export const same = (a, b) => a[0] === b[0] && a[1] === b[1];
/** @type {(count: number) => number[]} */
export const range = (count) => [...Array(count).keys()];
/** The path of some unit squares, each made smaller by `gap` all round. @type {(cells: number[][], gap?: number) => string} */
export const squares = (cells, gap = 0) =>
  cells.map(([x, y]) => `M${x + gap} ${y + gap}h${1 - 2 * gap}v${1 - 2 * gap}h${2 * gap - 1}z`).join("");
/** The path of the lines between unit cells. @type {(width: number, height: number) => string} */
export const ruled = (width, height) =>
  [...range(width + 1).map((x) => `M${x} 0v${height}`), ...range(height + 1).map((y) => `M0 ${y}h${width}`)].join("");
/** Text in the middle of a unit cell. @type {(cell: number[], text: string | number, kind?: string) => SVGElement} */
export const caption = ([x, y], text, kind) =>
  // Browsers draw fonts of under a unit badly, so it is drawn large and scaled down.
  svg("text", { transform: `translate(${x + 0.5} ${y + 0.5}) scale(.01)`, class: kind }, text);

export class Grid {
  /** @type {Cell} */
  cursor = [0, 0];
  #isHeld = false;
  #content = svg("g");
  #frame = svg("rect", { class: "cursor" });
  /** Where the columns and the rows begin and end. @type {number[][]} */
  #edges = [[], []];

  /** @param {SVGSVGElement} element @param {Handlers} handlers */
  constructor(element, handlers) {
    this.element = element;
    this.handlers = handlers;
    fill(element, this.#content, this.#frame);
    element.setAttribute("tabindex", "0");
    element.setAttribute("role", "application");
    element.classList.add("grid", handlers.drag ? "drags" : "taps");
    element.addEventListener("keydown", (event) => this.#onKey(event));
    element.addEventListener("keyup", (event) => event.key === "Shift" && this.#release());
    for (const kind of ["pointerup", "pointercancel", "blur"]) element.addEventListener(kind, () => this.#release());
    addEventListener("undo", () => this.#release());
    // Without dragging, a finger that scrolls the page must not play.
    element.addEventListener(handlers.drag ? "pointerdown" : "click", (event) => {
      const cell = this.#cellAt(event);
      if (!cell || event.button !== 0) return;
      if (handlers.drag) element.setPointerCapture(/** @type {PointerEvent} */ (event).pointerId);
      this.moveTo(cell);
      this.#press(!!handlers.drag);
    });
    element.addEventListener("pointermove", (event) => {
      const cell = this.#isHeld && event.buttons && this.#cellAt(event);
      // A quick pointer skips cells, so walk there.
      while (cell && !same(cell, this.cursor)) {
        const [dx, dy] = [cell[0] - this.cursor[0], cell[1] - this.cursor[1]];
        this.#step(Math.abs(dx) > Math.abs(dy) ? [Math.sign(dx), 0] : [0, Math.sign(dy)]);
      }
    });
  }

  /**
   * Draws the board. Its columns and rows are so many unit cells, or lie between these edges.
   * @type {(size: (number | number[])[], margin: number, ...shapes: (import("./dom.js").Child | SVGElement[])[]) => void}
   */
  draw(size, margin, ...shapes) {
    const isFirst = !this.#edges[0].length;
    this.#edges = size.map((side) => (Array.isArray(side) ? side : range(side + 1)));
    const [width, height] = this.#edges.map((edges) => edges.at(-1) + 2 * margin);
    this.element.setAttribute("viewBox", `${-margin} ${-margin} ${width} ${height}`);
    fill(this.#content, ...shapes);
    this.moveTo(isFirst ? /** @type {Cell} */ (this.#edges.map((edges) => (edges.length - 1) >> 1)) : this.cursor);
  }

  /** @param {Cell} cell */
  moveTo(cell) {
    this.cursor = /** @type {Cell} */ (
      this.#edges.map((edges, axis) => Math.max(0, Math.min(cell[axis], edges.length - 2)))
    );
    [
      ["x", "width"],
      ["y", "height"],
    ].forEach(([start, length], axis) => {
      const [from, to] = this.#edges[axis].slice(this.cursor[axis]);
      this.#frame.setAttribute(start, from);
      this.#frame.setAttribute(length, to - from);
    });
  }

  /** @param {MouseEvent} event @returns {Cell | null} */
  #cellAt(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.element.getScreenCTM().inverse());
    const [column, row] = [x, y].map((at, axis) => this.#edges[axis].findIndex((edge) => edge > at) - 1);
    return column >= 0 && row >= 0 ? [column, row] : null;
  }

  /** @param {boolean} isHeld */
  #press(isHeld) {
    this.#isHeld = true;
    this.handlers.press(this.cursor);
    if (!isHeld) this.#release();
  }

  #release() {
    if (this.#isHeld) this.handlers.release?.();
    this.#isHeld = false;
  }

  /** @param {Cell} step */
  #step([dx, dy]) {
    const from = this.cursor;
    this.moveTo([from[0] + dx, from[1] + dy]);
    if (this.#isHeld && !same(from, this.cursor)) this.handlers.drag(this.cursor, from);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) {
      if (event.shiftKey && this.handlers.drag && !this.#isHeld) this.#press(true);
      this.#step(ARROWS[event.key]);
    } else if (event.key === "Enter" || event.key === " ") this.#press(false);
    else return;
    event.preventDefault();
    speak(this.handlers.describe(this.cursor));
  }
}
