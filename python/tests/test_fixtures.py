"""Files that releases wrote, which every later version must open whole. They are never written again."""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bitply.gomoku import Network, Position, read_games

FOLDER = Path(__file__).parent / "fixtures/0.1"
SECOND = FOLDER.with_name("0.2")
SMALL = "--channels 4 --blocks 1 --batch 8 --threads 1 --json"


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(FOLDER, tmp_path / "copy")


def run(folder, arguments):
    command = [sys.executable, "-m", *f"bitply.gomoku.{arguments}".split()]
    return [json.loads(line) for line in subprocess.check_output(command, cwd=folder).splitlines()]


def test_a_network_gives_the_value_that_it_gave():
    _, value = Network(FOLDER / "network.safetensors").evaluate(Position("d4e5", size=7), int8=False)
    assert value == pytest.approx(0.11856, abs=1e-4)


def test_training_goes_on_from_a_checkpoint(copy):
    assert len(read_games(copy / "loop/round-001.npy")) == 82
    reports = run(copy, f"train loop/round-001.npy --steps 12 --resume --out network.safetensors {SMALL}")
    assert reports[-1]["step"] == 12


def test_a_loop_goes_on(copy):
    arguments = f"loop --out loop --size 7 --games 2 --nodes 50 --sims 4 --steps 5 --match-games 2 --rounds 2 {SMALL}"
    assert [result["round"] for result in run(copy, arguments)] == [1, 2]
    for name in ["round-001.npy", "round-001.safetensors"]:
        assert (copy / "loop" / name).read_bytes() == (FOLDER / "loop" / name).read_bytes()


def test_pickles_open():
    pairs = pickle.loads((FOLDER / "objects.pickle").read_bytes())
    assert len(pairs) == 7
    for thing, text in pairs:
        # The stored Gomoku diagram has row 1 at the top.
        step = -1 if isinstance(thing, Position) else 1
        assert str(thing).splitlines() == text.splitlines()[::step]


@pytest.fixture
def pickled():
    return pickle.loads((SECOND / "objects.pickle").read_bytes())


@pytest.mark.parametrize(
    ("game", "before", "after"),
    [
        ("2048", "0,0,0,0/2,4,2,0/0,2,0,0/2,0,0,0", "4,0,0,0/2,8,4,2/4,0,0,0/4,4,0,0"),
        ("gomoku", '"a1b1c1", "renju", (7, 7)', '"a1b1c1d1e1f1g1a2b2c2d2e2f2", "renju", (7, 7)'),
        ("knights", "...b..../....r#../......../.....#../g.......", "#r##b.../##g.##../.###..../.....#../#......."),
    ],
)
def test_a_pickled_batch_plays_on_as_it_did(pickled, game, before, after):
    env = pickled[game]
    assert (env.seed, env.games.tolist()) == (1, [0, 1]) and before in repr(env.positions()[1])
    for _ in range(10):
        env.step(env.observe()[1].argmax(axis=1))
    assert after in repr(env.positions()[1])


def test_pickles_keep_py2048s_boards_flows_topologies_and_a_records_names(pickled):
    board, warped, built, record = (pickled[name] for name in ("py2048", "puzzle", "built", "record"))
    assert (board.score, board.merge_count, board.export_state()[3]) == (20, 4, [None, None, 11, 3])
    assert pickled["tile"].get_tile_value() == 32
    assert (warped.topology, warped.bridges, warped.ends["e"]) == ("warps", [(1, 3)], [(4, 3), (3, 4)])
    assert (list(built.ends), built.bridges, len(built.holes)) == (["b", "a"], [(1, 1)], 4)
    assert (record.names[1], record.result, record.rule, len(record.history)) == ("random", "black", "renju", 13)


def test_numpy_reads_self_play_with_a_hash_in_its_header():
    rows = read_games(Path(__file__).parents[2] / "tests/fixtures/0.2/games.npy")
    assert rows["stones"].shape == (43, 7, 7) and rows["rows_left"].tolist() == list(range(42, -1, -1))
