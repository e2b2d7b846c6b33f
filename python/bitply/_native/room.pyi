from numpy.typing import ArrayLike

__all__ = ["count"]

def count(window: str | ArrayLike, open: ArrayLike | None = None) -> tuple[int, int, int, int]: ...
