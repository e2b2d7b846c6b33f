"""2048: a game, positions for a search, random playouts, players and batches.

Gymnasium's environments are in `bitply.game2048.envs`, Stable-Baselines3's is in `bitply.game2048.sb3`, and py2048's
`Board` is in `bitply.game2048.py2048`.
"""

from bitply._native.game2048 import (
    DIRECTIONS,
    BatchEnv,
    Board,
    Grid,
    Player,
    Policy,
    Position,
    Search,
    Tile,
    action_of,
    afterstates,
    best_move,
    move_of,
    observe,
    one_hot,
    rollout,
    run,
    train,
)

__all__ = [
    "DIRECTIONS",
    "BatchEnv",
    "Board",
    "Grid",
    "Player",
    "Policy",
    "Position",
    "Search",
    "Tile",
    "action_of",
    "afterstates",
    "best_move",
    "move_of",
    "observe",
    "one_hot",
    "rollout",
    "run",
    "train",
]
