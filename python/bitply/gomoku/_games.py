"""Reading the files of `bitply gomoku selfplay`."""

import os
from tokenize import TokenError
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Rows: TypeAlias = NDArray[Any]

_VERSION = 1
_FIELDS = {"version", "rule", "game", "rows_left", "to_move", "move", "value", "result", "points", "shares", "stones"}


def read_games(path: str | os.PathLike[str]) -> Rows:
    """The rows of a self-play file, mapped into memory. Unlike `numpy.load`, it takes the whole games of a cut copy."""
    with open(path, "rb") as file:
        try:
            np.lib.format.read_magic(file)
            (promised,), _, dtype = np.lib.format.read_array_header_1_0(file)
        except (ValueError, SyntaxError, TokenError):
            dtype = np.dtype(float)
        if not set(dtype.names or ()) >= _FIELDS or dtype.hasobject:
            raise ValueError(f"{path} is not a self-play file of version {_VERSION}, or its header is damaged")
        count = min(promised, (os.fstat(file.fileno()).st_size - file.tell()) // dtype.itemsize)
        rows = np.memmap(file, dtype, "r", file.tell(), count) if count > 0 else np.zeros(0, dtype)
    if len(rows) and (version := rows["version"][0]) != _VERSION:
        raise ValueError(f"{path} has version {version}, but this bitply reads {_VERSION}")
    while 0 < count < promised and rows["rows_left"][count - 1] > 0:
        count -= 1
    return rows[:count]
