import pickle
from pathlib import Path

import pytest

from bitply.gomoku import Position

GAME = "(;GM[4]SZ[15]RU[Renju]PB[René]PW[b]RE[W+R]AB[aa];W[hh];B[ii])"


def test_a_record_has_its_rule_names_and_result(tmp_path: Path) -> None:
    path = tmp_path / "game.sgf"
    path.write_bytes(GAME.encode("latin-1"))
    game = Position.read(path)
    for same in (game, Position(GAME), Position.read(path.read_bytes()), pickle.loads(pickle.dumps(game))):
        assert same == game
        assert (same.rule, same.names, same.result, same.history) == ("renju", ("René", "b"), "white", ["h8", "i9"])
    assert (game.at("a1"), game.to_move, game.winner) == ("black", "white", None)
    assert Position.read(path, moves=1, rule="standard").to_move == "black"
    later = Position(game.play("j8").to_sgf())
    assert (later.at("j8"), later.names, later.result) == ("white", None, None)
    assert ";B[hh]C[good]" in pickle.loads(pickle.dumps(Position("(;B[hh]C[good])"))).to_sgf()
    assert Position("1. h8 i9 2. j8") == Position("h8i9j8")
    with pytest.raises(FileNotFoundError):
        Position.read(tmp_path / "missing.sgf")


def test_no_game_of_a_file_is_dropped_in_silence() -> None:
    file = b"(;B[hh])(;B[aa];W[aa])(;B[ii])"
    with pytest.raises(ValueError, match="3 games"):
        Position.read(file)
    with pytest.raises(ValueError, match="game 2"):
        Position.read_all(file)
    errors: list[ValueError] = []
    assert [game.history for game in Position.read_all(file, on_error=errors.append)] == [["h8"], ["i9"]]
    assert len(errors) == 1
    assert Position.read(file, game=3).history == ["i9"]
