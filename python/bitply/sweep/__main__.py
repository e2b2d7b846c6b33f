"""Play a grid of 2048 players over the same seeded games, on this machine or on a Ray cluster."""

import argparse
import itertools
import json
import math
import sys
from contextlib import redirect_stdout
from functools import partial
from typing import Any

from bitply import _signals
from bitply._extras import MissingExtra
from bitply._native.game2048 import Ledger, Team
from bitply.game2048 import run

_MOST_PLAYERS = 1000
_ARRAYS = ("scores", "moves", "largest_tiles")


def _axis(text: str) -> list[str]:
    key, _, values = text.partition("=")
    settings = [f"{key.strip()}={value.strip()}" for value in values.split(",") if value.strip()]
    if not settings:
        raise argparse.ArgumentTypeError(f"{text!r} has no values; write it as depth=1,2,3")
    return settings


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m bitply.sweep", description=__doc__)
    add = parser.add_argument
    add("--player", "-p", nargs="+", action="extend", required=True, help="one or more, as in expectimax:memory=8")
    add("--grid", nargs="+", action="extend", default=[], type=_axis, metavar="KEY=A,B", help="values to try on each")
    add("--games", "-g", type=int, default=100, metavar="N", help="for each setting (default: 100)")
    add("--seed", type=int, default=0, metavar="N", help="chooses the games (default: 0)")
    add("--out", "-o", metavar="FILE", help="append a line for each finished game; the same command resumes it")
    add("--threads", type=int, metavar="N", help="games at once (default: all cores, or all of the cluster's)")
    add("--ray", metavar="ADDRESS", help="play on this Ray cluster, as in 10.0.0.1:6379 or auto")
    add("--timeout", type=float, default=60.0, metavar="S", help="replace a Ray worker silent so long (default: 60)")
    add("--json", action="store_true", help="print one JSON object for each setting")
    return parser


def _settings(players: list[str], grid: list[list[str]]) -> list[str]:
    if (count := len(players) * math.prod(map(len, grid))) > _MOST_PLAYERS:
        raise ValueError(f"the grid has {count} settings, and the most is {_MOST_PLAYERS}")
    settings = []
    for player, *keys in itertools.product(players, *grid):
        name, _, own = player.partition(":")
        settings.append(f"{name}:{','.join(filter(None, [own, *keys]))}" if keys else player)
    return settings


def _on_ray(players: list[str], arguments: argparse.Namespace) -> tuple[list[dict[str, Any]], int]:
    from bitply._cluster import Dealer, MissingGames, connected

    ledger = Ledger(players, arguments.games, arguments.seed, arguments.out)
    # Ray prints its warnings, which would spoil the results on stdout.
    with redirect_stdout(sys.stderr), connected(arguments.ray) as cores:
        backlog = MissingGames(ledger, players)
        dealer = Dealer(backlog, partial(Team, players, arguments.seed), arguments.timeout, _complain)
        dealer.play(min(cores, arguments.threads or cores, len(backlog)))
    standings = ledger.standings()
    missing = arguments.games * len(players) - sum(standing["games"] for standing in standings)
    if missing:
        _complain(f"{missing} games have no result" + ("; the same command tries them again" if arguments.out else ""))
    return standings, 3 if missing else 0


def _table(standings: list[dict[str, Any]]) -> str:
    rows = [("player", "games", "mean score", "95% interval", "median")]
    for standing in sorted(standings, key=lambda standing: -standing["mean_score"]):
        games, mean, median = (f"{standing[key]:,.0f}" for key in ("games", "mean_score", "median_score"))
        interval = " to ".join(f"{end:,.0f}" for end in standing["mean_score_interval"] or [])
        rows.append((standing["player"], games, mean, interval or "-", median))
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join("  ".join([name.ljust(first), *map(str.rjust, cells, others)]) for name, *cells in rows)


def _complain(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def main() -> int:
    parser = _parser()
    arguments = parser.parse_args()
    for flag, least in [("games", 1), ("seed", 0), ("threads", 1), ("timeout", 1)]:
        if (value := getattr(arguments, flag)) is not None and not value >= least:
            parser.error(f"--{flag} must be {least} or more")
    _signals.listen()
    try:
        players = _settings(arguments.player, arguments.grid)
        if arguments.ray is None:
            local = run(players, arguments.games, seed=arguments.seed, threads=arguments.threads, out=arguments.out)
            standings, status = local, 0
        else:
            standings, status = _on_ray(players, arguments)
    except (ValueError, OSError, MissingExtra) as error:
        parser.exit(2, f"error: {error}\n")
    except KeyboardInterrupt:
        _complain("interrupted" + (f": {arguments.out} has the finished games" if arguments.out else ""))
        return 130
    objects = ({key: value for key, value in standing.items() if key not in _ARRAYS} for standing in standings)
    try:
        print("\n".join(map(json.dumps, objects)) if arguments.json else _table(standings), flush=True)
    except BrokenPipeError:
        # Else Python would try to flush it again as it exits.
        sys.stdout = None
    return status


if __name__ == "__main__":
    sys.exit(main())
