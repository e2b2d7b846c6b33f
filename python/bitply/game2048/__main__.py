"""Play 2048 in a window, or watch a player."""

import argparse
import math
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait

from bitply._extras import MissingExtra
from bitply.game2048 import DIRECTIONS, Board, best_move

_FRAMES_A_SECOND = 60
_KEYS = dict(zip((*DIRECTIONS, *"adws"), 2 * DIRECTIONS, strict=True))


class Game:
    """What the window shows. The player thinks on another thread, so that the window stays alive."""

    def __init__(self, player: str | None, speed: float, seed: int | None) -> None:
        self.board = Board(seed=seed)
        self._player, self._speed, self._seed = player, speed, seed
        self._is_paused = False
        self._thinker = ThreadPoolExecutor(1)
        self._thought: Future[str | None] | None = None
        self._next_move_at = 0.0
        self._moves = 0

    def press(self, key: str) -> None:
        if key == "r":
            self._seed = None if self._seed is None else (self._seed + 1) % 2**64
            self.board, self._thought = Board(seed=self._seed), None
        elif key == "space":
            self._is_paused = not self._is_paused
        elif key in _KEYS and self.board.make_move(_KEYS[key]):
            self._thought = None

    def advance(self) -> None:
        """Lets the player move for up to one frame."""
        frame_end = time.monotonic() + 1 / _FRAMES_A_SECOND
        while self._player and not self._is_paused and self.board.can_move():
            if self._thought is None:
                self._moves += 1
                self._thought = self._thinker.submit(best_move, self.board.position, self._player, seed=self._moves)
            now = time.monotonic()
            if now < self._next_move_at or now > frame_end or not wait([self._thought], frame_end - now).done:
                return
            if direction := self._thought.result():
                self.board.make_move(direction)
            self._thought = None
            self._next_move_at = max(self._next_move_at, now - 1 / _FRAMES_A_SECOND) + 1 / self._speed

    def remark(self) -> str:
        if not self.board.can_move():
            return "Game over. R: new game. Esc: quit"
        if self._player:
            return f"Space: {'go on' if self._is_paused else 'pause'}. R: new game. Esc: quit"
        return "Arrows or WASD: move. R: new game. Esc: quit"


def play(game: Game) -> None:
    from bitply.game2048._window import CLOSE, Window

    window = Window()
    try:
        while True:
            for key in window.pressed():
                if key in (CLOSE, "escape", "q"):
                    return
                game.press(key)
            game.advance()
            window.show(game.board.exponents(), game.board.score, game.remark(), _FRAMES_A_SECOND)
    finally:
        window.close()


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bitply.game2048", description=__doc__)
    parser.add_argument("--player", "-p", help="as on the command line, such as expectimax:depth=3 (default: you)")
    parser.add_argument("--speed", type=float, default=20, help="the player's moves a second, at most (default: 20)")
    parser.add_argument("--seed", type=int, help="chooses the tiles")
    arguments = parser.parse_args()
    if math.isnan(arguments.speed) or arguments.speed <= 0:
        parser.error("--speed must be above 0")
    try:
        if arguments.player is not None:
            # An empty board has no move, so this only checks the string.
            best_move([[0] * 4] * 4, arguments.player)
        game = Game(arguments.player, arguments.speed, arguments.seed)
        play(game)
    except (ValueError, MissingExtra, RuntimeError) as error:
        parser.exit(2, f"error: {error}\n")
    except KeyboardInterrupt:
        return 130
    print(f"score {game.board.score}, largest tile {game.board.get_max_tile()}")
    return 0


if __name__ == "__main__":
    import os

    status = main()
    sys.stdout.flush()
    # An ordinary exit would wait for the player to finish thinking.
    os._exit(status)
