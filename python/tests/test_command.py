"""The `bitply` command that the package installs, with and without Ray."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import psutil
import pytest

BITPLY = Path(sysconfig.get_path("scripts"), "bitply")
ROOT = Path(__file__).parents[2]
# From before the cluster takes another home, where cargo would find no toolchain.
ENVIRONMENT = dict(os.environ)


def start(folder, arguments, program=BITPLY):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([program, *arguments.split(), "--json"], cwd=folder, text=True, **pipes)


def finish(process):
    stdout, stderr = process.communicate(timeout=300)
    objects = [json.loads(line) for line in stdout.splitlines()]
    return process.returncode, [without_times(it) for it in objects], stderr


def without_times(value):
    if isinstance(value, dict):
        return {key: without_times(it) for key, it in value.items() if key != "longest_ms"}
    return [without_times(it) for it in value] if isinstance(value, list) else value


def lines(path):
    text = path.read_text() if path.exists() else ""
    return sorted(json.dumps(without_times(json.loads(line))) for line in text.split("\n")[:-1])


def test_it_is_the_command_line(command_line, tmp_path, wait_until):
    arguments = "2048 run --player greedy --games 5"
    assert finish(start(tmp_path, arguments))[:2] == (0, command_line(arguments))
    code, _, stderr = finish(start(tmp_path, "2048 run"))
    assert code == 2 and "Usage: bitply 2048 run" in stderr
    process = start(tmp_path, "2048 run --player greedy --games 10000000 --out run.jsonl")
    wait_until(lambda: lines(tmp_path / "run.jsonl")[1:])
    process.send_signal(signal.SIGINT)
    code, (standing,), stderr = finish(process)
    assert (code, standing["games"] + 1) == (130, len(lines(tmp_path / "run.jsonl"))) and "Traceback" not in stderr


def worker_under(node):
    def is_worker(process):
        with contextlib.suppress(psutil.Error):
            return "--ray" in process.cmdline()

    return next(filter(is_worker, node.children(recursive=True)), None)


@pytest.mark.parametrize(
    ("arguments", "harm", "report"),
    [
        ("match gomoku mcts:sims=300 mcts:sims=200 --size 7 --games 200", lambda it: it.parent().kill(), "died"),
        ("league knights mobility random mcts:sims=20 mcts:sims=60 --games 600", psutil.Process.kill, "died"),
        ("tune 2048 mcts:sims=4,c={c} --param c=1:0:3 --games 200", psutil.Process.suspend, "hung"),
    ],
)
def test_ray_plays_the_same_games_when_it_loses_a_worker(cluster, tmp_path, arguments, harm, report, wait_until):
    address, second_node = cluster
    process = start(tmp_path, f"{arguments} --out ray.jsonl --ray {address} --ray-timeout 8")
    worker = wait_until(lambda: worker_under(second_node))
    wait_until(lambda: lines(tmp_path / "ray.jsonl")[10:])
    harm(worker)
    code, objects, stderr = finish(process)
    with contextlib.suppress(psutil.NoSuchProcess):
        worker.resume()
        wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    assert code == 0 and f"a worker {report} on game" in stderr, stderr
    assert finish(start(tmp_path, f"{arguments} --out local.jsonl"))[:2] == (0, objects)
    assert lines(tmp_path / "ray.jsonl") == lines(tmp_path / "local.jsonl")
    records = [sorted(path.name for path in tmp_path.glob(f"{name}.jsonl.records/game*")) for name in ("ray", "local")]
    assert records[0] == records[1]


def test_the_compiled_command_uses_ray_too_and_keeps_its_games_at_ctrl_c(
    cluster, command_line, tmp_path, monkeypatch, wait_until
):
    arguments = f"match knights mobility random random --games 900000 --out ray.jsonl --ray {cluster[0]}"
    monkeypatch.setenv("BITPLY_PYTHON", "no-such-python")
    code, _, stderr = finish(start(tmp_path, arguments, ROOT / "target/release/bitply"))
    assert code == 2 and "bitply[ray]" in stderr
    monkeypatch.setenv("BITPLY_PYTHON", sys.executable)
    process = start(tmp_path, arguments, ROOT / "target/release/bitply")
    wait_until(lambda: lines(tmp_path / "ray.jsonl")[30:])
    for member in [*psutil.Process(process.pid).children(), process]:
        member.send_signal(signal.SIGINT)
    code, (first, *_), stderr = finish(process)
    assert (code, first["games"] + 1) == (130, len(lines(tmp_path / "ray.jsonl"))) and "Traceback" not in stderr


def test_a_new_crate_is_a_python_module(tmp_path):
    assert finish(start(tmp_path, f"new pawns --python --bitply {ROOT}"))[0] == 0
    # Optimising it would only lengthen the test.
    build = {"CARGO_TARGET_DIR": str(ROOT / "target/new-python"), "CARGO_PROFILE_DEV_OPT_LEVEL": "0"}
    install = "-m pip install --quiet --no-deps --no-build-isolation -C build-args=--profile=dev --target ."
    (tmp_path / "pawns").rename(source := tmp_path / "source")
    subprocess.run([sys.executable, *install.split(), source], cwd=tmp_path, env=ENVIRONMENT | build, check=True)
    manual = (ROOT / "docs/own-game.md").read_text(encoding="utf-8")
    example = manual.split("```python\n")[1].split("```")[0]
    checks = """
import pickle, sys
from pathlib import Path
from pettingzoo.test import api_test
position = pawns.Position("a2a3")
assert pickle.loads(pickle.dumps(position)) == position != pawns.Position() and "<circle" in position._repr_svg_()
assert position.play(pawns.action_of(position, "f5f4")).history == ["a2a3", "f5f4"]
assert pickle.loads(pickle.dumps(env)).positions() == env.positions()
assert pawns.Player("alphabeta:nodes=500").analyze(position)[0]["move"] in position.legal_moves()
api_test(pawns.env())
stored, batch = pickle.loads(Path(sys.argv[1]).read_bytes())
assert [stored, *batch.positions()] == [position] * 3
"""
    stored = ROOT / "python/tests/fixtures/0.2/pawns.pickle"
    subprocess.run([sys.executable, "-W", "ignore", "-c", example + checks, stored], cwd=tmp_path, check=True)
