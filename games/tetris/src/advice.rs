//! Help for a person who writes a program: which moves are mistakes, and which one pattern would add most.
//!
//! Candidates are drawn around the teacher's moves in games that the program loses. Each is put into the program and
//! played, by successive halving: all get a few pieces, and the better ones get more.

use crate::program::Test;
use crate::reference::Cells;
use crate::{Deal, Field, Game, HEIGHT, Pattern, Piece, Placement, Player, Program, Weights};
use bitply_core::Rng;
use bitply_core::simd::Isa;

/// A piece that rests so many rows above the better place is a mistake, even if it covers nothing.
const TOO_HIGH: u32 = 4;
/// The games in which mistakes are looked for, and the most pieces of each.
const SAMPLED_GAMES: u64 = 12;
const LONGEST_GAME: usize = 20_000;
/// Of a lost game, only so many of the last pieces led to the loss.
const LAST_PIECES: usize = 80;
const MOST_SPOTS: usize = 160;
/// For each round, the candidates that take part, and their pieces in games of the program as it is.
const ROUNDS: [(usize, usize); 3] = [(usize::MAX, 25), (80, 200), (8, 2_000)];
/// With one kind of piece: the length of a trial in games, and the candidates that are tried with a second pattern.
const SAME_GAMES: usize = 20;
const MOST_PAIRS: usize = 30;
const LEAST_LIFE: usize = 100;
const MOST_LIFE: usize = 2_000;
/// A candidate must lose at most this share of the games that the program loses.
const CLEAR_GAIN: f64 = 0.98;

/// Why a placement is worse than another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mistake {
    /// It ends the game.
    Loses,
    /// It covers so many more empty cells.
    Covers(u32),
    /// It rests so many rows higher.
    Towers(u32),
}

impl Mistake {
    /// `None` if `played` is not plainly worse than `better`.
    pub fn of(field: &Field, played: Placement, better: Placement) -> Option<Self> {
        let loses = |placement| { *field }.drop(placement).outcome().1;
        let covered = |placement: Placement| {
            let (shape, row) = (placement.shape(), field.resting_row(placement));
            let gap = |x| row + shape.bottom(x) as u32 - field.height_of(placement.column() + x);
            (0..shape.width()).map(gap).sum::<u32>()
        };
        let holes = covered(played).saturating_sub(covered(better));
        let rows = field.resting_row(played).saturating_sub(field.resting_row(better));
        match () {
            () if loses(played) && !loses(better) => Some(Self::Loses),
            () if holes > 0 => Some(Self::Covers(holes)),
            () => (rows >= TOO_HIGH).then_some(Self::Towers(rows)),
        }
    }
}

/// A pattern to add, and a game in which it makes a difference.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Advice {
    /// The new pattern.
    pub pattern: Pattern,
    /// How many of the program's patterns go before it.
    pub place: usize,
    /// The seed of the game, for [`Deal::new`] with game 0.
    pub seed: u64,
    /// The pieces of that game before the one that the pattern places.
    pub dealt: usize,
    /// Where it puts that piece.
    pub placement: Placement,
    /// The lines of a game without it and with it. `None` if no game was lost.
    pub lines: [Option<f64>; 2],
    /// It gains those lines only together with a second pattern, which is the next advice.
    pub needs_another: bool,
}

/// A turn of a lost game at which the teacher would have played otherwise.
struct Spot {
    seed: u64,
    dealt: usize,
    field: Field,
    played: Placement,
    winner: Option<usize>,
    better: Placement,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Trial {
    losses: u64,
    lines: u64,
    /// The sum of the field's heights now and then, which ranks programs that lose no game.
    heights: usize,
}

impl Trial {
    fn of(player: &Player, pieces: &[Piece]) -> Self {
        let (mut game, mut trial) = (Game::new(Rng::new(0)), Self::default());
        for mut pieces in pieces.chunks(64) {
            while !pieces.is_empty() {
                pieces = &pieces[player.play(&mut game, pieces, &mut [])..];
                if game.is_over() {
                    trial.losses += 1;
                    trial.lines += game.lines;
                    game.restart();
                }
            }
            trial.heights += game.field.height();
        }
        Self { lines: trial.lines + game.lines, ..trial }
    }

    fn lines_a_game(self) -> Option<f64> {
        (self.losses > 0).then(|| self.lines as f64 / self.losses as f64)
    }
}

/// The spots of some games, and the games' mean length.
fn sample(player: &Player, teacher: &Player, kinds: &[Piece], seed: u64) -> (Vec<Spot>, usize) {
    // With one kind of piece, all games are the same.
    let (mut spots, mut pieces, games) = (Vec::new(), 0, if kinds.len() == 1 { 1 } else { SAMPLED_GAMES });
    for game in 0..games {
        // A script's numbers hold a seed of 32 bits exactly.
        let seed = Rng::stream(seed, game).next_u64() >> 32;
        let (mut deal, mut field, mut turns) = (Deal::new(seed, 0).only(kinds), Field::EMPTY, Vec::new());
        for dealt in 0..LONGEST_GAME {
            let (turn, after) = player.turn(&field, deal.next_piece());
            turns.push((dealt, std::mem::replace(&mut field, after), turn));
            if turn.is_last {
                let last = turns.iter().skip(turns.len().saturating_sub(LAST_PIECES));
                spots.extend(last.filter_map(|&(dealt, field, turn)| {
                    let (played, winner) = (turn.placement, turn.pattern);
                    let better = teacher.turn(&field, played.shape().piece()).0.placement;
                    (better != played || winner.is_none()).then_some(Spot {
                        seed,
                        dealt,
                        field,
                        played,
                        winner,
                        better,
                    })
                }));
                break;
            }
        }
        pieces += turns.len();
    }
    (spots, pieces / games as usize)
}

/// Patterns for a placement, from the most general: its supports, with the full cells on either side or both, and with
/// the empty cells beside its lowest row.
fn pictures(field: &Field, placement: Placement) -> Vec<Pattern> {
    let Some(whole) = Pattern::around(field, placement) else { return Vec::new() };
    let (shape, cells) = (placement.shape(), Cells::from(field));
    let is_piece = |x: i32, y: i32| shape.cells().any(|cell| cell == (x, y));
    let is_support = |test: &Test| is_piece(test.x, test.y + 1);
    let with = |keeps: &dyn Fn(&Test) -> bool| {
        Vec::from_iter(whole.tests.iter().copied().filter(|test| is_support(test) || keeps(test)))
    };
    let mut choices = vec![
        with(&|_| false),
        with(&|test| is_piece(test.x + 1, test.y)),
        with(&|test| is_piece(test.x - 1, test.y)),
        with(&|test| test.y == 0),
        with(&|_| true),
    ];
    let (left, bottom) = (placement.column() as i32, HEIGHT as i32 - 1 - field.resting_row(placement) as i32);
    for x in [-1, shape.width() as i32] {
        // The ground beside the piece tells a flat from the edge of a drop.
        let beside = cells.is_full(left + x, bottom + 1).map(|is_full| Test { x, y: -1, is_full });
        choices.extend(beside.map(|beside| [with(&|_| true), vec![beside]].concat()));
    }
    choices.into_iter().map(|tests| Pattern::new(shape, tests, 0)).collect()
}

/// Wide ones are for any placement that is no plain mistake, not only the teacher's.
fn candidates(program: &Program, spots: &[Spot], is_wide: bool) -> Vec<Candidate> {
    let mut all = Vec::new();
    for spot in spots.iter().step_by(spots.len().div_ceil(MOST_SPOTS).max(1)) {
        let piece = spot.played.shape().piece();
        let first = program.of(piece).next().map(|(number, _)| number);
        let end = program.of(piece).last().map_or(program.patterns.len(), |(number, _)| number + 1);
        let is_tried = |&other: &Placement| {
            other == spot.better || (is_wide && Mistake::of(&spot.field, other, spot.better).is_none())
        };
        for pattern in piece.placements().filter(is_tried).flat_map(|placement| pictures(&spot.field, placement)) {
            for place in [spot.winner.unwrap_or(end), first.unwrap_or(end)] {
                let candidate = (place, pattern.clone());
                if !all.contains(&candidate) {
                    all.push(candidate);
                }
            }
        }
    }
    all
}

/// A pattern, and how many of the program's go before it.
type Candidate = (usize, Pattern);

fn with(program: &Program, (place, pattern): &Candidate) -> Option<Program> {
    let mut patterns = program.patterns.clone();
    patterns.insert(*place, pattern.clone());
    Program::new(patterns)
}

struct Adviser<'a> {
    kinds: &'a [Piece],
    seed: u64,
    isa: Isa,
    teacher: Player,
    should_stop: &'a dyn Fn() -> bool,
}

impl Adviser<'_> {
    fn pieces(&self, round: u64, count: usize) -> Vec<Piece> {
        let mut pieces = vec![Piece::I; count];
        Deal::new(self.seed, round).only(self.kinds).fill(&mut pieces);
        pieces
    }

    /// `None` if it is told to stop.
    fn trial(&self, program: &Program, pieces: &[Piece]) -> Option<Trial> {
        (!(self.should_stop)()).then(|| Trial::of(&Player::program(program, self.isa), pieces))
    }

    fn sample(&self, program: &Program) -> (Vec<Spot>, usize) {
        sample(&Player::program(program, self.isa), &self.teacher, self.kinds, self.seed)
    }

    /// The best first.
    fn ranked(
        &self,
        program: &Program,
        candidates: Vec<Candidate>,
        pieces: &[Piece],
    ) -> Option<Vec<(Trial, Candidate)>> {
        let tried = candidates.into_iter().map(|it| Some((self.trial(&with(program, &it)?, pieces)?, it)));
        let mut ranked: Vec<_> = tried.collect::<Option<_>>()?;
        ranked.sort_by_key(|(trial, (_, pattern))| (trial.losses, trial.heights, pattern.tests.len()));
        Some(ranked)
    }

    /// Candidates that each lead to another game, with the trial of the best pattern to follow them.
    fn pairs(
        &self,
        program: &Program,
        mut firsts: Vec<(Trial, Candidate)>,
        pieces: &[Piece],
    ) -> Option<Vec<(Trial, Candidate)>> {
        firsts.dedup_by_key(|(trial, _)| *trial);
        let mut pairs = Vec::new();
        for (alone, first) in firsts.into_iter().take(MOST_PAIRS) {
            let longer = with(program, &first)?;
            let seconds = self.ranked(&longer, candidates(&longer, &self.sample(&longer).0, true), pieces)?;
            pairs.push((seconds.first().map_or(alone, |second| second.0), first));
        }
        pairs.sort_by_key(|(trial, _)| (trial.losses, trial.heights));
        Some(pairs)
    }

    /// The advice for the first candidate that helps, and that changes the move at one of the spots.
    fn first_helpful(
        &self,
        program: &Program,
        spots: &[Spot],
        before: Trial,
        ranked: &[(Trial, Candidate)],
    ) -> Option<Advice> {
        let mut helpful = ranked.iter().filter(|(trial, _)| (trial.losses as f64) < CLEAR_GAIN * before.losses as f64);
        helpful.find_map(|(after, candidate)| {
            let (improved, (place, pattern)) =
                (Player::program(&with(program, candidate)?, self.isa), candidate.clone());
            let changed = spots.iter().filter_map(|spot| {
                let turn = improved.turn(&spot.field, spot.played.shape().piece()).0;
                let is_new = turn.placement != spot.played || spot.winner.is_none();
                (turn.pattern == Some(place) && is_new).then_some((spot, turn.placement))
            });
            // The clearest example is a plain mistake on a low field.
            let obscurity = |&(spot, better): &(&Spot, Placement)| {
                let is_sound = spot.winner.is_some() && Mistake::of(&spot.field, spot.played, better).is_none();
                (spot.played == better, is_sound, spot.field.height())
            };
            let (&Spot { seed, dealt, .. }, placement) = changed.min_by_key(obscurity)?;
            let lines = [before, *after].map(Trial::lines_a_game);
            Some(Advice { pattern, place, seed, dealt, placement, lines, needs_another: false })
        })
    }
}

/// The pattern that makes a program lose least often with these kinds of piece, or all if there are none. `None` if it
/// loses no game, if no candidate helps, or if it is told to stop.
pub fn advise(
    program: &Program,
    kinds: &[Piece],
    seed: u64,
    isa: Isa,
    should_stop: &dyn Fn() -> bool,
) -> Option<Advice> {
    let adviser = Adviser { kinds, seed, isa, teacher: Player::weights(Weights::Bcts, HEIGHT, isa)?, should_stop };
    let (spots, life) = adviser.sample(program);
    let life = life.clamp(LEAST_LIFE, MOST_LIFE);
    if kinds.len() == 1 {
        // The one game is cheap to play, but must be all but perfect, which takes more candidates and a look ahead.
        let pieces = adviser.pieces(1, SAME_GAMES * life);
        let (before, ranked) =
            (adviser.trial(program, &pieces)?, adviser.ranked(program, candidates(program, &spots, true), &pieces)?);
        return adviser.first_helpful(program, &spots, before, &ranked).or_else(|| {
            let advice = adviser.first_helpful(program, &spots, before, &adviser.pairs(program, ranked, &pieces)?)?;
            Some(Advice { needs_another: true, ..advice })
        });
    }
    let mut ranked = Vec::from_iter(candidates(program, &spots, false).into_iter().map(|it| (Trial::default(), it)));
    let mut pieces = Vec::new();
    for (round, (most, games)) in (1..).zip(ROUNDS) {
        pieces = adviser.pieces(round, games * life);
        ranked = adviser.ranked(program, ranked.into_iter().take(most).map(|it| it.1).collect(), &pieces)?;
    }
    adviser.first_helpful(program, &spots, adviser.trial(program, &pieces)?, &ranked)
}
