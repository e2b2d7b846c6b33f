//! Which variable to decide next.

use super::vsids::Vsids;

pub(super) enum Order {
    Activity(Vsids),
    /// A static order, of the variables that can be decided, which are the first.
    Fixed {
        variables: Vec<u32>,
        /// Each one's place in `variables`.
        places: Vec<u32>,
        /// All before this place are assigned.
        next: u32,
    },
}

impl Order {
    pub(super) fn fixed(variables: Vec<u32>) -> Self {
        let mut places = vec![0; variables.len()];
        (0..).zip(&variables).for_each(|(place, &variable)| places[variable as usize] = place);
        Self::Fixed { variables, places, next: 0 }
    }

    /// The activities, if they decide.
    #[inline]
    pub(super) fn vsids(&mut self) -> Option<&mut Vsids> {
        if let Self::Activity(vsids) = self { Some(vsids) } else { None }
    }

    /// The variable is unassigned.
    #[inline]
    pub(super) fn insert(&mut self, variable: u32) {
        match self {
            Self::Activity(vsids) => vsids.insert(variable),
            Self::Fixed { places, next, .. } => *next = places[variable as usize].min(*next),
        }
    }

    /// The next candidate, which may be assigned already.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<u32> {
        match self {
            Self::Activity(vsids) => vsids.pop(),
            Self::Fixed { variables, next, .. } => variables.get(*next as usize).copied().inspect(|_| *next += 1),
        }
    }
}
