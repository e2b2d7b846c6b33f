"""Self-play for the loop, on this machine or on a Ray cluster."""

import sys
import tempfile
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from bitply._native.gomoku import GameFile, Position, Team
from bitply.gomoku._commands import complain

_SECONDS_TO_HANG = 60


@dataclass(frozen=True)
class SelfPlay:
    """It carries the weights themselves, so that the nodes need no shared disk."""

    player: str
    weights: bytes | None
    board: Position
    seed: int

    def _player_in(self, folder: str) -> str:
        if self.weights is None:
            return self.player
        (path := Path(folder, "network.safetensors")).write_bytes(self.weights)
        return f"{self.player},weights={path}"

    def team(self) -> Team:
        with tempfile.TemporaryDirectory() as folder:
            return Team(self._player_in(folder), self.board, self.seed)

    def fill(self, path: Path, games: int, threads: int | None, address: str | None) -> int:
        """Plays what the file lacks of so many games. Gives the number that a cluster failed to play."""
        file = GameFile(path, self.board, games)
        if address is None:
            with tempfile.TemporaryDirectory() as folder:
                file.fill(self._player_in(folder), self.seed, threads)
        elif len(file.missing(0)):
            from bitply._cluster import Dealer, connected

            # Ray prints its warnings, which would spoil the results on stdout.
            with redirect_stdout(sys.stderr), connected(address) as cores:
                Dealer(file, [self.player], self.team, _SECONDS_TO_HANG, complain).play(cores, stop_at_gap=True)
        return len(file.missing(0))
