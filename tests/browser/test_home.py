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
    expect(page.locator("#results")).to_contain_text("Games that reached each tile")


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


def test_a_league_a_tuning_and_a_curve(page, upload, bitply, tmp_path):
    page.goto("/")
    table = bitply("league", "knights", "random", "mobility", "mcts:sims=5", "-g", "90", "-o", "league", "--json")
    upload("league", (tmp_path / "league").read_text())
    expect(page.locator("#results td:first-child")).to_have_text(
        [json.loads(it)["player"] for it in table.splitlines()]
    )
    lines = bitply("tune", "knights", "mcts:sims=5,c={c}", "--param", "c=1:0:3", "-g", "90", "-o", "tuning", "--json")
    upload("tuning", (tmp_path / "tuning").read_text())
    expect(page.locator("#results code")).to_have_text(json.loads(lines.splitlines()[-1])["player"])
    upload("curve.csv", "seconds,<b>elo,loss\n1,0,\n2,30,0.5\n3,45,0.25\n")
    expect(page.locator("#results h3")).to_have_text(["<b>elo: 45 at the end", "loss: 0.25 at the end"])


def test_any_game_of_a_match_is_replayed_with_its_stderr(page, click, upload, bitply, tmp_path):
    (tmp_path / "loud.sh").write_text(f"echo '<b>thinking' >&2\nexec {OTHER_PROGRAMS / 'pbrain-bitply'}")
    bitply(
        "match", "gomoku", "random", "engine:path=sh,args=loud.sh", "--size", "9", "-g", "4", "--ms", "20", "-o", "m"
    )
    moves = {game["game"]: game["moves"] for game in map(json.loads, (tmp_path / "m").read_text().splitlines()[1:])}
    page.goto("/")
    upload("m", (tmp_path / "m").read_text())
    label = (tmp_path / "m.records/.bitply-match").read_text()
    for text, notice in [(label.replace('"seed":0', '"seed":7'), "another match"), (label, "")]:
        (tmp_path / "m.records/.bitply-match").write_text(text)
        with page.expect_file_chooser() as chooser:
            page.click("#records")
        chooser.value.set_files(tmp_path / "m.records")
        expect(page.locator("#notice")).to_contain_text(notice)
    expect(page.locator("#replayed .stone")).to_have_count(moves[0])
    click("3 B")
    expect(page.locator("#outcome")).to_contain_text("Game 3")
    expect(page.locator("#count")).to_contain_text(f"{moves[3]} of {moves[3]}")
    click("Step back")
    expect(page.locator("#replayed .stone")).to_have_count(moves[3] - 1)
    expect(page.locator("#logs summary")).to_contain_text("The stderr of B")
    expect(page.locator("#logs pre")).to_have_text("<b>thinking")
