//! The page of 2048.

use bitply_2048::tables::Tables;
use bitply_2048::{Action, Board, Game2048, Move, Outcome, Player, Record, slide_values};
use bitply_arena::{PlayerError, PlayerSpec, Saved, Watcher};
use bitply_core::Rng;
use bitply_search::{Analysis, Observer};
use bitply_web::{Answer, Call, Figures, Host, Lane, Page, Route, Standing, Weighted, embedded, require};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::time::{Duration, Instant};

const MOST_MOVES: u32 = 1_000;
/// A batch of moves ends after this long, so that a slow player is seen move by move.
const BATCH_TIME: Duration = Duration::from_millis(100);
const PLAYERS: [&str; 9] = [
    Player::DEFAULT,
    "expectimax:depth=3",
    "expectimax:ms=50",
    "mcts:sims=1000",
    "montecarlo:playouts=1024",
    "greedy",
    "random",
    "ntuple",
    "tables",
];
/// Longer than any game.
const MOST_RECORDED: usize = 150_000;

pub const PAGE: Page = Page {
    name: "2048",
    title: "2048",
    summary: "Play with hints and undo, or watch a search reach 16,384.",
    files: embedded!("page": "page.html", "page.css", "page.js", "board.js", "record.js", "icon.svg"),
    routes: &[
        Route::new("about", Lane::Quick, about),
        Route::new("board", Lane::Quick, board),
        Route::new("move", Lane::Quick, slide),
        Route::new("record", Lane::Quick, record),
        Route::new("play", Lane::Search, play),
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
    Ok(json!({ "players": Vec::from_iter(PLAYERS.into_iter().filter(|player| !lacks_file(call.host, player))) }))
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
    let spec = call.host.player(input.player.as_deref().unwrap_or(Player::DEFAULT))?;
    let name = spec.name();
    let (what, value) = if name == "tables" { ("its folder", "FOLDER") } else { ("weights", "FILE") };
    require!(!lacks_file(call.host, name), "{name} needs {what}: start the server with --weights {name}={value}");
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
        standing.charts.push(json!({ "title": "Largest tile", "shares": Vec::from_iter(shares) }));
    }
    Ok(json!(standings))
}
