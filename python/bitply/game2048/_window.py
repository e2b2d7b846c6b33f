"""The pygame window."""

import os

import numpy as np
from numpy.typing import NDArray

from bitply._extras import extra
from bitply.game2048._picture import BACKGROUND, GAP, SIDE, picture

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
with extra("pygame"):
    import pygame

_LINE = 28
CLOSE = "close"


class Window:
    """A board under two lines of text."""

    # pygame has one display, which they all share.
    _open = 0

    def __init__(self) -> None:
        pygame.display.init()
        pygame.font.init()
        pygame.display.set_caption("bitply 2048")
        self._screen = pygame.display.set_mode((SIDE, SIDE + 2 * _LINE + GAP))
        self._fonts = (pygame.font.Font(None, 34), pygame.font.Font(None, 22))
        self._clock = pygame.time.Clock()
        Window._open += 1

    def show(self, exponents: NDArray[np.uint8], score: int, remark: str, frames_a_second: float) -> None:
        self._screen.fill(BACKGROUND)
        for line, (font, text) in enumerate(zip(self._fonts, (f"Score {score:,}", remark), strict=True)):
            self._screen.blit(font.render(text, True, "white"), (GAP, GAP + line * (_LINE + 4)))
        self._screen.blit(pygame.surfarray.make_surface(picture(exponents).swapaxes(0, 1)), (0, 2 * _LINE + GAP))
        pygame.display.flip()
        self._clock.tick(frames_a_second)

    def pressed(self) -> list[str]:
        """The names of the keys pressed since the last call, and CLOSE for the window's own button."""
        events = (event for event in pygame.event.get() if event.type in (pygame.QUIT, pygame.KEYDOWN))
        return [CLOSE if event.type == pygame.QUIT else pygame.key.name(event.key) for event in events]

    def close(self) -> None:
        Window._open -= 1
        if not Window._open:
            pygame.display.quit()
