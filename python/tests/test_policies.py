import json
import os
import random
import signal
import threading

import numpy as np
import pytest

from bitply import Policy, game2048, gomoku, knights
from bitply.game2048 import BatchEnv, Board

pytestmark = pytest.mark.filterwarnings("ignore:.*(independent|repeat)")
SMALL = {"size": 7, "seed": 3}


def first(position):
    return position.legal_moves()[0]


def first_of_many(_, legal):
    return legal.argmax(axis=1)


def without(result, *keys):
    return {key: np.asarray(value).tolist() for key, value in result.items() if key not in keys}


def games_in(path):
    return sorted(json.loads(line)["game"] for line in path.read_text().splitlines()[1:])


def failing_after(calls, error, policy=first):
    counter = iter(range(calls))

    def failing(*arguments):
        if next(counter, None) is None:
            raise error
        return policy(*arguments)

    return failing


def test_a_function_plays_the_games_of_a_player_s_string():
    player = "expectimax:depth=1"
    native, single, batched, scored = game2048.run(
        [
            player,
            game2048.Player(player).best_move,
            Policy(first_of_many, batch=3),
            Policy(lambda _, legal: np.zeros(legal.shape), batch=100, name="zeros"),
        ],
        4,
        seed=5,
    )
    assert without(single, "player", "differences") == without(native, "player", "differences")
    assert (single["player"], scored["player"]) == ("python:name=best_move", "python:name=zeros")
    assert list(batched["scores"]) == list(scored["scores"]) == list(game2048.run(first, 4, seed=5)[0]["scores"])


def test_a_seed_and_a_number_are_one_game_everywhere():
    import gymnasium

    from bitply.game2048.envs import ID
    from bitply.game2048.sb3 import VecEnv

    (expected,) = game2048.run(first, 5, seed=9)
    board = Board(seed=9, game=3)
    while board.can_move():
        board.make_move(first(board))
    assert board.score == expected["scores"][3]

    env, scores, playing = BatchEnv(3, seed=9, game=2), np.zeros(3), np.ones(3, bool)
    boards, legal = env.reset()
    assert list(env.games) == [2, 3, 4]
    vector, single = gymnasium.make_vec(ID, 5), gymnasium.make(ID)
    assert np.array_equal(vector.reset(seed=9)[0][2:], boards) and np.array_equal(VecEnv(5, 9).reset()[2:], boards)
    assert np.array_equal(vector.reset(seed=9, options={"game": 2})[0][:3], boards)
    assert np.array_equal([single.reset(seed=9, options={"game": 2})[0], single.reset()[0]], boards[:2])
    while playing.any():
        boards, rewards, ends, legal = env.step(legal.argmax(axis=1))
        scores += rewards * playing
        playing &= ~ends
        for row in np.flatnonzero(ends):
            assert np.array_equal(boards[row], Board(seed=9, game=env.games[row]).exponents())
    assert list(scores) == list(expected["scores"][2:])


def test_a_match_is_the_command_line_s(command_line):
    (expected,) = command_line("match gomoku mcts:sims=50 random --games 6 --size 7 --seed 3 --rule renju")
    found = gomoku.match(["mcts:sims=50", "random"], 6, rule="renju", **SMALL)
    assert without(found, "longest_ms") == without(expected, "longest_ms")
    expected = command_line("match knights mobility random mcts:sims=20")
    found = knights.match(["mobility", "random", "mcts:sims=20"])
    assert [without(side, "longest_ms") for side in found] == [without(side, "longest_ms") for side in expected]


def test_every_kind_of_policy_plays_the_same_match(tmp_path):
    def as_point(position):
        return divmod(gomoku.action_of(position, first(position)), 7)[::-1]

    sizes, records = [], []
    policies = [first, as_point, lambda position: first(position).upper()]
    policies += [Policy(lambda *arrays: sizes.append(len(arrays[1])) or first_of_many(*arrays), batch=8)]
    for number, (policy, threads) in enumerate(zip(policies, [None, 2, 1, 1], strict=True)):
        gomoku.match([policy, "random"], 12, threads=threads, records=tmp_path / str(number), **SMALL)
        records.append([gomoku.Position.read(path).history for path in sorted((tmp_path / str(number)).glob("*.psq"))])
    assert len(records[0]) == 12 and all(record == records[0] for record in records)
    assert sizes[0] == max(sizes) == 8


def test_a_policy_may_take_several_seats_and_runs_on_the_caller_s_thread():
    threads = set()
    policy = Policy(lambda *arrays: threads.add(threading.get_ident()) or first_of_many(*arrays), batch=16)
    found = knights.match([policy, policy, "mobility"], 30)
    expected = knights.match([first, first, "mobility"], 30)
    assert threads == {threading.get_ident()}
    assert [side["mean_score"] for side in found] == [side["mean_score"] for side in expected]


def test_a_random_policy_repeats_from_its_seed():
    def play():
        draws = random.Random(1)
        return gomoku.match([lambda it: draws.choice(it.legal_moves())] * 2, 20, threads=2, **SMALL)["pentanomial"]

    assert play() == play()


PLAYS = {
    "run": lambda policy, **keys: game2048.run(policy, 40, **keys)[0],
    "match": lambda policy, **keys: gomoku.match([policy, "random"], 40, **SMALL, **keys),
}


@pytest.mark.parametrize(("play", "calls"), [("run", 1000), ("match", 40)])
@pytest.mark.parametrize("batch", [None, 2])
@pytest.mark.parametrize("error", [KeyError("mine"), KeyboardInterrupt()])
def test_an_exception_is_itself_and_keeps_the_finished_games(tmp_path, play, calls, batch, error):
    play, out, policy = PLAYS[play], tmp_path / "out.jsonl", first_of_many if batch else first
    with pytest.raises(type(error)) as caught:
        play(Policy(failing_after(calls, error, policy), batch=batch), out=out)
    finished = caught.value.finished
    assert caught.value is error
    assert 0 < (finished[0] if isinstance(finished, list) else finished)["games"] == len(games_in(out)) < 40
    assert '"fault":"' not in out.read_text()
    with pytest.raises(ValueError, match="cannot tell whether first has changed"):
        play(first, out=out)
    named = Policy(first, name="failing")
    assert without(play(named, out=out), "longest_ms") == without(play(named), "longest_ms")
    assert games_in(out) == list(range(40))


@pytest.mark.parametrize("play", PLAYS.values())
@pytest.mark.parametrize(
    ("policy", "error", "cause"),
    [
        (lambda _: "z99", ValueError, "game 0: 'z99' is no legal move in the position"),
        (lambda _: 9999, ValueError, "game 0: 9999 is no legal move"),
        (lambda _: None, TypeError, "game 0: a move is its text"),
        (lambda _: 1.0, TypeError, "game 0: a move is its text"),
        (Policy(lambda _, legal: legal.argmax(1)[1:], batch=4), ValueError, r"games 0 to 3: .* the shape \[4\]"),
        (Policy(lambda _, legal: np.zeros(4), batch=4), TypeError, "games 0 to 3: .* not float64"),
        (Policy(lambda _, legal: None, batch=4), TypeError, "games 0 to 3: its answer must be numbers"),
        (Policy(lambda _, legal: legal.argmax(1) - [0, 0, 99, 0], batch=4), ValueError, "game 2: the action -9"),
        (Policy(lambda _, legal: legal * [[1], [np.nan], [1], [1]], batch=4), ValueError, "game 1: .* is NaN"),
        (5, TypeError, "a player is a string such as"),
    ],
)
def test_a_bad_answer_names_its_game(play, policy, error, cause):
    with pytest.raises(error, match=cause):
        play(policy)


def free(observations, legal):
    return np.zeros(legal.shape, np.float32), np.zeros(len(legal), np.float32)


@pytest.mark.parametrize(
    "work",
    [
        lambda _: gomoku.match([first, "alphabeta:ms=600000"]),
        lambda _: knights.match(["mcts:ms=600000"] * 3),
        lambda _: game2048.run([first, "expectimax:depth=30"]),
        lambda _: game2048.run(Policy(first_of_many, batch=64), 10**6),
        lambda _: gomoku.match([gomoku.Search(free, 5000), "random"], 10**6, size=9),
        lambda folder: game2048.train(folder / "weights", seconds=600, network="5x4"),
    ],
)
def test_ctrl_c_stops_the_work(work, tmp_path):
    timer = threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        work(tmp_path)
    assert all(game2048.Player(f"ntuple:weights={path}") for path in tmp_path.iterdir())


def test_a_batch_is_cut_to_the_memory_of_its_opponents():
    sizes = []
    policy = Policy(lambda _, legal: sizes.append(len(legal)) or legal * 1.0, batch=1024)
    gomoku.match([policy, "mcts:sims=1,memory=200"], 40, threads=2, **SMALL)
    assert 1 < max(sizes) <= 5


def test_names_that_differ_only_by_spaces_are_one_name():
    with pytest.raises(ValueError, match="two policies"):
        game2048.run([Policy(print, name="a"), Policy(repr, name="a ")], 1)
