"""Every file of `../shared/data` and `../shared/cases` that a page should open, beside what the command makes of it."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from conftest import PROGRAM

SHARED = Path(__file__).parents[3] / "shared"
FLOW_CASES = ["flow_*.txt", "hash_row_*.txt", "two_sets.txt", "one_empty_cell.txt"]
GOMOKU_CASES = ["*.psq", "game.*", "numbered_moves.txt", "short_win.txt"]

pytestmark = [
    pytest.mark.parametrize("page", ["wide"], indirect=True),
    pytest.mark.skipif(not SHARED.exists() and "BITPLY_REQUIRE_DATA" not in os.environ, reason="../shared is missing"),
]


def files(data, cases):
    found = [path for pattern in data for path in sorted(SHARED.glob(f"data/{pattern}"))]
    found += [path for pattern in cases for path in sorted(SHARED.glob(f"cases/{pattern}"))]
    assert len(found) >= len(data) + len(cases)
    return found


def first_answer(*arguments):
    done = subprocess.run([PROGRAM, *arguments, "--json"], capture_output=True, text=True, check=False)
    return json.loads(done.stdout.splitlines()[0])


def send(page, path, route):
    """Opens a file, and gives the route's answer."""
    with page.expect_response(f"**/{route}") as answer:
        with page.expect_file_chooser() as chooser:
            page.click("#open")
        chooser.value.set_files(path)
    return answer.value.json()


def test_flow(page):
    page.goto("/flow")
    expect(page.locator("#status")).to_contain_text("0 of")
    for path in files(["flow/*/*.json", "flow/[mnprt]*/*.txt"], FLOW_CASES):
        answer = send(page, path, "read")
        expected = first_answer("flow", "convert", path, "--to", "bitply")
        assert (
            page.request.post("/api/flow/write", data={"puzzle": answer["puzzle"], "to": "bitply"}).json()["text"]
            == expected["puzzle"]
        ), path
        expect(page.locator("#status")).to_have_text(f"0 of {len(answer['puzzle']['colours'])} joined")
        expect(page.locator("#columns")).to_have_value(str(answer["puzzle"]["width"]))


def test_gomoku(page):
    page.goto("/gomoku")
    expect(page.locator("#status")).to_contain_text("Black to move")
    for path in files(["gomoku/*.psq"], GOMOKU_CASES):
        send(page, path, "open")
        expect(page.locator("#moves")).to_have_value(" ".join(first_answer("gomoku", "convert", path)["moves"]))
