import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = "".join((DOCS / name).read_text(encoding="utf-8") for name in ("python.md", "python-learning.md"))


def blocks(language, text):
    found = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("example", blocks("python", MANUAL))
def test_each_example_runs_alone(example, tmp_path):
    subprocess.run([sys.executable, "-c", example], cwd=tmp_path, check=True)


def test_the_sweep_runs(tmp_path):
    (command,) = (block for block in blocks("sh", MANUAL) if "bitply.sweep" in block and "--ray" not in block)
    subprocess.run([sys.executable, *shlex.split(command)[1:]], cwd=tmp_path, check=True)


def test_numpy_finds_the_values_of_a_network(command_line, tmp_path):
    (example,) = blocks("python", (DOCS / "2048-learning.md").read_text(encoding="utf-8"))
    weights = tmp_path / "weights.safetensors"
    command_line(f"2048 train --games 100 --network 5x4 --out {weights}")
    done = subprocess.run([sys.executable, "-c", example], cwd=tmp_path, check=True, capture_output=True)
    (advice,) = command_line(f"2048 best 0,2,4,8/0,0,0,2/0,0,0,0/0,0,0,0 --player ntuple:weights={weights},depth=1")
    assert float(done.stdout) == pytest.approx(advice["values"]["left"], rel=1e-5)
