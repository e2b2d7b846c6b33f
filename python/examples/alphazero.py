"""AlphaZero on small Gomoku: self-play by Gumbel search, training, and a match against plain MCTS."""

import argparse
import os
import time
from collections import deque
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from bitply import gomoku

CHANNELS, BLOCKS = 32, 2
GAMES_AT_ONCE, MINIBATCH = 128, 128
# The newest positions that are kept, and how often each is trained on.
REPLAY, REUSE = 30_000, 4
LEARNING_RATE = 3e-3
# The game's result and the search's value each make half of the value's target.
RESULT_SHARE = 0.5
# A later loss is a smaller one, or the side that is behind would never learn to defend.
DISCOUNT = 0.97
# Without random first moves, the network would learn one opening by heart.
RANDOM_MOVES, RANDOM_CHANCE = 8, 0.6

Sample = tuple[NDArray[np.uint8], NDArray[np.float32], float]


class Network(nn.Module):
    """A residual tower, with a logit for each point and a value for the player to move."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = self._layer(3, 5)
        self.blocks = nn.ModuleList(nn.Sequential(self._layer(), nn.ReLU(), self._layer()) for _ in range(BLOCKS))
        self.policy = nn.Conv2d(CHANNELS, 1, 1)
        self.value = nn.Sequential(nn.Linear(2 * CHANNELS, CHANNELS), nn.ReLU(), nn.Linear(CHANNELS, 1), nn.Tanh())

    @staticmethod
    def _layer(inputs: int = CHANNELS, side: int = 3) -> nn.Module:
        return nn.Sequential(nn.Conv2d(inputs, CHANNELS, side, padding="same", bias=False), nn.BatchNorm2d(CHANNELS))

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        planes = self.stem(observations.float().contiguous(memory_format=torch.channels_last)).relu()
        for block in self.blocks:
            planes = (planes + block(planes)).relu()
        pooled = torch.cat([planes.mean((2, 3)), planes.amax((2, 3))], dim=1)
        return self.policy(planes).flatten(1), self.value(pooled).flatten()

    def evaluate(self, observations: NDArray[np.uint8], _legal: NDArray[np.bool_]) -> tuple[Any, Any]:
        """What `Search` calls, once for each batch of leaves."""
        with torch.inference_mode():
            logits, values = self.eval()(torch.from_numpy(observations).to(self.policy.weight.device))
        return logits.cpu(), values.cpu()


def train(network: Network, optimiser: torch.optim.Optimizer, samples: list[Sample], symmetry: int) -> float:
    """One step, on the samples turned or mirrored."""
    device = network.policy.weight.device
    boards, policies, values = (torch.from_numpy(np.array(column)).to(device) for column in zip(*samples, strict=True))
    planes = torch.cat([boards.float(), policies.view_as(boards[:, :1])], dim=1).rot90(symmetry % 4, (2, 3))
    planes = planes.flip(3) if symmetry >= 4 else planes
    logits, estimates = network.train()(planes[:, :3])
    is_taken = planes[:, :2].sum(1).flatten(1) > 0
    loss = nn.functional.cross_entropy(logits.masked_fill(is_taken, -1e4), planes[:, 3].flatten(1))
    loss = loss + nn.functional.mse_loss(estimates, values.float())
    optimiser.zero_grad()
    torch.autograd.backward(loss)
    optimiser.step()
    return loss.item()


def learn(network: Network, size: int, simulations: int, seconds: float, seed: int) -> None:
    env, random = gomoku.BatchEnv(GAMES_AT_ONCE, size=size, seed=seed), np.random.default_rng(seed)
    search = gomoku.Search(network.evaluate, simulations, method="gumbel", noise=1, seed=seed)
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE)
    replay: deque[Sample] = deque(maxlen=REPLAY)
    unfinished: list[list[tuple[Sample, int]]] = [[] for _ in range(GAMES_AT_ONCE)]
    observations, legal = env.reset()
    games, loss, reported, started = 0, np.nan, 0.0, time.monotonic()
    while (elapsed := time.monotonic() - started) < seconds:
        found, movers, before = search.run(env), env.to_move, observations
        is_random = (before[:, :2].sum((1, 2, 3)) < RANDOM_MOVES) & (random.random(len(env)) < RANDOM_CHANCE)
        any_moves = (legal * random.uniform(1, 2, legal.shape)).argmax(axis=1)
        observations, rewards, ends, legal = env.step(np.where(is_random, any_moves, found.actions))
        for row, game in enumerate(unfinished):
            # The root's own value is a mean that includes the bad moves that were tried.
            value = found.action_values[row, found.actions[row]]
            game.append(((before[row].copy(), found.policy[row].copy(), value), movers[row]))
            if is_random[row]:
                # The result says nothing of the positions before a random move.
                replay.extend(sample for sample, _ in game)
                game.clear()
            if ends[row]:
                for plies, ((board, policy, value), mover) in enumerate(reversed(game)):
                    result = rewards[row, mover] * DISCOUNT**plies
                    replay.append((board, policy, value + RESULT_SHARE * (result - value)))
                game.clear()
                games += 1
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(1, 2 * (1 - elapsed / seconds))
        for _ in range(REUSE * GAMES_AT_ONCE // MINIBATCH if len(replay) >= MINIBATCH else 0):
            samples = [replay[place] for place in random.integers(len(replay), size=MINIBATCH)]
            loss = train(network, optimiser, samples, int(random.integers(8)))
        if elapsed > reported + 30:
            reported = elapsed
            print(f"{elapsed:.0f} s: {games} games, loss {loss:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--size", type=int, default=9, help="the board's side")
    parser.add_argument("--seconds", type=float, default=600, help="of self-play and training")
    parser.add_argument("--simulations", type=int, default=24, help="for each move of self-play")
    parser.add_argument("--match-simulations", type=int, default=400, help="for each move of the match")
    parser.add_argument("--opponent", default="mcts:sims=2000", help="a player of Gomoku")
    parser.add_argument("--games", type=int, default=200, help="of the match")
    parser.add_argument("--seed", type=int, default=0, help="of the first weights and the games")
    parser.add_argument("--threads", type=int, default=1, help="PyTorch's")
    parser.add_argument("--device", default="cpu", help="PyTorch's")
    parser.add_argument("--out", metavar="FILE", help="a new file for the weights, also after Ctrl-C")
    given = parser.parse_args()
    torch.set_num_threads(given.threads)
    torch.manual_seed(given.seed)
    network = Network().to(given.device)
    with open(given.out, "xb") if given.out else open(os.devnull, "wb") as file:
        try:
            learn(network, given.size, given.simulations, given.seconds, given.seed)
        finally:
            torch.save(network.state_dict(), file)
    search = gomoku.Search(network.evaluate, given.match_simulations)
    score = gomoku.match([search, given.opponent], given.games, size=given.size, seed=given.seed)
    print(f"against {given.opponent}: {score['wins']} wins, {score['draws']} draws, {score['losses']} losses")


if __name__ == "__main__":
    main()
