"""2048 for Gymnasium. Importing this module registers `bitply/2048-v0`, and `ID` has Gymnasium import it."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from bitply._extras import extra
from bitply.game2048 import DIRECTIONS, Board, Position
from bitply.game2048._episodes import MAX_ILLEGAL_MOVES, Episodes, board_space, first_game, limit, shown
from bitply.game2048._picture import picture

with extra("gymnasium"):
    import gymnasium
    from gymnasium import spaces
    from gymnasium.vector import AutoresetMode
    from gymnasium.vector.utils import batch_space

if TYPE_CHECKING:
    from bitply.game2048._window import Window

__all__ = ["ID", "Env", "VectorEnv"]

_NAME = "bitply/2048-v0"
ID = f"{__name__}:{_NAME}"

_Boards = NDArray[np.uint8]
_Info = dict[str, Any]
_METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array", "human"], "render_fps": 10}


def _seed_of_games(seed: int | None, random: np.random.Generator) -> int:
    return int(random.integers(2**63)) if seed is None else seed % 2**64


class _Renderer:
    def __init__(self, mode: str | None) -> None:
        if mode is not None and mode not in _METADATA["render_modes"]:
            raise ValueError(f"unknown render_mode {mode!r}; the known ones are ansi, rgb_array, human")
        self._mode = mode
        self._window: Window | None = None

    def frame(self, exponents: _Boards, score: int) -> str | NDArray[np.uint8] | None:
        if self._mode == "ansi":
            return f"{Position.from_exponents(exponents)}\nscore {score}\n"
        return picture(exponents) if self._mode == "rgb_array" else None

    def show(self, exponents: _Boards, score: int, frames_a_second: float) -> None:
        if self._mode == "human":
            from bitply.game2048._window import Window

            self._window = self._window or Window()
            # A window whose events are not taken looks hung.
            self._window.pressed()
            self._window.show(exponents, score, "", frames_a_second)

    def close(self) -> None:
        if self._window:
            self._window.close()
        self._window = None


class Env(gymnasium.Env[_Boards, np.int64]):
    """One game. `info` has `action_mask` and `score`. `max_illegal_moves` in a row truncate it."""

    metadata = _METADATA

    def __init__(
        self, render_mode: str | None = None, max_illegal_moves: int | None = MAX_ILLEGAL_MOVES, one_hot: bool = False
    ) -> None:
        self._renderer = _Renderer(render_mode)
        self.render_mode = render_mode
        self._is_one_hot = one_hot
        self.observation_space = board_space(one_hot)
        self.action_space = spaces.Discrete(4)
        self._board = Board(seed=0)
        self._seed: int | None = None
        self._next_game = 0
        self._illegal_move_limit = limit("max_illegal_moves", max_illegal_moves)
        self._illegal_moves = 0

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal, as sb3-contrib asks for them."""
        legal = self._board.legal_moves()
        return np.array([direction in legal for direction in DIRECTIONS])

    def _observe(self) -> tuple[_Boards, _Info]:
        exponents = self._board.exponents()
        self._renderer.show(exponents, self._board.score, self.metadata["render_fps"])
        info = {"action_mask": self.action_masks().astype(np.int8), "score": self._board.score}
        return shown(exponents, self._is_one_hot), info

    def reset(self, *, seed: int | None = None, options: _Info | None = None) -> tuple[_Boards, _Info]:
        game = first_game(options)
        super().reset(seed=seed)
        if seed is not None or self._seed is None:
            self._seed, self._next_game = _seed_of_games(seed, self.np_random), 0
        game = self._next_game if game is None else game
        self._board, self._next_game = Board(seed=self._seed, game=game), game + 1
        self._illegal_moves = 0
        return self._observe()

    def step(self, action: SupportsIndex) -> tuple[_Boards, float, bool, bool, _Info]:
        before = self._board.score
        has_moved = self._board.make_move(operator.index(action))
        self._illegal_moves = 0 if has_moved else self._illegal_moves + 1
        terminated = not self._board.can_move()
        truncated = not terminated and self._illegal_moves >= self._illegal_move_limit
        exponents, info = self._observe()
        return exponents, float(self._board.score - before), terminated, truncated, info

    def render(self) -> Any:
        return self._renderer.frame(self._board.exponents(), self._board.score)

    def close(self) -> None:
        self._renderer.close()


class VectorEnv(gymnasium.vector.VectorEnv[_Boards, NDArray[Any], NDArray[Any]]):
    """Many games on one BatchEnv. The step after a game's last ignores its action, and starts a new game."""

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        threads: int = 1,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        max_illegal_moves: int | None = MAX_ILLEGAL_MOVES,
        one_hot: bool = False,
    ) -> None:
        self._renderer = _Renderer(render_mode)
        self.render_mode = render_mode
        self._episodes = Episodes(num_envs, None, threads, max_episode_steps, max_illegal_moves)
        self._is_one_hot, self._is_seeded = one_hot, False
        self.num_envs = num_envs
        self.single_observation_space = board_space(one_hot)
        self.single_action_space = spaces.Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        # The rows whose games the last step ended, and those that it only truncated.
        self._ended = self._cut_short = np.zeros(0, np.intp)

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal in each game."""
        return self._episodes.legal.copy()

    def _observe(self) -> tuple[_Boards, _Info]:
        boards, scores = self._episodes.boards, self._episodes.scores
        self._renderer.show(boards[0], int(scores[0]), self.metadata["render_fps"])
        info: _Info = {"action_mask": self.action_masks().view(np.int8), "score": scores.copy()}
        return shown(boards, self._is_one_hot), info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}

    def reset(self, *, seed: int | None = None, options: _Info | None = None) -> tuple[_Boards, _Info]:
        if options and "reset_mask" in options:
            raise ValueError("reset_mask is not supported: the games restart by themselves")
        game = first_game(options)
        if isinstance(seed, list | tuple):
            raise TypeError('for a list of seeds, give make_vec vectorization_mode="sync"')
        seed = None if seed is None else operator.index(seed)
        super().reset(seed=seed)
        self._episodes.reset(None if seed is None and self._is_seeded else _seed_of_games(seed, self.np_random), game)
        self._is_seeded = True
        self._ended = self._cut_short = np.zeros(0, np.intp)
        return self._observe()

    def step(self, actions: NDArray[Any]) -> tuple[_Boards, NDArray[Any], NDArray[Any], NDArray[Any], _Info]:
        rewards, terminated, truncated = self._episodes.step(actions)
        # The batch has restarted the games that had no move left.
        self._episodes.restart(self._cut_short)
        self._episodes.forget(self._ended)
        rewards[self._ended] = terminated[self._ended] = truncated[self._ended] = False
        self._ended = np.flatnonzero(terminated | truncated)
        self._cut_short = self._ended[~terminated[self._ended]]
        boards, info = self._observe()
        return boards, rewards, terminated, truncated, info

    def render(self) -> Any:
        if self.render_mode in (None, "human"):
            return None
        return tuple(map(self._renderer.frame, self._episodes.batch.observe()[0], self._episodes.scores.tolist()))

    def close_extras(self, **kwargs: Any) -> None:
        self._renderer.close()


gymnasium.register(_NAME, entry_point=f"{__name__}:Env", vector_entry_point=f"{__name__}:VectorEnv")
