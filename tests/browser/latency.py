"""How long a person's move takes to show on each page, in Chromium: `python latency.py`, with a release build."""

import json
import shutil
import statistics
import subprocess
from collections.abc import Callable

from playwright.sync_api import Page, sync_playwright

from conftest import PROGRAM, QUIET, SCREENS, point_of

MOVES = 20
# From the input event to the end of the first frame after the board has changed.
STOPWATCH = """() => {
  window.times = [];
  let began = null;
  for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, (event) => (began = event.timeStamp), true);
  new MutationObserver(() => {
    const start = began;
    began = null;
    if (start) requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - start)));
  }).observe(document.getElementById("board"), { childList: true, subtree: true });
}"""


def click_first(selector: str) -> Callable[[Page, int], None]:
    def move(page: Page, _: int) -> None:
        if not page.locator(selector).count():
            page.locator("#new").evaluate("button => button.click()")
        page.locator(selector).first.click(force=True)

    return move


MAKERS: dict[str, Callable[[Page, int], None]] = {
    "2048": lambda page, turn: page.keyboard.press("asdw"[turn % 4]),
    "gomoku": lambda page, turn: page.mouse.click(*point_of(page, "#board", (turn % 15, turn // 15))),
    "knights": click_first("#board .target"),
    "flow": click_first("#board .end"),
    "room": lambda page, _: page.mouse.click(*point_of(page, "#board", (0.3, 0.3))),
}


def measure(page: Page, name: str) -> list[float]:
    page.goto(f"/{name}")
    page.locator("#board :is(path, rect, .tile)").first.wait_for(state="attached")
    for seat in page.locator("select:has([value=person])").all():
        seat.select_option("person")
    page.evaluate("scrollTo(0, 0)")
    page.evaluate(STOPWATCH)
    for turn in range(MOVES):
        MAKERS[name](page, turn)
        page.wait_for_timeout(250)
    return page.evaluate("times")


def main() -> None:
    command = [PROGRAM, "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server, sync_playwright() as playwright:
        try:
            address = json.loads(server.stdout.readline())["address"]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
            for name in MAKERS:
                times = measure(browser.new_page(base_url=address, **SCREENS["wide"]), name)
                print(f"{name}: median {statistics.median(times):.0f} ms, longest {max(times):.0f}, of {len(times)}")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
