"""Mad Knights: three knights, and no square is stood on twice."""

from bitply._native.knights import (
    BatchEnv,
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

__all__ = [
    "BatchEnv",
    "Player",
    "Policy",
    "Position",
    "Search",
    "action_of",
    "env",
    "match",
    "move_of",
    "observe",
]
