//! Late move reductions and extensions: how much depth each move of a node costs.

use super::AlphaBetaConfig;
use super::node::Node;
use crate::config::log2;
use crate::{PRIOR_UNIT, Standing};

/// An evaluation that has changed by this many points counts fully as improving or falling.
const FULL_GAIN: i32 = 200;

#[derive(Clone, Copy)]
pub(super) struct Reductions {
    /// What every move costs.
    pub step: f32,
    /// Whether later moves cost more.
    pub reduces: bool,
    per_gap: f32,
    per_doubling: f32,
    /// What every reduction of this node is lessened by.
    less: f32,
}

impl Reductions {
    /// `gain` is the change of the static evaluation since the player's last turn.
    #[inline]
    pub fn new(
        config: &AlphaBetaConfig,
        standing: Standing,
        Node { is_pv, is_cut, depth, .. }: Node,
        gain: i32,
    ) -> Self {
        let (step, reduces) = match standing {
            Standing::Forced => (0.0, false),
            Standing::Pressed if config.selective => (config.threat_cost, true),
            _ => (1.0, config.selective),
        };
        let by_gain = config.lmr_less_if_improving * gain.clamp(-FULL_GAIN, FULL_GAIN) as f32 / FULL_GAIN as f32;
        let per_gap = (config.lmr_per_nat + config.lmr_per_nat_and_ply * depth.max(0.0)) / PRIOR_UNIT as f32;
        let by_node = match (is_pv, is_cut) {
            (true, _) => config.lmr_less_on_pv,
            (false, true) => -config.lmr_more_on_cut,
            (false, false) => 0.0,
        };
        let by_threat = if standing == Standing::Pressed { -config.lmr_more_under_threat } else { 0.0 };
        let less = by_gain + by_node + by_threat;
        Self { step, reduces, per_gap, per_doubling: config.lmr_per_doubling, less }
    }

    /// The further depth that a move loses, if it is `gap` behind the highest prior and so many were tried.
    #[inline]
    pub fn reduction(self, gap: i32, tried: usize) -> f32 {
        if tried == 0 || !self.reduces {
            return 0.0;
        }
        (self.per_gap * gap as f32 + self.per_doubling * log2(tried as f32) - self.less).max(0.0)
    }

    /// The widest gap that loses no more than this depth.
    #[inline]
    pub fn widest_gap(self, reduction: f32) -> i32 {
        const ANY: f32 = 65_536.0;
        let is_limited = self.reduces && self.per_gap > 0.0;
        (if is_limited { ((reduction + self.less) / self.per_gap).clamp(0.0, ANY) } else { ANY }) as i32
    }
}
