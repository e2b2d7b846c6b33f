//! A result file, summed up for charts.

use super::progress;
use crate::call::{Answer, Call};
use crate::require;
use bitply_arena::matches::Played;
use bitply_arena::{Difference, Results, Saved, SavedKind};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

const BINS: usize = 30;
const MOST_PLAYERS: usize = 100;
/// The faults that are told in full, of a match or of one of its sides.
const MOST_FAULTS: usize = 100;
/// The games of a match whose outcomes are told. Later ones are still replayed from their records.
const MOST_GAMES_LISTED: usize = 2_000;

pub fn read(call: &Call) -> Answer {
    if progress::is_curve(call.body) {
        return progress::curves(call.body);
    }
    let saved = Saved::new(call.body)?;
    require!(saved.players.len() <= MOST_PLAYERS, "only files of up to {MOST_PLAYERS} players can be shown");
    let mut answer = json!({ "game": saved.game, "seed": saved.seed.to_string(), "players": saved.players });
    if let Some(terms) = &saved.terms {
        answer["terms"] = json!(terms);
    }
    match saved.kind {
        SavedKind::Run => {
            answer["warnings"] = json!(saved.run_warnings());
            let pages = &call.host.settings.pages;
            let name = saved.game.split_once(':').map_or(saved.game.as_str(), |(name, _rules)| name);
            let standings = pages.iter().find(|game| game.name == name).and_then(|game| game.standings);
            answer["standings"] = standings.ok_or_else(|| format!("no runs of {:?} are known", saved.game))?(&saved)?;
        }
        SavedKind::Match => add_match(&saved, &mut answer)?,
        SavedKind::League => {
            let standings = saved.league()?;
            answer["warnings"] = json!(standings.warnings);
            answer["ratings"] = json!(standings.ratings);
        }
        SavedKind::Tuning => {
            let trajectory = saved.tuning()?;
            answer["warnings"] = json!(trajectory.warnings);
            answer["tuning"] = progress::tuning(&trajectory);
        }
    }
    Ok(answer)
}

fn add_match(saved: &Saved, answer: &mut Value) -> Answer<()> {
    let score = saved.score()?;
    answer["warnings"] = json!(score.warnings());
    answer["sprt"] = json!(score.sprt_line());
    match saved.players.len() {
        sides if score.is_solo() => {
            answer["solo"] = (0..sides).map(|side| with_first_faults(json!(score.solo_scores(side)))).collect()
        }
        2 => answer["match"] = with_first_faults(json!(score.summary())),
        sides => answer["placings"] = (0..sides).map(|side| with_first_faults(json!(score.placing(side)))).collect(),
    }
    let mut games = BTreeMap::new();
    saved.each_game(|Played { game, first, winner, reason, moves, .. }| {
        if games.len() < MOST_GAMES_LISTED || games.keys().next_back() > Some(&game) {
            games.insert(
                game,
                json!({ "game": game, "first": first, "winner": winner, "reason": reason, "moves": moves }),
            );
        }
        if games.len() > MOST_GAMES_LISTED {
            games.pop_last();
        }
    })?;
    answer["games"] = games.into_values().collect();
    Ok(())
}

fn with_first_faults(mut object: Value) -> Value {
    object["faults"].as_array_mut().into_iter().for_each(|faults| faults.truncate(MOST_FAULTS));
    object
}

/// What the command line says of one player of a run.
#[derive(Serialize)]
pub struct Figures {
    /// How many games it finished.
    pub games: u64,
    /// The mean of the measure.
    pub mean: Option<f64>,
    /// Its median.
    pub median: Option<f64>,
    /// The 95% interval of the mean.
    pub interval: Option<[f64; 2]>,
    /// Its paired differences from other players.
    pub differences: Vec<Difference>,
}

/// One player of a run.
#[derive(Serialize)]
pub struct Standing {
    /// Its place in the file's list of players.
    #[serde(skip)]
    pub number: usize,
    player: String,
    /// What people call it.
    pub name: String,
    measure: &'static str,
    #[serde(flatten)]
    figures: Figures,
    /// All players' bins start here: at 0, unless a value is negative.
    bin_start: f64,
    bin_width: f64,
    bins: [usize; BINS],
    /// The game's own charts: each has a `title`, and `shares` of the games by label.
    pub charts: Vec<Value>,
}

impl Standing {
    /// The players who finished a game.
    pub fn all<O>(
        results: &Results<O>,
        measure: &'static str,
        value: impl Fn(&O) -> f64 + Copy,
        figures: impl Fn(usize) -> Option<Figures>,
    ) -> Vec<Self> {
        let (players, values) = (results.players(), |player| results.of(player).map(move |game| value(game.1)));
        let (bin_start, bin_width) = bins_for(|| (0..players.len()).flat_map(values));
        let standing = |number: usize| {
            let (figures, mut bins) = (figures(number)?, [0; BINS]);
            values(number).for_each(|value| bins[(((value - bin_start) / bin_width) as usize).min(BINS - 1)] += 1);
            Some(Self {
                number,
                player: players[number].to_string(),
                name: players[number].to_string(),
                measure,
                figures,
                bin_start,
                bin_width,
                bins,
                charts: Vec::new(),
            })
        };
        (0..players.len()).filter_map(standing).collect()
    }
}

/// The start and the width of bins that hold all the values, and 0. Whole values get whole bins.
fn bins_for<Values: Iterator<Item = f64>>(values: impl Fn() -> Values) -> (f64, f64) {
    let (least, most) = (values().fold(0.0, f64::min), values().fold(0.0, f64::max));
    let narrowest = if values().all(|value| value.fract() == 0.0) { 1.0 } else { 1e-9 };
    // Rounding a negative start down to an edge takes up to one bin.
    let width = round_up(((most - least) / (BINS - usize::from(least < 0.0)) as f64).max(narrowest));
    ((least / width).floor() * width, width)
}

/// To a number with one digit that is not 0.
fn round_up(width: f64) -> f64 {
    let unit = 10_f64.powf(width.log10().floor());
    (width / unit).ceil() * unit
}
