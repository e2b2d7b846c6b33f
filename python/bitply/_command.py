"""The `bitply` command that the package installs."""

import signal
import sys

from bitply._native import command_line


def main() -> int:
    # The command handles Ctrl-C itself where it has work to keep, and must otherwise end at once.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return command_line(sys.executable, sys.argv)
