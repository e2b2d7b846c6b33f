import json
import re

from playwright.sync_api import expect


def test_2048(page, click, refused):
    page.goto("/2048")
    expect(page.locator(".tile")).to_have_count(2)
    board, tally = page.locator("#text"), page.locator("#tally")
    page.click("#setup summary")
    board.fill("2,2,3,0/0,0,0,0/0,0,0,0/0,0,0,0")
    click("Set")
    refused("not a power of two")
    board.fill("2,2,4,8/0,0,16,32/0,0,0,64/0,0,0,128")
    click("Set")
    expect(page.locator(".tile")).to_have_count(8)

    page.keyboard.press("ArrowLeft")
    expect(board).to_have_value(re.compile("^4,4,8,"))
    page.locator("#board").drag_to(page.locator("#board"), target_position={"x": 10, "y": 10 + 150})
    expect(tally).to_contain_text("2moves")
    click("Undo")
    page.reload()
    expect(tally).to_have_text("4score1moves")

    page.locator("#speed").fill("4")
    page.select_option("#player-choice", "expectimax:depth=3")
    click("Watch")
    expect(tally).to_contain_text(re.compile(r"score\d{2,3}moves"))
    click("Pause")
    page.select_option("#analyst-choice", "other")
    page.fill("#analyst-text", "expectimax:ms=50000")
    click("Hint")
    click("Cancel")
    page.select_option("#analyst-choice", "expectimax:depth=3")
    click("Hint")
    expect(page.locator("#values [role=listitem]")).to_have_count(4)
    expect(page.locator("#values")).to_contain_text(re.compile("Play (left|right|up|down)"))
    expect(page.locator("#board .arrow")).to_have_count(1)
    click("One move")
    expect(page.locator("#board .arrow")).to_have_count(0)
    expect(page.locator("#values")).to_be_empty()
    expect(page.locator("#best")).to_have_text("0best")


def test_a_game_is_saved_without_its_undone_moves(page, click, download, bitply, tmp_path):
    page.goto("/2048")
    expect(page.locator(".tile")).to_have_count(2)
    page.click("#setup summary")
    page.fill("#text", "2,2,4,8/0,0,16,32/0,0,0,64/0,0,0,128")
    click("Set")
    expect(page.locator(".tile")).to_have_count(8)
    for key, moves in [("ArrowLeft", 1), ("ArrowRight", 2), ("u", 1), ("ArrowDown", 2)]:
        page.keyboard.press(key)
        expect(page.locator("#tally")).to_contain_text(f"score{moves}moves")
    page.reload()
    expect(page.locator("#tally")).to_contain_text("2moves")
    record = tmp_path / "game.txt"
    record.write_text(download("#save"))
    graded = bitply("2048", "review", str(record), "--json")
    assert [json.loads(line)["played"] for line in graded.splitlines()] == ["left", "down"]

    click("Review")
    expect(page.locator("#report")).to_contain_text("2 moves: ")
    page.locator("#report .plot").click(position={"x": 1, "y": 20})
    expect(page.locator("#ending")).to_contain_text(f"Move 1: {json.loads(graded.splitlines()[0])['grade']}")
    expect(page.locator(".tile")).to_have_count(8)
    click("Back")
    expect(page.locator("#tally")).to_contain_text("2moves")


def test_the_hint_is_the_move_of_the_command(page, click, bitply):
    page.goto("/2048")
    expect(page.locator(".tile")).to_have_count(2)
    page.click("#setup summary")
    for player in [[], ["--player", "random"], ["--player", "mcts:sims=1000"]]:
        if player:
            page.select_option("#analyst-choice", "other")
            page.fill("#analyst-text", player[1])
        for board in ["2,4,0,0/0,8,2,0/0,0,16,0/4,0,0,2", "0,0,0,0/0,2,0,0/0,0,4,0/0,0,0,0"]:
            page.fill("#text", board)
            click("Set")
            expect(page.locator("#values")).to_be_empty()
            expect(page.locator(".tile")).to_have_count(len(re.findall("[1-9]+", board)))
            click("Hint")
            best = json.loads(bitply("2048", "best", board, "--json", *player))
            expect(page.locator("#values .status")).to_have_text(f"Play {best['move']}")
            expect(page.locator("#values")).to_contain_text(f"{best['nodes']:,} node")


def test_a_merge_past_the_largest_tile_ends_the_game(page, click):
    page.goto("/2048")
    expect(page.locator(".tile")).to_have_count(2)
    page.click("#setup summary")
    page.fill("#text", "131072,131072,0,0/0,0,0,0/0,0,0,0/0,0,0,0")
    click("Set")
    expect(page.locator("#board .rank-17")).to_have_count(2)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#ending")).to_contain_text("Game over")
    page.keyboard.press("ArrowDown")
    click("Undo")
    expect(page.locator("#board .rank-17")).to_have_count(2)


def test_the_best_score_outlasts_its_game(page, click):
    page.goto("/2048")
    expect(page.locator(".tile")).to_have_count(2)
    for key in ["ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp"] * 6:
        page.keyboard.press(key)
    click("Hint")
    expect(page.locator("#board .arrow")).to_be_visible()
    score = page.locator("#tally b").first.inner_text()
    click("New game")
    page.reload()
    assert score != "0"
    expect(page.locator("#best b")).to_have_text(score)


def test_a_board_is_pasted_and_clicked_in_and_its_tiles_differ(page, paste):
    page.goto("/2048")
    expect(page.locator(".tile")).to_have_count(2)
    paste("0 4 8 16\r\n32 64 128 256\r\n512 1024 2048 4096\r\n8192 16384 32768 65536\r\n")
    expect(page.locator(".tile")).to_have_count(15)
    page.click("#setup summary")
    page.locator("#board").click(position={"x": 30, "y": 30})
    expect(page.locator("#text")).to_have_value(re.compile("^2,4,8,16/32"))
    colours = page.locator(".tile b").evaluate_all("tiles => tiles.map(it => getComputedStyle(it).backgroundColor)")
    assert len(set(colours)) == 16
