//! Reading a player's keys, with those of the shared searches the same in every game.

use crate::{PlayerSpec, parse_size};
use bitply_search::{
    AlphaBetaConfig, Backup, BeamConfig, Budget, ExpectimaxConfig, Leaf, MctsConfig, MctsSolverConfig,
    MonteCarloConfig, PuctConfig, SolverConfig,
};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

/// What is wrong with a player string.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("player {player:?}: {cause}")]
pub struct PlayerError {
    pub(crate) player: String,
    pub(crate) cause: String,
}

impl PlayerError {
    /// What is wrong, without the player's text.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

/// Reads the keys of a [`PlayerSpec`]. Ask for every key that the player has, then call
/// [`finish`](Self::finish), which reports the first bad value or unknown key.
#[derive(Debug)]
#[must_use]
pub struct Keys<'a> {
    spec: &'a PlayerSpec,
    known: Vec<&'static str>,
    error: Option<PlayerError>,
}

impl<'a> Keys<'a> {
    /// Starts to read.
    pub fn new(spec: &'a PlayerSpec) -> Self {
        Self { spec, known: Vec::new(), error: None }
    }

    /// Succeeds if every key was known and had a good value.
    pub fn finish(self) -> Result<(), PlayerError> {
        let name = self.spec.name();
        if let Some(key) = self.spec.values.keys().find(|key| !self.known.contains(&key.as_str())) {
            let known = match self.known.as_slice() {
                [] => format!("{name} has no keys"),
                known => format!("the keys of {name} are {}", known.join(", ")),
            };
            return Err(self.spec.error(format!("unknown key {key:?}; {known}")));
        }
        self.error.map_or(Ok(()), Err)
    }

    fn read<T>(&mut self, key: &'static str, expected: String, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        self.known.push(key);
        let text = self.spec.values.get(key)?;
        let value = parse(text);
        if value.is_none() {
            self.refuse(format!("{key} must be {expected}, not {text:?}"));
        }
        value
    }

    fn refuse(&mut self, cause: String) {
        self.error.get_or_insert_with(|| self.spec.error(cause));
    }

    /// A whole number, if the key is given.
    pub fn count<T: FromStr + PartialOrd + Display>(
        &mut self,
        key: &'static str,
        range: RangeInclusive<T>,
    ) -> Option<T> {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        self.read(key, expected, |text| text.parse().ok().filter(|count| range.contains(count)))
    }

    /// A number, if the key is given.
    pub fn number(&mut self, key: &'static str, range: RangeInclusive<f64>) -> Option<f64> {
        let expected = format!("a number from {} to {}", range.start(), range.end());
        self.read(key, expected, |text| text.parse().ok().filter(|number| range.contains(number)))
    }

    /// A time in milliseconds, if the key is given.
    pub fn time(&mut self, key: &'static str) -> Option<Duration> {
        self.number(key, 0.001..=3_600_000.0).map(|ms| Duration::from_secs_f64(ms / 1e3))
    }

    /// Any text, such as a path, if the key is given.
    pub fn text(&mut self, key: &'static str) -> Option<String> {
        self.read(key, "some text".to_owned(), |text| Some(text.to_owned()).filter(|text| !text.is_empty()))
    }

    /// A value that reads itself, if the key is given. `expected` completes "it must be".
    pub fn parsed<T: FromStr>(&mut self, key: &'static str, expected: &str) -> Option<T> {
        self.read(key, expected.to_owned(), |text| text.parse().ok())
    }

    /// One of several words, if the key is given.
    pub fn choice<T: Copy>(&mut self, key: &'static str, choices: &[(&str, T)]) -> Option<T> {
        let words: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        self.read(key, format!("one of {}", words.join(", ")), |text| {
            choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(text)).map(|choice| choice.1)
        })
    }

    /// On or off, if the key is given.
    pub fn switch(&mut self, key: &'static str) -> Option<bool> {
        self.choice(key, &[("on", true), ("off", false), ("true", true), ("false", false), ("1", true), ("0", false)])
    }

    /// The key `ms` and the search's own count, of which the first to run out ends a search.
    pub fn budget(&mut self, count_key: &'static str, most: u64, default: Budget) -> Budget {
        self.own_budget(count_key, most).unwrap_or(default)
    }

    /// The same, or `None` with neither key, for a player that then follows a clock.
    pub fn own_budget(&mut self, count_key: &'static str, most: u64) -> Option<Budget> {
        match (self.time("ms"), self.count(count_key, 1..=most).map(Budget::count)) {
            (Some(time), Some(count)) => Some(count.and_time(time)),
            (time, count) => count.or(time.map(Budget::time)),
        }
    }

    /// The same for alpha-beta, which has `ms`, `nodes` and `depth`.
    pub fn alpha_beta_budget(&mut self) -> Option<Budget> {
        let mut budget = self.own_budget("nodes", 1_000_000_000_000).unwrap_or_default();
        budget.depth = self.count("depth", 1..=60);
        budget.is_limited().then_some(budget)
    }

    fn memory(&mut self, default: usize) -> usize {
        let expected = "megabytes from 0 to 1000000, or a size such as 2GB".to_owned();
        self.read("memory", expected, |text| parse_size(text).filter(|&bytes| bytes as f64 <= 1e12)).unwrap_or(default)
    }

    fn horizon(&mut self, default: Option<u32>) -> Option<u32> {
        let horizon = self.read("horizon", "off or a whole number from 1 to 8191".to_owned(), |text| {
            let moves = text.parse().ok().filter(|moves| (1..=8191).contains(moves));
            (moves.is_some() || text.eq_ignore_ascii_case("off")).then_some(moves)
        });
        horizon.unwrap_or(default)
    }

    /// The keys of expectimax, laid over a game's defaults.
    pub fn expectimax(&mut self, mut config: ExpectimaxConfig) -> ExpectimaxConfig {
        if let Some(cutoff) = self.number("cutoff", 0.0..=1.0) {
            (config.cutoff, config.cutoff_decay) = (cutoff, 1.0);
        }
        config.memory = self.memory(config.memory);
        config
    }

    /// The keys of alpha-beta, laid over a game's defaults.
    pub fn alpha_beta(&mut self, mut config: AlphaBetaConfig) -> AlphaBetaConfig {
        config.threads = self.count("threads", 1..=256).unwrap_or(config.threads);
        config.memory = self.memory(config.memory);
        config.selective = self.switch("selective").unwrap_or(config.selective);
        let (margins, weights) = (AlphaBetaConfig::MOST_MARGIN, AlphaBetaConfig::MOST_WEIGHT);
        for (key, value, most) in [
            ("aspiration", &mut config.aspiration_window, margins),
            ("futility", &mut config.futility_margin, margins),
            ("futility_per_ply", &mut config.futility_margin_per_ply, margins),
            ("razoring", &mut config.razoring_margin, margins),
            ("razoring_per_ply", &mut config.razoring_margin_per_ply, margins),
            ("fail_high", &mut config.fail_high_reduction, weights),
            ("iir", &mut config.iir, weights),
            ("singular", &mut config.singular_extension, 1.0),
            ("after_alpha", &mut config.reduction_after_alpha, weights),
            ("lmr_prior", &mut config.lmr_per_nat, weights),
            ("lmr_prior_per_ply", &mut config.lmr_per_nat_and_ply, weights),
            ("lmr_moves", &mut config.lmr_per_doubling, weights),
            ("lmr_pv", &mut config.lmr_less_on_pv, weights),
            ("lmr_cut", &mut config.lmr_more_on_cut, weights),
            ("lmr_threat", &mut config.lmr_more_under_threat, weights),
            ("lmr_improving", &mut config.lmr_less_if_improving, weights),
            ("lmp", &mut config.pruning_depth, weights),
            ("threat_cost", &mut config.threat_cost, 1.0),
            ("killer", &mut config.killer_bonus, weights),
            ("counter_move", &mut config.counter_move_bonus, weights),
            ("history", &mut config.history_bonus, weights),
        ] {
            *value = self.number(key, 0.0..=most.into()).map_or(*value, |number| number as f32);
        }
        config
    }

    /// The keys of PUCT, laid over a game's defaults.
    pub fn puct(&mut self, mut config: PuctConfig) -> PuctConfig {
        config.exploration = self.number("c", 0.0..=1e9).unwrap_or(config.exploration);
        config.fpu_reduction = self.number("fpu", 0.0..=1.0).unwrap_or(config.fpu_reduction);
        config.reuse = self.switch("reuse").unwrap_or(config.reuse);
        config.threads = self.count("threads", 1..=256).unwrap_or(config.threads);
        config.memory = self.memory(config.memory);
        config
    }

    /// The keys of the MCTS solver, laid over a game's defaults.
    pub fn mcts_solver(&mut self, mut config: MctsSolverConfig) -> MctsSolverConfig {
        config.exploration = self.number("c", 0.0..=1e9).unwrap_or(config.exploration);
        config.reuse = self.switch("reuse").unwrap_or(config.reuse);
        config.memory = self.memory(config.memory);
        config
    }

    /// The keys of the exact solver, laid over a game's defaults.
    pub fn solver(&mut self, mut config: SolverConfig) -> SolverConfig {
        config.memory = self.memory(config.memory);
        config
    }

    /// The keys of beam search, laid over a game's defaults.
    pub fn beam(&mut self, mut config: BeamConfig) -> BeamConfig {
        config.depth = self.count("depth", 1..=1_000_000).unwrap_or(config.depth);
        config.memory = self.memory(config.memory);
        config
    }

    /// The keys of flat Monte Carlo, laid over a game's defaults.
    pub fn monte_carlo(&mut self, mut config: MonteCarloConfig) -> MonteCarloConfig {
        config.horizon = self.horizon(config.horizon);
        config
    }

    /// The key that MCTS also has where players move at once.
    pub fn simultaneous_mcts(&mut self, mut config: MctsConfig) -> MctsConfig {
        config.regret_matching = self.switch("regret").unwrap_or(config.regret_matching);
        config
    }

    /// The keys of MCTS, laid over a game's defaults for the kind of leaf that they ask for.
    pub fn mcts(&mut self, default_leaf: Leaf, defaults: impl FnOnce(Leaf) -> MctsConfig) -> MctsConfig {
        let leaves = [("random", Leaf::Random), ("guided", Leaf::Guided), ("heuristic", Leaf::Heuristic)];
        // A key that only some leaves have asks for such a leaf, and is never ignored.
        let is_given = |key: &str| self.spec.has(key);
        let (wants_guide, wants_playouts) = (is_given("epsilon"), is_given("playouts") || is_given("horizon"));
        let leaf = self.choice("leaf", &leaves).unwrap_or(match default_leaf {
            _ if wants_guide => Leaf::Guided,
            Leaf::Heuristic if wants_playouts => Leaf::Random,
            leaf => leaf,
        });
        if wants_guide && leaf != Leaf::Guided {
            self.refuse("epsilon needs leaf=guided".to_owned());
        } else if wants_playouts && leaf == Leaf::Heuristic {
            self.refuse("playouts and horizon need leaf=random or leaf=guided".to_owned());
        }
        let mut config = defaults(leaf);
        config.playouts = self.count("playouts", 1..=65_536).unwrap_or(config.playouts);
        config.horizon = self.horizon(config.horizon);
        config.epsilon = self.number("epsilon", 0.0..=1.0).unwrap_or(config.epsilon);
        config.backup =
            self.choice("backup", &[("mean", Backup::Mean), ("best", Backup::Best)]).unwrap_or(config.backup);
        config.exploration = self.number("c", 0.0..=1e9).unwrap_or(config.exploration);
        config.scale = self.switch("scale").unwrap_or(config.scale);
        config.reuse = self.switch("reuse").unwrap_or(config.reuse);
        config.lazy = self.switch("lazy").unwrap_or(config.lazy);
        config.transpositions = self.switch("transpositions").unwrap_or(config.transpositions);
        config.threads = self.count("threads", 1..=256).unwrap_or(config.threads);
        config.memory = self.memory(config.memory);
        config
    }
}
