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

    click("Analyse")
    expect(page.locator("#board .candidate")).to_have_count(5)
    expect(page.locator("#lead")).to_contain_text("Black's win rate")
    page.keyboard.press(",")
    expect(page.locator("#lead")).to_contain_text("White's win rate")
    click("Stop")
    page.keyboard.press(".")
    expect(page.locator("#lines")).to_be_empty()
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


def test_a_move_that_is_tried_is_a_variation(page, click, drag, upload, download):
    page.goto("/gomoku")
    page.select_option("#white-choice", "random")
    upload("game.sgf", "(;SZ[15]RU[standard]PB[a]PW[b]RE[W+R];B[hh];W[ii]C[why];B[jh];W[gg]C[70ms])")
    expect(page.locator("#record")).to_have_text("a against b: white won")
    click("Step back")
    expect(page.locator("#count")).to_have_text("3 of 4")
    drag("#board", (0, 14))
    expect(page.locator("#variations .lines-row")).to_have_count(2)
    saved = download("#save-sgf")
    assert "PB[a]PW[b]RE[W+R]\n;B[hh];W[ii]C[why];B[jh](;W[gg]C[70ms])(;W[aa]" in saved
    assert "\nblack\nperson\n" in download("#save")
    click("Delete variation 1")
    expect(page.locator("#moves")).to_have_value("h8 i9 j8 g7")
    click("Play on")
    expect(page.locator("#count")).to_have_text("4 of 4")
    expect(page.locator("#variations .lines-row")).to_have_count(2)
    click("Undo")
    expect(page.locator("#count")).to_have_text("3 of 4")
    upload("again.sgf", saved)
    expect(page.locator("#variations .lines-row").last).to_contain_text("from move 4a1")


def test_a_review_marks_the_losing_move(page, click, paste):
    page.goto("/gomoku")
    expect(page.locator("#status")).to_contain_text("Black to move")
    paste("h8 h9 i8 i9 a1 j9 a15 k9 g9 l9")
    expect(page.locator("#ending")).to_contain_text("White wins")
    expect(page.locator("#board .five")).to_have_attribute("d", "M7.5,6.5L11.5,6.5")
    click("Review")
    expect(page.locator("#report")).to_contain_text("Black lost the game at move 5, a1")
    page.reload()
    click("Show it")
    expect(page.locator("#count")).to_have_text("5 of 10")
    expect(page.locator("#board .on-badge")).to_have_text("??")


def test_a_puzzle_is_set_up_turned_and_solved(page, click, drag):
    page.goto("/gomoku")
    expect(page.locator("#status")).to_contain_text("Black to move")
    page.fill("#size", "9x11")
    page.press("#size", "Enter")
    expect(page.locator("#board")).to_have_attribute("viewBox", "-0.7 -0.7 10.4 12.4")
    page.get_by_role("radio", name="Add black").check()
    click("Turn ↻")
    for stones, cell in enumerate([(1, 0), (2, 0), (3, 0)], 1):
        drag("#board", cell)
        expect(page.locator("#board > g > .black")).to_have_count(stones)
    click("Solve")
    expect(page.locator("#lines")).to_contain_text("Black wins by force from a5, within 3 moves")
    click("Add it to the record")
    expect(page.locator("#count")).to_have_text("0 of 3")


def test_set_takes_the_size_that_waits_for_it(page, click):
    page.goto("/gomoku")
    expect(page.locator("#status")).to_contain_text("Black to move")
    page.fill("#moves", "h8")
    click("Set")
    expect(page.locator("#count")).to_have_text("1 of 1")
    page.fill("#size", "19")
    page.press("#size", "Enter")
    expect(page.locator("#pending")).to_contain_text("wait for New game or Set")
    page.fill("#size", "15")
    page.fill("#moves", "s19 a1")
    page.fill("#size", "19")
    page.get_by_role("button", name="Set", exact=True).click(delay=100)
    expect(page.locator("#count")).to_have_text("2 of 2")
    expect(page.locator("#pending")).to_be_empty()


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
