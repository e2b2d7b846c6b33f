import http.server
import json
import os
import secrets
import signal
import subprocess
import threading
import time
from pathlib import Path

import psutil
import pytest

os.environ["SDL_VIDEODRIVER"] = "dummy"
# A shell's background job ignores Ctrl-C, and so would its children: the tests that press it would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def command_line():
    """Runs the program `bitply`, which cargo builds if need be, and gives its JSON lines."""
    root = Path(__file__).parents[2]
    subprocess.run(["cargo", "build", "--release", "--quiet", "--bin", "bitply"], cwd=root, check=True)

    def run(arguments, stdin=None):
        command = [root / "target/release/bitply", *arguments.split(), "--json"]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, check=True)
        return [json.loads(line) for line in done.stdout.splitlines()]

    return run


@pytest.fixture(scope="session")
def wait_until():
    """Calls a function until it finds something, and gives that."""

    def wait(find):
        for _ in range(12_000):
            if found := find():
                return found
            time.sleep(0.01)
        raise TimeoutError

    return wait


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """A head and a second node on loopback, with one core each. Gives the address and the second node's process."""
    home = tmp_path_factory.mktemp("ray")
    # With reporting off, Ray still tells its makers so, and without this file it asks the clouds which one it is in.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    sink = http.server.HTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler)
    threading.Thread(target=sink.serve_forever, daemon=True).start()

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        patch.setenv("RAY_AUTH_MODE", "token")
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_USAGE_STATS_REPORT_URL", f"http://127.0.0.1:{sink.server_port}")
        # On every system, this keeps Ray on loopback.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        # It reads its settings as it is imported.
        from ray.cluster_utils import Cluster

        nodes, resources = Cluster(), {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 100_000_000}
        try:
            nodes.add_node(include_dashboard=False, **resources)
            second = nodes.add_node(**resources)
            assert nodes.address.startswith("127.0.0.1:")
            yield nodes.address, psutil.Process(second.all_processes["raylet"][0].process.pid)
        finally:
            nodes.shutdown()
            sink.shutdown()
