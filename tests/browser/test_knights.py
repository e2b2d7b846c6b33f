import json

from playwright.sync_api import expect

ENDING = "v1 r#######/##.#####/#.##.###/######.#/########/######.#/####.###/b######g r -,-,-"


def test_the_last_knight_left_wins(page, click, drag):
    page.goto("/knights")
    expect(page.locator("#status")).to_have_text("Red to move")
    page.fill("#text", ENDING)
    click("Set")
    expect(page.locator(".target")).to_have_count(2)
    page.reload()
    click("Hint")
    expect(page.locator("#values")).to_contain_text("exact")
    expect(page.locator("#values td").first).to_have_text("c7")
    drag("#board", (2, 1))
    expect(page.locator("#scores")).to_contain_text("Blue is out")
    expect(page.locator("#values")).to_be_empty()
    page.select_option("#red-choice", "mobility")
    expect(page.locator("#ending p")).to_have_text("Red wins1st Red · 2nd Green · 3rd Blue")


def test_knights(page, click):
    page.goto("/knights")
    page.select_option("#red-choice", "mcts:sims=20")
    moves = page.locator("#steps button")
    expect(moves.nth(3)).to_be_attached()
    click("Pause")
    count, text = moves.count(), page.input_value("#text")
    click("Undo")
    page.reload()
    expect(moves).to_have_count(count - 1)
    expect(page.locator("#status")).to_contain_text("waits for Play on")
    click("Redo")
    expect(page.locator("#board .stop")).to_have_count(count)
    moves.first.click()
    expect(page.locator("#board .stop")).to_have_count(1)
    moves.last.click()
    expect(page.locator("#text")).to_have_value(text)


def test_the_start_and_the_hint_are_those_of_the_command(page, click, bitply):
    best = json.loads(bitply("knights", "best", "--json"))
    assert page.request.post("/api/knights/position", data={}).json()["position"] == best["position"]
    page.goto("/knights")
    expect(page.locator("#status")).to_have_text("Red to move")
    page.fill("#text", best["position"])
    with page.expect_response("**/position"):
        click("Set")
    expect(page.locator(".target")).to_have_count(len(best["moves"]))
    click("Hint")
    expect(page.locator("#values td:first-child")).to_have_text([move["move"] for move in best["moves"]])
    expect(page.locator("#values")).to_contain_text(f"{best['nodes']:,} simulations")
