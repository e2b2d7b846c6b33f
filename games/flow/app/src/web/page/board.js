// Drawing a puzzle and its paths.

import { svg } from "/shared/dom.js";
import { caption, range, ruled, squares } from "/shared/grid.js";
import { shadesOf } from "./colours.js";
import { RADIUS, centre, tiling, warp } from "./tiling.js";

/** @typedef {import("/shared/grid.js").Cell} Cell */
/** @typedef {import("./sketch.js").Puzzle} Puzzle */

/** How far a path that warps sticks out of the board. */
const OVERHANG = 0.45;

/** @type {(point: number[], way: number[], distance: number) => number[]} */
const moved = ([x, y], [dx, dy], distance) => [x + dx * distance, y + dy * distance];

/** The outlines of some cells. @type {(puzzle: Puzzle, cells: Cell[]) => string} */
function outlines(puzzle, cells) {
  if (puzzle.topology !== "hexes") return squares(cells);
  const [side, half] = [RADIUS.toFixed(4), (RADIUS / 2).toFixed(4)];
  const hexagon = `m-${side} 0l${half}-.5h${side}l${half} .5l-${half} .5h-${side}z`;
  return cells.map((cell) => `M${centre(puzzle, cell)}${hexagon}`).join("");
}

/** @type {(puzzle: Puzzle) => SVGElement[]} */
function ground(puzzle) {
  const { width, height, topology } = puzzle;
  if (topology === "hexes") {
    const cells = range(width * height).map((at) => /** @type {Cell} */ ([at % width, Math.floor(at / width)]));
    const d = outlines(puzzle, cells);
    return [svg("path", { class: "ground", d }), svg("path", { class: "ruled", d })];
  }
  // On a board with warps, the lines go on past the edges.
  const beyond = [
    ...range(width + 1).map((x) => `M${x} 0v-${OVERHANG}M${x} ${height}v${OVERHANG}`),
    ...range(height + 1).map((y) => `M0 ${y}h-${OVERHANG}M${width} ${y}h${OVERHANG}`),
  ];
  const d = ruled(width, height) + (topology === "warps" ? beyond.join("") : "");
  return [svg("rect", { class: "ground", width, height }), svg("path", { class: "ruled", d })];
}

/** @type {(puzzle: Puzzle, wall: Cell[]) => string} */
function wall(puzzle, [a, b]) {
  const [from, to] = [centre(puzzle, a), centre(puzzle, b)];
  const way = warp(puzzle, a, b) ?? [to[0] - from[0], to[1] - from[1]];
  const half = puzzle.topology === "hexes" ? RADIUS / 2 : 0.5;
  const middles = [moved(from, way, 0.5), moved(to, way, -0.5)].slice(0, warp(puzzle, a, b) ? 2 : 1);
  const along = [-way[1], way[0]];
  return middles.map((middle) => `M${moved(middle, along, half)}L${moved(middle, along, -half)}`).join("");
}

/** @type {(puzzle: Puzzle, path: Cell[]) => string} */
function pipe(puzzle, path) {
  const steps = path.map((cell, place) => {
    const [here, way] = [centre(puzzle, cell), place && warp(puzzle, path[place - 1], cell)];
    if (!way) return `${place ? "L" : "M"}${here}`;
    const reach = 0.5 + OVERHANG;
    return `L${moved(centre(puzzle, path[place - 1]), way, reach)}M${moved(here, way, -reach)}L${here}`;
  });
  return steps.join("");
}

/**
 * @typedef {object} Overlays
 * @property {Cell[]} [flaws]
 * @property {number} [hinted] The colour whose path a hint has just drawn.
 * @property {Cell} [picked] The first cell of a wall.
 */

/** @type {(grid: import("/shared/grid.js").Grid, puzzle: Puzzle, paths: Cell[][], overlays: Overlays, mayWarp: (from: Cell, to: Cell) => boolean) => void} */
export function draw(grid, puzzle, paths, { flaws = [], hinted, picked }, mayWarp) {
  const shades = shadesOf(puzzle);
  const { colours, blockers, horizontal, vertical, walls, bridges = [] } = puzzle;
  const disc = (/** @type {Cell} */ cell, /** @type {string} */ kind, /** @type {number} */ r) =>
    svg("circle", { cx: centre(puzzle, cell)[0], cy: centre(puzzle, cell)[1], r, class: kind });
  const label = (/** @type {Cell} */ cell, /** @type {string} */ mark, /** @type {boolean} */ isSmall) =>
    caption(moved(centre(puzzle, cell), [-1, -1], 0.5), mark, isSmall ? "small" : null);
  const inColour = (/** @type {number} */ colour, /** @type {SVGElement[]} */ ...shapes) =>
    svg("g", { vars: { colour: shades[colour] } }, shapes);
  const pipes = paths.map((path, colour) =>
    inColour(
      colour,
      svg("path", { class: "wash", d: outlines(puzzle, path) }),
      colour === hinted && svg("path", { class: "halo", d: pipe(puzzle, path) }),
      svg("path", { class: "pipe", d: pipe(puzzle, path) }),
    ),
  );
  // A bridge's deck covers the path that goes down, and carries the one that goes across.
  const onBridge = new Set(bridges.map(String));
  const decks = [
    svg("path", { class: "rail", d: bridges.map(([x, y]) => `M${x + 0.2} ${y + 0.05}v.9m.6 0v-.9`).join("") }),
    svg("path", { class: "ground", d: bridges.map(([x, y]) => `M${x} ${y + 0.22}h1v.56h-1z`).join("") }),
    svg("path", { class: "rail", d: bridges.map(([x, y]) => `M${x + 0.05} ${y + 0.22}h.9m0 .56h-.9`).join("") }),
  ];
  const crossings = (bridges.length ? paths : []).map((path, colour) => {
    const steps = path.slice(1).map((cell, place) => [path[place], cell]);
    const across = steps.filter(([a, b]) => a[1] === b[1] && (onBridge.has(String(a)) || onBridge.has(String(b))));
    return inColour(colour, svg("path", { class: "pipe", d: across.map((step) => pipe(puzzle, step)).join("") }));
  });
  const marks = colours.map(({ mark, ends, checkpoints }, colour) =>
    inColour(
      colour,
      ...checkpoints.flatMap((cell) => [disc(cell, "checkpoint", 0.25), label(cell, mark, true)]),
      ...ends.flatMap((cell) => [disc(cell, "end", 0.38), label(cell, mark, mark.length > 2)]),
    ),
  );
  const barriers = [
    ...walls.map((cells) => wall(puzzle, cells)),
    ...horizontal.map(([x, y]) => `M${x + 0.1} ${y + 0.12}h.8m0 .76h-.8`),
    ...vertical.map(([x, y]) => `M${x + 0.12} ${y + 0.1}v.8m.76 0v-.8`),
  ];
  const arrows = [
    ...horizontal.map(([x, y]) => `M${x + 0.25} ${y + 0.5}h.5m-.12-.12l.12 .12l-.12 .12m-.26 0l-.12-.12l.12-.12`),
    ...vertical.map(([x, y]) => `M${x + 0.5} ${y + 0.25}v.5m-.12-.12l.12 .12l.12-.12m0-.26l-.12-.12l-.12 .12`),
  ];
  grid.draw(
    tiling(puzzle, mayWarp),
    puzzle.topology === "warps" ? OVERHANG : 0.08,
    ground(puzzle),
    svg("path", { class: "solid", d: outlines(puzzle, blockers) }),
    svg("path", { class: "arrow", d: arrows.join("") }),
    pipes,
    decks,
    crossings,
    svg("path", { class: "wall", d: barriers.join("") }),
    flaws.length > 0 && svg("path", { class: "flaw", d: outlines(puzzle, flaws) }),
    picked && svg("path", { class: "picked", d: outlines(puzzle, [picked]) }),
    marks,
  );
}
