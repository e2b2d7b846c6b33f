import subprocess
import sys

import numpy as np
import pytest

from bitply.game2048 import DIRECTIONS, BatchEnv, Position


def actions(games, seed=0):
    return np.random.default_rng(seed).integers(4, size=games, dtype=np.uint8)


def same(first, second):
    return all(a.dtype == b.dtype and np.array_equal(a, b) for a, b in zip(first, second, strict=True))


def test_every_step_follows_the_rules():
    env, ended = BatchEnv(7, seed=1), 0
    boards, legal = env.reset()
    for turn in range(400):
        chosen, before, was_legal = actions(7, turn), boards, legal
        boards, rewards, ends, legal = env.step(chosen)
        for game, action in enumerate(chosen):
            old, new = Position.from_exponents(before[game]), Position.from_exponents(boards[game])
            assert rewards[game] == old.points(action)
            assert list(legal[game]) == [direction in new.legal_moves() for direction in DIRECTIONS]
            outcomes = dict(old.move(action).spawns())
            if ends[game]:
                assert new.empty_count() == 14 and any(outcome.is_over() for outcome in outcomes)
            else:
                assert new in outcomes if was_legal[game, action] else new == old
        ended += ends.sum()
    assert ended > 7


def test_random_play_has_the_known_means():
    env, random = BatchEnv(20_000, seed=2), np.random.default_rng(2)
    legal, playing, points, moves = env.reset()[1], np.ones(20_000, bool), 0.0, 0
    while playing.any():
        _, rewards, ends, legal = env.step((random.random(legal.shape) * legal).argmax(axis=1))
        points, moves = points + rewards[playing].sum(dtype=float), moves + playing.sum()
        playing &= ~ends
    # Four standard errors.
    assert abs(points / 20_000 - 1095.0) < 15 and abs(moves / 20_000 - 118.4) < 1.1


def test_games_depend_on_neither_threads_nor_the_size_of_the_batch():
    one, three, few = BatchEnv(50_003, seed=3), BatchEnv(50_003, seed=3, threads=3), BatchEnv(5, seed=4)
    few.reset(seed=3)
    for turn in range(120):
        chosen = actions(50_003, turn)
        expected = one.step(chosen)
        assert same(three.step(chosen), expected) and same(few.step(chosen[:5]), [array[:5] for array in expected])


@pytest.mark.parametrize(
    "form",
    [
        lambda a: a.astype(np.int64),
        lambda a: a.astype(">i2"),
        lambda a: a.astype(np.uint64),
        lambda a: a.repeat(2)[::2],
        lambda a: a[::-1].astype(np.int64)[::-1],
        lambda a: np.frombuffer(b"\0" + a.astype(np.int64).tobytes(), np.int64, offset=1),
        lambda a: a.tolist(),
    ],
)
def test_any_integers_are_actions(form):
    assert same(BatchEnv(9, seed=1).step(form(actions(9))), BatchEnv(9, seed=1).step(actions(9)))


def test_only_arrays_given_as_out_are_overwritten():
    env, twin = BatchEnv(6, seed=1), BatchEnv(6, seed=1)
    kept, copies = env.step(actions(6)), twin.step(actions(6))
    assert same(env.step(actions(6, 1)), twin.step(actions(6, 1))) and same(kept, copies)
    strided = tuple(np.zeros((*array.shape, 2), array.dtype)[..., 0] for array in kept)
    for out in (kept, strided, tuple(map(np.asfortranarray, kept))):
        result = env.step(actions(6, 2), out=out)
        assert all(a is b for a, b in zip(result, out, strict=True)) and same(out, twin.step(actions(6, 2)))


def test_bad_input_changes_nothing():
    env, good = BatchEnv(3, seed=1), np.zeros(3, np.uint8)
    boards, rewards, ends, legal = BatchEnv(3).step(good)
    frozen = rewards.copy()
    frozen.flags.writeable = False
    for arguments, error, cause in [
        ([np.array([0, 1, 4], np.uint8)], ValueError, "game 2 is 4"),
        ([[0, 256, 1]], ValueError, "game 1 is 256"),
        ([[0, -1, 1]], ValueError, "game 1 is -1"),
        ([[0, 1]], ValueError, "shape"),
        ([np.zeros((3, 1), int)], ValueError, "shape"),
        ([np.zeros(3)], TypeError, "integers, not float64"),
        ([None], TypeError, "integers"),
        ([good, (boards, rewards.astype(float), ends, legal)], TypeError, "rewards in out must be an array of float32"),
        ([good, (boards[:2], rewards, ends, legal)], ValueError, "boards in out must have the shape"),
        ([good, (boards, frozen, ends, legal)], ValueError, "read-only"),
        ([good, (boards, rewards, legal.ravel()[:3], legal)], ValueError, "shares memory"),
    ]:
        with pytest.raises(error, match=cause):
            env.step(*arguments)
    assert same(env.step(actions(3)), BatchEnv(3, seed=1).step(actions(3)))
    for games in (0, -1, 10**12):
        with pytest.raises(ValueError):
            BatchEnv(games)


def test_out_arrays_that_share_a_buffer_are_refused():
    env, memory = BatchEnv(8), bytearray(128)
    _, rewards, ends, _ = env.step(actions(8))
    boards, legal = np.frombuffer(memory, "u1").reshape(8, 4, 4), np.frombuffer(memoryview(memory), bool, 32)
    with pytest.raises(ValueError, match="shares memory"):
        env.step(actions(8), out=(boards, rewards, ends, legal.reshape(8, 4)))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux heeds a limit on address space")
@pytest.mark.parametrize("call", ["BatchEnv(10**8)", "rollout(Board(), 10**8)"])
def test_too_little_memory_is_a_memory_error(call):
    program = f"""
import numpy, psutil, resource
from bitply.game2048 import *
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 10**8,) * 2)
{call}"""
    done = subprocess.run([sys.executable, "-I", "-c", program], capture_output=True, text=True)
    assert done.returncode == 1 and "MemoryError" in done.stderr, done.stderr
