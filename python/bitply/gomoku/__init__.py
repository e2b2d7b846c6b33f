"""Gomoku, Renju and Caro."""

from bitply._native.gomoku import Network, Player, Position
from bitply.gomoku._games import read_games

__all__ = ["Network", "Player", "Position", "read_games"]
