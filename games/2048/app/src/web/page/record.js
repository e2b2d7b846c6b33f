// The moves of recent games, for their records. They are kept apart from the undo list, whose every step would repeat them.

import { ask, Refusal } from "/shared/api.js";
import { counted } from "/shared/dom.js";
import { store, stored } from "/shared/history.js";

/** @typedef {{board: string, seed: number, turn: number}} Moment */
/** @typedef {Moment & {line: string}} Log A game's moves from that moment on. */

const MOST_GAMES = 10;

/** The latest last. @type {Log[]} */
let logs = stored("logs") ?? [];

/** The log that goes as far as this moment of its game, or else a new one. @type {(moment: Moment) => Log} */
function logUpTo({ board, seed, turn }) {
  const log = logs.find((log) => log.seed === seed && log.turn < turn && turn <= log.turn + log.line.length);
  return log ? { ...log, line: log.line.slice(0, turn - log.turn) } : { board, seed, turn, line: "" };
}

/** @type {(before: Moment, move: string) => void} */
export function noteMove(before, move) {
  const log = logUpTo(before);
  log.line += move[0].toUpperCase();
  logs = [...logs.filter(({ seed }) => seed !== log.seed), log].slice(-MOST_GAMES);
  store("logs", () => logs);
}

/** The record of the game up to now. @type {(now: Moment) => Promise<{text: string, words: string}>} */
export async function recordOf(now) {
  const log = logUpTo(now);
  // Kept work may be another branch of the same game, which the log does not lead to.
  const replayed = await ask("record", log);
  if (!log.line || replayed.board !== now.board)
    throw new Refusal(now.turn ? "the moves of this game are no longer known" : "this game has no move yet");
  return { text: replayed.record, words: `${log.turn ? "the last " : ""}${counted(log.line.length, "move")}` };
}
