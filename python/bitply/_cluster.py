"""Hands games out to Ray actors. Only this process writes results, so a game counts once whoever played it."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from bitply import __version__, _signals
from bitply._extras import extra
from bitply._worker import Team, Worker

with extra("ray"):
    import ray

# How soon an idle worker gets a job that has just come, and how often hangs are looked for.
_SHORT_WAIT, _LONG_WAIT = 0.002, 0.25
# Long enough to hide a round trip, and short enough to lose little with a worker.
_SECONDS_A_BATCH = 0.2
_TRIES = 3


@contextmanager
def connected(address: str) -> Iterator[int]:
    """Gives the cluster's number of cores."""
    try:
        ray.init(address=address, logging_level=logging.ERROR, log_to_driver=False)
    except (ValueError, OSError, RuntimeError) as error:
        raise ConnectionError(f"cannot reach Ray at {address}: {error}") from None
    # Ray has taken SIGTERM for itself.
    _signals.listen()
    try:
        if (cores := int(ray.cluster_resources().get("CPU", 0))) < 1:
            raise ConnectionError(f"the Ray cluster at {address} has no CPUs")
        yield cores
    finally:
        ray.shutdown()


@dataclass
class Batch:
    """What a team plays in one call."""

    name: str
    arguments: tuple[Any, ...]
    label: bytes = b""
    failures: int = 0
    began: float = 0.0


class Backlog(Protocol):
    """The games that nobody has been given."""

    def take(self) -> Batch | None: ...

    def finish(self, batch: Batch, records: Any) -> None: ...

    def give_up(self, batch: Batch) -> None: ...

    @property
    def is_over(self) -> bool:
        """Whether the games under way no longer matter."""

    @property
    def may_grow(self) -> bool: ...


class Ledger(Protocol):
    """Knows which games are missing, and takes in what a team played."""

    def missing(self, player: int) -> NDArray[np.uint64]: ...

    def record(self, records: Any) -> None: ...


class MissingGames:
    """The backlog of a ledger. The players advance side by side, so a partial sweep compares them.

    `stop_at_gap` is for a ledger that can keep nothing after a game that was given up.
    """

    may_grow = False

    def __init__(self, ledger: Ledger, players: list[str], *, stop_at_gap: bool = False) -> None:
        self._ledger, self._players, self._stop_at_gap = ledger, players, stop_at_gap
        self._games = [ledger.missing(player) for player in range(len(players))]
        self._sizes = [1] * len(players)
        self._open = sum(map(len, self._games))

    def __len__(self) -> int:
        return self._open

    @property
    def is_over(self) -> bool:
        return self._open <= 0

    def take(self) -> Batch | None:
        player = max(range(len(self._games)), key=lambda player: len(self._games[player]))
        games, size = self._games[player], self._sizes[player]
        self._games[player] = games[size:]
        if not (taken := games[:size].tolist()):
            return None
        more = f" and {len(taken) - 1} more" if len(taken) > 1 else ""
        return Batch(f"game {taken[0]}{more} of {self._players[player]}", (player, taken))

    def finish(self, batch: Batch, records: Any) -> None:
        player, games = batch.arguments
        fitting = len(games) * _SECONDS_A_BATCH / max(time.monotonic() - batch.began, 1e-3)
        self._sizes[player] = max(1, min(round(fitting), 8 * len(games)))
        self._ledger.record(records)
        self._open -= len(games)

    def give_up(self, batch: Batch) -> None:
        self._open = 0 if self._stop_at_gap else self._open - len(batch.arguments[1])


@dataclass
class _Seat:
    """An actor, which gets no games until it has answered once."""

    actor: Any
    batch: Batch | None = None
    beats: int = 0
    failed_starts: int = 0
    last_progress: float = field(default_factory=time.monotonic)


class Dealer:
    def __init__(
        self, backlog: Backlog, make_team: Callable[[], Team], timeout: float, complain: Callable[[str], None]
    ) -> None:
        self._backlog, self._make_team, self._timeout, self._complain = backlog, make_team, timeout, complain
        self._worker_class: Any = ray.remote(num_cpus=1)(Worker)
        self._calls: dict[Any, _Seat] = {}
        self._idle: list[_Seat] = []
        self._returned: deque[Batch] = deque()

    def play(self, workers: int) -> None:
        """Returns when the backlog is over, or no worker can be had."""
        for _ in range(workers):
            self._hire()
        while (self._calls or self._idle) and not self._backlog.is_over:
            ready, _ = ray.wait(list(self._calls), timeout=_SHORT_WAIT if self._idle else _LONG_WAIT)
            if ready:
                ready, _ = ray.wait(list(self._calls), num_returns=len(self._calls), timeout=0)
            elif not self._calls:
                time.sleep(_SHORT_WAIT)
            answers = [answer for call in ready if (answer := self._hear(call))]
            # The workers get their next games first, so that they do not wait for a file.
            self._deal()
            for batch, records in answers:
                self._backlog.finish(batch, records)
            self._time_out()

    def _hire(self, failed_starts: int = 0) -> None:
        actor = self._worker_class.remote(self._make_team, __version__)
        self._calls[actor.report.remote()] = _Seat(actor, failed_starts=failed_starts)

    def _deal(self) -> None:
        while self._idle and (batch := self._returned.popleft() if self._returned else self._backlog.take()):
            seat, batch.began = self._idle.pop(), time.monotonic()
            self._calls[seat.actor.start.remote(*batch.arguments)] = _Seat(seat.actor, batch, seat.beats)
        while self._idle and not self._backlog.may_grow:
            ray.kill(self._idle.pop().actor)

    def _hear(self, call: Any) -> tuple[Batch, Any] | None:
        """Gives a batch with its records, if this call finished one."""
        seat = self._calls.pop(call)
        try:
            records, beats = ray.get(call)
        except ray.exceptions.RayError as error:
            self._replace(seat, "died" if seat.batch else "could not start", str(error).strip().splitlines()[-1])
            return None
        if records is None:
            if beats != seat.beats:
                seat.beats, seat.last_progress = beats, time.monotonic()
            self._calls[seat.actor.report.remote()] = seat
            return None
        self._idle.append(_Seat(seat.actor, beats=beats))
        return (seat.batch, records) if seat.batch else None

    def _time_out(self) -> None:
        now, is_anyone_ready = time.monotonic(), self._idle or any(seat.batch for seat in self._calls.values())
        for call, seat in list(self._calls.items()):
            if not seat.batch and is_anyone_ready:
                # It may be waiting for a core that a lost node took away, and it holds nothing up.
                seat.last_progress = now
            elif now - seat.last_progress > self._timeout:
                del self._calls[call]
                self._replace(seat, "hung" if seat.batch else "did not start", f"no progress for {self._timeout:g} s")

    def _replace(self, seat: _Seat, what: str, cause: str) -> None:
        ray.kill(seat.actor)
        if batch := seat.batch:
            batch.failures += 1
            fate = "playing again" if batch.failures < _TRIES else f"giving up after {_TRIES} tries"
            what += f" on {batch.name}, {fate}"
        self._complain(f"a worker {what}: {cause}")
        if batch:
            (self._returned.append if batch.failures < _TRIES else self._backlog.give_up)(batch)
        if (failed_starts := 0 if batch else seat.failed_starts + 1) < _TRIES:
            self._hire(failed_starts)
