import json
import re

import pytest
from playwright.sync_api import expect

PROGRAM = "bitply tetris 1\n\n; mine\n\n; <b>flat</b>\noooo\n####\n\n; hook\noo\no?\no?\n"


def test_editing(page, click, drag, upload, download):
    page.goto("/tetris")
    page.select_option("#challenge", "thirty")
    expect(page.locator("#figures")).to_contain_text("mean lines")
    upload("mine.txt", PROGRAM.replace("\n", "\r\n"))
    expect(page.locator("#comment")).to_have_value("<b>flat</b>")
    expect(page.locator("#hits")).to_contain_text("I, ")
    assert download("#save") == PROGRAM

    drag("#canvas", (3, 4))
    expect(page.locator("#problem")).to_contain_text("there are 3, not 4")
    click("Undo")
    click("Copy")
    expect(page.locator("#problem")).to_contain_text("can never win")
    page.get_by_role("radio", name="# full").check()
    drag("#canvas", (2, 4), (2, 5))
    page.fill("#comment", "by a wall")
    click("Mirror")
    click("Earlier")
    page.reload()
    expect(page.locator("#hits")).to_have_text(re.compile("I, [1-9]"))
    assert download("#save") == PROGRAM.replace("; <b>", "; by a wall\noooo#\n#####\n\n; <b>")


def test_a_new_pattern_from_a_miss(page, click):
    page.goto("/tetris")
    page.select_option("#challenge", "thirty")
    expect(page.locator("#verdict")).to_contain_text("no pattern matches")
    click("Make my own here")
    click("Turn")
    click("Add pattern")
    expect(page.locator("#verdict")).to_contain_text("pattern 1 matches")
    expect(page.locator("#play")).to_be_focused()
    expect(page.locator("#field .full")).to_be_visible()
    page.locator("#speed").fill("7")
    click("Play")
    expect(page.locator("#verdict")).to_contain_text(re.compile("no pattern matches|badly"))
    expect(page.locator("#play")).to_have_text("Play")


def test_tetris(page, click, bitply):
    page.goto("/tetris")
    page.select_option("#challenge", "thirty")
    page.fill("#seconds", "1")
    click("Learn")
    click("Open in the editor")
    expect(page.locator("#name")).to_have_text("learned.txt")
    page.select_option("#load", "small")
    mean = json.loads(bitply("tetris", "run", "small", "--pieces", "100000", "--json"))["mean_lines"]
    expect(page.locator("#figures b").first).to_have_text(f"{mean:,.0f}")
    expect(page.locator("#ending")).to_contain_text("🥈 Thirty: passed")
    for pieces in range(1, 16):
        click("Step")
        expect(page.locator("#tally")).to_contain_text(f"{pieces} piece")


def test_a_long_program_is_listed_before_it_is_measured(page):
    page.route("**/measure", lambda route: None)
    page.goto("/tetris")
    expect(page.locator("#name")).to_have_text("program.txt")
    page.select_option("#load", "best")
    expect(page.locator("#list button")).to_have_count(48)
    assert page.locator("#list button").first.bounding_box()["height"] > 70


def test_an_unfinished_picture_comes_back_from_its_file(page, drag, upload, download, bitply, tmp_path):
    page.goto("/tetris")
    expect(page.locator("#name")).to_have_text("program.txt")
    page.select_option("#challenge", "thirty")
    upload("mine.txt", PROGRAM)
    expect(page.locator("#hits")).to_contain_text("I, ")
    drag("#canvas", (3, 4))
    expect(page.locator("#problem")).to_contain_text("there are 3, not 4")
    saved = download("#save")
    (tmp_path / "saved.txt").write_text(saved)
    assert len(json.loads(bitply("tetris", "run", "saved.txt", "--games", "2", "--json"))["fired"]) == 1

    # The first release did not name the piece.
    for name, text, piece in [
        ("saved.txt", saved, "I"),
        ("old.txt", saved.replace("unfinished: I", "unfinished:"), "J"),
    ]:
        upload(name, text)
        expect(page.locator("#name")).to_have_text(name)
        expect(page.locator("#problem")).to_contain_text("there are 3, not 4")
        expect(page.locator("#comment")).to_have_value("<b>flat</b>")
        expect(page.locator(f"#tabs [value={piece}]")).to_be_checked()
        assert download("#save") == text


@pytest.mark.newcomer
def test_a_newcomer_passes_the_first_challenges_by_the_suggestions(page, click):
    page.goto("/tetris")
    click("Start")
    expect(page.locator("#why")).to_have_text("It has no pattern yet, so it drops by the left wall.")
    for name in ["Squares", "Bars", "Boxes"]:
        expect(page.locator("#meter")).to_contain_text("of")
        while not page.locator("#ending").inner_text():
            click("Suggest a pattern")
            expect(page.locator("#why")).to_contain_text("With the pattern that is shown")
            with page.expect_response("**/challenge"):
                click("Add pattern")
            expect(page.locator("#meter")).not_to_have_class(re.compile("stale"))
        expect(page.locator("#ending")).to_contain_text(f"🥇 {name}: passed")
        click("Next challenge")
    page.reload()
    expect(page.locator("#passed")).to_have_text("3 of 15 passed")
    expect(page.locator("#challenge")).to_have_value("tees")
    expect(page.locator("#intro")).to_be_hidden()


def test_play_stops_at_a_bad_move_that_matches(page, click, upload):
    page.goto("/tetris")
    page.select_option("#challenge", "bars")
    upload("flat.txt", "bitply tetris 1\n\n#oooo#\n\noooo\n####\n")
    expect(page.locator("#why")).to_contain_text("Pattern 1 comes first, but fits nowhere")
    page.locator("#speed").fill("7")
    click("Play")
    expect(page.locator("#why")).to_contain_text("lands 10 rows higher than it could")
    expect(page.locator("#field .stack-cells.of-I")).to_be_visible()
