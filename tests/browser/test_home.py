import json

from playwright.sync_api import expect

from conftest import OTHER_PROGRAMS


def test_benchmarks_and_a_run(page, click, upload, bitply, tmp_path):
    page.goto("/")
    page.select_option("#bench-game", "gomoku")
    click("Run")
    click("Cancel")
    page.select_option("#bench-game", "room")
    click("Run")
    expect(page.locator("#ladders .bars").first).to_contain_text("heap queue", timeout=180_000)

    lines = bitply("2048", "run", "--player", "random", "greedy", "--games", "300", "--out", "run.jsonl", "--json")
    upload("<b>run.jsonl", (tmp_path / "run.jsonl").read_text())
    expect(page.locator("#results")).to_contain_text("<b>run.jsonl")
    page.reload()
    expect(page.locator("#results .histogram")).to_have_count(2)
    for line in lines.splitlines():
        expect(page.locator("#results")).to_contain_text(f"{json.loads(line)['mean_score']:,.0f}")
    expect(page.locator("#results")).to_contain_text("Largest tile")


def test_a_match(page, upload, refused, bitply, tmp_path):
    page.goto("/")
    upload("notes.txt", "hello")
    refused("not a bitply result file")
    sides = ["alphabeta:nodes=200", "alphabeta:nodes=50"]
    elo = json.loads(bitply("match", "gomoku", *sides, "--games", "20", "--size", "11", "-o", "m", "--json"))["elo"]
    upload("m", (tmp_path / "m").read_text())
    expect(page.locator("#results .figures").last).to_contain_text(f"{elo:.0f}")
    expect(page.locator("#results .interval")).to_be_visible()

    bitply("match", "knights", "mobility", "random", "random", "--games", "30", "-o", "k")
    upload("k", (tmp_path / "k").read_text())
    expect(page.locator("#results")).to_contain_text("First places in 30 games")


def test_the_figures_and_warnings_are_the_commands(page, upload, bitply, tmp_path):
    def show(name, *arguments):
        answers = [json.loads(line) for line in bitply(*arguments, "-o", name, "--json").splitlines()]
        upload(name, (tmp_path / name).read_text())
        expect(page.locator("#results .status")).to_contain_text(name)
        for warning in answers[0]["warnings"]:
            expect(page.locator("#results")).to_contain_text(warning)
        return answers[0]

    page.goto("/")
    match = ["match", "gomoku", "--size", "9"]
    decided = show("decided", *match, "alphabeta:nodes=50", "random", "--sprt", "0,100")
    expect(page.locator("#results")).to_contain_text("H1 accepted")
    expect(page.locator("#results")).to_contain_text(f"ratio {decided['sprt']['llr']:.2f}")
    expect(page.locator("#results .figures").first).to_contain_text(f"{decided['wins']}wins")

    (tmp_path / "book").write_text("c3\n")
    replayed = show("replayed", *match, "alphabeta:nodes=50", "alphabeta:nodes=9", "--openings", "book")
    assert replayed["warnings"]
    expect(page.locator("#results .figures").last).to_have_text(f"{round(100 * replayed['score'], 1):g}%score")
    expect(page.locator("#results .interval")).to_have_count(0)

    engine = OTHER_PROGRAMS / "pbrain-bitply"
    failure = "[ -e ran ] || { touch ran; echo '<b>no weights' >&2; exit; }"
    (tmp_path / "once.sh").write_text(f'read -r line || exit\n{failure}\n{{ echo "$line"; cat; }} | {engine}')
    show("faulty", *match, "engine:path=sh,args=once.sh", "random", "-g", "4", "--ms", "10", "--threads", "1")
    page.locator("#results summary").click()
    expect(page.locator("#results pre")).to_have_text("<b>no weights")

    capped = show("capped", "tetris", "run", "small", "--games", "50", "--max-pieces", "5000")
    expect(page.locator("#results .figures")).to_contain_text(f"{capped['mean_lines']:,.0f}")
    show("never lost", "tetris", "run", "starter", "best", "--games", "3", "--max-pieces", "999")
    expect(page.locator("#results .figures").last).to_contain_text("\N{EN DASH}mean lines")


def test_the_theme_and_the_cards(page):
    page.goto("/")
    before = page.get_attribute("html", "data-theme")
    page.click("#theme")
    page.locator(".games a").first.click()
    expect(page).to_have_title("2048 · bitply")
    assert {before, page.get_attribute("html", "data-theme")} == {"light", "dark"}
