//! What `INFO` sets.

use super::quoted;
use crate::clock::{GAME_RESERVE, budget_within, usable};
use crate::{Engine, Rule};
use bitply_search::{AlphaBetaConfig, Budget};
use std::time::Duration;

const MEGABYTE: u64 = 1_000_000;
/// What the process takes without its table and its threads.
const BASE_MEMORY: u64 = 6 * MEGABYTE;
const THREAD_MEMORY: u64 = 3 * MEGABYTE;
/// A table takes time to make, so it is only as large as a move's time can fill.
const TABLE_PER_SECOND: f64 = 16e6;
const TABLE_RANGE: (u64, u64) = (2 << 20, 256 << 20);
pub const MOST_TABLE: u64 = 16 << 30;
pub const MOST_THREADS: u64 = 256;
const UNLIMITED_TIME: i64 = i32::MAX as i64;

/// Each rule's number. The first that a rule has is the one that a manager sends.
pub const RULE_NUMBERS: [(i64, Rule); 6] = [
    (0, Rule::Freestyle),
    (1, Rule::Standard),
    (4, Rule::Renju),
    (2, Rule::Renju),
    (9, Rule::Caro),
    (8, Rule::CaroOverline),
];

pub fn rule_numbered(number: i64) -> Option<Rule> {
    RULE_NUMBERS.iter().find(|rule| rule.0 == number).map(|rule| rule.1)
}

#[derive(Default)]
pub struct Settings {
    pub rule: Rule,
    pub ponders: bool,
    /// Nothing is played under a wrong rule, so this stands until another is set.
    bad_rule: Option<String>,
    /// This is reported once.
    bad_value: Option<String>,
    turn: Option<Duration>,
    game: Option<Duration>,
    /// As last told, less what has been spent since.
    left: Option<Duration>,
    /// No move has been made since `time_left` was told. Yixin-Board tells it before the `START` of every position.
    is_left_fresh: bool,
    memory: Option<u64>,
    table: Option<u64>,
    threads: Option<u64>,
    depth: Option<u64>,
    nodes: Option<u64>,
}

impl Settings {
    /// `key` is in upper case. Unknown ones are ignored.
    pub fn set(&mut self, key: &str, text: &str) {
        let number = text.parse::<i128>().ok().map(|number| number.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        if key == "RULE" {
            let rule = number.and_then(rule_numbered);
            self.rule = rule.unwrap_or(self.rule);
            self.bad_rule =
                rule.is_none().then(|| format!("rule {} is not offered; 0, 1, 2, 4, 8 and 9 are", quoted(text)));
            return;
        }
        let positive = number.filter(|&number| number > 0).map(|number| number as u64);
        let time = Duration::from_millis(positive.unwrap_or(0));
        match (key, number) {
            ("TIMEOUT_TURN", Some(_)) => self.turn = Some(time),
            ("TIMEOUT_MATCH", Some(_)) => {
                let told = self.left.filter(|_| self.is_left_fresh);
                self.game = Some(time);
                self.left = positive.map(|_| told.map_or(time, |told| told.min(time)));
            }
            ("TIME_LEFT", Some(number)) => {
                self.left = (number < UNLIMITED_TIME).then_some(time);
                self.is_left_fresh = true;
            }
            ("MAX_MEMORY", Some(_)) => self.memory = positive,
            ("HASH_SIZE", Some(_)) => self.table = positive.map(|kilobytes| kilobytes.saturating_mul(1024)),
            ("THREAD_NUM", Some(_)) => self.threads = positive,
            ("MAX_DEPTH", Some(_)) => self.depth = positive,
            ("MAX_NODE", Some(_)) => self.nodes = positive,
            ("PONDERING", Some(_)) => self.ponders = positive.is_some(),
            (
                "TIMEOUT_TURN" | "TIMEOUT_MATCH" | "TIME_LEFT" | "MAX_MEMORY" | "HASH_SIZE" | "THREAD_NUM"
                | "MAX_DEPTH" | "MAX_NODE" | "PONDERING",
                None,
            ) => {
                self.bad_value = Some(format!("{} must be a whole number, not {}", key.to_lowercase(), quoted(text)));
            }
            _ => {}
        }
    }

    /// Fails if a setting cannot be met.
    pub fn check(&mut self) -> Result<(), String> {
        let least = BASE_MEMORY + THREAD_MEMORY;
        let too_little =
            self.memory.filter(|&memory| memory < least).map(|_| format!("max_memory must be at least {least}"));
        self.bad_rule.clone().or(too_little).or_else(|| self.bad_value.take()).map_or(Ok(()), Err)
    }

    /// Fails if the process would pass `max_memory` with a player of so many bytes and threads. Its weights count as a thread.
    pub fn check_room_for(&self, bytes: usize, threads: usize) -> Result<(), String> {
        let least = bytes as u64 + BASE_MEMORY + (threads as u64 + 1) * THREAD_MEMORY;
        let refusal = || format!("max_memory must be at least {least} for this player; lower its key memory");
        self.memory.is_none_or(|memory| memory >= least).then_some(()).ok_or_else(refusal)
    }

    /// Restarts the clock, unless it has just been told. Then it is running, and the time that this took is spent.
    pub fn new_game(&mut self, time_taken: Duration) {
        self.left = match self.is_left_fresh {
            true => self.left.map(|left| left.saturating_sub(time_taken)),
            false => self.game.filter(|game| !game.is_zero()).or(self.left),
        };
    }

    pub fn spend(&mut self, time: Duration) {
        self.left = self.left.map(|left| left.saturating_sub(time));
        self.is_left_fresh = false;
    }

    /// Without any clock, a move takes what Gomocup's fast games allow.
    fn turn(&self) -> Duration {
        self.turn.unwrap_or(if self.left().is_some() { Duration::MAX } else { Duration::from_secs(5) })
    }

    /// Some managers send a `time_left` of 0 or less for a game that has no clock.
    fn left(&self) -> Option<Duration> {
        self.left.filter(|left| self.game != Some(Duration::ZERO) || !left.is_zero())
    }

    /// The limits of a move of which so much time has gone.
    pub fn budget(&self, gone: Duration) -> Budget {
        let left = self.left().map(|left| usable(left).saturating_sub(GAME_RESERVE + gone));
        let mut budget = budget_within(usable(self.turn()).saturating_sub(gone), left);
        budget.depth = self.depth.map(|depth| depth.min(u32::MAX.into()) as u32);
        budget.count = self.nodes;
        budget
    }

    /// The largest table that there is time to make.
    pub fn affordable_table(&self) -> usize {
        let bytes = self.left().map_or(f64::MAX, |left| left.as_secs_f64() * TABLE_PER_SECOND);
        (bytes as usize).max(1 << 16).checked_next_power_of_two().unwrap_or(usize::MAX)
    }

    /// The table and threads that suit the clocks and fit the memory.
    pub fn config(&self) -> AlphaBetaConfig {
        let room = self.memory.unwrap_or(u64::MAX).saturating_sub(BASE_MEMORY);
        let threads = self.threads.unwrap_or(1).min(room / 2 / THREAD_MEMORY).clamp(1, MOST_THREADS);
        let game = self.game.filter(|game| !game.is_zero()).or(self.left().filter(|_| self.turn.is_none()));
        let seconds = self.turn().min(game.map_or(Duration::MAX, |game| game / 10)).as_secs_f64();
        // A power of two, so that the table is not made anew whenever a clock changes a little.
        let useful = ((seconds * TABLE_PER_SECOND) as u64).clamp(TABLE_RANGE.0, TABLE_RANGE.1).next_power_of_two();
        let table =
            self.table.unwrap_or(useful).min(room.saturating_sub(threads * THREAD_MEMORY) / 8 * 7).min(MOST_TABLE);
        let mut config = Engine::default_config();
        config.memory = table.try_into().unwrap_or(usize::MAX);
        config.threads = threads as usize;
        config
    }
}

#[cfg(all(feature = "unit-tests", feature = "arena"))]
pub(crate) mod tests {
    use super::*;

    pub(crate) fn a_new_game_keeps_the_clock_that_was_just_told() {
        let mut settings = Settings::default();
        for (key, value) in [("TIME_LEFT", "900"), ("TIMEOUT_MATCH", "180000")] {
            settings.set(key, value);
        }
        assert_eq!(settings.left(), Some(Duration::from_millis(900)));
        settings.set("TIME_LEFT", "500");
        settings.new_game(Duration::from_millis(20));
        assert_eq!(settings.left(), Some(Duration::from_millis(480)));
        settings.spend(Duration::from_millis(30));
        settings.new_game(Duration::ZERO);
        assert_eq!(settings.left(), Some(Duration::from_secs(180)));
        settings.set("TIME_LEFT", "100");
        assert_eq!(settings.budget(Duration::ZERO).time, Some(Duration::ZERO));
    }
}
