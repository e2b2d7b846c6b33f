"""Make a Gomoku network stronger, round by round: play, train, match against the best so far, and keep the winner."""

import argparse
import hashlib
import json
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

from bitply import _signals
from bitply._native import Output
from bitply._native.gomoku import Network, Position, match
from bitply.gomoku import _commands
from bitply.gomoku._files import read_network, replace
from bitply.gomoku._selfplay import SelfPlay

__all__: list[str] = []

_FORMAT = "bitply-loop 1"
# Each thread has a player or two, and their searches are short.
_MEGABYTES = 64


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m bitply.gomoku.loop", description=__doc__)
    add, count = parser.add_argument, _commands.within(1, 1_000_000)
    add("--out", "-o", type=Path, required=True, metavar="FOLDER", help="for every file; the same command resumes it")
    add("--rounds", type=count, default=10, metavar="N", help="how many the folder should have (default: 10)")
    add("--games", "-g", type=count, default=2000, metavar="N", help="of self-play in a round (default: 2000)")
    add(
        "--nodes", type=count, default=2000, metavar="N", help="a move of alphabeta, before any network (default: 2000)"
    )
    add("--sims", type=count, default=200, metavar="N", help="a move of puct, in self-play and matches (default: 200)")
    add("--steps", type=count, default=2000, metavar="N", help="of training in a round (default: 2000)")
    add("--window", type=count, default=5, metavar="N", help="the last rounds whose games are trained on (default: 5)")
    add("--match-games", type=count, default=200, metavar="N", help="against the best so far (default: 200)")
    add("--rule", "-r", default="freestyle", help="(default: freestyle)")
    add("--size", "-s", metavar="N", help="as in 15 or 15x20 (default: 20 for freestyle, else 15)")
    add("--ray", metavar="ADDRESS", help="do the self-play on this Ray cluster, as in 10.0.0.1:6379 or auto")
    _commands.add_training_flags(parser)
    return parser


class _Loop:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self._arguments, self._folder = arguments, Path(arguments.out)
        self._board = Position(rule=arguments.rule, size=arguments.size)
        self._log = self._folder / "loop.json"
        if "," in str(self._folder):
            raise ValueError(f"a player's weights cannot be in {self._folder}, as its name has a comma")
        first = None if arguments.start is None else read_network(arguments.start)
        if (
            first
            and (rule := Network(None if arguments.start == "shipped" else arguments.start).rule) != self._board.rule
        ):
            raise ValueError(f"the network was trained for {rule}, not for {self._board.rule}")
        settings = {"format": _FORMAT, "rule": self._board.rule, "size": list(self._board.size), "seed": arguments.seed}
        shape = f"{arguments.channels} channels and {arguments.blocks} blocks"
        settings["start"] = f"the network {hashlib.sha256(first).hexdigest()[:12]}" if first else shape
        self._state: dict[str, Any] = settings | {"best": None, "rounds": []}
        self._folder.mkdir(parents=True, exist_ok=True)
        # Its lock keeps a second loop out of the folder.
        self._output = Output(self._log, replace=True)
        if self._log.exists():
            self._resume(settings)
        elif any(not path.name.startswith(".") for path in self._folder.iterdir()):
            raise ValueError(f"{self._folder} has other files, and no loop.json; use a new folder")
        else:
            self._save()
        if first and self._state["best"] is None:
            replace(self._file(0, "safetensors"), first)
            self._state["best"] = 0
        self._save()

    def _resume(self, settings: dict[str, Any]) -> None:
        try:
            found = json.loads(self._log.read_text(encoding="utf-8-sig"))
            self._state = {key: found[key] for key in self._state}
            self._state["rounds"] = list(map(dict, self._state["rounds"]))
            self._best()
        except (ValueError, LookupError, TypeError) as error:
            raise ValueError(f"{self._log} is damaged: {error!r}") from None
        for key, wanted in settings.items():
            if self._state[key] != wanted:
                raise ValueError(f"{self._log} is from another loop: its {key} is {self._state[key]}, not {wanted}")

    def _file(self, number: int, extension: str) -> Path:
        return self._folder / f"round-{number:03}.{extension}"

    def _best(self) -> Path | None:
        return None if self._state["best"] is None else self._file(self._state["best"], "safetensors")

    def _save(self) -> None:
        self._output.write(json.dumps(self._state, indent=1).encode())
        if best := self._best():
            replace(self._folder / "best.safetensors", read_network(str(best)))

    def _needs(self, number: int) -> tuple[str | None, list[Path]]:
        """The network that a round's training starts from, and the earlier games that it learns on."""
        # Even a network that lost has seen more games, so training goes on from it.
        start = str(self._file(number - 1, "safetensors")) if self._best() else None
        if start:
            Network(start)
        files = [self._file(earlier, "npy") for earlier in range(max(1, number - self._arguments.window + 1), number)]
        if gone := next((file for file in files if not file.exists()), None):
            raise ValueError(f"{gone} is missing; put it back, or give a smaller --window")
        return start, files

    def _train(self, number: int, seed: int, start: str | None, files: list[Path]) -> dict[str, Any]:
        from bitply.gomoku._trainer import Plan, Trainer

        given = self._arguments
        plan = Plan(given.steps, None, start, given.channels, given.blocks, given.batch, given.rate, seed, given.bf16)
        reports: list[dict[str, Any]] = []
        with closing(Trainer(files, self._file(number, "safetensors"), plan, given.threads)) as trainer:
            if trainer.checkpoint.exists():
                try:
                    trainer.resume()
                except ValueError as error:
                    _commands.complain(f"{error}; this round's training starts again")
            with _signals.deferred() as should_stop:
                trainer.run(120, reports.append, should_stop)
        return {key: figure for key, figure in reports[-1].items() if key.startswith("held_out")}

    def _round(self, number: int) -> bool:
        given, best, (start, files) = self._arguments, self._best(), self._needs(number)
        seed = (given.seed * 1_000_003 + number) % 2**63
        # With alpha-beta at its leaves, a match would say little about the networks.
        puct = f"puct:sims={given.sims},memory={_MEGABYTES},leaf_nodes=0"
        player = puct if best else f"alphabeta:nodes={given.nodes},memory=1"
        self._say(f"round {number}: {given.games} games of {player}")
        self_play = SelfPlay(player, best, self._board, seed)
        if missing := self_play.fill(self._file(number, "npy"), given.games, given.threads, given.ray):
            _commands.complain(f"{missing} games have no result; the same command tries them again")
            return False
        self._say(f"round {number}: {given.steps} steps of training")
        losses, wins, draws, lost = self._train(number, seed, start, [*files, self._file(number, "npy")]), 0, 0, 0
        if best:
            self._say(f"round {number}: {given.match_games} games against {best.name}")
            sides = [f"{puct},weights={path}" for path in (self._file(number, "safetensors"), best)]
            rule, size = self._board.rule, self._board.size
            score = match(sides, given.match_games, seed=seed, threads=given.threads, rule=rule, size=size)
            wins, draws, lost = score["wins"], score["draws"], score["losses"]
        is_kept = best is None or wins > lost
        result = {"round": number, "wins": wins, "draws": draws, "losses": lost, "kept": is_kept} | losses
        self._state |= {"best": number if is_kept else self._state["best"], "rounds": [*self._state["rounds"], result]}
        self._save()
        self._file(number, "safetensors.checkpoint").unlink()
        _commands.show(result, given.json)
        return True

    @staticmethod
    def _say(stage: str) -> None:
        if sys.stderr.isatty():
            _commands.complain(stage)

    def close(self) -> None:
        self._output.close()

    def run(self) -> int:
        for result in self._state["rounds"]:
            _commands.show(result, self._arguments.json)
        return 0 if all(map(self._round, range(len(self._state["rounds"]) + 1, self._arguments.rounds + 1))) else 3


def _main(arguments: argparse.Namespace) -> int:
    # A missing extra must show before the games are played.
    import bitply.gomoku._trainer  # noqa: F401

    with closing(_Loop(arguments)) as loop:
        return loop.run()


if __name__ == "__main__":
    sys.exit(_commands.run(_parser(), _main))
