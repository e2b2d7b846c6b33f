// A game as a main line and variations. Each line is whole, from the first move.

/**
 * @typedef {object} Line
 * @property {string[]} moves
 * @property {number[]} times
 * @property {{after: number}[]} [setups] Setup stones and passes, each after so many moves.
 * @property {{after: number}[]} [annotations] The nodes of an opened SGF file that have more than a move.
 * @property {([string, string] | null)[]} [movers] The colour and player of each move that was made on this page.
 * @property {string[] | null} [names] Those of an opened record, as is the result.
 * @property {string | null} [result]
 */
/**
 * @typedef {object} Tree What a game has beside the line on the board.
 * @property {string} rule
 * @property {string} size
 * @property {object[]} [properties] The table that the lines' annotations refer to.
 * @property {Line[]} [others] The other lines, in their order.
 * @property {number} [place] Where this line comes among them. The main line is first.
 * @property {boolean} [isRecord] The main line is a file's, so even a move after its end starts a variation.
 * @property {number} shown How many of the moves are on the board.
 * @property {boolean} isPaused
 */
/** @typedef {Line & Tree} Game */

/** With every key, so that none is left over from the line that it replaces. @type {(line: Line) => Line} */
const whole = ({ moves, times, setups = [], annotations = [], movers = [], names = null, result = null }) => ({
  moves,
  times,
  setups,
  annotations,
  movers,
  names,
  result,
});

/** @type {(game: Game) => Line[]} */
export const linesOf = (game) => (game.others ?? []).toSpliced(game.place ?? 0, 0, game).map(whole);

/** A game of these lines, with one on the board. @type {(lines: Line[], place: number, shown: number) => Partial<Game>} */
export const following = (lines, place, shown) => ({
  ...whole(lines[place]),
  others: lines.toSpliced(place, 1),
  place,
  shown,
});

/** How many first moves two lists share. @type {(a: string[], b: string[]) => number} */
export function shared(a, b) {
  const first = a.findIndex((move, ply) => move !== b[ply]);
  return first < 0 ? a.length : first;
}

/** A line of the moves that are shown, and then these. @type {(game: Game, moves: string[], time?: number, mover?: [string, string]) => Line} */
function continued(game, moves, time = 0, mover = null) {
  const [line, { shown }] = [whole(game), game];
  const all = [...line.moves.slice(0, shown), ...moves];
  return {
    moves: all,
    times: [...line.times.slice(0, shown), ...moves.map(() => time)],
    setups: line.setups.filter((setup) => setup.after <= shown),
    annotations: line.annotations.filter((annotation) => annotation.after <= shown),
    movers: all.map((_, ply) => (ply < shown ? (line.movers[ply] ?? null) : mover)),
  };
}

/** The game with a new variation that ends at the move that is shown. @type {(game: Game) => Partial<Game>} */
export const branched = (game) => following([...linesOf(game), continued(game, [])], linesOf(game).length, game.shown);

/**
 * The game after more moves from those that are shown. No line loses a move.
 * @type {(game: Game, moves: string[], time?: number, mover?: [string, string]) => Partial<Game>}
 */
export function after(game, moves, time, mover) {
  const [lines, { shown, place = 0 }] = [linesOf(game), game];
  const longer = continued(game, moves, time, mover);
  const { length } = longer.moves;
  const isFixed = place === 0 && (game.isRecord || game.names || game.result);
  if (shown === game.moves.length && !isFixed) return following(lines.with(place, longer), place, length);
  const known = [place, ...lines.keys()].find((other) => shared(longer.moves, lines[other].moves) === length);
  return following(known === undefined ? [...lines, longer] : lines, known ?? lines.length, length);
}
