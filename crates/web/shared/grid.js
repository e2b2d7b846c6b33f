// A board of cells in an SVG element, which takes a mouse, a finger or the keyboard alike.

import { $, fill, speak, svg } from "./dom.js";
import { Zoom } from "./zoom.js";

/** @typedef {[number, number]} Cell */
/**
 * @typedef {object} Handlers
 * @property {(cell: Cell) => void} press
 * @property {(cell: Cell, from: Cell) => void} [drag] For each step to a neighbour, by pointer or by Shift and an arrow.
 * @property {(cell: Cell) => boolean} [grabs] Whether a finger drags from here. Elsewhere it scrolls the page, or taps.
 * @property {() => void} [release]
 * @property {(cell: Cell) => string} describe For screen readers.
 */
/**
 * Where a board's cells lie, in the units of its picture.
 * @typedef {object} Tiling
 * @property {number[]} counts Its columns and rows.
 * @property {number[]} extent Its width and height.
 * @property {(cell: Cell) => Cell} clamped The nearest cell of the board.
 * @property {(cell: Cell) => number[]} box The x, y, width and height of the cursor on a cell.
 * @property {(x: number, y: number) => Cell | null} cellAt
 * @property {(from: Cell, x: number, y: number) => Cell[]} stepsTo A quick pointer skips cells, and these are they.
 * @property {(cell: Cell, key: string) => Cell | undefined} byKey Where a key goes, if it is one that moves.
 */

/** @type {Record<string, Cell>} */
const ARROWS = { ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] };

/** In pixels. A finger covers a smaller cell, so its first tap only shows which it has hit. */
const FINGER = 28;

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
/** A circle in a unit cell. @type {(cell: number[], kind: string, r?: number, vars?: object) => SVGElement} */
export const disc = ([x, y], kind, r = 0.46, vars = {}) =>
  svg("circle", { cx: x + 0.5, cy: y + 0.5, r, class: kind, vars });
/** Text in the middle of a unit cell. @type {(cell: number[], text: string | number, kind?: string) => SVGElement} */
export const caption = ([x, y], text, kind) =>
  // Browsers draw fonts of under a unit badly, so it is drawn large and scaled down.
  svg("text", { transform: `translate(${x + 0.5} ${y + 0.5}) scale(.01)`, class: kind }, text);

/** Columns and rows that are so many unit cells, or lie between these edges. @type {(size: (number | number[])[]) => Tiling} */
export function rectangles(size) {
  const edges = size.map((side) => (Array.isArray(side) ? side : range(side + 1)));
  const counts = edges.map((places) => places.length - 1);
  /** @type {Tiling["clamped"]} */
  const clamped = (cell) =>
    /** @type {Cell} */ (counts.map((count, axis) => Math.max(0, Math.min(cell[axis], count - 1))));
  /** @type {Tiling["cellAt"]} */
  const cellAt = (x, y) => {
    const [column, row] = [x, y].map((at, axis) => edges[axis].findIndex((edge) => edge > at) - 1);
    return column >= 0 && row >= 0 ? [column, row] : null;
  };
  return {
    counts,
    extent: edges.map((places) => places.at(-1)),
    clamped,
    box: ([x, y]) => [edges[0][x], edges[1][y], edges[0][x + 1] - edges[0][x], edges[1][y + 1] - edges[1][y]],
    cellAt,
    stepsTo(from, x, y) {
      const [steps, goal] = [/** @type {Cell[]} */ ([]), cellAt(x, y)];
      while (goal && !same(from, goal)) {
        const [dx, dy] = [goal[0] - from[0], goal[1] - from[1]];
        from = Math.abs(dx) > Math.abs(dy) ? [from[0] + Math.sign(dx), from[1]] : [from[0], from[1] + Math.sign(dy)];
        steps.push(from);
      }
      return steps;
    },
    byKey: ([x, y], key) => (key in ARROWS ? clamped([x + ARROWS[key][0], y + ARROWS[key][1]]) : undefined),
  };
}

export class Grid {
  /** @type {Cell} */
  cursor = [0, 0];
  #isHeld = false;
  /** What the click that ends the present touch or press is to do. @type {"nothing" | "press" | "tap"} */
  #onClick = "nothing";
  #content = svg("g");
  #frame = svg("rect", { class: "cursor" });
  #crosshair = svg("path", { class: "crosshair" });
  #tiling = rectangles([0, 0]);
  /** @type {Zoom | undefined} */
  #zoom;

  /** `#board` is the page's game: it can be zoomed, and gets the keys that no control has. @param {SVGSVGElement} element @param {Handlers} handlers */
  constructor(element, handlers) {
    this.element = element;
    this.handlers = handlers;
    fill(element, this.#content, this.#crosshair, this.#frame);
    element.setAttribute("tabindex", "0");
    element.setAttribute("role", "application");
    element.classList.add("grid");
    element.addEventListener("keydown", (event) => this.#onKey(event));
    element.addEventListener("keyup", (event) => event.key === "Shift" && this.#release());
    for (const kind of ["pointerup", "pointercancel", "blur"]) element.addEventListener(kind, () => this.#release());
    addEventListener("undo", () => this.#release());
    element.addEventListener("pointerdown", (event) => this.#onDown(event));
    element.addEventListener("touchstart", (event) => this.#isHeld && event.preventDefault(), { passive: false });
    element.addEventListener("click", (event) => this.#onClicked(event));
    addEventListener("click", (event) => {
      if (element.classList.contains("aimed") && !event.composedPath().includes(element)) this.#aim(false);
    });
    element.addEventListener("pointermove", (event) => {
      if (!this.#isHeld || !event.buttons || !event.isPrimary) return;
      const point = this.#pointOf(event);
      const steps = this.#tiling.stepsTo(this.cursor, ...point);
      for (const cell of steps) this.#stepTo(cell);
      // A step off the board has come in elsewhere, and the pointer no longer holds it.
      if (steps.length && !this.#tiling.cellAt(...point)) this.#release();
    });
    if (element.id !== "board") return;
    if ($("zoom")) this.#zoom = new Zoom(element);
    addEventListener("keydown", (event) => {
      const isPlain = !event.altKey && !event.ctrlKey && !event.metaKey;
      if (event.target !== document.body || !isPlain || !(event.key in ARROWS || event.key === "Enter")) return;
      element.focus({ preventScroll: true });
      // Until now the cursor was hidden, so Enter only shows it.
      if (event.key !== "Enter") this.#onKey(event);
    });
  }

  /**
   * Draws the board. `size` is its tiling, or that of its `rectangles`.
   * @type {(size: Tiling | (number | number[])[], margin: number, ...shapes: (import("./dom.js").Child | SVGElement[])[]) => void}
   */
  draw(size, margin, ...shapes) {
    const isFirst = !this.#tiling.counts[0];
    this.#tiling = Array.isArray(size) ? rectangles(size) : size;
    const [width, height] = this.#tiling.extent.map((length) => length + 2 * margin);
    this.element.setAttribute("viewBox", `${-margin} ${-margin} ${width} ${height}`);
    fill(this.#content, ...shapes);
    this.#zoom?.fit(1 / width);
    this.moveTo(isFirst ? /** @type {Cell} */ (this.#tiling.counts.map((count) => count >> 1)) : this.cursor);
  }

  /** @param {Cell} cell */
  moveTo(cell) {
    this.cursor = this.#tiling.clamped(cell);
    const box = this.#tiling.box(this.cursor);
    ["x", "y", "width", "height"].forEach((name, place) => this.#frame.setAttribute(name, box[place]));
    const [x, y] = [box[0] + box[2] / 2, box[1] + box[3] / 2];
    this.#crosshair.setAttribute("d", `M0 ${y}H${this.#tiling.extent[0]}M${x} 0V${this.#tiling.extent[1]}`);
  }

  /** @param {PointerEvent} event */
  #onDown(event) {
    const cell = this.#tiling.cellAt(...this.#pointOf(event));
    const isFinger = event.pointerType === "touch";
    this.#onClick = isFinger ? "tap" : "press";
    if (!cell || event.button !== 0 || !event.isPrimary || !this.handlers.drag) return;
    if (isFinger && !this.handlers.grabs?.(cell)) return;
    this.#onClick = "nothing";
    this.element.setPointerCapture(event.pointerId);
    this.moveTo(cell);
    this.#press(true);
  }

  /** A finger that scrolls makes no click. @param {MouseEvent} event */
  #onClicked(event) {
    const cell = this.#tiling.cellAt(...this.#pointOf(event));
    if (!cell || this.#onClick === "nothing") return;
    const isConfirmed = this.element.classList.contains("aimed") && same(cell, this.cursor);
    const pixels = Math.min(...this.#tiling.box(cell).slice(2)) * this.element.getScreenCTM().a;
    this.moveTo(cell);
    if (this.#onClick === "press" || isConfirmed || pixels >= FINGER) return this.#press(false);
    this.#aim(true);
  }

  /** Shows or withdraws the request for a second tap. @param {boolean} isAimed */
  #aim(isAimed) {
    this.element.classList.toggle("aimed", isAimed);
    $("main").classList.toggle("aiming", isAimed);
  }

  /** @param {MouseEvent} event @returns {[number, number]} */
  #pointOf(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.element.getScreenCTM().inverse());
    return [x, y];
  }

  /** @param {boolean} isHeld */
  #press(isHeld) {
    this.#isHeld = true;
    this.#aim(false);
    this.handlers.press(this.cursor);
    if (!isHeld) this.#release();
  }

  #release() {
    if (this.#isHeld) this.handlers.release?.();
    this.#isHeld = false;
  }

  /** @param {Cell} cell */
  #stepTo(cell) {
    const from = this.cursor;
    this.moveTo(cell);
    if (this.#isHeld && !same(from, this.cursor)) this.handlers.drag(this.cursor, from);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const next = this.#tiling.byKey(this.cursor, event.key);
    if (next) {
      if (event.shiftKey && this.handlers.drag && !this.#isHeld) this.#press(true);
      this.#stepTo(next);
    } else if (event.key === "Enter" || event.key === " ") this.#press(false);
    else return;
    event.preventDefault();
    this.#zoom?.reveal(this.#frame);
    speak(this.handlers.describe(this.cursor));
  }
}
