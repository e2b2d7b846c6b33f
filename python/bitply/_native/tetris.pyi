from typing import Any, Literal, final

from typing_extensions import Self

__all__ = ["Program"]

@final
class Program:
    def __new__(cls, text: str) -> Self: ...
    @staticmethod
    def shipped(name: Literal["starter", "small", "best"]) -> Program: ...
    @staticmethod
    def learn(
        seconds: float,
        *,
        start: Program | None = None,
        patterns: int | None = None,
        seed: int = 0,
        threads: int | None = None,
    ) -> Program: ...
    def run(
        self,
        games: int = 100,
        *,
        max_pieces: int = 1000000000,
        ties: Literal["left", "random"] = "left",
        seed: int = 0,
        threads: int | None = None,
    ) -> dict[str, Any]: ...
    def __len__(self) -> int: ...
