"""The trainer's and the loop's files."""

import os
from pathlib import Path

from bitply._native.gomoku import Network, shipped_network


def write_atomically(path: Path, content: bytes) -> None:
    path = path.resolve()
    temporary = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with temporary.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror}") from None
    finally:
        temporary.unlink(missing_ok=True)


def read_network(name: str) -> bytes:
    """A weight file that the engine accepts, or with "shipped" the engine's own."""
    if name == "shipped":
        return shipped_network()
    Network(name)
    return Path(name).read_bytes()
