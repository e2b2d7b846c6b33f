"""A server, and Chromium pages that fail their test on any console error or outside request.

BITPLY is the program, and BITPLY_SCREENSHOTS a folder that gets a picture of each page as its test leaves it.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

PROGRAM = os.environ.get("BITPLY", str(Path(__file__).parents[2] / "target/release/bitply"))
# Where `cargo test --workspace` leaves the examples and `pbrain-bitply`.
OTHER_PROGRAMS = Path(__file__).parents[2] / "target/debug"
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
SCREENS = {
    "wide": {"viewport": {"width": 1280, "height": 860}, "color_scheme": "light"},
    "narrow": {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark", "has_touch": True, "is_mobile": True},
}
expect.set_options(timeout=30_000)


def pytest_configure(config):
    config.addinivalue_line("markers", "newcomer: the browser has not seen the introduction to Tetris")


def point_of(page, board, cell):
    """Where the middle of a cell is on the screen."""
    place = "(board, [x, y]) => new DOMPoint(x + .5, y + .5).matrixTransform(board.getScreenCTM()).toJSON()"
    point = page.locator(board).evaluate(place, list(cell))
    return point["x"], point["y"]


@pytest.fixture(scope="session")
def address():
    with subprocess.Popen([PROGRAM, "serve", "--port", "0", "--json"], stdout=subprocess.PIPE) as server:
        yield json.loads(server.stdout.readline())["address"]
        server.terminate()


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "chromium is not on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def bitply(tmp_path):
    return lambda *arguments: subprocess.check_output([PROGRAM, *arguments], cwd=tmp_path, text=True)


@pytest.fixture(params=SCREENS)
def page(request, browser, address):
    with browser.new_context(base_url=address, **SCREENS[request.param]) as context:
        if not request.node.get_closest_marker("newcomer"):
            context.add_init_script("sessionStorage.setItem('bitply.1.tetris.introduced', true)")
        page = context.new_page()
        page.problems = []
        page.on("console", lambda message: message.type == "error" and page.problems.append(message.text))
        page.on("pageerror", lambda error: page.problems.append(str(error)))
        page.on("request", lambda sent: address in sent.url or page.problems.append(sent.url))
        yield page
        if folder := os.environ.get("BITPLY_SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{request.node.originalname}-{request.param}.png", full_page=True)
        assert page.problems == []
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.fixture
def refused(page):
    """Checks that a refusal is shown. The browser logs its status as an error, which is then expected."""

    def check(words):
        expect(page.locator("#notice")).to_contain_text(words)
        assert "status of 400" in page.problems.pop()

    return check


@pytest.fixture
def click(page):
    return lambda name: page.get_by_role("button", name=name, exact=True).click()


@pytest.fixture
def drag(page):
    """Presses on the middle of a board's first cell, and lets go on its last."""

    def along(board, *cells):
        page.locator(board).evaluate("board => board.scrollIntoView({block: 'center'})")
        for number, cell in enumerate(cells):
            page.mouse.move(*point_of(page, board, cell))
            if number == 0:
                page.mouse.down()
        page.mouse.up()

    return along


@pytest.fixture
def paste(page):
    script = """text => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text", text);
      document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }"""
    return lambda text: page.evaluate(script, text)


@pytest.fixture
def upload(page):
    def choose(name, content):
        with page.expect_file_chooser() as chooser:
            page.click("#open")
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content.encode()})

    return choose


@pytest.fixture
def download(page):
    def text_from(button):
        with page.expect_download() as started:
            page.click(button)
        return Path(started.value.path()).read_text()

    return text_from
