"""2048's endgame probabilities, from a server that has tables."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from conftest import PROGRAM

BOARD = "4096,2048,1024,2/512,256,128,4/2,4,8,2/0,0,2,4"


@pytest.fixture
def address(bitply, tmp_path):
    bitply("2048", "tables", "--out", "tables", "--size", "tiny")
    command = [PROGRAM, "serve", "--port", "0", "--json", "--weights", "tables=tables"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as server:
        yield json.loads(server.stdout.readline())["address"]
        server.terminate()


@pytest.mark.parametrize("page", ["wide"], indirect=True)
def test_the_probabilities_are_those_of_the_command(page, paste, bitply):
    page.goto("/2048")
    expect(page.locator(".tile")).to_have_count(2)
    page.check("#tables")
    expect(page.locator("#chances")).to_contain_text("No table has this board")
    paste(BOARD)
    best = json.loads(bitply("2048", "best", BOARD, "--player", "tables:path=tables", "--json"))
    expect(page.locator("#chances .best")).to_contain_text(f"{best['move']}{100 * best['values'][best['move']]:.3f}%")
    expect(page.locator("#chances")).to_contain_text("The chance of making 128")
