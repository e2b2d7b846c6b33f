"""Tetris by pattern programs."""

from bitply._native.tetris import Program

__all__ = ["Program"]
