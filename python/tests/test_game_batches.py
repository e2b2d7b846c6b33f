import copy
import pickle
import warnings
from xml.etree import ElementTree

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from bitply import Bitboard, flow, game2048, gomoku, knights

GAMES = [(gomoku, {"size": (7, 6), "rule": "renju"}), (knights, {}), (game2048, {})]


def any_legal(legal, seed):
    return (legal * np.random.default_rng(seed).uniform(1, 2, legal.shape)).argmax(axis=1)


def same(first, second):
    return all(np.array_equal(a, b) for a, b in zip(first, second, strict=True))


def play_on(env, turns):
    legal, steps = env.observe()[1], []
    for turn in range(turns):
        *step, legal = env.step(any_legal(legal, turn))
        steps += [*step, legal]
    return steps


@pytest.mark.parametrize("rule", ["freestyle", "renju", "caro"])
def test_gomoku_steps_follow_the_rules(rule):
    env, winners = gomoku.BatchEnv(6, rule=rule, size=(7, 6), seed=1), set()
    positions, (boards, legal) = env.positions(), env.reset()
    for turn in range(200):
        for position, board, mask, mover in zip(positions, boards, legal, env.to_move, strict=True):
            stones = position.to_array() * (1 - 2 * mover)
            assert same(board, [stones == 1, stones == -1, np.full((6, 7), position.to_move == "black")])
            assert [f"{'abcdefg'[it % 7]}{it // 7 + 1}" for it in np.flatnonzero(mask)] == position.legal_moves()
        boards, rewards, ends, legal = env.step(actions := any_legal(legal, turn))
        for row, action in enumerate(actions):
            after = positions[row].play((action % 7, action // 7))
            assert list(rewards[row]) == {"black": [1, -1], "white": [-1, 1], None: [0, 0]}[after.winner]
            assert ends[row] == after.is_over()
            positions[row] = gomoku.Position(rule=rule, size=(7, 6)) if ends[row] else after
            winners.add(after.winner)
        assert [it.history for it in env.positions()] == [it.history for it in positions]
    assert len(winners) == 3


def test_knights_steps_follow_the_rules():
    env = knights.BatchEnv(4, seed=2, restart="next_step")
    boards, legal = env.reset()
    assert env.positions() == [knights.Position.start(2, game) for game in range(4)]
    for turn in range(100):
        before = env.positions()
        boards, rewards, ends, legal = env.step(actions := any_legal(legal, turn))
        for row, now in enumerate(env.positions()):
            if before[row].is_over():
                assert now == knights.Position.start(2, env.games[row])
                continue
            assert now == before[row].play(f"{'abcdefgh'[actions[row] % 8]}{8 - actions[row] // 8}")
            assert list(rewards[row]) == ([score - 1 for score in now.scores] if ends[row] else [0, 0, 0])
            squares, mover = np.array([list(rank) for rank in now.ranks]), max(env.to_move[row], 0)
            planes = [(squares == "rgb"[it % 3]) & (now.scores[it % 3] is None) for it in range(mover, mover + 3)]
            assert same(boards[row], [*planes, squares == "."]) and legal[row].sum() == len(now.legal_moves())
    assert env.games.min() >= 2**32


@pytest.mark.parametrize(("game", "rules"), GAMES)
@pytest.mark.parametrize("restart", ["same_step", "next_step"])
def test_copies_and_pickles_go_on_alike(game, rules, restart):
    env = game.BatchEnv(40, restart=restart, **rules)
    env.set(game.BatchEnv(1, seed=1, **rules), rows=3)
    play_on(env, 37)
    twins = [env.copy(), copy.copy(env), copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = play_on(env, 150)
    assert all(type(twin) is game.BatchEnv and same(play_on(twin, 150), expected) for twin in twins)


class NamedEnv(knights.BatchEnv):
    def __init__(self, n, seed):
        self.names = ["mine"]


@pytest.mark.parametrize(
    "duplicate", [NamedEnv.copy, copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_copy_of_a_subclass_keeps_its_attributes(duplicate):
    env = NamedEnv(5, 1)
    env.names.append("later")
    play_on(env, 7)
    twin = duplicate(env)
    assert (type(twin), twin.names) == (NamedEnv, ["mine", "later"]) and same(play_on(twin, 30), play_on(env, 30))


@pytest.mark.parametrize(("game", "rules"), GAMES)
def test_rows_are_set_and_reset_alone(game, rules):
    env, source = game.BatchEnv(5, seed=1, **rules), game.BatchEnv(2, seed=2, **rules)
    play_on(env, 3), play_on(source, 6)
    before, given = env.positions(), source.positions()
    assert same(env.set(given, rows=[4, 1]), game.observe([before[0], given[1], *before[2:4], given[0]]))
    before = env.positions()
    for arguments in [(given,), (given, [1, 5]), ([given[0], 7], [0, 1])]:
        with pytest.raises((ValueError, TypeError)):
            env.set(*arguments)
    env.reset(rows=np.arange(5) == 2)
    assert [now == old for now, old in zip(env.positions(), before, strict=True)] == [True, True, False, True, True]
    assert list(env.games) == [0, 1, 2 + 2**32, 3, 4]


def test_setups_and_exponents_can_be_set():
    puzzle = gomoku.Position("(;GM[4]SZ[7]AB[aa][bb]AW[cc]PL[B])")
    env = gomoku.BatchEnv(1, size=7)
    env.set([puzzle])
    env.step([gomoku.action_of(puzzle, "g4")])
    assert pickle.loads(pickle.dumps(env)).positions() == [puzzle.play("g4")]
    boards = game2048.BatchEnv(3, seed=1).reset()[0]
    assert np.array_equal(game2048.BatchEnv(3).set(boards)[0], boards)


def test_an_illegal_action_names_its_game_and_changes_nothing():
    env = gomoku.BatchEnv(3, size=5)
    env.step([0, 1, 2])
    for actions, cause in [([3, 1, 3], "game 1: the action 1 is not legal"), ([3, 3, 25], "game 2: .* from 0 to 24")]:
        with pytest.raises(ValueError, match=cause):
            env.step(actions)
    assert [position.history for position in env.positions()] == [["a1"], ["b1"], ["c1"]]
    for rules, cause in [({"size": 3}, "size"), ({"rule": "go"}, "rule"), ({"sizes": 9}, "sizes")]:
        with pytest.raises(ValueError, match=cause):
            gomoku.BatchEnv(1, **rules)


def test_threads_change_nothing():
    assert same(play_on(knights.BatchEnv(3100, 1, 3), 50), play_on(knights.BatchEnv(3100, 1), 50))


@pytest.mark.parametrize(("game", "rules"), GAMES[:2])
def test_pettingzoo_has_no_complaint(game, rules):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        api_test(pickle.loads(pickle.dumps(game.env))(**rules), num_cycles=200)
        seed_test(lambda: game.env(**rules))
    env, totals = game.env(**rules), {}
    env.reset(seed=1)
    for agent in env.agent_iter():
        observation, reward, is_over, *_ = env.last()
        totals[agent] = reward
        env.step(None if is_over else observation["action_mask"].argmax())
    colours = ["black", "white"] if game is gomoku else ["red", "green", "blue"]
    assert totals[f"player_{colours.index(env.position.winner)}"] == 1 and sum(totals.values()) == 0


def test_afterstates_are_the_slides():
    env = game2048.BatchEnv(50, seed=1)
    boards, _, _, masks = play_on(env, 60)[-4:]
    after, points, legal = game2048.afterstates(boards)
    assert after.shape == (50, 4, 4, 4) and np.array_equal(legal, masks)
    for position, slides, gains in zip(env.positions(), after, points, strict=True):
        assert same(slides, [position.move(way).exponents() for way in range(4)])
        assert list(gains) == [position.points(way) for way in range(4)]
    assert same(game2048.afterstates(boards[7]), [after[7], points[7], legal[7]])
    assert np.array_equal(game2048.one_hot(after), np.moveaxis(np.eye(18)[after], -1, 2))
    for bad, cause in [
        (boards[:, 0], "shape"),
        (np.full((2, 4, 4), 200, np.uint8), "game 0: .* not 200"),
        (boards + 17, "to 17"),
    ]:
        with pytest.raises(ValueError, match=cause):
            game2048.afterstates(bad)
    # Elsewhere these would be tile values.
    with pytest.raises(TypeError, match="uint8 exponents"):
        game2048.afterstates(boards.astype(int))


def test_training_and_values_are_the_command_line_s(command_line, tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    report = game2048.train(ours, games=60, network="5x4", lambda_=0.5, threads=1)
    (expected,) = command_line(f"2048 train --games 60 --network 5x4 --lambda 0.5 --threads 1 --out {theirs}")
    assert report.keys() == expected.keys() and report["mean_score"] == expected["mean_score"]
    board = "0,2,4,8/0,0,0,2/0,0,0,0/0,0,0,0"
    (best,) = command_line(f"2048 best {board} --player ntuple:weights={theirs}")
    assert game2048.Player(f"ntuple:weights={ours}").values(board) == best["values"]
    with pytest.raises(ValueError, match="pass resume or force"):
        game2048.train(ours, games=1)
    assert game2048.train(ours, games=40, resume=True)["games"] == 100


def test_positions_draw_themselves():
    def count(thing, tag):
        return len(ElementTree.fromstring(thing._repr_svg_()).findall(f".//{{http://www.w3.org/2000/svg}}{tag}"))

    assert count(gomoku.Position("a1b2c3"), "circle") == 3 + 1 and count(knights.Position.start(), "circle") == 3
    assert count(game2048.Board(), "text") == count(game2048.Board().position, "text") == 2
    assert count(Bitboard.parse("#.#"), "circle") == 2 and count(flow.solve("1.1"), "circle") == 2
