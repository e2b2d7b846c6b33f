"""Gomoku, Renju and Caro."""

from bitply._native.gomoku import Player, Position

__all__ = ["Player", "Position"]
