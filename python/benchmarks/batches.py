"""Times batched steps and searches on one thread, beside OpenSpiel and mctx."""

import argparse
import os
import random
from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import numpy as np
from speed import quickest

from bitply import Policy, game2048, gomoku, knights

GAMES = 1024
Method = Literal["puct", "gumbel"]


def steps_a_second(make: Callable[[], Any], turns: int = 300) -> float:
    """Random legal actions, drawn beforehand. Each step returns new arrays, with the masks."""
    env, draws, actions = make(), np.random.default_rng(0), []
    legal = env.reset(1)[1]
    for _ in range(turns):
        actions.append((legal * draws.uniform(1, 2, legal.shape)).argmax(axis=1))
        legal = env.step(actions[-1])[3]

    def work() -> None:
        env.reset(1)
        for turn in actions:
            env.step(turn)

    return turns * len(env) / quickest(work)


def open_spiel_steps(observes: bool) -> float:
    """Its moves are drawn beforehand too."""
    import pyspiel

    game, games = pyspiel.load_game("gomoku", {"size": 15}), []
    for _ in range(100):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        games.append(state.history())

    def work() -> None:
        for actions in games:
            state = game.new_initial_state()
            for action in actions:
                state.legal_actions_mask()
                if observes:
                    state.observation_tensor()
                state.apply_action(action)
                state.is_terminal()

    return sum(map(len, games)) / quickest(work)


def outputs(size: int) -> tuple[Any, Any]:
    """What the free evaluator always returns."""
    draws = np.random.default_rng(0)
    return draws.normal(size=(GAMES, size * size)).astype(np.float32), draws.uniform(-1, 1, GAMES).astype(
        np.float32
    ) / 4


def simulations_a_second(method: Method, size: int, simulations: int) -> float:
    answer = outputs(size)
    search = gomoku.Search(lambda *_: answer, simulations, method=method, noise=1 if method == "gumbel" else 0.25)
    return GAMES * simulations / quickest(partial(search.run, gomoku.BatchEnv(GAMES, size=size)), 5)


def mctx_simulations(method: Method, size: int, simulations: int) -> float:
    """Under `jit`, with the same outputs, and with no rules to play or observations to write."""
    import jax
    import mctx

    logits, values = map(jax.numpy.asarray, outputs(size))
    zeros = jax.numpy.zeros(GAMES)
    leaf = mctx.RecurrentFnOutput(reward=zeros, discount=zeros - 1, prior_logits=logits, value=values)
    root = mctx.RootFnOutput(prior_logits=logits, value=values, embedding=zeros)
    policy = mctx.gumbel_muzero_policy if method == "gumbel" else mctx.muzero_policy
    search = jax.jit(lambda key: policy((), key, root, lambda *given: (leaf, given[-1]), simulations).action_weights)
    search(key := jax.random.PRNGKey(0)).block_until_ready()
    return GAMES * simulations / quickest(lambda: search(key).block_until_ready(), 2)


def afterstates_over_step() -> float:
    env, actions = game2048.BatchEnv(8192, seed=1), np.random.default_rng(0).integers(4, size=(100, 8192), dtype="u1")
    boards = [env.step(turn)[0] for turn in actions][-1]
    step = quickest(lambda: all(env.step(turn) for turn in actions))
    return quickest(lambda: all(game2048.afterstates(boards) for _ in actions)) / step


def policy_moves_a_second(batch: int | None) -> float:
    policy = Policy((lambda _, legal: legal.argmax(1)) if batch else lambda it: it.legal_moves()[0], batch=batch)
    work = partial(game2048.run, policy, 4000)
    return int(work()[0]["moves"].sum()) / quickest(work, 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--open-spiel", action="store_true", help="also time OpenSpiel, which must be installed")
    parser.add_argument("--mctx", action="store_true", help="also time mctx, which must be installed")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    for rule in ("renju", "freestyle"):
        ours = steps_a_second(partial(gomoku.BatchEnv, GAMES, size=15, rule=rule))
        print(f"{rule} 15x15: {ours / 1e6:.2f} million steps/s")
    for what, observes in [("masks", False), ("masks and observations", True)] if arguments.open_spiel else []:
        theirs = open_spiel_steps(observes)
        print(f"OpenSpiel with {what}: {theirs / 1e6:.3f} million steps/s; we have {ours / theirs:.0f}x that")
    print(f"Knights: {steps_a_second(partial(knights.BatchEnv, GAMES)) / 1e6:.2f} million steps/s")
    print(f"afterstates: {afterstates_over_step():.2f} times a step")
    for batch in (None, GAMES):
        print(f"2048 run, batch={batch}: {policy_moves_a_second(batch) / 1e6:.2f} million moves/s")
    methods: list[Method] = ["puct", "gumbel"]
    for method in methods:
        for size, simulations in [(9, 32), (15, 64), (15, 800)]:
            ours = simulations_a_second(method, size, simulations)
            line = f"{method} {size}x{size}, {simulations} simulations: {ours / 1e6:.2f} million/s"
            if arguments.mctx and simulations < 100:
                theirs = mctx_simulations(method, size, simulations)
                line += f", {ours / theirs:.0f}x mctx's {theirs / 1e6:.3f}"
            print(line, flush=True)


if __name__ == "__main__":
    main()
