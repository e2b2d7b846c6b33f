import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pygame
import pytest
from gymnasium.utils.env_checker import check_env

from bitply.game2048 import DIRECTIONS, Position
from bitply.game2048.__main__ import Game, play
from bitply.game2048._window import Window
from bitply.game2048.envs import ID, VectorEnv


@pytest.mark.parametrize("mode", [None, "ansi", "rgb_array"])
def test_the_checker_has_no_complaint(mode):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", module="pygame|pkg_resources")
        check_env(gymnasium.make(ID, render_mode=mode).unwrapped)


def test_the_vector_env_restarts_in_the_next_step_as_gymnasium_s_wrappers_expect():
    native = gymnasium.make_vec(ID, 5, render_mode="ansi")
    assert isinstance(native, VectorEnv)
    env, episodes = gymnasium.wrappers.vector.RecordEpisodeStatistics(native), 0
    env.action_space.seed(1)
    first, ended = env.reset(seed=1)[0], np.zeros(5, bool)
    for _ in range(500):
        boards, rewards, ends, _, info = env.step(env.action_space.sample())
        assert boards in env.observation_space
        assert list(ends) == [Position.from_exponents(board).is_over() for board in boards]
        assert not rewards[ended].any() and (np.count_nonzero(boards[ended], axis=(1, 2)) == 2).all()
        if (ended := ends).any():
            assert np.array_equal(info["episode"]["r"][ends], info["score"][ends])
            episodes += ends.sum()
    assert episodes > 5 and len(env.render()) == 5
    assert np.array_equal(env.reset(seed=1)[0], first) and not np.array_equal(env.reset()[0], first)


def test_the_masks_are_the_legal_moves():
    env = gymnasium.make(ID)
    board, info = env.reset(seed=1)
    for _ in range(50):
        mask, legal = env.get_wrapper_attr("action_masks")(), Position.from_exponents(board).legal_moves()
        assert mask.dtype == bool and list(mask) == list(info["action_mask"]) == [way in legal for way in DIRECTIONS]
        board, *_, info = env.step(mask.argmax())


@pytest.mark.parametrize(("keywords", "limit"), [({}, 100), ({"max_illegal_moves": 1}, 1)])
@pytest.mark.parametrize("mode", ["sync", "vector_entry_point"])
def test_illegal_moves_in_a_row_truncate_a_game(mode, keywords, limit):
    envs = gymnasium.make_vec(ID, 5, vectorization_mode=mode, **keywords)
    _, info = envs.reset(seed=1)
    in_a_row, ended, truncations = np.zeros(5, int), np.zeros(5, bool), np.zeros(5, int)
    for _ in range(400):
        # The first game makes only legal moves, and the others always go left.
        actions = np.array([info["action_mask"][0].argmax(), 0, 0, 0, 0])
        in_a_row = np.where(ended | (info["action_mask"][range(5), actions] == 1), 0, in_a_row + 1)
        boards, rewards, terminated, truncated, info = envs.step(actions)
        assert list(truncated) == list(in_a_row == limit)
        assert (np.count_nonzero(boards[ended], axis=(1, 2)) == 2).all()
        assert not rewards[ended].any() and not info["score"][ended].any()
        ended = terminated | truncated
        truncations += truncated
    assert truncations[0] == 0 and truncations[1:].min() >= 3


def test_truncation_can_be_turned_off():
    env = gymnasium.make(ID, max_illegal_moves=None)
    env.reset(seed=1)
    assert not any(env.step(0)[3] for _ in range(300))
    with pytest.raises(ValueError, match="1 or more"):
        gymnasium.make(ID, max_illegal_moves=0)


def test_unknown_options_are_an_error():
    for env in (gymnasium.make(ID), gymnasium.make_vec(ID, 2)):
        env.reset(options={})
        with pytest.raises(ValueError, match=r"unknown options \['board'\]"):
            env.reset(options={"board": None})


def test_the_window_shows_the_picture():
    shown, drawn = (gymnasium.make(ID, render_mode=mode) for mode in ("human", "rgb_array"))
    for env in (shown, drawn):
        env.reset(seed=2)
        env.step(3)
    picture, screen = drawn.render(), pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)
    other = gymnasium.make(ID, render_mode="human")
    other.reset()
    other.close()
    shown.step(0)
    shown.close()
    assert np.array_equal(screen[-len(picture) :], picture) and len(np.unique(picture.reshape(-1, 3), axis=0)) >= 4


def test_keys_and_players_move_in_the_window():
    game, twin = Game(None, 20, 1), Game(None, 20, 1).board
    Window()
    for key in (pygame.K_LEFT, pygame.K_s, pygame.K_x, pygame.K_d, pygame.K_ESCAPE):
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key))
    play(game)
    assert [twin.make_move(direction) for direction in ("left", "down", "right")].count(True) > 1
    assert game.board.position == twin.position

    game = Game("greedy", 1e6, 1)
    while game.board.can_move():
        game.advance()
    assert game.board.score > 100 and "Game over" in game.remark()


@pytest.mark.parametrize(
    ("extra", "module", "arguments"),
    [
        ("gymnasium", "bitply.game2048.envs", []),
        ("pygame", "bitply.game2048", []),
        ("ray", "bitply.sweep", ["--player", "random", "--ray", "auto"]),
    ],
)
def test_a_missing_extra_names_its_command(extra, module, arguments):
    code = f"import runpy, sys; sys.modules['{extra}'] = None; runpy.run_module('{module}', run_name='__main__')"
    done = subprocess.run([sys.executable, "-I", "-c", code, *arguments], capture_output=True, text=True)
    assert done.returncode != 0 and f"pip install {extra}" in done.stderr


@pytest.mark.parametrize("keywords", [{"max_episode_steps": 90}, {"max_illegal_moves": 3, "one_hot": True}])
def test_the_native_vector_env_plays_as_single_ones_do(keywords):
    native, random = gymnasium.make_vec(ID, 6, **keywords), np.random.default_rng(1)
    singles, games, ended = [gymnasium.make(ID, **keywords) for _ in range(6)], list(range(6)), np.zeros(6, bool)
    native.reset(seed=4)
    for row, env in enumerate(singles):
        env.reset(seed=4, options={"game": row})
    for _ in range(400):
        boards, *found, info = native.step(actions := random.integers(4, size=6))
        assert boards in native.observation_space
        for row, env in enumerate(singles):
            if ended[row]:
                games[row] += 2**32
                (board, own_info), expected = env.reset(options={"game": games[row]}), [0, False, False]
            else:
                board, *expected, own_info = env.step(actions[row])
            assert np.array_equal(boards[row], board) and info["score"][row] == own_info["score"]
            assert [column[row] for column in found] == expected
        ended = found[1] | found[2]
    assert min(games) > 2**33


def test_the_id_needs_no_import():
    code = f"import gymnasium as gym; gym.make({ID!r}).reset(); gym.make_vec({ID!r}, 2).reset()"
    subprocess.run([sys.executable, "-I", "-c", code], check=True)
    assert gymnasium.make("bitply/2048-v0").spec.id == gymnasium.make(ID).spec.id


def test_stable_baselines_gets_each_game_s_end_and_the_scores_of_a_run():
    from sb3_contrib.common.maskable.evaluation import evaluate_policy

    from bitply.game2048 import run
    from bitply.game2048.sb3 import VecEnv

    class First:
        def predict(self, _, action_masks, **__):
            return action_masks.argmax(axis=1), None

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        scores, _ = evaluate_policy(First(), VecEnv(6, seed=2), 6, return_episode_rewards=True)
    assert sorted(scores) == sorted(run(lambda board: board.legal_moves()[0], 6, seed=2)[0]["scores"])

    env = VecEnv(2, seed=2, one_hot=True, max_episode_steps=20)
    env.reset()
    for _ in range(20):
        boards, _, dones, infos = env.step(env.action_masks().argmax(axis=1))
    assert dones.all() and infos[0]["TimeLimit.truncated"] and infos[0]["episode"]["l"] == 20
    assert boards[0, 0].sum() == 14 > infos[0]["terminal_observation"][0].sum()
