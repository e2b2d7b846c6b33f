import re

import pytest
from playwright.sync_api import expect


def test_drawing_and_dragging(page, click, drag, download):
    page.goto("/flow")
    status = page.locator("#status")
    expect(status).to_contain_text("0 of")
    page.fill("#width", "3")
    page.fill("#height", "2")
    click("Empty board")
    drag("#board", (0, 0))
    expect(page.locator("#remark")).to_have_text("'R' needs two ends.")
    for cell in [(2, 0), (0, 1), (2, 1)]:
        drag("#board", cell)
    page.get_by_role("radio", name="Paths").check()
    expect(status).to_have_text("0 of 2 joined")
    drag("#board", (0, 0), (2, 0))
    expect(status).to_have_text("1 of 2 joined")
    page.reload()
    expect(status).to_have_text("1 of 2 joined")
    page.locator("#board").focus()
    for key in ["ArrowLeft", "Shift+ArrowRight", "Shift+ArrowRight"]:
        page.keyboard.press(key)
    expect(status).to_have_text("✓ Solved")
    assert download("#svg").count("<polyline") == 2


def test_flow(page, click, refused):
    page.goto("/flow")
    status = page.locator("#status")
    expect(status).to_contain_text("0 of")
    page.fill("#text", "a..\n...")
    click("Read")
    refused("'a' appears only once")
    page.fill("#text", "https://puzz.link/p?numlin/5/5/1j2h3m1h2j3")
    click("Read")
    expect(status).to_have_text("0 of 3 joined")
    click("Hint")
    expect(status).to_have_text("1 of 3 joined")
    click("Generate")
    expect(status).to_contain_text("0 of")
    click("Solve")
    expect(status).to_have_text("✓ Solved")
    click("Count solutions")
    expect(page.locator("#remark")).to_have_text("1 solution under these rules.")


def test_the_contests_json_and_its_solution_open(page, upload):
    page.goto("/flow")
    status = page.locator("#status")
    expect(status).to_contain_text("0 of")
    upload("test1.json", '{"testIn": "1 4\\naHaX\\n0"}')
    expect(status).to_have_text("0 of 1 joined")
    upload("answer.txt", "0 0 2 0 a\n")
    expect(status).to_have_text("✓ Solved")
    # The file was first refused as a puzzle, which the browser logs.
    assert "400" in page.problems.pop()


def test_an_address_follows_its_own_rules(page, click):
    page.goto("/flow")
    status = page.locator("#status")
    expect(status).to_contain_text("0 of")
    page.fill("#text", "https://puzz.link/p?numlin/2/2/1h1")
    click("Read")
    expect(status).to_have_text("0 of 1 joined")
    click("Solve")
    expect(status).to_have_text("✓ Solved")
    expect(page.locator("#remark")).to_have_text("This solution leaves 1 cell empty.")
    page.locator("#allows_empty").click()
    expect(page.locator("#ending")).to_contain_text("1 cell still empty")
    click("Solve")
    expect(page.locator("#remark")).to_contain_text("there is one if cells may stay empty")


def opened(page, click, text, colours):
    page.goto("/flow")
    status = page.locator("#status")
    expect(status).to_contain_text("0 of")
    page.fill("#text", text)
    click("Read")
    expect(status).to_have_text(f"0 of {colours} joined")
    return status


def hexagon(x, y):
    """Where `drag` must go to be in the middle of a hexagon."""
    return (1 + 1.5 * x) / 3**0.5 - 0.5, y + 0.5 - x % 2 / 2


def test_paths_cross_on_a_bridge_and_cannot_turn_there(page, click, drag):
    status = opened(page, click, "bitply-flow 1 3x3\n.a#\nb.b\n#a#", 2)
    page.get_by_role("radio", name="Bridges").check()
    drag("#board", (0, 0))
    expect(page.locator("#remark")).to_contain_text("marked cell is on the board's edge")
    drag("#board", (1, 1))
    drag("#board", (0, 0))
    page.get_by_role("radio", name="Paths").check()
    expect(status).to_have_text("0 of 2 joined")
    drag("#board", (1, 0), (0, 0))
    drag("#board", (0, 1), (2, 1))
    drag("#board", (1, 0), (1, 2))
    expect(page.locator("#board .flaw")).to_have_attribute("d", "M0 0h1v1h-1z")
    click("As rows")
    expect(page.locator("#text")).to_have_value("bitply-flow 1 3x3\n. a #\nb + b\n# a #\n")
    page.fill("#text", "bitply-flow 1 3x3\n.a.\n.+a\n...")
    click("Read")
    expect(status).to_have_text("0 of 1 joined")
    drag("#board", (1, 0), (1, 1), (2, 1))
    expect(page.locator("#board .pipe").first).to_have_attribute("d", "M1.5,0.5L1.5,1.5")


def test_a_path_warps_by_pointer_and_by_keyboard(page, click, drag):
    status = opened(page, click, "bitply-flow 1 4x3 warps\n.abb\nccdd\n.eea\nwarp row 2", 5)
    page.get_by_role("radio", name="Walls").check()
    drag("#board", (0, 0), (0, -0.8))
    page.get_by_role("radio", name="Paths").check()
    click("As rows")
    expect(page.locator("#text")).to_have_value(re.compile("warp row 2\nwarp column 0\n$"))
    for ends in [((2, 0), (3, 0)), ((0, 1), (1, 1)), ((2, 1), (3, 1)), ((1, 2), (2, 2))]:
        drag("#board", *ends)
    drag("#board", (1, 0), (0, 0), (0, -0.8))
    expect(status).to_have_text("4 of 5 joined")
    page.locator("#board").focus()
    page.keyboard.press("Shift+ArrowLeft")
    expect(status).to_have_text("✓ Solved")


def test_hexagons_are_drawn_and_played(page, click, drag):
    status = opened(page, click, "a.a", 1)
    page.select_option("#topology", "hexes")
    page.fill("#width", "3")
    page.fill("#height", "2")
    click("Empty board")
    for cell in [(0, 0), (2, 1), (1, 0), (2, 0)]:
        drag("#board", hexagon(*cell))
    page.get_by_role("radio", name="Walls").check()
    drag("#board", hexagon(0, 0), hexagon(1, 1))
    click("As rows")
    expect(page.locator("#text")).to_have_value("bitply-flow 1 3x2 hexes\nR G G\n. . R\nwall (0, 0) (1, 1)\n")
    page.get_by_role("radio", name="Paths").check()
    drag("#board", hexagon(1, 0), hexagon(2, 0))
    drag("#board", hexagon(0, 0), hexagon(0, 1))
    page.locator("#board").focus()
    for key in ["Shift+PageUp", "Shift+PageDown"]:
        page.keyboard.press(key)
    expect(status).to_have_text("✓ Solved")


@pytest.mark.parametrize(("topology", "bridges"), [("squares", "2"), ("warps", "1"), ("hexes", "")])
def test_each_kind_is_generated_hinted_and_solved(page, click, download, topology, bridges):
    status = opened(page, click, "a.a", 1)
    page.select_option("#topology", topology)
    page.fill("#bridges", bridges)
    page.locator("#unique").uncheck()
    page.fill("#colours", "7")
    click("Generate")
    expect(status).to_have_text("0 of 7 joined")
    click("Hint")
    expect(status).to_have_text("1 of 7 joined")
    click("Solve")
    expect(status).to_have_text("✓ Solved")
    assert download("#svg").count("<circle") == 14


def test_one_way_tiles_checkpoints_and_colours_are_drawn_on_a_resized_board(page, click, drag):
    status = opened(page, click, "aa", 1)
    page.fill("#columns", "3")
    page.fill("#lines", "2")
    click("Resize")
    page.get_by_role("radio", name="Marks").check()
    page.get_by_role("radio", name="B", exact=True).check()
    for cell in [(0, 0), (1, 0), (0, 1)]:
        drag("#board", cell)
    expect(page.locator("#board .end").first).to_have_css("fill", "rgb(0, 135, 255)")
    for tool, cell in [("One-way ↔", (1, 0)), ("Checkpoints", (2, 1))]:
        page.get_by_role("radio", name=tool).check()
        drag("#board", cell)
    expect(status).to_have_text("0 of 1 joined")
    click("Hint")
    expect(status).to_have_text("✓ Solved")
    # The hint has put the tool away.
    drag("#board", (0, 0), (2, 0))
    expect(status).to_have_text("0 of 1 joined")
    drag("#board", (2, 0), (2, 1), (0, 1))
    expect(page.locator("#ending")).to_contain_text("With 1 hint")


def test_a_pack_keeps_its_ticks_and_enter_opens_a_number(page, click, drag, upload):
    pack = "a.a\n\nb..b\n\nc...c\n"
    status = opened(page, click, "aa", 1)
    upload("<i>pack.txt", pack)
    expect(page.locator("#pack-name")).to_have_text("<i>pack.txt")
    expect(page.locator("#board text").first).to_have_text("a")
    drag("#board", (0, 0), (2, 0))
    click("Next puzzle")
    expect(page.locator("#board text").first).to_have_text("b")
    click("Solve")
    expect(status).to_have_text("✓ Solved")
    click("As rows")
    page.fill("#number", "3")
    page.press("#number", "Enter")
    expect(page.locator("#board text").first).to_have_text("c")
    page.reload()
    expect(page.locator("#levels button")).to_have_text(["1 ✓", "2", "3"])
    upload("again.txt", pack.replace("\n", "\r\n"))
    expect(page.locator("#board text").first).to_have_text("b")
