"""Gomoku, Renju and Caro."""

from bitply._native.gomoku import (
    BatchEnv,
    Network,
    Player,
    Policy,
    Position,
    Search,
    action_of,
    env,
    match,
    move_of,
    observe,
)
from bitply.gomoku._games import read_games

__all__ = [
    "BatchEnv",
    "Network",
    "Player",
    "Policy",
    "Position",
    "Search",
    "action_of",
    "env",
    "match",
    "move_of",
    "observe",
    "read_games",
]
