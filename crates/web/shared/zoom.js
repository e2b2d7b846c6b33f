// Zooming a board whose cells are small. It then scrolls inside the space that it had.

import { $, fill, html, shortcuts } from "./dom.js";

/** A board with larger cells, in pixels, is not offered zoom, and none is zoomed far past the second. */
const SMALL_CELL = 26;
const LARGE_CELL = 44;
const STEP = 1.6;

export class Zoom {
  #factor = 1;
  #cellShare = 1;
  #pane = html("div", { class: "pane" });
  #in = html("button", { "aria-label": "Zoom in", onclick: () => this.#scale(STEP) }, "+");
  #out = html("button", { "aria-label": "Zoom out", onclick: () => this.#scale(1 / STEP) }, "−");

  /** Its buttons go in `#zoom`. @param {SVGSVGElement} board */
  constructor(board) {
    this.board = board;
    board.before(this.#pane);
    this.#pane.append(board);
    fill($("zoom"), this.#out, this.#in);
    const [zoomIn, zoomOut] = [() => this.#in.click(), () => this.#out.click()];
    shortcuts({ "+": zoomIn, "=": zoomIn, "-": zoomOut });
    new ResizeObserver(() => this.#offer()).observe(board);
    let width = innerWidth;
    // A phone's height changes with its address bar, which must not undo the zoom.
    addEventListener("resize", () => width !== (width = innerWidth) && this.#scale(0));
  }

  /** Takes a cell's side as a share of the board's width. Another board starts unzoomed. @param {number} cellShare */
  fit(cellShare) {
    if (cellShare === this.#cellShare) return;
    this.#cellShare = cellShare;
    this.#scale(0);
  }

  /** Scrolls so that a part of the board is in view. @param {Element} part */
  reveal(part) {
    if (this.#factor > 1) part.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #offer() {
    const { width, height } = this.board.getBoundingClientRect();
    const box = this.board.viewBox.baseVal;
    const cell = this.#cellShare * (box?.height ? Math.min(width, (height * box.width) / box.height) : width);
    $("zoom").hidden = this.#factor === 1 && (cell >= SMALL_CELL || !cell);
    this.#in.disabled = $("zoom").hidden || cell >= LARGE_CELL;
    this.#out.disabled = this.#factor === 1;
  }

  /** The middle of the view stays where it is. @param {number} step */
  #scale(step) {
    const [pane, before] = [this.#pane, this.#factor];
    this.#factor = before * step < 1.01 ? 1 : before * step;
    if (before === 1 && this.#factor > 1) {
      const { width, height } = this.board.getBoundingClientRect();
      pane.style.setProperty("--width", `${width}px`);
      pane.style.setProperty("--height", `${height}px`);
      pane.classList.add("zoomed");
    }
    const middle = [pane.scrollLeft + pane.clientWidth / 2, pane.scrollTop + pane.clientHeight / 2];
    pane.style.setProperty("--zoom", this.#factor);
    pane.classList.toggle("zoomed", this.#factor > 1);
    const ratio = this.#factor / before;
    pane.scrollTo(middle[0] * ratio - pane.clientWidth / 2, middle[1] * ratio - pane.clientHeight / 2);
    this.#offer();
  }
}
