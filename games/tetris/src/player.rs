//! The players, and the game loop.

use crate::matcher::Matcher;
use crate::matcher::anywhere::Boards;
use crate::{Field, HEIGHT, Piece, Placement, Program, Weights};
use bitply_core::simd::{Isa, Vector};
use bitply_core::{Rng, dispatch};
use std::ops::RangeInclusive;

/// The heights that the literature's players can play at.
pub const HEIGHTS: RangeInclusive<usize> = 4..=24;

enum Policy {
    Program { matcher: Box<Matcher>, patterns: usize, fingerprint: u64, has_random_ties: bool },
    Weights(Weights, u32),
}

/// A program or one of the literature's players, ready to play on any number of threads.
pub struct Player {
    policy: Policy,
    isa: Isa,
}

/// The result of one piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// Where it went.
    pub placement: Placement,
    /// The pattern that put it there.
    pub pattern: Option<usize>,
    /// The lines that it cleared.
    pub lines: u32,
    /// Whether it ended the game.
    pub is_last: bool,
}

/// One game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Game {
    /// The field.
    pub field: Field,
    /// The lines cleared.
    pub lines: u64,
    /// The pieces dropped.
    pub pieces: u64,
    /// The latest turn.
    pub turn: Option<Turn>,
    ties: Rng,
}

impl Game {
    /// An empty field. `ties` is used only by a program with random ties.
    pub fn new(ties: Rng) -> Self {
        Self { field: Field::EMPTY, lines: 0, pieces: 0, turn: None, ties }
    }

    /// Whether it has ended.
    pub fn is_over(&self) -> bool {
        self.turn.is_some_and(|turn| turn.is_last)
    }

    /// Starts the next game.
    pub fn restart(&mut self) {
        self.field = Field::EMPTY;
        self.lines = 0;
        self.pieces = 0;
        self.turn = None;
    }
}

impl Player {
    /// Plays a program, by the rules for programs.
    pub fn program(program: &Program, isa: Isa) -> Self {
        let (matcher, patterns) = (Box::new(Matcher::new(program, isa)), program.patterns.len());
        Self {
            policy: Policy::Program { matcher, patterns, fingerprint: program.fingerprint(), has_random_ties: false },
            isa,
        }
    }

    /// Plays by weights, until a cell is above the field after clearing. `None` unless the height is in [`HEIGHTS`].
    pub fn weights(weights: Weights, height: usize, isa: Isa) -> Option<Self> {
        HEIGHTS.contains(&height).then_some(Self { policy: Policy::Weights(weights, height as u32), isa })
    }

    /// Makes a program pick at random among a pattern's lowest matches, and not the leftmost.
    #[must_use]
    pub fn with_random_ties(mut self) -> Self {
        if let Policy::Program { has_random_ties, .. } = &mut self.policy {
            *has_random_ties = true;
        }
        self
    }

    /// The number of patterns, if it plays a program.
    pub fn patterns(&self) -> Option<usize> {
        if let Policy::Program { patterns, .. } = self.policy { Some(patterns) } else { None }
    }

    /// The field's number of rows.
    pub fn height(&self) -> usize {
        if let Policy::Weights(_, height) = self.policy { height as usize } else { HEIGHT }
    }

    /// Plays pieces until they run out or the game ends, and returns how many it played.
    ///
    /// Each adds one to its pattern's place in `fired`, or to the place after the last, if `fired` is that long.
    pub fn play(&self, game: &mut Game, pieces: &[Piece], fired: &mut [u64]) -> usize {
        match &self.policy {
            _ if game.is_over() => 0,
            Policy::Program { matcher, patterns, has_random_ties, .. } => {
                let played = play_program(self.isa, matcher, *has_random_ties, game, pieces, fired);
                game.turn.iter_mut().for_each(|turn| turn.pattern = turn.pattern.filter(|number| number < patterns));
                played
            }
            &Policy::Weights(weights, height) => play_weights(self.isa, weights, height, game, pieces),
        }
    }
}

/// Everything that decides how it plays, as `name:key=value,...`.
impl std::fmt::Display for Player {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.policy {
            Policy::Program { fingerprint, has_random_ties, .. } => {
                write!(
                    f,
                    "program:fingerprint={fingerprint:016x},ties={}",
                    if has_random_ties { "random" } else { "left" }
                )
            }
            Policy::Weights(weights, height) => write!(f, "{}:height={height}", format!("{weights:?}").to_lowercase()),
        }
    }
}

dispatch! {
    fn play_program(matcher: &Matcher, has_random_ties: bool, game: &mut Game, pieces: &[Piece], fired: &mut [u64]) -> usize
        = program_kernel::<_>
}
dispatch! { fn play_weights(weights: Weights, height: u32, game: &mut Game, pieces: &[Piece]) -> usize = weights_kernel::<_> }

#[inline(always)]
fn program_kernel<V: Vector>(
    cpu: V::Cpu,
    matcher: &Matcher,
    has_random_ties: bool,
    game: &mut Game,
    pieces: &[Piece],
    fired: &mut [u64],
) -> usize {
    let (simd, before, boards) = (V::token(cpu), game.pieces, &mut Boards::new());
    for &piece in pieces {
        let (pattern, placement, row) =
            matcher.choose(simd, boards, &game.field, piece, has_random_ties.then_some(|count| game.ties.below(count)));
        let (lines, is_last) = game.field.land(simd, placement, row).outcome();
        if let Some(times) = fired.get_mut(pattern) {
            *times += 1;
        }
        game.lines += u64::from(lines);
        game.pieces += 1;
        game.turn = Some(Turn { placement, pattern: Some(pattern), lines, is_last });
        if is_last {
            break;
        }
    }
    (game.pieces - before) as usize
}

#[inline(always)]
fn weights_kernel<V: Vector>(cpu: V::Cpu, weights: Weights, height: u32, game: &mut Game, pieces: &[Piece]) -> usize {
    let (simd, before) = (V::token(cpu), game.pieces);
    for &piece in pieces {
        let placement = weights.choose(simd, &game.field, piece, height);
        let landing = game.field.drop_with(simd, placement);
        let is_last = landing.top > height + landing.cleared;
        game.lines += u64::from(landing.cleared);
        game.pieces += 1;
        game.turn = Some(Turn { placement, pattern: None, lines: landing.cleared, is_last });
        if is_last {
            break;
        }
    }
    (game.pieces - before) as usize
}
