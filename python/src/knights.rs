//! `bitply.knights`.

use bitply_arena::matches::Clocks;
use bitply_arena::playable::Line;
use bitply_arena::{Playable, Watcher};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_knights::{self as knights, Colour, Knights};
use bitply_python::arguments::{Whole, seed_or_random};
use bitply_python::picture::Picture;
use bitply_python::player::SharedPlayer;
use bitply_python::results::{invalid, plain_data};
use bitply_python::waiting::wait_if;
use bitply_python::{Binding, Matches, Rules};
use pyo3::prelude::*;
use serde_json::json;

/// Work of these sizes takes some milliseconds, after which Ctrl-C is heeded.
const QUICK_DEPTH: usize = 8;
const QUICK_GAMES: usize = 1 << 16;

/// An immutable game of Mad Knights, from its line of text.
#[pyclass(frozen, eq, hash, module = "bitply.knights")]
#[derive(PartialEq, Hash)]
struct Position(knights::Position);

fn perft_until(position: &knights::Position, depth: usize, watcher: &dyn Watcher) -> u64 {
    if depth <= QUICK_DEPTH {
        return knights::perft(position, depth as u32);
    }
    let children = position.moves().take_while(|_| !watcher.should_stop()).filter_map(|to| position.play(to).ok());
    children.map(|child| perft_until(&child, depth - 1, watcher)).sum()
}

#[pymethods]
impl Position {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(invalid)
    }

    /// A new game: the start with this number in a match or a BatchEnv with this seed.
    #[staticmethod]
    #[pyo3(signature = (seed=None, game=Whole(0)), text_signature = "(seed=None, game=0)")]
    fn start(py: Python<'_>, seed: Option<Whole>, game: Whole) -> PyResult<Self> {
        Ok(Self(knights::Position::seeded_start(seed_or_random(py, seed)?, game.0)))
    }

    /// The position after the mover jumps to a square such as "e3".
    fn play(&self, square: &str) -> PyResult<Self> {
        self.0.play(square.parse().map_err(invalid)?).map(Self).map_err(invalid)
    }

    /// There are none once the game is over.
    fn legal_moves(&self) -> Vec<String> {
        self.0.moves().map(|to| to.to_string()).collect()
    }

    fn is_over(&self) -> bool {
        self.0.to_move().is_none()
    }

    /// The ways to play exactly so many more moves.
    fn perft(&self, py: Python<'_>, depth: Whole) -> PyResult<u64> {
        let depth = depth.within("depth", 0..=61)?;
        wait_if(py, depth > QUICK_DEPTH, |watcher| perft_until(&self.0, depth, watcher))
    }

    /// Plays random games from here, and gives their `moves`, and each colour's `wins` and `mean_scores`.
    #[pyo3(signature = (games, *, seed=None))]
    fn playouts<'py>(&self, py: Python<'py>, games: Whole, seed: Option<Whole>) -> PyResult<Bound<'py, PyAny>> {
        let (games, mut rng) = (games.within("games", 1..=1_000_000_000)?, Rng::new(seed_or_random(py, seed)?));
        let tallies = wait_if(py, games > QUICK_GAMES, |watcher| {
            let sizes = (0..games).step_by(QUICK_GAMES).map(|first| QUICK_GAMES.min(games - first) as u32);
            let sizes = sizes.take_while(|_| !watcher.should_stop());
            Vec::from_iter(sizes.map(|size| knights::playouts(&self.0, size, Isa::best(), &mut rng)))
        })?;
        let moves = tallies.iter().map(|tally| tally.moves).sum::<u64>();
        let wins = [0, 1, 2].map(|player| tallies.iter().map(|tally| tally.wins[player]).sum::<u64>());
        let scores = [0, 1, 2].map(|player| tallies.iter().map(|tally| tally.scores[player]).sum::<i64>());
        plain_data(
            py,
            &json!({ "moves": moves, "wins": wins, "mean_scores": scores.map(|sum| sum as f64 / games as f64) }),
        )
    }

    /// "red", "green" or "blue". None once the game is over.
    #[getter]
    fn to_move(&self) -> Option<String> {
        self.0.to_move().map(|colour| colour.to_string())
    }

    /// None while the game goes on.
    #[getter]
    fn winner(&self) -> Option<String> {
        self.0.winner().map(|colour| colour.to_string())
    }

    /// The squares of red, green and blue.
    #[getter]
    fn knights(&self) -> (String, String, String) {
        Colour::ALL.map(|colour| self.0.knight(colour).to_string()).into()
    }

    /// Those of red, green and blue. None for a knight that is still in.
    #[getter]
    fn scores(&self) -> (Option<i8>, Option<i8>, Option<i8>) {
        self.0.scores().into()
    }

    /// The board as the contest draws it, from rank 8 down.
    #[getter]
    fn ranks(&self) -> [String; 8] {
        self.0.ranks()
    }

    fn _repr_svg_(&self) -> Option<String> {
        let picture = Picture::new(Knights::new(Isa::best()).grid(&self.0)?).with_coordinates();
        Some(Picture { stones: &["#d1495b", "#3f9b58", "#2e6fd0"], ..picture }.svg())
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Position({:?})", self.0.to_string())
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }
}

/// A player from a string such as "mcts:ms=50". It remembers its searches until `new_game`.
#[pyclass(frozen, module = "bitply.knights")]
struct Player(SharedPlayer<Knights>);

#[pymethods]
impl Player {
    #[new]
    #[pyo3(signature = (player="mcts", *, seed=None))]
    fn new(py: Python<'_>, player: &str, seed: Option<Whole>) -> PyResult<Self> {
        SharedPlayer::new(py, &Knights::new(Isa::best()), player, seed).map(Self)
    }

    /// Its move, or None if the game is over.
    fn best_move(&self, py: Python<'_>, position: &Position) -> PyResult<Option<String>> {
        self.0.analyze(py, &position.0, 1, |analysis| analysis.best.to_string())
    }

    /// Every move, the best first, as in the `moves` of `bitply knights best --json`. Empty if the game is over.
    fn analyze<'py>(&self, py: Python<'py>, position: &Position) -> PyResult<Bound<'py, PyAny>> {
        plain_data(py, &self.0.analyze(py, &position.0, 1, knights::describe_moves)?.unwrap_or_default())
    }

    fn new_game(&self, py: Python<'_>) {
        self.0.new_game(py);
    }
}

struct Squares;

impl Binding for Squares {
    type Game = Knights;

    fn read(rules: &Rules<Knights>, position: &Bound<'_, PyAny>) -> PyResult<Line<Knights>> {
        Ok(Line::from_position(&rules.game, position.cast::<Position>()?.get().0))
    }

    fn write<'py>(py: Python<'py>, _: &Rules<Knights>, line: &Line<Knights>) -> PyResult<Bound<'py, PyAny>> {
        Ok(Bound::new(py, Position(line.position))?.into_any())
    }
}

impl Matches for Squares {
    type Contest = knights::Contest;
    const GAMES: u64 = knights::Contest::GAMES;

    fn contest(_: &Rules<Knights>) -> knights::Contest {
        knights::Contest::new(Isa::best())
    }

    fn clocks() -> Clocks {
        knights::Contest::clocks()
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    bitply_python::register::<Squares>(module, "bitply.knights")?;
    bitply_python::add_match::<Squares>(module)?;
    module.add_class::<Position>()?;
    module.add_class::<Player>()
}
