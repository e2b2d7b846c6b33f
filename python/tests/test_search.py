import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from bitply import game2048, gomoku, knights


def network(players):
    """A fixed random function of the observation."""

    def evaluate(observations, legal):
        flat = observations.reshape(len(legal), -1).astype(float)
        outputs = np.sin(flat @ np.random.default_rng(0).normal(size=(flat.shape[1], legal.shape[1] + players)))
        values = outputs[:, -players:].astype(np.float32)
        return 2 * outputs[:, :-players].astype(np.float32), values[:, 0] if players < 3 else values

    return evaluate


def free(_, legal):
    return np.zeros(legal.shape), np.zeros(len(legal))


def softmax(logits):
    odds = np.exp(logits - logits.max())
    return odds / odds.sum()


class Node:
    """The reference: a dense tree, straight from the two papers."""

    def __init__(self, game, position):
        self.game, self.position = game, position
        colours = ["black", "white"] if game is gomoku else ["red", "green", "blue"]
        if position.is_over():
            scores = [position.winner == it for it in colours] if game is gomoku else position.scores
            self.values = np.sign(np.subtract.outer(*[np.array(scores, int)] * 2)).sum(axis=1) / (len(colours) - 1)
            return
        observations, legal = game.observe([position])
        (logits,), (values,) = network(len(colours))(observations, legal)
        self.mover, self.actions = colours.index(position.to_move), np.flatnonzero(legal)
        self.values = np.roll([values, -values] if game is gomoku else values, self.mover).astype(float)
        self.logits = logits[self.actions].astype(float)
        self.visits, self.totals, self.children = np.zeros(len(self.actions)), np.zeros(len(self.actions)), {}

    def mean(self):
        return (self.values[self.mover] + self.totals.sum()) / (1 + self.visits.sum())

    def completed(self, untried):
        return np.where(self.visits > 0, self.totals / np.maximum(self.visits, 1), untried)

    def improved(self):
        tried, count = softmax(self.logits) * (self.visits > 0), self.visits.sum()
        weighted = tried @ self.completed(0) / tried.sum() if count else 0
        mixed = (self.values[self.mover] + count * weighted) / (1 + count)
        values = self.completed(mixed)
        low, high = min(values.min(), mixed), max(values.max(), mixed)
        return self.logits + 0.1 * (50 + self.visits.max()) * (values - low) / max(high - low, 1e-8)

    def select(self, method):
        if method == "gumbel":
            return np.argmax(softmax(self.improved()) - self.visits / (1 + self.visits.sum()))
        bonus = 1.25 * softmax(self.logits) * math.sqrt(1 + self.visits.sum()) / (1 + self.visits)
        return np.argmax(self.completed(self.mean()) + bonus)

    def simulate(self, method, place=None):
        if self.position.is_over():
            return self.values
        place = self.select(method) if place is None else place
        if place in self.children:
            values = self.children[place].simulate(method)
        else:
            move = self.game.move_of(self.position, self.actions[place])
            self.children[place] = Node(self.game, self.position.play(move))
            values = self.children[place].values
        self.visits[place] += 1
        self.totals[place] += values[self.mover]
        return values

    def search(self, method, simulations):
        running = list(np.argsort(-self.logits)[:16])
        phases = max(1, math.ceil(math.log2(len(running))))
        while self.visits.sum() < simulations:
            for _ in range(max(1, simulations // (phases * len(running)))):
                for place in running[: simulations - int(self.visits.sum())]:
                    self.simulate(method, place if method == "gumbel" else None)
                running.sort(key=lambda place: -self.improved()[place])
            running = running[: max(2, len(running) // 2)]
        return softmax(self.improved()) if method == "gumbel" else self.visits / simulations


def midgames(game, count, **rules):
    env, random, positions = game.BatchEnv(1, seed=1, **rules), np.random.default_rng(1), []
    _, legal = env.reset()
    for _ in range(3 * count):
        positions += env.positions()
        legal = env.step((legal * random.random(legal.shape)).argmax(axis=1))[3]
    return positions[::3]


@pytest.mark.parametrize("method", ["puct", "gumbel"])
@pytest.mark.parametrize(("game", "rules"), [(gomoku, {"size": (6, 5), "rule": "renju"}), (knights, {})])
@pytest.mark.parametrize("simulations", [5, 70])
def test_the_trees_are_the_reference_s(game, rules, method, simulations):
    positions = midgames(game, 20, **rules)
    found = game.Search(network(2 if game is gomoku else 3), simulations, method=method).run(positions)
    for row, position in enumerate(positions):
        root = Node(game, position)
        policy = root.search(method, simulations)
        assert list(found.visits[row, root.actions]) == list(root.visits) and found.visits[row].sum() == simulations
        assert found.policy[row, root.actions] == pytest.approx(policy, abs=2e-3)
        assert found.policy[row].sum() == pytest.approx(1) and found.values[row] == pytest.approx(root.mean(), abs=1e-5)
        assert found.action_values[row, root.actions] == pytest.approx(root.completed(root.mean()), abs=1e-5)
        assert found.visits[row, found.actions[row]] == root.visits.max()


@pytest.mark.parametrize("method", ["puct", "gumbel"])
def test_the_rules_alone_find_a_win_and_a_finished_game_has_no_move(method):
    four, calls = gomoku.Position("a1a5b1b5c1c5d1e5", size=5), []
    search = gomoku.Search(lambda *arrays: calls.append(len(arrays[0])) or free(*arrays), 300, method=method)
    found = search.run([four, four.play("e1"), gomoku.Position(size=5)])
    assert list(found.actions[:2]) == [4, -1] and found.action_values[0, 4] == 1 and not found.policy[1].any()
    assert set(calls) == {3} and len(calls) <= 301
    assert (search.best_move(four), search.best_move(four.play("e1")), len(search.run([]).actions)) == ("e1", None, 0)


@pytest.mark.parametrize("method", ["puct", "gumbel"])
def test_chance_and_rewards_are_searched(method):
    board = game2048.Position("512,512,0,0/0,0,0,0/0,0,0,0/0,0,0,0")
    found = game2048.Search(free, 4, method="gumbel").run([board])
    assert list(found.visits[0] > 0) == [True, True, False, True] and found.action_values[0, :2].min() >= 1024
    search = game2048.Search(free, 30, method=method, seed=1)
    searched, unguided = game2048.run([search, "random"], 20)
    assert searched["mean_score"] > 2 * unguided["mean_score"]


def test_noise_and_temperature_draw_from_the_right_distributions():
    priors, env = softmax(np.arange(25) / 6), gomoku.BatchEnv(20_000, size=5)

    def fixed(_, legal):
        return np.tile(np.log(priors), (len(legal), 1)), np.zeros(len(legal))

    def shares(**settings):
        found = gomoku.Search(fixed, seed=1, **settings).run(env)
        return np.bincount(found.actions, minlength=25) / len(env), found.policy.mean(axis=0)

    assert shares(simulations=1)[0][24] == 1
    assert shares(simulations=1, method="gumbel", noise=1)[0] == pytest.approx(priors, abs=0.01)
    assert shares(simulations=1, noise=1)[0] == pytest.approx(np.full(25, 0.04), abs=0.01)
    drawn, policy = shares(simulations=30, temperature=0.5)
    assert drawn == pytest.approx(policy**2 / (policy**2).sum(), abs=0.01)
    assert np.array_equal(shares(simulations=5, noise=0.25)[0], shares(simulations=5, noise=0.25)[0])


@pytest.mark.parametrize(
    ("change", "error", "cause"),
    [
        (lambda logits, values: logits, TypeError, r"games 0 to 2: evaluate must return \(logits, values\)"),
        (lambda logits, values: (logits[:, 1:], values), ValueError, r"logits must have the shape \[3, 25\]"),
        (lambda logits, values: (logits, values[1:]), ValueError, r"values must have the shape \[3\]"),
        (lambda logits, values: (logits.astype(str), values), TypeError, "logits must be numbers"),
        (lambda logits, values: (logits + np.c_[[0, np.nan, 0]], values), ValueError, "game 1: a logit is NaN"),
        (lambda logits, values: (logits, [0, 0, np.nan]), ValueError, "game 2: a value is NaN"),
        (lambda logits, values: (logits, [np.inf, 0, 0]), ValueError, "game 0: a value is inf"),
        (lambda logits, values: 1 / 0, ZeroDivisionError, "^division by zero$"),
    ],
)
def test_a_bad_network_is_named(change, error, cause):
    with pytest.raises(error, match=cause):
        gomoku.Search(lambda *arrays: change(*free(*arrays))).run(gomoku.BatchEnv(3, size=5))


def test_a_network_may_rule_out_every_move():
    for method in ("puct", "gumbel"):
        search = gomoku.Search(lambda _, legal: (np.full((1, 5, 5), -np.inf), [[0]]), method=method, noise=0.5)
        assert search.run([gomoku.Position("a1", size=5)]).policy[0, 1:].sum() == pytest.approx(1)


def test_bad_settings_are_refused():
    for settings in [{"simulations": 0}, {"noise": 2}, {"temperature": np.nan}, {"method": "uct"}, {"considered": 4}]:
        with pytest.raises(ValueError, match=next(iter(settings))):
            gomoku.Search(free, **settings)
    with pytest.raises(MemoryError, match="memory is 4000 MB"):
        gomoku.Search(free, 10**6).run(gomoku.BatchEnv(100))
    with pytest.raises(ValueError, match="position 1: it is freestyle on 9x9"):
        gomoku.Search(free).run([gomoku.Position(size=5), gomoku.Position(size=9)])
    with pytest.raises(TypeError, match="not one of gomoku"):
        gomoku.Search(free).run(knights.BatchEnv(1))


def test_the_alphazero_example_trains_and_plays(tmp_path):
    example = Path(__file__).parents[1] / "examples/alphazero.py"
    arguments = "--size 6 --seconds 6 --simulations 4 --match-simulations 32 --opponent random --games 20 --out net.pt"
    said = subprocess.check_output([sys.executable, example, *arguments.split()], cwd=tmp_path, text=True)
    assert "against random: " in said and (tmp_path / "net.pt").stat().st_size > 100_000
    assert len(example.read_text().splitlines()) < 150


def test_what_is_said_of_illegal_actions_and_finished_games_is_ignored():
    def evaluate(_, legal):
        return np.where(legal, 0, np.nan), np.zeros(len(legal))

    env, search = game2048.BatchEnv(2, seed=1, restart="next_step"), game2048.Search(evaluate, 2, seed=1)
    while env.games.max() < 2:
        env.step(search.run(env).actions)
    env.reset(rows=(0, 1))
    assert env.games.min() >= 2
