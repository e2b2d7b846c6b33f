"""The page that any game gets, on the examples."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from conftest import OTHER_PROGRAMS

uttt = pytest.mark.parametrize("game", ["uttt"])


@pytest.fixture
def game():
    return "connect4"


@pytest.fixture
def address(game):
    command = [OTHER_PROGRAMS / game, "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        yield json.loads(server.stdout.readline())["address"]
        server.terminate()


@pytest.fixture
def run(game, tmp_path):
    return lambda *words: subprocess.check_output([OTHER_PROGRAMS / game, *words], cwd=tmp_path, text=True)


@pytest.fixture
def board(page, game):
    """The page, with people in both seats. It gives a function that sets a position."""
    page.goto(f"/{game}")
    expect(page.locator("#status")).to_have_text("Player 1 to move")
    page.select_option("#seat-1-choice", "person")

    def set_to(text):
        page.fill("#draft", text)
        page.press("#draft", "Enter")

    return set_to


def fetched(route):
    """The server's position, with its moves from left to right."""
    position = route.fetch().json()
    position["legal"].sort(key=lambda step: step["move"])
    return position


def answer(route, position):
    route.fulfill(body=json.dumps(position) + "\n")


def test_a_game_against_a_player_is_undone_and_survives_a_reload(page, board, drag, click):
    page.select_option("#seat-1-choice", "mcts:sims=100")
    drag("#board", (3, 0))
    expect(page.locator("#board .stone")).to_have_count(2)
    expect(page.locator("#last")).to_contain_text("Player 2 played")
    line = page.text_content("#line")
    assert line.startswith("4 ")
    page.reload()
    expect(page.locator("#line")).to_have_text(line)
    click("Undo")
    expect(page.locator("#count")).to_have_text("0 of 0")
    click("Redo")
    expect(page.locator("#board .last")).to_have_count(1)


def test_the_keyboard_wins_a_typed_game_which_is_stepped_through_and_kept(page, board, click):
    board("454545")
    expect(page.locator("#count")).to_have_text("6 of 6")
    page.press("#board", "Enter")
    expect(page.locator("#ending b")).to_have_text("Player 1 wins")
    click("2. Player 2: 5")
    expect(page.locator("#board .stone")).to_have_count(2)
    page.keyboard.press(".")
    expect(page.locator("#count")).to_have_text("3 of 7")
    page.press("#board", "ArrowLeft")
    page.press("#board", "Enter")
    expect(page.locator("#line")).to_have_text("4 5 4 3")
    click("Kept work…")
    expect(page.locator("#shelf")).to_contain_text("7 moves: 4 5 4 5 4 5 4")


def test_a_proven_win_is_explained(page, board, click):
    board("4455")
    expect(page.locator("#count")).to_have_text("4 of 4")
    click("Hint")
    expect(page.locator("#lines p")).to_contain_text("Player 1 can force a win, within 3 moves")
    page.locator("#lines button").first.click()
    expect(page.locator("#board .ghost").first).to_be_visible()


def test_players_finish_a_game_by_themselves(page, board):
    for seat in "01":
        page.select_option(f"#seat-{seat}-choice", "random")
    expect(page.locator("#status")).to_contain_text("Game over")


def test_a_match_record_opens_and_is_saved(page, board, run, tmp_path, upload, download, refused):
    run("match", "random", "mcts:sims=20", "--games", "4", "--out", "match.jsonl")
    record = min((tmp_path / "match.jsonl.records").glob("*.txt")).read_text()
    upload("game.txt", record.replace("connect4", "<b>chess"))
    refused('of the game "<b>chess"')
    upload("game.txt", record)
    expect(page.locator("#status")).to_contain_text("Game over")
    expect(page.locator("#notes")).to_contain_text("mcts:sims=20")
    assert download("#save").split() == record.split()
    page.goto("/")
    upload("match.jsonl", (tmp_path / "match.jsonl").read_text())
    expect(page.locator("#results")).to_contain_text("random against mcts:sims=20")


def test_a_mistake_in_typed_text_is_named_and_the_text_stays(page, board, refused):
    board("44 <i>")
    refused("column 4")
    page.reload()
    expect(page.locator("#draft")).to_have_value("44 <i>")


def test_moves_that_share_a_cell_or_have_none_get_buttons(page, board, drag, click):
    def rearrange(route):
        position = fetched(route)
        position["legal"][1]["cell"] = position["legal"][0]["cell"] = [0, 5]
        position["legal"][6]["cell"] = None
        position["grid"]["marks"][0] = "<b>"
        answer(route, position)

    page.route("**/position", rearrange)
    board("4")
    expect(page.locator("#board .mark")).to_have_text("<b>")
    expect(page.locator("#legal button")).to_have_text(["7"])
    drag("#board", (0, 5))
    expect(page.locator("#legal button")).to_have_text(["1", "2", "7"])
    click("2")
    expect(page.locator("#line")).to_have_text("4 2")


def test_a_game_without_a_grid_is_played_by_buttons(page, board):
    page.route("**/position", lambda route: answer(route, fetched(route) | {"grid": None, "text": None}))
    board("4")
    expect(page.locator("#board")).to_be_hidden()
    expect(page.locator("#text")).to_have_text("4")
    page.locator("#legal button").nth(2).press("Enter")
    expect(page.locator("#text")).to_have_text("4 3")
    page.keyboard.press("Enter")
    expect(page.locator("#text")).to_have_text("4 3 3")


@uttt
def test_a_hint_is_the_move_of_best(page, board, run, drag, click):
    drag("#board", (4, 4))
    expect(page.locator("#board .legal")).to_have_count(8)
    drag("#board", (0, 0))
    drag("#board", (3, 3))
    expect(page.locator("#line")).to_have_text("44 33")
    click("Hint")
    best = json.loads(run("best", "44 33", "--json"))
    expect(page.locator("#lines small")).to_have_text(f"It searched {best['nodes']:,} nodes.")
    expect(page.locator("#lines p b")).to_have_text(best["move"])
    expect(page.locator("#board .candidate.best")).to_have_count(1)


@pytest.mark.parametrize("game", ["tron"])
def test_a_pending_move_is_hidden_until_its_round_ends(page, board, drag):
    drag("#board", (4, 3))
    expect(page.locator("#last")).to_have_text("Player 1 has chosen.")
    expect(page.locator("#line")).to_have_text("?")
    expect(page.locator("#steps")).to_have_text("?")
    expect(page.locator("#board .last")).to_have_count(0)
    drag("#board", (10, 11))
    expect(page.locator("#last")).to_have_text("Player 1 played e. Player 2 played w.")
    expect(page.locator("#line")).to_have_text("e w")
