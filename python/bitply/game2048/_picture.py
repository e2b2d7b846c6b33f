"""A board as pixels, by NumPy alone."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

TILE = 96
GAP = 8
SIDE = 4 * TILE + 5 * GAP
BACKGROUND = (52, 58, 70)

_EMPTY = (74, 82, 98)
_DARK = (30, 34, 42)
# Tiles go through these as they grow.
_COLOURS = np.array(
    [(232, 238, 244), (140, 205, 222), (130, 210, 140), (248, 210, 90), (244, 140, 100), (214, 140, 232)]
)

_DIGITS = """
.###. ..#.. .###. ####. ...#. ##### ..##. ##### .###. .###.
#...# .##.. #...# ....# ..##. #.... .#... ....# #...# #...#
#...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...#
#...# ..#.. ...#. .###. #..#. ....# ####. ..#.. .###. .####
#...# ..#.. ..#.. ....# ##### ....# #...# ..#.. #...# ....#
#...# ..#.. .#... ....# ...#. #...# #...# ..#.. #...# ...#.
.###. .###. ##### ####. ...#. .###. .###. ..#.. .###. .##..
"""


def _lettering(number: int) -> NDArray[np.bool_]:
    rows = [".".join(row.split()[int(digit)] for digit in str(number)) for row in _DIGITS.strip().splitlines()]
    dots = np.array([[dot == "#" for dot in row] for row in rows])
    scale = min(5, (TILE - GAP) // dots.shape[1])
    return dots.repeat(scale, axis=0).repeat(scale, axis=1)


@cache
def _tile(exponent: int) -> NDArray[np.uint8]:
    if exponent == 0:
        return np.full((TILE, TILE, 3), _EMPTY, np.uint8)
    steps = np.linspace(1, 15, len(_COLOURS))
    pixels = np.full((TILE, TILE, 3), [np.interp(exponent, steps, channel) for channel in _COLOURS.T], np.uint8)
    dots = _lettering(1 << exponent)
    top, left = ((TILE - length) // 2 for length in dots.shape)
    pixels[top : top + dots.shape[0], left : left + dots.shape[1]][dots] = _DARK
    return pixels


def picture(exponents: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Red, green and blue, of shape (SIDE, SIDE, 3)."""
    pixels = np.full((SIDE, SIDE, 3), BACKGROUND, np.uint8)
    for (y, x), exponent in np.ndenumerate(exponents):
        top, left = GAP + y * (TILE + GAP), GAP + x * (TILE + GAP)
        pixels[top : top + TILE, left : left + TILE] = _tile(int(exponent))
    return pixels
