"""What Gymnasium's and Stable-Baselines3's environments share: their observations, and when they cut a game short."""

import math
import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bitply._extras import extra
from bitply.game2048 import BatchEnv, one_hot

with extra("gymnasium"):
    from gymnasium import spaces

# Random actions make this many illegal moves in a row with a probability below 1e-12.
MAX_ILLEGAL_MOVES = 100

Boards = NDArray[np.uint8]
Flags = NDArray[np.bool_]


def limit(name: str, most: int | None) -> float:
    if most is not None and operator.index(most) < 1:
        raise ValueError(f"{name} must be 1 or more, or None, not {most}")
    return math.inf if most is None else most


def board_space(is_one_hot: bool) -> spaces.Space[Any]:
    return spaces.Box(0, 1, (18, 4, 4), np.uint8) if is_one_hot else spaces.Box(0, 17, (4, 4), np.uint8)


def shown(boards: Boards, is_one_hot: bool) -> Boards:
    return one_hot(boards) if is_one_hot else boards


def first_game(options: dict[str, Any] | None) -> int | None:
    """Reads the options of `reset`."""
    if unknown := [key for key in options or {} if key != "game"]:
        raise ValueError(f"unknown options {unknown}; reset takes only game")
    game: int | None = (options or {}).get("game")
    return game


class Episodes:
    """A BatchEnv with each game's score and length. A game that ends or is truncated waits for `restart`."""

    def __init__(
        self, count: int, seed: int | None, threads: int, max_steps: int | None, max_illegal_moves: int | None
    ) -> None:
        self._step_limit = limit("max_episode_steps", max_steps)
        self._illegal_move_limit = limit("max_illegal_moves", max_illegal_moves)
        self.batch = BatchEnv(count, seed, threads, restart="next_step")
        self.boards, self.legal = self.batch.observe()
        self.scores, self.steps, self._illegal_moves = np.zeros((3, count), np.int64)
        self._row_starts = 4 * np.arange(count)

    def reset(self, seed: int | None, game: int | None) -> None:
        self.boards, self.legal = self.batch.reset(seed, game=game)
        self.forget(slice(None))

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], Flags, Flags]:
        """Gives the rewards, and which games terminated and which were truncated."""
        self.boards, rewards, terminated, legal = self.batch.step(actions)
        was_legal = self.legal.take(self._row_starts + np.asarray(actions, np.intp))
        self.legal = legal
        self._illegal_moves += 1
        self._illegal_moves *= ~was_legal
        self.steps += 1
        self.scores += rewards.astype(np.int64)
        truncated = (self._illegal_moves >= self._illegal_move_limit) | (self.steps >= self._step_limit)
        return rewards, terminated, truncated

    def restart(self, rows: NDArray[np.intp]) -> None:
        if len(rows):
            self.boards, self.legal = self.batch.reset(rows=rows)
        self.forget(rows)

    def forget(self, rows: NDArray[np.intp] | slice) -> None:
        self.scores[rows] = self.steps[rows] = self._illegal_moves[rows] = 0
