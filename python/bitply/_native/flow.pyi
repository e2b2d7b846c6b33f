from collections.abc import Sequence
from typing import final

from typing_extensions import Self

__all__ = ["Puzzle", "Solution", "check", "count", "generate", "read", "read_solutions", "solve"]

@final
class Puzzle:
    def __new__(cls, text: str) -> Self: ...
    @staticmethod
    def build(
        width: int,
        height: int,
        ends: dict[str, list[tuple[int, int]]],
        topology: str = "squares",
        bridges: Sequence[tuple[int, int]] = (),
        holes: Sequence[tuple[int, int]] = (),
        walls: Sequence[Sequence[tuple[int, int]]] = (),
    ) -> Puzzle: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def ends(self) -> dict[str, list[tuple[int, int]]]: ...
    @property
    def topology(self) -> str: ...
    @property
    def bridges(self) -> list[tuple[int, int]]: ...
    @property
    def holes(self) -> list[tuple[int, int]]: ...
    @property
    def walls(self) -> list[list[tuple[int, int]]]: ...
    @property
    def allows_empty(self) -> bool: ...
    def write(self, format: str = "numberlink") -> str: ...
    def svg(self) -> str: ...
    def _repr_svg_(self) -> str: ...
    def __eq__(self, other: object, /) -> bool: ...

@final
class Solution:
    @property
    def paths(self) -> dict[str, list[tuple[int, int]]]: ...
    @property
    def empty_cells(self) -> int: ...
    def svg(self) -> str: ...
    def _repr_svg_(self) -> str: ...

def read(text: str) -> list[Puzzle]: ...
def read_solutions(text: str) -> list[str]: ...
def check(
    puzzle: Puzzle | str,
    solution: Solution | str,
    *,
    no_touch: bool = False,
    allow_empty: bool = False,
    fill: bool = False,
) -> str | None: ...
def solve(
    puzzle: Puzzle | str,
    *,
    no_touch: bool = False,
    allow_empty: bool = False,
    fill: bool = False,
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
    fill: bool = False,
    timeout: float | None = None,
    memory: int = 2000,
) -> int: ...
def generate(
    width: int,
    height: int | None = None,
    *,
    colours: int | None = None,
    topology: str = "squares",
    bridges: int = 0,
    unique: bool = False,
    no_touch: bool = False,
    allow_empty: bool = False,
    seed: int | None = None,
) -> Puzzle: ...
