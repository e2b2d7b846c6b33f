"""Mad Knights: three knights, and no square is stood on twice."""

from bitply._native.knights import Player, Position

__all__ = ["Player", "Position"]
