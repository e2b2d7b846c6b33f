"""Carries the games of a command with `--ray` to a cluster. The command starts it, and is its stdin and stdout.

It first prints its number of workers, or an error. After that a line is `ID TEXT` both ways, where the text of a reply
is empty if the job was given up. It ends with its input.
"""

import json
import os
import signal
import sys
import threading
from collections import deque
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from bitply._extras import MissingExtra
from bitply._worker import CommandTeam

if TYPE_CHECKING:
    from bitply._cluster import Batch


class _Jobs:
    """The backlog of what the command has asked for."""

    may_grow = True

    def __init__(self) -> None:
        self.is_over = False
        self._lines: deque[bytes] = deque()
        # Ray prints its warnings, which must not be taken for replies.
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        with open(0, "rb", closefd=False) as lines:
            for line in lines:
                self._lines.append(line)
        self.is_over = True

    def say(self, line: bytes) -> None:
        with suppress(BrokenPipeError):
            self._output.write(line)
            self._output.flush()

    def take(self) -> "Batch | None":
        from bitply._cluster import Batch

        if not self._lines:
            return None
        number, _, job = self._lines.popleft().partition(b" ")
        return Batch(f"game {json.loads(job)['game']}", (job,), label=number)

    def finish(self, batch: "Batch", records: bytes) -> None:
        self.say(batch.label + b" " + records)

    def give_up(self, batch: "Batch") -> None:
        self.finish(batch, b"\n")


def main(address: str, most_workers: str, timeout: str, *command: str) -> None:
    jobs = _Jobs()
    try:
        from bitply._cluster import Dealer, connected

        with connected(address) as cores:
            # The command decides what a signal means, and then closes the input.
            for name in ("SIGINT", "SIGTERM", "SIGHUP"):
                signal.signal(getattr(signal, name, signal.SIGINT), signal.SIG_IGN)
            workers = min(cores, int(most_workers))
            jobs.say(b"%d\n" % workers)
            make_team = partial(CommandTeam, list(command), os.getcwd())
            Dealer(jobs, make_team, float(timeout), partial(print, file=sys.stderr, flush=True)).play(workers)
    except (ConnectionError, MissingExtra) as error:
        jobs.say(" ".join(str(error).split()).encode() + b"\n")


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main(*sys.argv[1:])
