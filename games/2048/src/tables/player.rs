//! The player `tables`: by table where one applies, and by expectimax elsewhere.

use super::Tables;
use crate::players::{Downgrading, expectimax_defaults};
use crate::{Action, Board, Game2048, Heuristic, Player, Position};
use bitply_arena::playable::AnySearch;
use bitply_arena::{Keys, PlayerError, PlayerSpec};
use bitply_core::Rng;
use bitply_search::{Analysis, Budget, Evaluator, Expectimax, MoveValue, Observer, Search};
use std::sync::Arc;

const DEFAULT_DEPTH: u64 = 5;
/// A line that ends outside the tables is taken to keep this share of the best chance within them.
const SHARE_OUTSIDE: f64 = 0.9;
/// With fewer tiles of 256 or more, the search has little to lose, and does not probe.
const LEAST_LARGE_TILES: usize = 5;

/// Ends the lines that reach a table, and values them by it.
struct Probing {
    heuristic: Heuristic,
    tables: Option<Arc<Tables>>,
    is_worthwhile: bool,
}

impl Evaluator<Game2048> for Probing {
    #[inline(always)]
    fn evaluate(&mut self, game: &Game2048, position: &Position) -> [f64; 1] {
        self.heuristic.evaluate(game, position)
    }

    #[inline]
    fn evaluate_end(&mut self, game: &Game2048, position: &Position) -> [f64; 1] {
        self.heuristic.evaluate_end(game, position)
    }

    #[inline(always)]
    fn evaluate_best_move(&mut self, game: &Game2048, position: &Position) -> Option<([f64; 1], u32)> {
        self.heuristic.evaluate_best_move(game, position)
    }

    #[inline]
    fn settled(&mut self, game: &Game2048, position: &Position) -> Option<[f64; 1]> {
        let tables = self.tables.as_ref().filter(|_| self.is_worthwhile);
        let Some(share) = tables.and_then(|tables| tables.share(position.board())) else {
            return self.heuristic.settled(game, position);
        };
        let [value] = self.heuristic.evaluate(game, position);
        Some([value + self.heuristic.loss() * (share - SHARE_OUTSIDE)])
    }

    fn reset(&mut self, game: &Game2048, root: &Position) {
        self.heuristic.reset(game, root);
        let large = root.board().exponents().into_iter().filter(|&exponent| exponent >= 8);
        self.is_worthwhile = large.count() >= LEAST_LARGE_TILES;
    }
}

struct ByTable {
    tables: Arc<Tables>,
    heuristic: Heuristic,
    search: AnySearch<Game2048>,
    moves: Vec<MoveValue<Action>>,
}

impl Search for ByTable {
    type Position = Position;
    type Move = Action;

    fn analyze(
        &mut self,
        position: &Position,
        budget: Budget,
        rng: &mut Rng,
        observer: Observer<'_, Action>,
    ) -> Option<Analysis<'_, Action>> {
        let (board, legal) = (position.board(), position.board().legal_moves());
        let Some(probe) = self.tables.probe(board).filter(|_| !position.awaits_tile()) else {
            return self.search.analyze(position, budget, rng, observer);
        };
        self.moves.clear();
        self.moves.extend(legal.iter().map(|mv| MoveValue::new(Action::Slide(mv), probe.chance(mv))));
        let tied = legal.iter().filter(|&mv| probe.chance(mv) == Some(probe.best_chance()));
        let best = tied.max_by_key(|&mv| self.heuristic.value(board.slide(mv).board))?;
        Some(Analysis::new(Action::Slide(best), &self.moves, self.moves.len() as u64, 0))
    }
}

impl Tables {
    /// The tables that a player's string names, if it is the player `tables`.
    pub fn of_player(spec: &PlayerSpec) -> Result<Option<Self>, PlayerError> {
        let open = || {
            let path = Keys::new(spec).text("path");
            let path =
                path.ok_or_else(|| spec.error("it needs path=FOLDER, which `bitply 2048 tables --out FOLDER` makes"))?;
            Self::open(path.as_ref()).map_err(|cause| spec.error(cause))
        };
        (spec.name() == "tables").then(open).transpose()
    }
}

/// The player and its tables. Unless `plays_by_table`, it searches every position.
pub(crate) fn new(
    game: &Game2048,
    spec: &PlayerSpec,
    plays_by_table: bool,
) -> Result<(Player, Arc<Tables>), PlayerError> {
    let mut keys = Keys::new(spec);
    _ = keys.text("path");
    let (own, config) = (keys.own_budget("depth", 255), keys.expectimax(expectimax_defaults()));
    let probes = keys.switch("probe").unwrap_or(true);
    keys.finish()?;
    let tables = Arc::new(Tables::of_player(spec)?.ok_or_else(|| spec.unknown_name(&["tables"]))?);
    let heuristic = Heuristic::for_tables().with_pruning(config.cutoff > 0.0);
    let evaluator = Probing { heuristic, tables: probes.then(|| tables.clone()), is_worthwhile: false };
    let search = Expectimax::new(*game, evaluator, config).map_err(|cause| spec.error(cause))?;
    // The row tables end at 32,768, and a search without them is many times slower.
    let mut search: AnySearch<Game2048> =
        Box::new(Downgrading { search, downgrade: Board::downgraded_exactly, largest_exponent: 15 });
    if plays_by_table {
        search = Box::new(ByTable { tables: tables.clone(), heuristic, search, moves: Vec::with_capacity(4) });
    }
    Ok((Player::from_search(game, search, own, Budget::count(DEFAULT_DEPTH)), tables))
}
