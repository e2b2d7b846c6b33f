"""Any game of two or more as a PettingZoo environment."""

import operator
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from bitply._extras import extra
from bitply._native import BatchEnv

with extra("pettingzoo", "pettingzoo", "gymnasium"):
    from gymnasium import spaces
    from pettingzoo import AECEnv


class GameEnv(AECEnv):  # type: ignore[misc]
    """An agent observes a dict with its `observation` and its `action_mask`. Rewards come at the end."""

    def __init__(self, name: str, batch: "type[BatchEnv[Any, Any]]", render_mode: str | None, /, **rules: Any) -> None:
        super().__init__()
        self.metadata = {"name": f"{name}_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f"unknown render_mode {render_mode!r}; the known ones are ansi, human")
        self.render_mode = render_mode
        self._batch = batch(1, restart="next_step", **rules)
        self.possible_agents = [f"player_{player}" for player in range(self._batch.players)]
        (cells,), (legal,) = self._batch.observe()
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, cells.shape, np.uint8), action_mask=spaces.Box(0, 1, legal.shape, np.int8)
            )
            for agent in self.possible_agents
        }
        self.action_spaces = {agent: spaces.Discrete(len(legal)) for agent in self.possible_agents}
        self._begin()

    @property
    def position(self) -> Any:
        """The game as a `Position`, as a `Player` takes it."""
        return self._batch.positions()[0]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._batch.reset(seed, game=(options or {}).get("game"))
        self._begin()

    def _begin(self) -> None:
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[self._batch.to_move[0]]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        player = self.possible_agents.index(agent)
        (cells,), (legal,) = self._batch.observe(player)
        return {"observation": cells, "action_mask": (legal & (self._batch.to_move[0] == player)).view(np.int8)}

    def step(self, action: SupportsIndex | None) -> None:
        if not self.agents:
            raise ValueError("the game is over; reset starts another")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise TypeError(f"{self.agent_selection} is to move, and needs an action")
        _, (rewards,), (has_ended,), _ = self._batch.step([operator.index(action)])
        self.rewards = dict(zip(self.agents, rewards.tolist(), strict=True))
        self._accumulate_rewards()
        if has_ended:
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self.agent_selection = self.possible_agents[self._batch.to_move[0]]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.position, end="\n\n")
        return str(self.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing but memory."""
