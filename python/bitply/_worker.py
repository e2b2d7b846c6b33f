"""What runs on the cluster."""

import os
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, Protocol

from bitply import __version__

_SECONDS_BETWEEN_REPORTS = 0.25


class Team(Protocol):
    """A worker's players."""

    @property
    def play(self) -> Callable[..., object]: ...

    @property
    def beats(self) -> int: ...


class Worker:
    """Plays on a second thread and answers several times a second, so that a long game is not taken for a hang."""

    def __init__(self, make_team: Callable[[], Team], version: str) -> None:
        if version != __version__:
            raise ValueError(f"this node has bitply {__version__}, and the driver has {version}")
        self._team = make_team()
        self._thread = ThreadPoolExecutor(1)
        self._records: Future[object] = self._thread.submit(str)

    def start(self, *arguments: Any) -> tuple[object, int]:
        self._records = self._thread.submit(self._team.play, *arguments)
        return self.report()

    def report(self) -> tuple[object, int]:
        """The records of the games once all are finished, and a count that changes while they make progress."""
        is_done = wait([self._records], _SECONDS_BETWEEN_REPORTS).done
        return self._records.result() if is_done else None, self._team.beats


class CommandTeam:
    """A command with `--ray` as a worker. It answers a job a line, with empty lines between while it makes progress."""

    def __init__(self, command: list[str], folder: str) -> None:
        self.beats = 0
        self._stderr = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        program = command[0] if os.path.exists(command[0]) else os.path.basename(command[0])
        # It ends when its pipes close, and so with this process.
        self._process = subprocess.Popen(
            [program, *command[1:]],
            cwd=folder if os.path.isdir(folder) else None,
            env=os.environ | {"BITPLY_RAY_WORKER": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
        )

    def play(self, job: bytes) -> bytes:
        assert self._process.stdin and self._process.stdout
        with suppress(BrokenPipeError):
            self._process.stdin.write(job)
            self._process.stdin.flush()
        for line in self._process.stdout:
            self.beats += 1
            if line.strip() and line.endswith(b"\n"):
                return line
        code = self._process.wait()
        self._stderr.seek(0)
        raise ChildProcessError(" ".join([f"its command ended with code {code}", *self._stderr.read().split()[-60:]]))
