//! Elo and the sequential test, from pairs of games.
//!
//! The two games of an opening are not independent, so a pair is the sample. Both the interval and the test
//! compare the likeliest distributions of pairs that have a given mean. They assume no normal curve, and so
//! hold for few games and for sweeps.

use std::str::FromStr;

/// Half of the chi-squared distribution's 95% point, for one degree of freedom.
const INTERVAL_DROP: f64 = 1.920_729_410_347_062;
/// How often the test may accept either hypothesis when the other is true.
const ERROR_RATE: f64 = 0.05;

/// How many pairs gave the first side 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pentanomial(pub [u64; 5]);

fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

/// The place between two ends where `is_past` becomes true.
fn bisect(mut before: f64, mut past: f64, is_past: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..50 {
        let middle = f64::midpoint(before, past);
        *(if is_past(middle) { &mut past } else { &mut before }) = middle;
    }
    f64::midpoint(before, past)
}

impl Pentanomial {
    /// The number of pairs.
    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    /// Each share of the points that has occurred, with its count.
    fn shares(&self) -> impl Iterator<Item = (f64, f64)> {
        (0..).zip(self.0).filter(|&(_, count)| count > 0).map(|(halves, count)| (f64::from(halves) / 4.0, count as f64))
    }

    /// The first side's share of the points. `None` without a pair.
    pub fn score(&self) -> Option<f64> {
        (self.pairs() > 0).then(|| self.shares().map(|(share, count)| share * count).sum::<f64>() / self.pairs() as f64)
    }

    /// The first side's lead in logistic Elo. A sweep counts as if a quarter of a point had gone the other way.
    pub fn elo(&self) -> Option<f64> {
        let least = 1.0 / (8.0 * self.pairs() as f64);
        self.score().map(|score| elo_of(score.clamp(least, 1.0 - least)))
    }

    /// The 95% interval of the lead. After a sweep one end is infinite.
    pub fn interval(&self) -> Option<[f64; 2]> {
        let score = self.score()?;
        let towards =
            |end| if score == end { end } else { bisect(score, end, |mean| self.misfit(mean) > INTERVAL_DROP) };
        Some([elo_of(towards(0.0)), elo_of(towards(1.0))])
    }

    /// The log-likelihood that is lost by holding the mean to this. The best fit divides each observed
    /// frequency by `1 + tilt * (share - mean)`, where the tilt makes the loss greatest.
    fn misfit(&self, mean: f64) -> f64 {
        let slope = |tilt: f64| {
            self.shares().map(|(share, count)| count * (share - mean) / (1.0 + tilt * (share - mean))).sum::<f64>()
        };
        let tilt = bisect(-1.0 / (1.0 - mean), 1.0 / mean, |tilt| slope(tilt) < 0.0);
        self.shares().map(|(share, count)| count * (tilt * (share - mean)).ln_1p()).sum()
    }
}

/// A sequential test of whether the first side leads by one Elo or by a greater one. Each is wrongly
/// accepted at most about 5% of the time. It is read from `ELO0,ELO1`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt([f64; 2]);

/// Bounds that make no test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("write two Elo from -1000 to 1000, the lesser first, as in 0,10")]
#[non_exhaustive]
pub struct SprtError;

/// What a sequential test accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hypothesis {
    /// The lead is the lesser Elo, rather than the greater.
    H0,
    /// The lead is the greater Elo, rather than the lesser.
    H1,
}

impl Sprt {
    /// Checks the bounds.
    pub fn new(elo0: f64, elo1: f64) -> Result<Self, SprtError> {
        (-1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0).then_some(Self([elo0, elo1])).ok_or(SprtError)
    }

    /// The two Elo.
    pub fn elos(&self) -> [f64; 2] {
        self.0
    }

    /// The test ends when the log-likelihood ratio is this far from zero.
    pub fn bound(&self) -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    /// The log-likelihood ratio of the greater Elo to the lesser.
    pub fn llr(&self, pairs: &Pentanomial) -> f64 {
        let [lesser, greater] = self.0.map(|elo| pairs.misfit(1.0 / (1.0 + 10_f64.powf(-elo / 400.0))));
        lesser - greater
    }

    /// `None` while more pairs are needed.
    pub fn verdict(&self, pairs: &Pentanomial) -> Option<Hypothesis> {
        let llr = self.llr(pairs);
        (llr.abs() >= self.bound()).then_some(if llr > 0.0 { Hypothesis::H1 } else { Hypothesis::H0 })
    }
}

impl FromStr for Sprt {
    type Err = SprtError;

    fn from_str(text: &str) -> Result<Self, SprtError> {
        let (elo0, elo1) = text.split_once(',').ok_or(SprtError)?;
        let number = |text: &str| text.trim().parse().map_err(|_| SprtError);
        Self::new(number(elo0)?, number(elo1)?)
    }
}
