"""Each page's main job in Firefox, through WebDriver, as Playwright drives only its own build of it."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

LISTEN = """window.problems = [];
addEventListener("error", (event) => problems.push(event.message));
addEventListener("unhandledrejection", (event) => event.defaultPrevented || problems.push(String(event.reason)));"""
PLACE = """const board = document.getElementById("board");
const { x, y } = new DOMPoint(arguments[0] + .5, arguments[1] + .5).matrixTransform(board.getScreenCTM());
return [Math.round(x), Math.round(y)];"""


class Tab:
    def __init__(self, driver, address):
        self.driver, self.address = driver, address

    def open(self, name, selector, text):
        self.driver.get(self.address + name)
        self.driver.execute_script(LISTEN)
        self.see(selector, text)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def see(self, selector, text=""):
        script = "return document.querySelector(arguments[0])?.textContent.includes(arguments[1])"
        WebDriverWait(self.driver, 30, 0.05).until(lambda it: it.execute_script(script, selector, text), selector)

    def type(self, selector, text):
        self.find(selector).clear()
        self.find(selector).send_keys(text)

    def press(self, *keys):
        ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def drag(self, *cells):
        self.driver.execute_script("scrollTo(0, 0)")
        actions = ActionChains(self.driver, duration=0).w3c_actions
        for number, cell in enumerate(cells):
            actions.pointer_action.move_to_location(*self.driver.execute_script(PLACE, *cell))
            if number == 0:
                actions.pointer_action.pointer_down()
        actions.pointer_action.pointer_up()
        actions.perform()


@pytest.fixture(scope="module")
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox") or ""
    geckodriver = shutil.which("geckodriver")
    assert options.binary_location and geckodriver, "firefox and geckodriver must be on the PATH"
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        driver.set_window_size(1280, 1000)
        yield driver


@pytest.fixture
def tab(firefox, address):
    yield Tab(firefox, address)
    assert firefox.execute_script("return [problems, document.getElementById('notice').textContent]") == [[], ""]


def test_2048(tab):
    tab.open("2048", ".tile", "")
    tab.find("#speed").click()
    tab.press(Keys.LEFT, Keys.UP, Keys.RIGHT, "h")
    tab.see("#board .arrow")
    tab.find("#review").click()
    tab.see("#report .chart")


def test_gomoku(tab):
    tab.open("gomoku", "#status", "Black to move")
    tab.drag((7, 7))
    tab.see("#count", "2 of 2")
    tab.press("a")
    tab.see("#board .candidate")
    tab.type("#moves", "h8 h9 i8 i9 a1 j9 a15 k9 g9 l9" + Keys.ENTER)
    tab.see("#ending", "White wins")
    tab.find("#review").click()
    tab.see("#report", "Black lost the game at move 5")


def test_tetris(tab):
    tab.open("tetris", "#intro[open]", "")
    tab.find("#intro button").click()
    tab.see("#verdict", "no pattern matches")
    tab.find("#suggest").click()
    tab.see("#why", "With the pattern")
    tab.press(Keys.ENTER)
    tab.see("#ending", "Squares: passed")


def test_flow(tab):
    tab.open("flow", "#status", "0 of")
    tab.type("#text", "R.R\nB.B\n\nG.G")
    tab.find("#pasted button").click()
    tab.see("#status", "0 of 2")
    tab.drag((0, 0), (2, 0))
    tab.see("#status", "1 of 2")
    tab.press("h")
    tab.see("#levels", "1 ✓")


def test_knights(tab):
    tab.open("knights", "#status", "Red to move")
    tab.press("h")
    tab.see("#board .best")
    Select(tab.find("#red-choice")).select_by_visible_text("Casual")
    tab.see("#steps button:nth-child(3)")


def test_room(tab):
    tab.open("room", "#word", "0x")
    tab.find("#clear").click()
    tab.see("#rooms b", "47")
    tab.drag((4.2, 2.9))
    tab.see("#rooms b", "-1")


def test_results(tab, bitply, tmp_path):
    bitply("league", "knights", "random", "mobility", "--games", "30", "--out", "league")
    tab.open("", "#results", "")
    drop = """const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([arguments[0]], "league"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));"""
    tab.driver.execute_script(drop, (tmp_path / "league").read_text())
    tab.see("#results td", "mobility")
