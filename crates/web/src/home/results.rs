//! A result file, summed up for charts.

use crate::call::{Answer, Call, require};
use crate::games::GAMES;
use bitply_arena::matches::Score;
use bitply_arena::stats::Summary;
use bitply_arena::{Difference, Results, Saved};
use serde::Serialize;
use serde_json::{Value, json};

const BINS: usize = 30;
const MOST_PLAYERS: usize = 100;

pub fn read(call: &Call) -> Answer {
    let saved = Saved::new(call.body)?;
    require!(saved.players.len() <= MOST_PLAYERS, "only files of up to {MOST_PLAYERS} players can be shown");
    let mut answer = json!({ "game": saved.game, "seed": saved.seed.to_string(), "players": saved.players });
    if let Some(terms) = &saved.terms {
        let score = saved.score()?;
        answer["terms"] = json!(terms);
        match saved.players.len() {
            2 => answer["match"] = duel(&score),
            sides => answer["placings"] = json!(Vec::from_iter((0..sides).map(|side| score.placing(side)))),
        }
    } else {
        let standings = GAMES.iter().find(|game| game.name == saved.game).and_then(|game| game.standings);
        answer["standings"] = standings.ok_or_else(|| format!("no runs of {:?} are known", saved.game))?(&saved)?;
    }
    Ok(answer)
}

fn duel(score: &Score) -> Value {
    let mut object = json!(score.summary());
    object["fault_count"] = json!(score.games().filter(|played| played.fault.is_some()).count());
    object
}

/// One player of a run.
#[derive(Serialize)]
pub struct Standing {
    #[serde(skip)]
    pub number: usize,
    player: String,
    measure: &'static str,
    games: usize,
    mean: f64,
    median: f64,
    interval: Option<[f64; 2]>,
    /// All players' bins start at 0 and have this width.
    bin_width: f64,
    bins: [usize; BINS],
    differences: Vec<Difference>,
    /// The game's own charts: each has a `title`, and `shares` of the games by label.
    pub charts: Vec<Value>,
}

impl Standing {
    /// The players who finished a game.
    pub fn all<O>(results: &Results<O>, measure: &'static str, value: impl Fn(&O) -> f64 + Copy) -> Vec<Self> {
        let (players, values) = (results.players(), |player| results.of(player).map(move |game| value(game.1)));
        let bin_width = round_up((0..players.len()).flat_map(values).fold(1.0, f64::max) / BINS as f64);
        let standing = |number: usize| {
            let (summary, mut bins) = (Summary::of(values(number))?, [0; BINS]);
            values(number).for_each(|value| bins[((value / bin_width) as usize).min(BINS - 1)] += 1);
            Some(Self {
                number,
                player: players[number].to_string(),
                measure,
                games: summary.count,
                mean: summary.mean,
                median: summary.median,
                interval: summary.interval(),
                bin_width,
                bins,
                differences: results.differences(number, |other| players[other].to_string(), value),
                charts: Vec::new(),
            })
        };
        (0..players.len()).filter_map(standing).collect()
    }
}

/// To a whole number with one digit that is not 0.
fn round_up(width: f64) -> f64 {
    let unit = 10_f64.powf(width.max(1.0).log10().floor());
    (width / unit).ceil() * unit
}
