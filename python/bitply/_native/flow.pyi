from typing import final

from typing_extensions import Self

__all__ = ["Puzzle", "Solution", "count", "generate", "read", "solve"]

@final
class Puzzle:
    def __new__(cls, text: str) -> Self: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def ends(self) -> dict[str, list[tuple[int, int]]]: ...
    def write(self, format: str = "numberlink") -> str: ...
    def __eq__(self, other: object, /) -> bool: ...

@final
class Solution:
    @property
    def paths(self) -> dict[str, list[tuple[int, int]]]: ...

def read(text: str) -> list[Puzzle]: ...
def solve(
    puzzle: Puzzle | str,
    *,
    no_touch: bool = False,
    allow_empty: bool = False,
    timeout: float | None = None,
    memory: int = 2000,
    seed: int = 0,
) -> Solution | None: ...
def count(
    puzzle: Puzzle | str,
    *,
    up_to: int | None = None,
    no_touch: bool = False,
    allow_empty: bool = False,
    timeout: float | None = None,
    memory: int = 2000,
) -> int: ...
def generate(
    width: int,
    height: int | None = None,
    *,
    colours: int | None = None,
    unique: bool = False,
    no_touch: bool = False,
    allow_empty: bool = False,
    seed: int = 0,
) -> Puzzle: ...
