"""What runs on the cluster."""

from concurrent.futures import Future, ThreadPoolExecutor, wait

from bitply import __version__
from bitply._native.game2048 import Team

_SECONDS_BETWEEN_REPORTS = 0.25


class Worker:
    """Plays on a second thread and answers several times a second, so that a long game is not taken for a hang."""

    def __init__(self, players: list[str], seed: int, version: str) -> None:
        if version != __version__:
            raise ValueError(f"this node has bitply {__version__}, and the sweep has {version}")
        self._team = Team(players, seed)
        self._thread = ThreadPoolExecutor(1)
        self._records: Future[str] = self._thread.submit(str)

    def start(self, player: int, games: list[int]) -> tuple[str | None, int]:
        self._records = self._thread.submit(self._team.play, player, games)
        return self.report()

    def report(self) -> tuple[str | None, int]:
        """The records of the games once all are finished, and a count that changes while they make progress."""
        is_done = wait([self._records], _SECONDS_BETWEEN_REPORTS).done
        return self._records.result() if is_done else None, self._team.beats
