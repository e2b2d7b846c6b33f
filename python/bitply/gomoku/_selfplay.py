"""Self-play for the loop, on this machine or on a Ray cluster."""

import sys
import tempfile
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bitply._native.gomoku import GameFile, Position, Team
from bitply.gomoku._commands import complain

_SECONDS_TO_HANG = 60


@dataclass(frozen=True)
class SelfPlay:
    """A team gets the weights themselves, so that the nodes need no shared disk."""

    player: str
    weights: Path | None
    board: Position
    seed: int

    def _player_with(self, weights: Path | None) -> str:
        return f"{self.player},weights={weights}" if weights else self.player

    def team(self, weights: bytes | None) -> Team:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "network.safetensors")).write_bytes(weights or b"")
            return Team(self._player_with(path if weights else None), self.board, self.seed)

    def fill(self, path: Path, games: int, threads: int | None, address: str | None) -> int:
        """Plays until the file has this many games. Returns the number that a cluster failed to play."""
        file = GameFile(path, self._player_with(self.weights), self.board, self.seed, games)
        if address is None:
            file.fill(threads)
        elif len(file.missing(0)):
            from bitply._cluster import Dealer, MissingGames, connected

            team = partial(self.team, self.weights.read_bytes() if self.weights else None)
            # Ray prints its warnings, which would spoil the results on stdout.
            with redirect_stdout(sys.stderr), connected(address) as cores:
                backlog = MissingGames(file, [self.player], stop_at_gap=True)
                Dealer(backlog, team, _SECONDS_TO_HANG, complain).play(min(cores, len(backlog)))
        return len(file.missing(0))
