"""Flow Free and Numberlink: join each pair of marks by a path, and share no cell."""

from bitply._native.flow import Puzzle, Solution, count, generate, read, solve

__all__ = ["Puzzle", "Solution", "count", "generate", "read", "solve"]
