"""The person's own work stays within reach: past automatic play, other tabs, reloads and full storage."""

import json
import re
from collections.abc import Callable
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect

pytestmark = pytest.mark.parametrize("page", ["wide"], indirect=True)

BOARD = "2,2,4,8/0,0,16,32/0,0,0,64/0,0,0,128"
ENDING = "v1 r#######/##.#####/#.##.###/######.#/########/######.#/####.###/b######g r -,-,-"
FILL_STORAGE = """() => {
  for (let size = 1 << 22, count = 0; size > 0; count++) {
    try { localStorage.setItem(`${count}`, "x".repeat(size)) } catch { size >>= 1 }
  }
}"""


def fill_and_send(page: Page, field: str, text: str) -> None:
    page.locator(field).evaluate("(field, text) => ((field.value = text), field.form.requestSubmit())", text)


def work_in_2048(page: Page, number: int) -> None:
    fill_and_send(page, "#text", f"{2 << number},0,0,0/0,0,0,0/0,0,0,0/0,0,0,1024")
    expect(page.locator("#text")).to_have_value(re.compile(f"^{2 << number},.*1024"))


def work_in_tetris(page: Page, number: int) -> None:
    if page.locator("#comment").is_disabled():
        page.click("#new")
    page.fill("#comment", f"mine {number}")


def work_in_knights(page: Page, number: int) -> None:
    fill_and_send(page, "#text", ENDING.replace("########", ("." * number).ljust(8, "#")))
    expect(page.locator(".target")).to_have_count(2)


def work_in_room(page: Page, number: int) -> None:
    fill_and_send(page, "#text", ("#" * number).ljust(7, ".") + "\n......." * 6)
    expect(page.locator("#rooms b").first).to_have_text(str(47 - number))


def work_in_gomoku(page: Page, number: int) -> None:
    fill_and_send(page, "#moves", f"a{number} h8")
    expect(page.locator("#count")).to_have_text("2 of 2")


def work_in_flow(page: Page, number: int) -> None:
    fill_and_send(page, "#text", f"{'abc'[:number].ljust(3, '.')}\n...\n{'abc'[:number].ljust(3, '.')}")
    expect(page.locator("#status")).to_have_text(f"0 of {number} joined")


# For each page: how to make a numbered piece of work, and the element that shows it.
PAGES: dict[str, tuple[Callable[[Page, int], None], str]] = {
    "2048": (work_in_2048, "#text"),
    "tetris": (work_in_tetris, "#comment"),
    "knights": (work_in_knights, "#text"),
    "room": (work_in_room, "#text"),
    "gomoku": (work_in_gomoku, "#moves"),
    "flow": (work_in_flow, "#status"),
}


def settle(page: Page) -> None:
    """Waits until the page has its state, and an answer to every request."""
    expect(page.locator("main:not([inert]) #kept")).to_be_attached()
    page.evaluate("async () => { while (window.requests) await new Promise((wake) => setTimeout(wake, 5)) }")


@pytest.fixture(autouse=True)
def count_requests(page: Page) -> None:
    page.context.add_init_script("""{
      const send = fetch;
      window.requests = 0;
      window.fetch = (...request) => {
        window.requests++;
        const answer = send(...request);
        const done = () => setTimeout(() => window.requests--, 30);
        answer.then((response) => response.clone().text()).then(done, done);
        return answer;
      };
    }""")


def shown(page: Page, element: str) -> str:
    settle(page)
    return page.locator(element).evaluate("element => element.value ?? element.textContent")


def reload(page: Page) -> None:
    page.reload()
    settle(page)


def open_tab(beside: Page, name: str) -> Page:
    # Chromium tells a tab that it is hidden, and so has it save, only when it has a window.
    beside.evaluate("dispatchEvent(new Event('visibilitychange'))")
    tab = beside.context.new_page()
    tab.on("pageerror", lambda error: beside.problems.append(str(error)))
    tab.problems = beside.problems
    tab.goto(f"/{name}")
    settle(tab)
    return tab


def undo_to(page: Page, element: str, work: str) -> int:
    """The undos that it takes."""
    undos = 0
    while shown(page, element) != work:
        assert page.locator("#undo").is_enabled(), f"{work} is out of reach"
        page.click("#undo")
        undos += 1
    return undos


def open_shipped(page: Page, *names: str) -> None:
    # Playwright can choose an option while the page is still inert and loads its first program.
    expect(page.locator("#name")).not_to_be_empty()
    for name in names:
        page.select_option("#load", name)
        expect(page.locator("#name")).to_have_text(f"{name}.txt")


@pytest.mark.parametrize("name", PAGES)
def test_two_tabs_each_keep_their_work(page, name):
    work, element = PAGES[name]
    page.goto(f"/{name}")
    settle(page)
    work(page, 1)
    newer = open_tab(page, name)
    assert shown(newer, element) == shown(page, element)
    work(newer, 2)
    newer_work = shown(newer, element)
    reload(newer)

    page.click("#undo")
    page.click("#redo")
    third = open_tab(page, name)
    assert shown(third, element) == newer_work
    third.close()

    work(page, 3)
    older_work = shown(page, element)
    reload(page)
    reload(newer)
    assert (shown(page, element), shown(newer, element)) == (older_work, newer_work) and older_work != newer_work
    newer.close()
    last = open_tab(page, name)
    assert shown(last, element) == older_work
    assert undo_to(last, element, newer_work) > 0


@pytest.mark.parametrize("is_full", [False, True])
def test_shipped_programs_do_not_push_out_the_persons_own(page, click, is_full):
    page.goto("/tetris")
    if is_full:
        page.evaluate(FILL_STORAGE)
    open_shipped(page, "best")
    page.fill("#comment", "first")
    open_shipped(page, "small")
    page.fill("#comment", "second")
    for _ in range(3):
        click("Mirror")
    page.reload()
    expect(page.locator("#comment")).to_have_value("second")
    open_shipped(page, "best", "starter", "small", "best", "starter", "small")
    page.reload()
    expect(page.locator("#name")).to_have_text("small.txt")
    undo_to(page, "#comment", "second")
    undo_to(page, "#comment", "first")

    # Opening a program drops the steps to redo, but not the work in them.
    open_shipped(page, "starter")
    reload(page)
    click("Kept work…")
    page.locator("#shelf .row", has_text="small.txt").get_by_role("button", name="Restore").first.click()
    expect(page.locator("#comment")).to_have_value("second")


@pytest.mark.parametrize("is_full", [False, True])
def test_an_edit_just_before_a_reload_is_stored(page, is_full):
    page.goto("/tetris")
    if is_full:
        page.evaluate(FILL_STORAGE)
    open_shipped(page, "best")
    for number in range(5):
        page.fill("#comment", "not the last")
        page.fill("#comment", f"edit {number}")
        page.reload()
        expect(page.locator("#comment")).to_have_value(f"edit {number}", timeout=10_000)


def test_with_no_storage_at_all_the_page_says_so_and_asks_before_it_closes(page):
    page.add_init_script("IDBObjectStore.prototype.put = function () { this.transaction.abort() }")
    page.goto("/tetris")
    open_shipped(page, "starter")
    page.fill("#comment", "stored")
    reload(page)
    page.evaluate(FILL_STORAGE)
    page.fill("#comment", "not stored")
    expect(page.locator("#notice")).to_contain_text("save it as a file")
    questions = []
    page.once("dialog", lambda dialog: (questions.append(dialog.type), dialog.accept()))
    page.click("#tally")
    reload(page)
    assert (questions, shown(page, "#comment")) == (["beforeunload"], "stored")


def test_kept_work_stays_until_it_is_discarded(page, click):
    page.goto("/2048")
    settle(page)
    work_in_2048(page, 1)
    click("New game")
    reload(page)
    click("Kept work…")
    page.once("dialog", lambda dialog: dialog.accept())
    click("Discard")
    click("Close")
    click("Kept work…")
    expect(page.locator("#shelf")).to_contain_text("There is none")


def test_watching_2048_does_not_push_out_the_persons_game(page, click):
    page.goto("/2048")
    settle(page)
    fill_and_send(page, "#text", BOARD)
    expect(page.locator(".tile")).to_have_count(8)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#tally")).to_have_text("4score1moves")
    own = shown(page, "#text")
    page.locator("#speed").fill("7")
    page.select_option("#player-choice", "expectimax:depth=3")
    while int(page.locator("#tally b").last.inner_text().replace(",", "")) < 600:
        click("New game")
        expect(page.locator("#tally")).to_have_text("0score0moves")
        click("Watch")
        expect(page.locator("#main")).to_contain_text(re.compile(r"score([6-9]\d\d|\d,\d+)moves|game is over"))
    reload(page)
    assert undo_to(page, "#text", own) <= 21
    assert undo_to(page, "#text", BOARD) == 1


def test_players_that_take_over_in_knights_leave_the_persons_position(page):
    page.goto("/knights")
    settle(page)
    work_in_knights(page, 0)
    page.select_option("#red-choice", "mobility")
    expect(page.locator("#ending")).to_contain_text("wins")
    reload(page)
    page.select_option("#red-choice", "person")
    assert undo_to(page, "#text", ENDING) > 0


def test_a_cancelled_learner_leaves_the_better_result(page, click):
    good = {"patterns": ["oooo", "oo\noo"], "pieces": "IO", "estimated_lines": 9e9}
    worse = [{"patterns": [], "pieces": "", "estimated_lines": 0}, {**good, "estimated_lines": 5}]
    page.route("**/learn", lambda route: route.fulfill(body=json.dumps(good) + "\n"), times=1)
    page.goto("/tetris")
    settle(page)
    click("Learn")
    best = "Best so far: 2 patterns, about 9,000,000,000 lines a game"
    expect(page.locator("#learned")).to_have_text(best)

    page.fill("#seconds", "60")
    click("Learn")
    expect(page.locator("#results")).to_contain_text("pattern")
    page.locator("#learning").get_by_role("button", name="Cancel").click()
    # A run that is cut off after its first two programs.
    progress = "".join(json.dumps({"progress": learned}) + "\n" for learned in worse)
    page.route("**/learn", lambda route: route.fulfill(body=progress))
    click("Learn")
    expect(page.locator("#results")).to_contain_text("2 patterns, about 5 lines")
    reload(page)
    expect(page.locator("#learned")).to_have_text(best)
    expect(page.locator("#results .row")).to_have_count(2)
    click("Open in the editor")
    expect(page.locator("#tabs small")).to_have_text(["1", "1", "0", "0", "0", "0", "0"])


def test_what_the_first_release_stored_opens_whole(page, click):
    def program(comment):
        entry = {"id": 1, "picture": "oooo", "piece": "I", "comment": comment}
        return {"name": "mine.txt", "introduction": "", "ending": "", "entries": [entry], "selected": 1}

    released = {
        "history": {"now": program("third"), "past": [program("first"), program("second")]},
        "learned": {"patterns": ["oo\noo"], "pieces": "O", "estimated_lines": 7},
        "game": {"seed": 1, "field": "", "dealt": 12, "lines": 3, "isOver": False},
        "seconds": "42",
    }
    page.goto("/")
    for name, value in released.items():
        page.evaluate("item => localStorage.setItem(...item)", [f"bitply.1.tetris.{name}", json.dumps(value)])
    page.goto("/tetris")
    expect(page.locator("#comment")).to_have_value("third")
    expect(page.locator("#learned")).to_contain_text("1 pattern, about 7 lines")
    expect(page.locator("#tally")).to_have_text("3 lines, 12 pieces")
    expect(page.locator("#seconds")).to_have_value("42")
    open_shipped(page, "small", "starter", "small")
    for _ in range(3):
        click("Mirror")
    reload(page)
    undo_to(page, "#comment", "third")
    assert [undo_to(page, "#comment", comment) for comment in ["second", "first"]] == [1, 1]


@pytest.mark.parametrize("name", PAGES)
def test_what_the_second_release_stored_opens(page, name):
    stored = json.loads((Path(__file__).parents[1] / "fixtures/0.2/browser.json").read_text())[name]
    page.goto("/")
    page.evaluate("items => Object.assign(localStorage, items)", stored["storage"])
    page.goto(f"/{name}")
    settle(page)
    shown = expect(page.locator(PAGES[name][1]))
    (shown.to_have_text if name == "flow" else shown.to_have_value)(stored["shown"])
