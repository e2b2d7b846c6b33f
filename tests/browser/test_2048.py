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
    page.select_option("#player-choice", "other")
    page.fill("#player-text", "expectimax:ms=50000")
    click("Hint")
    click("Cancel")
    page.select_option("#player-choice", "expectimax:depth=3")
    click("Hint")
    expect(page.locator("#values [role=listitem]")).to_have_count(4)
    expect(page.locator("#values")).to_contain_text(re.compile("Play (left|right|up|down)"))
