"""2048 for Stable-Baselines3."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bitply._extras import extra

with extra("sb3", "stable_baselines3", "sb3_contrib"):
    from stable_baselines3.common import vec_env
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from gymnasium import spaces

from bitply.game2048._episodes import MAX_ILLEGAL_MOVES, Boards, Episodes, board_space, first_game, shown
from bitply.game2048._picture import picture

__all__ = ["VecEnv"]


class VecEnv(vec_env.VecEnv):
    """n games on one BatchEnv. It has action masks, and reports each finished game as a `Monitor` does."""

    def __init__(
        self,
        n: int,
        seed: int | None = None,
        threads: int = 1,
        *,
        one_hot: bool = False,
        max_episode_steps: int | None = None,
        max_illegal_moves: int | None = MAX_ILLEGAL_MOVES,
    ) -> None:
        self._episodes = Episodes(n, seed, threads, max_episode_steps, max_illegal_moves)
        self._is_one_hot, self._began = one_hot, time.monotonic()
        self._actions: NDArray[Any] = np.zeros(n, np.uint8)
        self.render_mode = "rgb_array"
        super().__init__(n, board_space(one_hot), spaces.Discrete(4))

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal in each game."""
        return self._episodes.legal.copy()

    def reset(self) -> Boards:
        self._episodes.reset(self._seeds[0], first_game(self._options[0]))
        self._reset_seeds()
        self._reset_options()
        return shown(self._episodes.boards, self._is_one_hot)

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        episodes = self._episodes
        rewards, terminated, truncated = episodes.step(self._actions)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        ended = np.flatnonzero(dones := terminated | truncated)
        for row in ended:
            seconds = time.monotonic() - self._began
            infos[row] = {
                "terminal_observation": shown(episodes.boards[row], self._is_one_hot),
                "TimeLimit.truncated": not terminated[row],
                "episode": {"r": float(episodes.scores[row]), "l": int(episodes.steps[row]), "t": seconds},
            }
        episodes.restart(ended)
        return shown(episodes.boards, self._is_one_hot), rewards, dones, infos

    def get_images(self) -> Sequence[NDArray[np.uint8]]:
        return [picture(board) for board in self._episodes.batch.observe()[0]]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"cannot set {attr_name}: the games are rows of one batch, and no objects")

    def env_method(self, method_name: str, *_: Any, indices: VecEnvIndices = None, **__: Any) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"the games have no method {method_name}, only action_masks")
        return list(self._episodes.legal[list(self._get_indices(indices))])

    def env_is_wrapped(self, wrapper_class: type[Any], indices: VecEnvIndices = None) -> list[bool]:
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def close(self) -> None:
        """It holds nothing but memory."""
