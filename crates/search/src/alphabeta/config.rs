//! The settings of alpha-beta.

use crate::ConfigError;
use crate::config::{check_threads, require};

/// The settings of an [`AlphaBeta`](crate::AlphaBeta). Start from the default, which suits a network that gives values and
/// priors, or from [`full_width`](Self::full_width), and change fields.
///
/// Margins are in the points of a [`Score`](crate::Score), reductions in plies, and bonuses in nats of a prior.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AlphaBetaConfig {
    /// The bytes of the transposition table.
    pub memory: usize,
    /// Threads that search the same root and share the table (Lazy SMP). With more than one, a search does not repeat exactly.
    pub threads: usize,
    /// Use all that follows. Without it the search is plain, exact to its depth, and far shallower.
    pub selective: bool,
    /// How far the aspiration window first reaches to each side of the last score.
    pub aspiration_window: f32,
    /// Reverse futility pruning: a static evaluation this far above beta is trusted.
    pub futility_margin: f32,
    /// What that margin grows by for each ply of depth.
    pub futility_margin_per_ply: f32,
    /// Razoring: where the static evaluation is this far below alpha, only a quick win is looked for.
    pub razoring_margin: f32,
    /// What that margin grows by for each ply of depth.
    pub razoring_margin_per_ply: f32,
    /// The fail-high reduction, for each logit by which the static evaluation is above beta.
    pub fail_high_reduction: f32,
    /// Internal iterative reduction (IIR): the depth that a node loses if the table has no move for it.
    pub iir: f32,
    /// The singular extension of a table's move that is far better than all others. With it comes multi-cut.
    pub singular_extension: f32,
    /// The depth that the remaining moves lose once one has raised alpha.
    pub reduction_after_alpha: f32,
    /// The late move reduction (LMR) for each nat by which a move's prior is behind the highest.
    pub lmr_per_nat: f32,
    /// What that grows by for each ply of depth.
    pub lmr_per_nat_and_ply: f32,
    /// The reduction each time that the number of moves tried doubles.
    pub lmr_per_doubling: f32,
    /// How much less is reduced on the principal variation.
    pub lmr_less_on_pv: f32,
    /// How much more is reduced at a node that is expected to fail high.
    pub lmr_more_on_cut: f32,
    /// How much more is reduced among the replies to a threat.
    pub lmr_more_under_threat: f32,
    /// How much less is reduced where the evaluation has improved by 200 points since the player's last turn, or more
    /// where it has fallen.
    pub lmr_less_if_improving: f32,
    /// Late move pruning: a move is left out if its reduction would take it this far below the leaves.
    pub pruning_depth: f32,
    /// The depth that a move costs where a threat leaves few: a fractional extension.
    pub threat_cost: f32,
    /// The bonus of the latest killer move. The one before gets half.
    pub killer_bonus: f32,
    /// The bonus of the counter-move.
    pub counter_move_bonus: f32,
    /// The bonus of a full history score.
    pub history_bonus: f32,
}

impl Default for AlphaBetaConfig {
    fn default() -> Self {
        Self {
            memory: 16_000_000,
            threads: 1,
            selective: true,
            aspiration_window: 30.0,
            futility_margin: 130.0,
            futility_margin_per_ply: 80.0,
            razoring_margin: Self::MOST_MARGIN,
            razoring_margin_per_ply: 0.0,
            fail_high_reduction: 0.0,
            iir: 0.0,
            singular_extension: 0.0,
            reduction_after_alpha: 0.0,
            lmr_per_nat: 0.42,
            lmr_per_nat_and_ply: 0.085,
            lmr_per_doubling: 0.68,
            lmr_less_on_pv: 1.28,
            lmr_more_on_cut: 0.0,
            lmr_more_under_threat: 0.0,
            lmr_less_if_improving: 0.6,
            pruning_depth: 1.1,
            threat_cost: 0.25,
            killer_bonus: 1.2,
            counter_move_bonus: 1.0,
            history_bonus: 0.7,
        }
    }
}

impl AlphaBetaConfig {
    /// No margin is larger, and no two estimates are this far apart.
    pub const MOST_MARGIN: f32 = 20_000.0;
    /// No reduction or bonus is larger.
    pub const MOST_WEIGHT: f32 = 20.0;

    /// Move ordering and aspiration windows, with no reductions or pruning. It suits a game without priors, and an
    /// evaluation on any scale.
    pub fn full_width() -> Self {
        Self {
            futility_margin: Self::MOST_MARGIN,
            futility_margin_per_ply: 0.0,
            lmr_per_nat: 0.0,
            lmr_per_nat_and_ply: 0.0,
            lmr_per_doubling: 0.0,
            lmr_less_if_improving: 0.0,
            ..Self::default()
        }
    }

    pub(super) fn check(&self) -> Result<(), ConfigError> {
        let are_up_to = |most: f32, numbers: &[f32]| numbers.iter().all(|number| (0.0..=most).contains(number));
        let margins = [
            self.aspiration_window - 1.0,
            self.futility_margin,
            self.futility_margin_per_ply,
            self.razoring_margin,
            self.razoring_margin_per_ply,
        ];
        require(are_up_to(Self::MOST_MARGIN, &margins), "margins must be from 0 to 20,000, and the window at least 1")?;
        let late_moves = [self.lmr_per_nat, self.lmr_per_nat_and_ply, self.lmr_per_doubling, self.pruning_depth];
        let changes =
            [self.lmr_less_on_pv, self.lmr_less_if_improving, self.lmr_more_on_cut, self.lmr_more_under_threat];
        let nodes = [self.fail_high_reduction, self.iir, self.reduction_after_alpha];
        let bonuses = [self.killer_bonus, self.counter_move_bonus, self.history_bonus];
        let weights = [&late_moves[..], &changes, &nodes, &bonuses];
        require(
            weights.iter().all(|it| are_up_to(Self::MOST_WEIGHT, it)),
            "reductions and bonuses must be from 0 to 20",
        )?;
        require(are_up_to(1.0, &[self.threat_cost]), "the cost of a move under a threat must be from 0 to 1")?;
        require(are_up_to(1.0, &[self.singular_extension]), "the singular extension must be from 0 to 1")?;
        check_threads(self.threads)
    }
}
