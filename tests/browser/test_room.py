from playwright.sync_api import expect


def centre(x, y):
    """A tile's place on the board, where an edge is 0.3 wide."""
    return (0.3 + 1.3 * x, 0.3 + 1.3 * y)


def test_room(page, click, drag):
    page.goto("/room")
    counts = page.locator("#rooms b")
    expect(page.locator("#word")).to_contain_text("0x")
    click("Clear")
    expect(counts).to_have_text(["47"] * 4)
    drag("#board", centre(3, 0), centre(3, 2))
    drag("#board", centre(3, 4), centre(6, 4))
    expect(counts).to_have_text(["-1", "11", "-1", "28"])
    drag("#board", (centre(3, 3)[0] - 0.65, centre(3, 3)[1]))
    page.reload()
    expect(counts).to_have_text(["-1", "11", "-1", "-1"])
    page.get_by_role("radio", name="east").check()
    expect(page.locator("#status")).to_contain_text("pass 4: 11 tiles")
    page.locator("#pass").fill("1")
    expect(page.locator("#bits b")).to_have_count(3)
