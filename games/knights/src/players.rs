//! Mad Knights as a [`Playable`] game, with its own players.

use crate::codingame::thinking_time;
use crate::{Colour, Engine, Knights, ParseError, Position, Square, perft, reference};
use bitply_arena::matches::Clock;
use bitply_arena::playable::{self, AnySearch, Grid, Line, Mark};
use bitply_arena::{Keys, Playable, PlayerError, PlayerSpec};
use bitply_core::simd::Isa;
use bitply_core::{BitGrid, Cell, Rng};
use bitply_search::{Analysis, Budget, Leaf, MoveValue, Observer, Search};
use serde_json::{Value, json};
use std::cmp::Reverse;

const DEFAULT_SIMULATIONS: u64 = 10_000;
/// A knight has about so many moves to think about.
const CLOCK_SHARE: u32 = 10;

/// Chooses moves. It is made from a string such as `mcts:ms=50`.
///
/// ```
/// use bitply_core::{Rng, simd::Isa};
/// use bitply_knights::{Knights, Player};
///
/// let position = "v1
///     /r.......
///     /...#....
///     /........
///     /........
///     /#.#.....
///     /........
///     /........
///     /b......g r -,-,-".parse()?;
/// let mut player = Player::new(&Knights::new(Isa::best()), &"mobility".parse()?)?;
/// assert_eq!(player.best_move(&position, &mut Rng::new(1), &()), Some("c7".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub type Player = playable::Player<Knights>;

impl Playable for Knights {
    const NAME: &str = "knights";
    const PLAY_VERSION: u32 = 2;
    const OWN_PLAYERS: &[&str] = &["random", "mobility", "mcts"];

    fn new(_: &mut Keys, isa: Isa) -> Self {
        Self { isa }
    }

    /// The second version changed only the playouts of `mcts`.
    fn play_version(&self, player: &PlayerSpec) -> u32 {
        if player.name() == "mcts" { Self::PLAY_VERSION } else { 1 }
    }

    fn start(&self, rng: &mut Rng) -> Position {
        Position::start(rng)
    }

    fn write_move(&self, to: Square) -> String {
        to.to_string()
    }

    fn write_position(&self, position: &Position) -> Option<String> {
        Some(position.to_string())
    }

    fn read_position(&self, text: &str) -> Option<Result<Position, ParseError>> {
        Some(text.parse())
    }

    fn grid(&self, position: &Position) -> Option<Grid> {
        Some(Grid::new(8, 8, |cell| {
            match Colour::ALL.iter().position(|&colour| position.knight(colour).cell() == cell) {
                Some(player) => Mark::Stone(player),
                None if position.free().contains(cell) => Mark::Empty,
                None => Mark::Text("#".to_owned()),
            }
        }))
    }

    fn cell_of(&self, _: &Position, to: Square) -> Option<Cell> {
        Some(to.cell())
    }

    fn deal(&self, seed: u64, number: u64) -> (Line<Self>, Rng) {
        (Line::from_position(self, Position::seeded_start(seed, number)), playable::streams(seed, number).0)
    }

    /// Each knight that is still in, and the free squares.
    fn observation_shape(&self) -> Vec<usize> {
        vec![4, 8, 8]
    }

    #[inline]
    fn observe(&self, position: &Position, player: usize, cells: &mut [u8]) {
        for (plane, colour) in Colour::ALL[player].round().into_iter().enumerate() {
            cells[64 * plane + position.knight(colour).index()] = position.scores()[colour as usize].is_none().into();
        }
        let free = position.free().words()[0];
        cells[3 * 64..][..64].iter_mut().enumerate().for_each(|(square, cell)| *cell = (free >> square) as u8 & 1);
    }

    fn action_count(&self) -> usize {
        64
    }

    #[inline]
    fn actions(&self, position: &Position, mut visit: impl FnMut(usize, Square)) {
        position.moves().for_each(|to| visit(to.index(), to));
    }

    fn budget(&self, position: &Position, clock: Clock) -> Budget {
        Budget::time(thinking_time(position, clock.left.map_or(clock.turn, |left| clock.turn.min(left / CLOCK_SHARE))))
    }

    fn own_player(&self, spec: &PlayerSpec) -> Result<Player, PlayerError> {
        let mut keys = Keys::new(spec);
        let default = Budget::count(DEFAULT_SIMULATIONS);
        if spec.name() != "mcts" {
            keys.finish()?;
            let search: AnySearch<Self> =
                Box::new(OnePly { counts_jumps: spec.name() == "mobility", moves: Vec::new() });
            return Ok(Player::from_search(self, search, None, default));
        }
        let own = keys.own_budget("sims", 1_000_000_000);
        let reads_habits = keys.switch("habits").unwrap_or(true);
        let config = keys.mcts(Leaf::Random, |leaf| {
            let mut config = Engine::config();
            config.leaf = leaf;
            config
        });
        keys.finish()?;
        let mut engine = Engine::new(config, self.isa).map_err(|cause| spec.error(cause))?;
        engine.read_habits(reads_habits);
        Ok(Player::from_search(self, Box::new(engine), own, default))
    }

    fn check_position(&self, position: &Position, _: &mut Rng) -> Result<(), String> {
        let is_same = perft(position, 3) == reference::Board::from(position).perft(3);
        is_same.then_some(()).ok_or_else(|| "the reference counts other moves".to_owned())
    }
}

/// `mobility` and `random`: the moves by falling value, with ties in random order.
struct OnePly {
    counts_jumps: bool,
    moves: Vec<MoveValue<Square>>,
}

impl Search for OnePly {
    type Position = Position;
    type Move = Square;

    fn analyze(
        &mut self,
        position: &Position,
        _: Budget,
        rng: &mut Rng,
        _: Observer<'_, Square>,
    ) -> Option<Analysis<'_, Square>> {
        let value = |to| self.counts_jumps.then(|| position.onward_jumps(to));
        let mut ranked = Vec::from_iter(position.moves().map(|to| Reverse((value(to), rng.next_u64(), to))));
        ranked.sort_unstable();
        self.moves.clear();
        self.moves
            .extend(ranked.iter().map(|&Reverse((jumps, _, to))| MoveValue::new(to, jumps.map(|jumps| jumps as f64))));
        Some(Analysis::new(self.moves.first()?.mv, &self.moves, 0, 0))
    }
}

/// The `moves` of `knights best --json`, the best first.
pub fn describe_moves(analysis: &Analysis<Square>) -> Vec<Value> {
    let describe = |MoveValue { mv, value, values, visits, .. }: &MoveValue<Square>| json!({ "move": mv.to_string(), "value": value, "scores": (!values.is_empty()).then_some(values), "visits": visits });
    analysis.ranked().into_iter().map(describe).collect()
}
