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
