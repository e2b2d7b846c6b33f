//! A game as alpha-beta and PUCT see it, and its scores.

/// What a position is worth to the player to move: an estimate, or a win or loss in so many plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub(super) i32);

pub(super) const WIN: i32 = 30_000;
/// Scores this far from zero are proven.
pub(super) const PROVEN: i32 = 20_000;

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

    /// The score as one number. A win is 30,000 less its plies.
    pub fn points(self) -> i32 {
        self.0
    }

    /// For a win or a loss, the plies to the end.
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

/// How free the player to move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// The result is known without a search.
    Decided(Score),
    /// A reply is forced. It costs no depth, and the position is never evaluated.
    Forced,
    /// A threat leaves few moves, which cost less depth.
    Pressed,
    /// Anything else.
    Free,
}

/// A move, and how promising it looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate<M> {
    /// The move.
    pub mv: M,
    /// The log-odds that it is the best move, times [`PRIOR_UNIT`]. Only differences matter: a move is
    /// searched less deeply the further it is behind the first. Give all moves the same to reduce by order alone.
    pub prior: i16,
}

/// A [`Candidate::prior`] that is greater by this much makes a move e times as likely.
pub const PRIOR_UNIT: i32 = 256;

/// A game without chance for two players who take turns, where one's gain is the other's loss.
///
/// It is a board that moves are made on and taken back from, so it can keep any state incrementally.
/// Each thread has its own.
pub trait Duel: Send {
    /// What a search starts from.
    type Position: Sync;
    /// A move.
    type Move: Copy + PartialEq + Send + Sync;
    /// Every move's [`number`](Self::number) is below this, which is at most 65,535.
    const MOVE_NUMBERS: usize;
    /// The most moves that are ever offered at once.
    const MAX_MOVES: usize;

    /// Sets the board up.
    fn reset(&mut self, position: &Self::Position);

    /// Makes a move that was offered.
    fn play(&mut self, mv: Self::Move);

    /// Takes the last move back.
    fn undo(&mut self);

    /// A hash of the position, with all 64 bits well mixed.
    fn key(&self) -> u64;

    /// A number for the move, by which tables remember it.
    fn number(mv: Self::Move) -> u16;

    /// The move with this number, if it can be played here. Tables may offer any number.
    fn numbered(&mut self, number: u16) -> Option<Self::Move>;

    /// How free the player to move is.
    fn standing(&mut self) -> Standing;

    /// Adds the moves that are worth searching. Offering none is a loss, except at the root: there, a position
    /// must offer a move unless the game is over, even if it is [`Standing::Decided`].
    fn moves(&mut self, list: &mut Vec<Candidate<Self::Move>>);

    /// Like [`moves`](Self::moves), but it may leave out those whose prior is more than `gap` below the highest,
    /// and says whether it did. The rest are asked for only if all of these lose. It is never called at the root.
    #[inline]
    fn likely_moves(&mut self, list: &mut Vec<Candidate<Self::Move>>, _gap: i32) -> bool {
        self.moves(list);
        false
    }

    /// An estimate for the player to move.
    fn evaluate(&mut self) -> Score;

    /// A win that a quick search of forcing moves finds: its first move and its score.
    #[inline]
    fn quick_win(&mut self) -> Option<(Self::Move, Score)> {
        None
    }
}
