"""Bitboards, vector kernels and search for game-playing programs."""

from bitply import flow, game2048, gomoku, knights, room, tetris
from bitply._native import Bitboard, Policy, SearchResult, __version__

__all__ = [
    "Bitboard",
    "Policy",
    "SearchResult",
    "__version__",
    "flow",
    "game2048",
    "gomoku",
    "knights",
    "room",
    "tetris",
]
