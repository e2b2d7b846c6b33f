//! The engine under the protocol's settings: moves, and Swap2's choices.

use super::settings::Settings;
use crate::either::{AnySearch, EitherEngine, imbalance};
use crate::openings::scatter;
use crate::{Engine, Point, Position, Size};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_search::{AlphaBetaConfig, Analysis, Budget, MoveValue, Observer, Score, Search};
use std::time::{Duration, Instant};

/// A search that has run this long reports every depth.
const QUIET_TIME: Duration = Duration::from_secs(1);
/// For Swap2, so many openings are searched, each the most even by the static evaluation of so many others.
const OPENINGS_SEARCHED: u32 = 12;
const OPENINGS_EVALUATED: u32 = 8;

/// One request's ties to the manager.
pub struct Channel<'a> {
    pub started: Instant,
    pub should_stop: &'a (dyn Fn() -> bool + Sync),
    pub say: &'a mut dyn FnMut(&str),
}

/// A player that was chosen at the start, with its own limits. The settings change neither its memory nor its threads.
pub struct Given {
    pub engine: EitherEngine,
    pub memory: usize,
    pub threads: usize,
    pub budget: Budget,
}

pub struct Thinker {
    pub settings: Settings,
    /// Whether the manager is Yixin-Board, whose points are row,column and whose row 1 is at the bottom.
    pub is_yixin_board: bool,
    given: Option<Given>,
    engine: Option<(Engine, AlphaBetaConfig)>,
    isa: Isa,
    rng: Rng,
}

/// A line for each of so many moves. `flipped` is the board, if points are to be named as Yixin-Board labels them.
fn messages(analysis: &Analysis<Point>, lines: usize, flipped: Option<Size>) -> String {
    let message = |(rank, entry): (usize, &MoveValue<Point>)| {
        let rank = if lines > 1 { format!("({rank}) ") } else { String::new() };
        format!("MESSAGE {rank}{}", describe(analysis, entry, flipped))
    };
    Vec::from_iter((1..).zip(analysis.ranked()).take(lines).map(message)).join("\n")
}

fn describe(analysis: &Analysis<Point>, entry: &MoveValue<Point>, flipped: Option<Size>) -> String {
    let (score, line) = (entry.score.unwrap_or(Score::DRAW), [&entry.mv].into_iter().chain(entry.line.iter().skip(1)));
    let value = match score.plies_to_end() {
        Some(plies) => format!("{} in {plies}", if score > Score::DRAW { "win" } else { "loss" }),
        None => format!("value {:.2}", entry.value.unwrap_or(0.5)),
    };
    let labelled = |point: Point| flipped.and_then(|size| Point::new(point.y(), size.width() - 1 - point.x()));
    let line = String::from_iter(line.take(12).map(|&point| format!(" {}", labelled(point).unwrap_or(point))));
    format!("depth {}; {value}; nodes {}; line{line}", analysis.depth, analysis.nodes)
}

impl Thinker {
    pub fn new(isa: Isa, seed: u64, given: Option<Given>) -> Self {
        Self { settings: Settings::default(), is_yixin_board: false, given, engine: None, isa, rng: Rng::new(seed) }
    }

    pub fn clear(&mut self) {
        self.engine.iter_mut().for_each(|(engine, _)| engine.clear());
        self.given.iter_mut().for_each(|given| given.engine.clear());
    }

    pub fn make_table(&mut self) {
        if self.given.is_none() {
            _ = self.engine();
        }
    }

    fn search_for(&mut self, position: &Position) -> Result<&mut AnySearch, String> {
        match self.given {
            None => Ok(self.engine()?),
            Some(Given { ref mut engine, memory, threads, .. }) => {
                self.settings.check_room_for(memory, threads)?;
                engine.prepare(position)?;
                Ok(engine)
            }
        }
    }

    fn budget(&self, channel: &Channel) -> Budget {
        let mut budget = self.settings.budget(channel.started.elapsed());
        if let Some(Given { budget: given, .. }) = &self.given {
            budget.time = budget.time.into_iter().chain(given.time).min();
            budget.count = budget.count.into_iter().chain(given.count).min();
            budget.depth = budget.depth.into_iter().chain(given.depth).min();
        }
        budget
    }

    /// The engine, made anew if the settings ask for another table or other threads.
    fn engine(&mut self) -> Result<&mut Engine, String> {
        let wanted = self.settings.config();
        let mut config = wanted;
        config.memory = wanted.memory.min(self.settings.affordable_table());
        let suits = |made: AlphaBetaConfig| {
            made.threads == wanted.threads && (config.memory..=wanted.memory).contains(&made.memory)
        };
        // The old table goes before the new one comes, or both would count against the memory.
        let kept = self.engine.take().filter(|engine| suits(engine.1));
        let engine = kept.map_or_else(|| Engine::new(config, self.isa).map(|engine| (engine, config)), Ok);
        let (engine, _) = self.engine.insert(engine.map_err(|cause| cause.to_string())?);
        engine.prepare(self.settings.rule);
        Ok(engine)
    }

    /// Searches the opponent's moves until it is told to stop. The next search finds the work in the table or the tree.
    pub fn ponder(&mut self, position: &Position, should_stop: &(dyn Fn() -> bool + Sync)) {
        if let Ok(search) = self.search_for(position) {
            search.analyze(position, Budget::default(), &mut Rng::new(0), Observer::until(should_stop));
        }
    }

    /// The best move and its score. It reports so many of the best moves.
    pub fn choose(
        &mut self,
        position: &Position,
        lines: usize,
        channel: &mut Channel,
    ) -> Result<(Point, Score), String> {
        self.search_for(position)?;
        let (budget, mut rng) = (self.budget(channel).with_lines(lines), self.rng.split());
        let flipped = self.is_yixin_board.then(|| position.size());
        let observer = Observer::until(channel.should_stop);
        let show = &mut |analysis: &Analysis<Point>| {
            if channel.started.elapsed() > QUIET_TIME {
                (channel.say)(&messages(analysis, lines, flipped));
            }
        };
        let analysis = self.search_for(position)?.analyze(position, budget, &mut rng, observer.showing(show));
        let analysis = analysis.ok_or("the board is full")?;
        (channel.say)(&messages(&analysis, lines, flipped));
        Ok((analysis.best, analysis.score()))
    }

    /// Three stones, as even as can be found in a move's time.
    pub fn opening(&mut self, empty: &Position, channel: &Channel) -> Result<Vec<Point>, String> {
        self.search_for(empty)?;
        let (mut budget, mut rng) = (self.budget(channel), self.rng.split());
        let end = budget.time.min(budget.target).and_then(|time| Instant::now().checked_add(time));
        (budget.time, budget.target) =
            (budget.time.min(budget.target).map(|time| time / (OPENINGS_SEARCHED + 2)), None);
        let (engine, mut best) = (self.search_for(empty)?, (i32::MAX, Vec::new()));
        for _ in 0..OPENINGS_SEARCHED {
            let openings = (0..OPENINGS_EVALUATED).map(|_| scatter(3, empty.size(), empty.rule(), &mut rng));
            let Some((moves, position)) = openings.min_by_key(|opening| imbalance(engine, &opening.1, 1)) else {
                break;
            };
            let analysis = engine.analyze(&position, budget, &mut rng, Observer::until(channel.should_stop));
            best = best.min((analysis.map_or(0, |analysis| analysis.score().points().abs()), moves));
            if end.is_some_and(|end| Instant::now() >= end) || (channel.should_stop)() {
                break;
            }
        }
        Ok(best.1)
    }
}

#[cfg(all(feature = "unit-tests", feature = "arena"))]
pub(crate) mod tests {
    use super::*;

    pub(crate) fn a_short_clock_gets_a_small_table_and_a_table_outlasts_its_clock() {
        let mut thinker = Thinker::new(Isa::SCALAR, 0, None);
        thinker.settings.set("TIMEOUT_TURN", "1000");
        let tables = ["20", "100000", "20"].map(|left| {
            thinker.settings.set("TIME_LEFT", left);
            thinker.engine().unwrap();
            thinker.engine.as_ref().unwrap().1.memory
        });
        assert_eq!(tables, [1 << 19, 1 << 24, 1 << 24]);
    }
}
