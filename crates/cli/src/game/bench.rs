//! The verb `bench`.

use super::{bench_network, perft};
use crate::options::Options;
use crate::{Status, bench};
use anyhow::{bail, ensure};
use bitply_arena::Playable;
use bitply_arena::bench::{Ladder, Rung, time};
use bitply_arena::playable::{Line, Player, Traits};
use bitply_core::Rng;
use bitply_search::Observer;
use std::path::PathBuf;

/// The rules are timed over about so many moves.
const MOVES: f64 = 2_000_000.0;
/// From the start the solver would only reach its limit, so it gets a position this many moves from a random game's end.
const SOLVED_PLIES: usize = 12;
const PLAYERS: [&str; 7] = [
    "montecarlo:playouts=500",
    "mcts:sims=50000",
    "expectimax:depth=3",
    "beam:width=100",
    "alphabeta:nodes=100000",
    "puct:sims=20000",
    "solver:nodes=500000",
];

/// Its arguments.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The game's name, as the pages pass it
    #[arg(hide = true)]
    game: Option<String>,
    /// Time this network from `learn` instead, on each instruction set
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

impl Args {
    /// Times the ladders and prints them.
    pub fn run<G: Playable>(&self, game: &G, options: &Options) -> anyhow::Result<Status> {
        ensure!(self.game.as_ref().is_none_or(|name| name == G::NAME), "the only game is {}", G::NAME);
        let ladders = match &self.weights {
            Some(weights) if const { G::FEATURES > 0 } => vec![bench_network::ladder(game, weights, options.seed)?],
            Some(_) => bail!("{} has no features for a network; see Game::features", G::NAME),
            None => ladders(game, options.seed)?,
        };
        bench::report(G::NAME, &ladders, options)
    }
}

/// The rules and each search. A fingerprint is a hash of a search's result, which a change of speed keeps.
pub fn ladders<G: Playable>(game: &G, seed: u64) -> anyhow::Result<Vec<Ladder>> {
    let (mut line, length) = (Line::new(game, seed), Traits::of(game).length);
    line.roll(game, &mut Rng::new(seed));
    let (start, games) = (&line.position, (MOVES / length.max(1.0)).max(1.0) as u32);
    let (_, seconds) = time(|| game.playouts(start, games, None, &mut Rng::new(seed)));
    let playouts = Rung::new("playouts", &[("games_per_second", f64::from(games) / seconds)]);

    let is_enough = |depth: &u32| perft::count(game, start, *depth) as f64 >= MOVES / 4.0;
    let depth = (1..).take_while(|&depth| f64::from(depth) < length.min(20.0)).find(is_enough).unwrap_or(1);
    let (positions, seconds) = time(|| perft::count(game, start, depth));
    let perft = Rung::new(format!("depth {depth}"), &[("positions_per_second", positions as f64 / seconds)]);

    let (names, mut searches) = (Player::names(game), Vec::new());
    let is_shared = |name: &str| names.contains(&name) && !G::OWN_PLAYERS.contains(&name);
    for text in PLAYERS.into_iter().filter(|text| text.split(':').next().is_some_and(is_shared)) {
        let mut player = Player::new(game, &text.parse()?)?;
        let start = if text.starts_with("solver") { &endgame(game, start, seed) } else { start };
        let ((nodes, fingerprint), seconds) = time(|| {
            player.new_game();
            player.analyze(start, 1, &mut Rng::new(seed), Observer::default()).map_or((0, 0), |analysis| {
                let parts = [analysis.nodes, analysis.depth.into(), analysis.chosen().value.unwrap_or(0.0).to_bits()];
                (analysis.nodes, parts.into_iter().fold(0, bitply_core::hash::combine) % 100_000_000)
            })
        });
        searches.push(Rung::new(
            text,
            &[("nodes_per_second", nodes as f64 / seconds), ("fingerprint", fingerprint as f64)],
        ));
    }
    Ok(vec![
        Ladder::list("random games", vec![playouts]),
        Ladder::list("perft", vec![perft]),
        Ladder::list("searches", searches),
    ])
}

/// A late position of the longest of some random games.
fn endgame<G: Playable>(game: &G, start: &G::Position, seed: u64) -> G::Position {
    let play = |number: u64| {
        let mut rng = Rng::stream(seed, number);
        let next = |position: &G::Position| Some(game.play(position, game.random_move(position, &mut rng)?));
        Vec::from_iter(std::iter::successors(Some(*start), next).take(10_000))
    };
    let longest = (0..100).map(play).max_by_key(Vec::len).unwrap_or_default();
    longest[longest.len().saturating_sub(SOLVED_PLIES + 1)]
}
