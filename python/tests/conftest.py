import json
import os
import signal
import subprocess
from pathlib import Path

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
