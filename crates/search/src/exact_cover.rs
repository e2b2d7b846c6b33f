//! Exact cover by Knuth's Algorithm X, with sets as bits instead of linked lists.

/// Some items, and options that each cover a few of them. A cover is a choice of options that has
/// every item exactly once, or at most once if the item is optional.
///
/// ```
/// use bitply_search::ExactCover;
///
/// // Dominoes on a board two cells high and three wide.
/// let mut tiling = ExactCover::new(6);
/// for domino in [[0, 1], [1, 2], [3, 4], [4, 5], [0, 3], [1, 4], [2, 5]] {
///     tiling.add_option(domino);
/// }
/// assert_eq!(tiling.covers().count(), 3);
/// ```
#[derive(Clone, Debug)]
pub struct ExactCover {
    items: usize,
    required: Vec<u64>,
    /// As many words for each option as `required` has.
    options: Vec<u64>,
}

impl ExactCover {
    /// A problem with the items `0..items`, all required, and no options yet.
    pub fn new(items: usize) -> Self {
        let mut required = vec![u64::MAX; items / 64 + 1];
        required[items / 64] = (1 << (items % 64)) - 1;
        Self { items, required, options: Vec::new() }
    }

    /// Lets an item stay uncovered. An option that has only such items is never chosen.
    ///
    /// # Panics
    /// If there is no such item.
    pub fn set_optional(&mut self, item: usize) {
        assert!(item < self.items, "there is no item {item}");
        self.required[item / 64] &= !(1 << (item % 64));
    }

    /// Adds an option, and returns its number, counted from 0.
    ///
    /// # Panics
    /// If one of the items does not exist.
    pub fn add_option(&mut self, items: impl IntoIterator<Item = usize>) -> usize {
        let start = self.options.len();
        self.options.resize(start + self.required.len(), 0);
        for item in items {
            assert!(item < self.items, "there is no item {item}");
            self.options[start + item / 64] |= 1 << (item % 64);
        }
        start / self.required.len()
    }

    /// Every cover, each once.
    pub fn covers(self) -> Covers {
        let (items, options) = (self.items, self.options.len() / self.required.len());
        Covers {
            covered: vec![0; self.required.len()],
            problem: self,
            order: (0..options).collect(),
            tallies: vec![0; items],
            levels: Vec::with_capacity(items),
            chosen: Vec::with_capacity(items),
            live: Some(options),
        }
    }

    fn option(&self, number: usize) -> &[u64] {
        &self.options[number * self.required.len()..][..self.required.len()]
    }
}

/// What [`Covers::advance`] came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoverStep<'a> {
    /// The numbers of a cover's options.
    Found(&'a [usize]),
    /// The work ran out. Call again with more.
    Paused,
    /// There are no more covers.
    Done,
}

/// `order[..rest]` are a level's live options without its item, and `order[rest..untried]` those with it
/// that are still to try. Deeper levels only reorder the first part, so nothing needs to be undone.
#[derive(Clone, Copy, Debug)]
struct Level {
    rest: usize,
    untried: usize,
}

/// The search, from [`ExactCover::covers`]. Iterate over it, or use [`advance`](Self::advance), which can be
/// paused and allocates nothing.
#[derive(Clone, Debug)]
pub struct Covers {
    problem: ExactCover,
    order: Vec<usize>,
    covered: Vec<u64>,
    tallies: Vec<usize>,
    levels: Vec<Level>,
    chosen: Vec<usize>,
    /// How many options fit the latest choice, if that has not been followed up yet.
    live: Option<usize>,
}

impl Covers {
    /// Searches for the next cover until `work` is used up. A unit is about one item of one option looked at.
    pub fn advance(&mut self, work: &mut u64) -> CoverStep<'_> {
        while *work > 0 {
            let mut spent = self.problem.items as u64 + 1;
            let live = self.live.take();
            let goes_on = match live {
                Some(live) => self.open_level(live, &mut spent),
                None => self.try_next(&mut spent),
            };
            *work = work.saturating_sub(spent);
            if !goes_on {
                return if live.is_some() { CoverStep::Found(&self.chosen) } else { CoverStep::Done };
            }
        }
        CoverStep::Paused
    }

    /// Branches on the item that has the fewest options. False if all are covered.
    fn open_level(&mut self, live: usize, spent: &mut u64) -> bool {
        self.tallies.fill(0);
        for &option in &self.order[..live] {
            for item in ones(self.problem.option(option).iter().copied()) {
                self.tallies[item] += 1;
                *spent += 1;
            }
        }
        let left = ones(self.problem.required.iter().zip(&self.covered).map(|(required, covered)| required & !covered));
        let Some(item) = left.min_by_key(|&item| self.tallies[item]) else { return false };
        let rest = self.bring_forward(live, |option, _| option[item / 64] >> (item % 64) & 1 == 0);
        self.levels.push(Level { rest, untried: live });
        true
    }

    /// Takes back the last choice and makes the next. False if none is left.
    fn try_next(&mut self, spent: &mut u64) -> bool {
        if self.chosen.len() == self.levels.len() {
            let Some(option) = self.chosen.pop() else { return false };
            self.toggle(option);
        }
        let Some(level) = self.levels.last_mut().filter(|level| level.untried > level.rest) else {
            self.levels.pop();
            return true;
        };
        level.untried -= 1;
        let (option, rest) = (self.order[level.untried], level.rest);
        self.toggle(option);
        self.chosen.push(option);
        self.live =
            Some(self.bring_forward(rest, |option, covered| option.iter().zip(covered).all(|(a, b)| a & b == 0)));
        *spent += rest as u64;
        true
    }

    fn toggle(&mut self, option: usize) {
        self.covered.iter_mut().zip(self.problem.option(option)).for_each(|(covered, items)| *covered ^= items);
    }

    /// Moves those of the first `count` options that pass a test to the front, and counts them.
    fn bring_forward(&mut self, count: usize, passes: impl Fn(&[u64], &[u64]) -> bool) -> usize {
        let mut passed = 0;
        for place in 0..count {
            if passes(self.problem.option(self.order[place]), &self.covered) {
                self.order.swap(place, passed);
                passed += 1;
            }
        }
        passed
    }
}

impl Iterator for Covers {
    type Item = Vec<usize>;

    fn next(&mut self) -> Option<Vec<usize>> {
        match self.advance(&mut { u64::MAX }) {
            CoverStep::Found(options) => Some(options.to_vec()),
            CoverStep::Paused | CoverStep::Done => None,
        }
    }
}

fn ones(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.enumerate().flat_map(|(number, word)| bitply_core::ones(word).map(move |bit| 64 * number + bit))
}
