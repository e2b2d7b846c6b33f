//! The scores of two-player searches.

/// What a position is worth to the player to move: an estimate, or a win or loss in so many plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub(crate) i32);

pub(crate) const WIN: i32 = 30_000;
/// Scores this far from zero are proven.
pub(crate) const PROVEN: i32 = 20_000;

impl Score {
    /// An even position.
    pub const DRAW: Self = Self(0);
    /// The points that multiply the odds of winning by e. The search's margins assume this scale.
    pub const POINTS_PER_LOGIT: f32 = 200.0;
    /// No estimate is larger.
    pub const MOST_POINTS: i32 = 5_000;

    /// An estimate. It is held to [`MOST_POINTS`](Self::MOST_POINTS).
    #[inline]
    pub fn estimate(points: i32) -> Self {
        Self(points.clamp(-Self::MOST_POINTS, Self::MOST_POINTS))
    }

    /// The player to move wins, and the game ends within so many plies.
    #[inline]
    pub fn win_in(plies: u32) -> Self {
        Self(WIN - plies.min(5_000) as i32)
    }

    /// The player to move loses, and the game ends within so many plies.
    #[inline]
    pub fn loss_in(plies: u32) -> Self {
        Self(-Self::win_in(plies).0)
    }

    /// The estimate that has this [`expectation`](Self::expectation).
    pub(crate) fn of_expectation(share: f64) -> Self {
        Self::estimate(((share / (1.0 - share)).ln() * f64::from(Self::POINTS_PER_LOGIT)).round() as i32)
    }

    /// A lead of 1, which is a sure win where the values are shares of the point, is worth four logits. Past that the
    /// points grow ever more slowly, so an evaluation on any scale keeps its order.
    #[inline]
    pub(crate) fn of_lead(lead: f64) -> Self {
        let size = 400.0 * f64::from(crate::config::log2((1.0 + 3.0 * lead.abs()) as f32));
        Self::estimate(size.copysign(lead) as i32)
    }

    /// What a finished game is worth to a player.
    #[inline]
    pub(crate) fn of_final(values: impl crate::Values, player: usize) -> Self {
        let (own, other) = (values[player], values[1 - player]);
        Self(WIN * (i32::from(own > other) - i32::from(own < other)))
    }

    /// The same result, with the end a ply further away.
    #[inline]
    pub(crate) fn one_ply_further(self) -> Self {
        Self(self.0 - if self.0.abs() > PROVEN { self.0.signum() } else { 0 })
    }

    pub(crate) fn sooner_by(self, plies: u32) -> Self {
        Self(self.0 + self.0.signum() * self.plies_to_end().map_or(0, |left| left.min(plies) as i32))
    }

    /// The score as one number. A win is 30,000 less its plies.
    #[inline]
    pub fn points(self) -> i32 {
        self.0
    }

    /// For a win or a loss, the plies to the end.
    #[inline]
    pub fn plies_to_end(self) -> Option<u32> {
        (self.0.abs() >= PROVEN).then(|| (WIN - self.0.abs()) as u32)
    }

    /// The share of the point that the player to move can expect, from 0 to 1.
    pub fn expectation(self) -> f64 {
        match self.plies_to_end() {
            Some(_) => f64::from(u8::from(self.0 > 0)),
            None => 1.0 / (1.0 + (-f64::from(self.0) / f64::from(Self::POINTS_PER_LOGIT)).exp()),
        }
    }
}

/// The other player's score.
impl std::ops::Neg for Score {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}
