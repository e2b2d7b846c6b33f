import json

from playwright.sync_api import expect

RECORD = "Piskvorky 15x15, 11:11, 0\r\n8,8,5\r\n1,1,6\r\n9,8,7\r\n1,3,8\r\na <img src=x>\r\nb\r\n-1\r\n"


def test_gomoku(page, click, drag):
    page.goto("/gomoku")
    expect(page.locator("#status")).to_contain_text("Black to move")
    drag("#board", (7, 7))
    expect(page.locator("#count")).to_have_text("2 of 2")
    click("Undo")
    expect(page.locator("#count")).to_have_text("0 of 0")
    page.fill("#moves", "h8 i9 c3 m13 c13 m3")
    click("Set")
    page.check("#heat")
    page.reload()
    expect(page.locator("#board .heat").first).to_be_visible()

    page.select_option("#white-choice", "other")
    page.fill("#white-text", "alphabeta:ms=50000")
    click("Hint")
    expect(page.locator("#lines button")).to_have_count(3)
    click("Cancel")
    page.select_option("#white-choice", "alphabeta:ms=200")
    expect(page.locator("#count")).to_have_text("6 of 6")
    click("Hint")
    expect(page.locator("#board .candidate")).to_have_count(3)


def test_renju_records(page, click, upload, download):
    page.goto("/gomoku")
    page.select_option("#white-choice", "person")
    page.select_option("#rule", "renju")
    upload("game.psq", RECORD)
    expect(page.locator("#record")).to_have_text("a <img src=x> against b")
    click("Step back")
    expect(page.locator("#board > g > .white")).to_have_count(1)
    assert download("#save") == RECORD.replace("\r", "") + "?,bitply renju\n"

    page.fill("#moves", "f8 a1 g8 a3 h6 a5 h7 a7")
    click("Set")
    expect(page.locator(".forbidden")).to_have_text("double three")
    page.locator("#board").press("Enter")
    expect(page.locator("#notice")).to_contain_text("forbidden")
    page.locator("#board").press("ArrowUp")
    page.locator("#board").press("Enter")
    expect(page.locator("#count")).to_have_text("9 of 9")


def test_a_game_that_is_played_on_is_saved_without_the_old_names_and_result(page, click, upload, download):
    page.goto("/gomoku")
    page.select_option("#white-choice", "other")
    page.fill("#white-text", "alphabeta:ms=50000")
    upload("game.sgf", "(;SZ[15]RU[standard]PB[a]PW[b]RE[W+R];B[hh];W[ii];B[jh];W[gg]C[70ms])")
    expect(page.locator("#record")).to_have_text("a against b: white won")
    assert "RU[standard]PB[a]PW[b]RE[W+]" in download("#save-sgf")
    click("Step back")
    click("Play on")
    click("Pause")
    assert download("#save-sgf").endswith("RU[standard]\n;B[hh];W[ii];B[jh])\n")
    page.select_option("#white-choice", "random")
    click("Play on")
    expect(page.locator("#count")).to_have_text("4 of 4")
    page.select_option("#white-choice", "person")
    assert "PB[black]PW[random]\n" in download("#save-sgf")


def test_each_game_of_a_file_opens_with_its_setup_stones(page, click, drag, upload, download):
    page.goto("/gomoku")
    page.select_option("#white-choice", "person")
    upload("all.sgf", "(;B[hh])(;SZ[9]AB[aa][ba]AW[ca]PL[B])")
    expect(page.locator("#games")).to_have_text("of 2 in all.sgf")
    page.fill("#game", "2")
    click("Show")
    expect(page.locator("#board > g > .black")).to_have_count(2)
    drag("#board", (4, 4))
    expect(page.locator("#count")).to_have_text("1 of 1")
    assert "AB[aa][ba]AW[ca]PL[B]\n;B[ee]" in download("#save-sgf")


def test_the_hint_is_the_commands_move(page, click, bitply):
    best = json.loads(bitply("gomoku", "analyze", "h8i9c3m13", "--size", "15", "--json"))
    page.goto("/gomoku")
    expect(page.locator("#status")).to_contain_text("Black to move")
    page.fill("#moves", "1. h8 i9 2. c3 m13")
    click("Set")
    expect(page.locator("#count")).to_have_text("4 of 4")
    click("Hint")
    expect(page.locator("#lines small")).to_contain_text(f"{best['nodes']:,} nodes")
    expect(page.locator("#lines button span:last-child").first).to_have_text(" ".join(best["line"]))


def test_no_move_is_made_on_a_board_that_could_not_be_shown(page, drag):
    page.goto("/gomoku")
    page.select_option("#white-choice", "person")
    expect(page.locator("#status")).to_contain_text("Black to move")
    page.route("**/position", lambda route: route.fulfill(body='{"error": "gone"}\n'))
    for _ in range(2):
        drag("#board", (7, 7))
        expect(page.locator("#notice")).to_contain_text("Gone")
    page.unroute("**/position")
    page.reload()
    expect(page.locator("#count")).to_have_text("1 of 1")
