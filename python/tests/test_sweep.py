import contextlib
import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

GRID = ["--player", "expectimax:memory=1", "--grid", "depth=1,2", "cutoff=0,0.1", "--seed", "7", "--json"]


def start(folder, *arguments):
    command = [sys.executable, "-m", "bitply.sweep", *arguments]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(sweep):
    stdout, stderr = sweep.communicate(timeout=300)
    return sweep.returncode, stdout, stderr


def lines(path):
    return sorted(path.read_text().splitlines()) if path.exists() else []


def busy_worker(node):
    def is_busy(process):
        with contextlib.suppress(psutil.Error):
            return process.cmdline()[0].startswith(("ray::Worker.start", "ray::Worker.report"))

    return next(filter(is_busy, node.children(recursive=True)), None)


def test_a_local_sweep_is_the_command_line_s_run_and_resumes_after_ctrl_c(command_line, tmp_path, wait_until):
    sweep = start(tmp_path, *GRID, "--games", "100000", "--out", "run.jsonl")
    wait_until(lambda: len(lines(tmp_path / "run.jsonl")) > 3)
    sweep.send_signal(signal.SIGINT)
    assert finish(sweep)[0] == 130
    code, stdout, _ = finish(start(tmp_path, *GRID, "--games", "40", "--out", "run.jsonl"))
    players = " ".join(f"expectimax:memory=1,depth={depth},cutoff={cut}" for depth in (1, 2) for cut in (0, 0.1))
    expected = command_line(f"2048 run --player {players} --games 40 --seed 7")
    assert (code, [json.loads(line) for line in stdout.splitlines()]) == (0, expected)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--grid deep=1,2", "the keys of"),
        ("--grid depth", "has no values"),
        ("-g -1", "--games must be 1 or more"),
        ("-o x/y", "x/y"),
    ],
)
def test_bad_input_exits_2(tmp_path, arguments, cause):
    code, _, stderr = finish(start(tmp_path, "--player", "expectimax", *arguments.split()))
    assert code == 2 and cause in stderr and "Traceback" not in stderr


@pytest.mark.parametrize(("harm", "report"), [(signal.SIGKILL, "a worker died"), (signal.SIGSTOP, "a worker hung")])
def test_ray_plays_the_same_games_when_it_loses_a_worker(cluster, tmp_path, harm, report, wait_until):
    address, second_node = cluster
    arguments = [*GRID, "--games", "600"]
    sweep = start(tmp_path, *arguments, "--out", "ray.jsonl", "--ray", address, "--timeout", "10")
    wait_until(lambda: len(lines(tmp_path / "ray.jsonl")) > 400)
    worker = wait_until(lambda: busy_worker(second_node))
    os.kill(worker.pid, harm)
    code, stdout, stderr = finish(sweep)
    assert code == 0 and report in stderr, stderr
    assert finish(start(tmp_path, *arguments, "--out", "local.jsonl"))[:2] == (0, stdout)
    assert lines(tmp_path / "ray.jsonl") == lines(tmp_path / "local.jsonl")
    with contextlib.suppress(psutil.NoSuchProcess):
        wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


def test_ray_resumes_a_local_file(cluster, tmp_path):
    finish(start(tmp_path, *GRID, "--games", "3", "--out", "run.jsonl"))
    code, stdout, _ = finish(start(tmp_path, *GRID, "--games", "8", "--out", "run.jsonl", "--ray", cluster[0]))
    assert (code, stdout) == finish(start(tmp_path, *GRID, "--games", "8"))[:2]
    assert len(lines(tmp_path / "run.jsonl")) == 1 + 4 * 8


def test_a_missing_token_is_named(cluster, tmp_path, monkeypatch):
    monkeypatch.delenv("RAY_AUTH_TOKEN")
    code, _, stderr = finish(start(tmp_path, *GRID, "--ray", cluster[0]))
    assert code == 2 and "token" in stderr and "Traceback" not in stderr
