"""What every page does with keys and fingers."""

import pytest
from playwright.sync_api import expect

from conftest import point_of

wide, narrow = (pytest.mark.parametrize("page", [screen], indirect=True) for screen in ["wide", "narrow"])


def swipe(page, start, end):
    """A finger's real touches, which the browser may take as a scroll."""
    session = page.context.new_cdp_session(page)
    points = [
        {"x": start[0] + (end[0] - start[0]) * n / 8, "y": start[1] + (end[1] - start[1]) * n / 8} for n in range(9)
    ]
    for number, point in enumerate(points):
        session.send(
            "Input.dispatchTouchEvent", {"type": "touchMove" if number else "touchStart", "touchPoints": [point]}
        )
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@wide
def test_keys_reach_the_game_after_any_control(page, click, paste):
    page.goto("/2048")
    expect(page.locator(".tile")).to_have_count(2)
    for use in [
        lambda: page.click("#speed"),
        lambda: (page.focus("#player-choice"), page.select_option("#player-choice", "greedy")),
        lambda: page.click("#tables"),
    ]:
        paste("0,0,0,0/0,0,0,0/0,0,0,0/0,0,0,8")
        expect(page.locator("#tally")).to_contain_text("0moves")
        use()
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#tally")).to_contain_text("1moves")

    page.goto("/gomoku")
    page.select_option("#white-choice", "person")
    expect(page.locator("#status")).to_contain_text("Black to move")
    click("Upright")
    for key in ["ArrowUp", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#moves")).to_have_value("h9")


@wide
def test_a_control_that_was_reached_by_tab_keeps_its_keys(page):
    page.goto("/2048")
    expect(page.locator(".tile")).to_have_count(2)
    page.focus("#player-choice")
    for key in ["Tab", "ArrowRight", "ArrowRight"]:
        page.keyboard.press(key)
    expect(page.locator("#speed")).to_have_value("4")


@narrow
@pytest.mark.parametrize("name", ["2048", "gomoku", "tetris", "flow", "room", "knights"])
def test_the_board_and_its_buttons_share_the_first_screen(page, name):
    page.goto(f"/{name}")
    board, buttons = ("#field", "#watching") if name == "tetris" else ("#board", ".actions")
    expect(page.locator(f"{board} :is(rect, path, .tile)").first).to_be_attached()
    for part in [board, buttons]:
        box = page.locator(part).first.bounding_box()
        assert box["y"] + box["height"] <= 640, part


@narrow
def test_a_scroll_paints_nothing_and_a_finger_on_a_mark_draws(page, paste):
    page.goto("/room")
    expect(page.locator("#word")).to_contain_text("0x")
    before = page.input_value("#text")
    swipe(page, point_of(page, "#board", (0.3, 6.8)), point_of(page, "#board", (0.3, 0.3)))
    page.wait_for_function("() => scrollY > 0")
    assert page.input_value("#text") == before and page.locator("#undo").is_disabled()

    page.goto("/flow")
    expect(page.locator("#status")).to_contain_text("0 of")
    paste("ab\n..\n..\nab")
    expect(page.locator("#status")).to_have_text("0 of 2 joined")
    swipe(page, point_of(page, "#board", (0, 3)), point_of(page, "#board", (0, 0)))
    expect(page.locator("#status")).to_have_text("1 of 2 joined")
    assert page.evaluate("scrollY") == 0


@narrow
def test_a_small_cell_takes_a_second_tap_unless_the_board_is_zoomed(page, click):
    page.goto("/gomoku")
    page.select_option("#white-choice", "person")
    expect(page.locator("#status")).to_contain_text("Black to move")
    page.evaluate("scrollTo(0, 0)")
    for cell in [(3, 3), (7, 7)]:
        page.touchscreen.tap(*point_of(page, "#board", cell))
        expect(page.locator(".aim")).to_be_visible()
    expect(page.locator("#count")).to_have_text("0 of 0")
    page.touchscreen.tap(*point_of(page, "#board", (7, 7)))
    expect(page.locator("#moves")).to_have_value("h8")
    page.touchscreen.tap(*point_of(page, "#board", (3, 3)))
    expect(page.locator(".aim")).to_be_visible()
    click("Zoom in")
    expect(page.locator(".aim")).to_be_hidden()
    page.touchscreen.tap(*point_of(page, "#board", (8, 7)))
    expect(page.locator("#moves")).to_have_value("h8 i8")
