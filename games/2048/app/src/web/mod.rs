//! The page of 2048.

mod review;

use bitply_2048::tables::Tables;
use bitply_2048::{Action, Board, Game2048, Move, Outcome, Player, Record, slide_values};
use bitply_arena::{PlayerError, PlayerSpec, Saved, Watcher};
use bitply_core::Rng;
use bitply_search::{Analysis, Observer};
use bitply_web::{
    Answer, Call, Figures, Host, Lane, Page, Route, Standing, Weighted, describe_players, embedded, require,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::time::{Duration, Instant};

const MOST_MOVES: u32 = 1_000;
/// A batch of moves ends after this long, so that a slow player is seen move by move.
const BATCH_TIME: Duration = Duration::from_millis(100);
const LEVELS: [(&str, &str); 9] = [
    ("Random moves", "random"),
    ("Greedy, one move ahead", "greedy"),
    ("Tree search", "mcts:sims=1000"),
    ("Random playouts", "montecarlo:playouts=1024"),
    ("Quick search", "expectimax:depth=3"),
    ("Strong search", Player::DEFAULT),
    ("Search of 50 ms a move", "expectimax:ms=50"),
    ("Your trained network", "ntuple"),
    ("Endgame tables and search", "tables"),
];
/// Longer than any game.
const MOST_RECORDED: usize = 150_000;

pub const PAGE: Page = Page {
    name: "2048",
    title: "2048",
    summary: "Play with hints and undo, or watch a search reach 16,384.",
    files: embedded!("page": "page.html", "page.css", "page.js", "advice.js", "board.js", "record.js", "review.js",
        "setup.js", "icon.svg"),
    routes: &[
        Route::new("about", Lane::Quick, about),
        Route::new("board", Lane::Quick, board),
        Route::new("move", Lane::Quick, slide),
        Route::new("record", Lane::Quick, record),
        Route::new("play", Lane::Search, play),
        Route::new("probe", Lane::Search, probe),
        review::ROUTE,
    ],
    weighted: &[Weighted { name: "ntuple", key: "weights", load }, Weighted { name: "tables", key: "path", load }],
    standings: Some(standings),
};

fn load(host: &Host, spec: &PlayerSpec) -> Result<(), PlayerError> {
    Player::new(&Game2048::new(host.settings.isa), spec).map(|player| host.keep(spec.name(), player))
}

/// Whether the player needs a file that the server was not given.
fn lacks_file(host: &Host, name: &str) -> bool {
    PAGE.weighted.iter().any(|player| player.name == name) && !host.settings.weights.contains_key(name)
}

fn about(call: &Call) -> Answer {
    let levels = Vec::from_iter(LEVELS.into_iter().filter(|level| !lacks_file(call.host, level.1)));
    Ok(describe_players(Player::DEFAULT, &levels))
}

/// A request's player, or the default one.
fn player_of(call: &Call, text: Option<&str>) -> Answer<PlayerSpec> {
    let spec = call.host.player(text.unwrap_or(Player::DEFAULT))?;
    let name = spec.name();
    let (what, value) = if name == "tables" { ("its folder", "FOLDER") } else { ("weights", "FILE") };
    require!(!lacks_file(call.host, name), "{name} needs {what}: start the server with --weights {name}={value}");
    Ok(spec)
}

fn probe(call: &Call) -> Answer {
    let (board, tables) = (call.input::<Input>()?.board()?, Tables::of_player(&player_of(call, Some("tables"))?)?);
    let probe = tables.and_then(|tables| tables.probe(board)).map(|probe| {
        let chances = Value::from_iter(Move::ALL.map(|mv| (mv.name(), probe.chance(mv))));
        json!({ "table": probe.table(), "goal": probe.goal(), "exact": probe.is_exact(), "chances": chances })
    });
    Ok(json!({ "probe": probe }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    board: Option<String>,
    #[serde(default)]
    seed: u64,
    /// The moves so far. With the seed it decides the next tile, so undoing a move does not change its luck.
    #[serde(default)]
    turn: u32,
    #[serde(rename = "move")]
    mv: Option<String>,
    player: Option<String>,
    moves: Option<u32>,
    /// The moves of a game, each as `L`, `R`, `U` or `D`.
    #[serde(default)]
    line: String,
}

impl Input {
    fn board(&self) -> Answer<Board> {
        Ok(self.board.as_deref().map_or_else(|| Ok(Board::new_game(&mut Rng::new(self.seed))), str::parse)?)
    }

    fn tiles(&self, later: u32) -> Rng {
        Rng::stream(self.seed, u64::from(self.turn) + u64::from(later))
    }

    /// The player's random numbers. At turn 0 they are those of `2048 best` for the seed.
    fn thoughts(&self, player: &Player, board: Board, later: u32) -> Rng {
        if self.turn == 0 && later == 0 { player.rng_for(&board.into(), self.seed) } else { self.tiles(later).split() }
    }
}

/// A board that was set up can merge past the largest tile. No request could bring it back, so its game ends there.
fn is_over(board: Board) -> bool {
    board.is_over() || Board::from_tiles(board.tiles()).is_err()
}

fn shown(board: Board) -> Value {
    json!({ "board": board.to_string(), "tiles": board.tiles().as_flattened(), "over": is_over(board) })
}

fn board(call: &Call) -> Answer {
    Ok(shown(call.input::<Input>()?.board()?))
}

fn step(board: Board, mv: Move, tiles: &mut Rng) -> (Board, Value) {
    let turn = board.play(mv, tiles);
    let journeys = board.journeys(mv).into_iter().map(|cells| cells.map(|cell| 4 * cell.y + cell.x));
    let mut step = shown(turn.board);
    (step["move"], step["moved"], step["score"]) = (json!(mv.name()), json!(turn.moved), json!(turn.score));
    step["journeys"] = json!(Vec::from_iter(journeys));
    (turn.board, step)
}

fn slide(call: &Call) -> Answer {
    let input: Input = call.input()?;
    Ok(step(input.board()?, input.mv.as_deref().ok_or("the request has no move")?.parse()?, &mut input.tiles(0)).1)
}

fn record(call: &Call) -> Answer {
    let input: Input = call.input()?;
    require!(input.line.len() <= MOST_RECORDED, "the limit is {MOST_RECORDED} moves");
    let mut record = Record::new(input.board()?);
    for (later, letter) in (0..).zip(input.line.chars()) {
        let mv = Move::ALL.into_iter().find(|mv| mv.name().starts_with(letter.to_ascii_lowercase()));
        if record.play(mv.ok_or("a line has the letters L, R, U and D")?, &mut input.tiles(later)).is_none() {
            break;
        }
    }
    Ok(json!({ "record": record.to_string(), "board": record.board().to_string(), "moves": record.moves().len() }))
}

fn play(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let (mut board, moves) = (input.board()?, input.moves.unwrap_or(1));
    require!(moves <= MOST_MOVES, "the limit is {MOST_MOVES} moves a request");
    let spec = player_of(call, input.player.as_deref())?;
    let name = spec.name();
    let tables = Tables::of_player(&spec)?;

    let (mut player, started) = (Player::new(&Game2048::new(call.host.settings.isa), &spec)?, Instant::now());
    let mut steps = Vec::new();
    for later in (0..moves).take_while(|&later| later == 0 || started.elapsed() < BATCH_TIME && !call.should_stop()) {
        let thoughts = &mut input.thoughts(&player, board, later);
        let analysis = player.analyze(&board.into(), 1, thoughts, Observer::until(&|| call.should_stop()));
        let Some(analysis @ Analysis { best: Action::Slide(best), nodes, depth, .. }) = analysis else { break };
        let (after, mut step) = step(board, best, &mut input.tiles(later));
        let values =
            Move::ALL.iter().zip(slide_values(&analysis)).map(|(mv, value)| (mv.name().to_owned(), json!(value)));
        (step["values"], step["nodes"], step["depth"]) = (Map::from_iter(values).into(), json!(nodes), json!(depth));
        step["legal"] = json!(Vec::from_iter(board.legal_moves().iter().map(Move::name)));
        step["table"] = json!(tables.as_ref().and_then(|tables| Some(tables.probe(board)?.table())));
        steps.push(step);
        board = after;
        if is_over(board) {
            break;
        }
    }
    if call.host.settings.weights.contains_key(name) {
        call.host.keep(name, player);
    }
    Ok(json!({ "steps": steps, "timed_out": call.is_out_of_time() }))
}

fn standings(saved: &Saved) -> Answer {
    let results = saved.results::<Outcome>()?;
    let figures = |player| {
        let bitply_2048::Standing { score, differences, .. } = bitply_2048::Standing::of(&results, player)?;
        let (games, mean, median) = (score.count as u64, Some(score.mean), Some(score.median));
        Some(Figures { games, mean, median, interval: score.interval(), differences })
    };
    let mut standings = Standing::all(&results, "score", |outcome| outcome.score.into(), figures);
    for standing in &mut standings {
        let mut tiles = Vec::from_iter(results.of(standing.number).map(|(_, outcome)| outcome.largest_tile));
        tiles.sort_unstable();
        let shares =
            tiles.chunk_by(u32::eq).take(32).map(|same| (same[0].to_string(), same.len() as f64 / tiles.len() as f64));
        let share_from = |tile: u32| 1.0 - tiles.partition_point(|&other| other < tile) as f64 / tiles.len() as f64;
        let reached = tiles.chunk_by(u32::eq).take(32).map(|same| (same[0].to_string(), share_from(same[0])));
        standing.charts.push(json!({ "title": "Games that reached each tile", "shares": Vec::from_iter(reached) }));
        standing.charts.push(json!({ "title": "Largest tile", "shares": Vec::from_iter(shares) }));
    }
    Ok(json!(standings))
}
