"""What the trainer's and the loop's command lines share."""

import argparse
import json
import sys
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar

from bitply import _signals
from bitply._extras import MissingExtra

Number = TypeVar("Number", int, float)


def within(least: Number, most: Number) -> Callable[[str], Number]:
    def number(text: str) -> Number:
        if not least <= (value := type(least)(text)) <= most:
            raise argparse.ArgumentTypeError(f"it must be from {least} to {most}")
        return value

    return number


def add_training_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--from",
        dest="start",
        metavar="WEIGHTS",
        help='start from this network, or from "shipped" (default: a new one)',
    )
    add("--channels", type=within(1, 512), metavar="N", help="of a new network (default: 64)")
    add("--blocks", type=within(0, 64), metavar="N", help="of a new network (default: 4)")
    add("--batch", type=within(2, 8192), default=64, metavar="N", help="positions in a step (default: 64)")
    add("--rate", type=within(1e-6, 1.0), metavar="R", help="of learning (default: 0.015 if new, else 0.004)")
    add("--bf16", action="store_true", help="learn in bfloat16: faster where the processor has it, else far slower")
    add("--seed", type=within(0, 2**63 - 1), default=0, metavar="N", help="(default: 0)")
    add("--threads", type=within(1, 1024), metavar="N", help="(default: all cores)")
    add("--json", action="store_true", help="print one JSON object a line")


def run(parser: argparse.ArgumentParser, work: Callable[[argparse.Namespace], int]) -> int:
    arguments = parser.parse_args()
    if arguments.start is not None and (arguments.channels, arguments.blocks) != (None, None):
        parser.error("--from gives the network's shape, so --channels and --blocks cannot")
    arguments.channels, arguments.blocks = arguments.channels or 64, 4 if arguments.blocks is None else arguments.blocks
    _signals.listen()
    warnings.showwarning = lambda message, *_, **__: complain(f"warning: {message}")
    try:
        return work(arguments)
    except (ValueError, OSError, FloatingPointError, MemoryError, MissingExtra) as error:
        parser.exit(2, f"error: {error}\n")
    except KeyboardInterrupt:
        complain("interrupted: what was saved is kept")
        return 130


def complain(message: str) -> None:
    # After a hang-up the terminal is gone.
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)


def show(figures: Mapping[str, object], as_json: bool) -> None:
    def text(key: str, value: object) -> str:
        return (
            f"{key.replace('_', ' ')} {value:.3f}" if isinstance(value, float) else f"{key.replace('_', ' ')} {value}"
        )

    line = ", ".join(text(key, value) for key, value in figures.items() if value is not None)
    try:
        print(json.dumps(figures) if as_json else line, flush=True)
    except BrokenPipeError:
        # The work goes on, and Python must not flush it again.
        sys.stdout = None
