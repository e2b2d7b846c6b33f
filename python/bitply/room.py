"""The room that each move leaves a dragon in UNSW Battlecode."""

from bitply._native.room import count

__all__ = ["count"]
