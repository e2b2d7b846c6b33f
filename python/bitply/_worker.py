"""What runs on the cluster."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Protocol

from bitply import __version__

_SECONDS_BETWEEN_REPORTS = 0.25


class Team(Protocol):
    """A worker's players."""

    def play(self, player: int, games: Sequence[int]) -> object: ...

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

    def start(self, player: int, games: list[int]) -> tuple[object, int]:
        self._records = self._thread.submit(self._team.play, player, games)
        return self.report()

    def report(self) -> tuple[object, int]:
        """The records of the games once all are finished, and a count that changes while they make progress."""
        is_done = wait([self._records], _SECONDS_BETWEEN_REPORTS).done
        return self._records.result() if is_done else None, self._team.beats
