//! The core of a SAT solver: the trail, two watched literals, and first-UIP learning. Constraints that are not clauses
//! add to the trail through [`Sat::imply`], with their reasons.

use super::order::Order;
use std::ops::Not;

/// Twice a variable's number, plus one if it is negated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Literal(u32);

impl Literal {
    #[inline]
    pub(super) fn of(variable: u32) -> Self {
        Self(2 * variable)
    }

    #[inline]
    pub(super) fn variable(self) -> u32 {
        self.0 / 2
    }

    #[inline]
    pub(super) fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The trail contradicts a constraint, and [`Sat::learn`] is due.
pub(super) struct Conflict;

/// The false literals that forced one: a range of `Sat::literals`, or of `Sat::explanations`.
#[derive(Clone, Copy, Default)]
struct Reason {
    start: u32,
    end: u32,
    is_clause: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mark {
    #[default]
    None,
    /// In the clause being learned, or implied by it.
    Covered,
    NotImplied,
}

#[derive(Clone, Copy, Default)]
struct Variable {
    level: u32,
    /// Empty for a decision.
    reason: Reason,
    saved_phase: bool,
    is_decidable: bool,
    mark: Mark,
}

#[derive(Clone, Copy)]
struct Watch {
    /// Another literal of the clause. If it is true, the clause need not be read.
    blocker: Literal,
    start: u32,
    end: u32,
}

struct Clause {
    start: u32,
    end: u32,
    /// The literal block distance. 0 for a clause that is never deleted.
    glue: u32,
}

/// Learned clauses of this glue or less are never deleted.
const CORE_GLUE: u32 = 2;
const MOST_MINIMISING_DEPTH: u32 = 40;

pub(super) struct Sat {
    values: Vec<Option<bool>>,
    variables: Vec<Variable>,
    watches: Vec<Vec<Watch>>,
    clauses: Vec<Clause>,
    /// The clauses' literals, the two watched ones first.
    literals: Vec<Literal>,
    explanations: Vec<Literal>,
    pub(super) trail: Vec<Literal>,
    /// How much of the trail has been propagated.
    pub(super) head: usize,
    /// The lengths of `trail` and `explanations` before each decision.
    levels: Vec<[usize; 2]>,
    order: Order,
    conflict: Vec<Literal>,
    learned: Vec<Literal>,
    marked: Vec<u32>,
    /// Watches visited and literals resolved, for the caller to take.
    pub(super) work: i64,
}

impl Sat {
    pub(super) fn new(order: Order) -> Self {
        Self {
            values: Vec::new(),
            variables: Vec::new(),
            watches: Vec::new(),
            clauses: Vec::new(),
            literals: Vec::new(),
            explanations: Vec::new(),
            trail: Vec::new(),
            head: 0,
            levels: Vec::new(),
            order,
            conflict: Vec::new(),
            learned: Vec::new(),
            marked: Vec::new(),
            work: 0,
        }
    }

    /// A new variable, and the value to try first. Without one, it is only ever implied.
    pub(super) fn add_variable(&mut self, phase: Option<bool>) -> Literal {
        let variable = self.variables.len() as u32;
        self.variables.push(Variable {
            saved_phase: phase == Some(true),
            is_decidable: phase.is_some(),
            ..Variable::default()
        });
        self.values.extend([None, None]);
        self.watches.extend([Vec::new(), Vec::new()]);
        if let Some(vsids) = self.order.vsids() {
            vsids.add_variable();
        }
        if phase.is_some() {
            self.order.insert(variable);
        }
        Literal::of(variable)
    }

    /// About how much memory it holds.
    pub(super) fn bytes(&self) -> usize {
        200 * self.variables.len() + 60 * self.clauses.len() + 4 * self.literals.capacity()
    }

    #[inline]
    pub(super) fn value(&self, literal: Literal) -> Option<bool> {
        self.values[literal.0 as usize]
    }

    #[inline]
    pub(super) fn is_true(&self, literal: Literal) -> bool {
        self.value(literal) == Some(true)
    }

    /// Adds a clause for good. There must be no decision on the trail.
    pub(super) fn add_clause(&mut self, clause: impl IntoIterator<Item = Literal>) -> Result<(), Conflict> {
        self.add_at_root(clause, 0)
    }

    fn add_at_root(&mut self, clause: impl IntoIterator<Item = Literal>, glue: u32) -> Result<(), Conflict> {
        let start = self.literals.len();
        for literal in clause {
            match self.value(literal) {
                None => self.literals.push(literal),
                Some(false) => {}
                Some(true) => {
                    self.literals.truncate(start);
                    return Ok(());
                }
            }
        }
        match self.literals[start..] {
            [] => return self.fail([]),
            [unit] => self.assign(unit, Reason::default()),
            _ => self.attach(start, glue),
        }
        Ok(())
    }

    /// Makes a clause of the last literals.
    fn attach(&mut self, start: usize, glue: u32) {
        let [first, second] = [self.literals[start], self.literals[start + 1]];
        let (start, end) = (start as u32, self.literals.len() as u32);
        self.watches[first.0 as usize].push(Watch { blocker: second, start, end });
        self.watches[second.0 as usize].push(Watch { blocker: first, start, end });
        self.clauses.push(Clause { start, end, glue });
    }

    #[inline]
    fn assign(&mut self, literal: Literal, reason: Reason) {
        self.values[literal.0 as usize] = Some(true);
        self.values[(!literal).0 as usize] = Some(false);
        let variable = &mut self.variables[literal.variable() as usize];
        variable.level = self.levels.len() as u32;
        variable.reason = reason;
        self.trail.push(literal);
    }

    /// The true literals in `because` force this one.
    #[inline]
    pub(super) fn imply(&mut self, literal: Literal, because: &[Literal]) -> Result<(), Conflict> {
        match self.value(literal) {
            Some(true) => {}
            Some(false) => return self.fail(because.iter().copied().chain([!literal])),
            None => {
                let start = self.explanations.len() as u32;
                self.explanations.extend(because.iter().map(|&literal| !literal));
                self.assign(literal, Reason { start, end: self.explanations.len() as u32, is_clause: false });
            }
        }
        Ok(())
    }

    /// These true literals cannot all hold.
    #[cold]
    pub(super) fn fail(&mut self, nogood: impl IntoIterator<Item = Literal>) -> Result<(), Conflict> {
        self.conflict.clear();
        self.conflict.extend(nogood.into_iter().map(Not::not));
        Err(Conflict)
    }

    /// Unit propagation, for a literal that has become true.
    #[inline]
    pub(super) fn propagate(&mut self, literal: Literal) -> Result<(), Conflict> {
        let falsified = !literal;
        if self.watches[falsified.0 as usize].is_empty() {
            return Ok(());
        }
        let mut watches = std::mem::take(&mut self.watches[falsified.0 as usize]);
        let mut outcome = Ok(());
        self.work += watches.len() as i64;
        watches.retain_mut(|watch| {
            if outcome.is_err() || self.is_true(watch.blocker) {
                return true;
            }
            let clause = &mut self.literals[watch.start as usize..watch.end as usize];
            let other = Literal(clause[0].0 ^ clause[1].0 ^ falsified.0);
            watch.blocker = other;
            if self.values[other.0 as usize] == Some(true) {
                return true;
            }
            self.work += 2;
            clause[0] = other;
            clause[1] = falsified;
            if let Some(place) = clause[2..].iter().position(|literal| self.values[literal.0 as usize] != Some(false)) {
                clause.swap(1, place + 2);
                self.watches[clause[1].0 as usize].push(*watch);
                return false;
            }
            if self.values[other.0 as usize].is_none() {
                self.assign(other, Reason { start: watch.start + 1, end: watch.end, is_clause: true });
            } else {
                self.conflict.clear();
                self.conflict.extend_from_slice(clause);
                outcome = Err(Conflict);
            }
            true
        });
        self.watches[falsified.0 as usize] = watches;
        outcome
    }

    /// Tries the next variable in the order. False if none is left.
    pub(super) fn decide(&mut self) -> bool {
        while let Some(variable) = self.order.pop() {
            self.work += 4;
            let literal = Literal::of(variable);
            if self.value(literal).is_none() {
                self.levels.push([self.trail.len(), self.explanations.len()]);
                let phase = self.variables[variable as usize].saved_phase;
                self.assign(if phase { literal } else { !literal }, Reason::default());
                return true;
            }
        }
        false
    }

    pub(super) fn backtrack(&mut self, level: usize) {
        let Some(&[trail, explanations]) = self.levels.get(level) else { return };
        // Under a static order, saved phases would bring back the choices of a frontier that has failed.
        let saves_phases = self.order.vsids().is_some();
        for literal in self.trail.drain(trail..) {
            self.values[literal.0 as usize] = None;
            self.values[(!literal).0 as usize] = None;
            let variable = &mut self.variables[literal.variable() as usize];
            if saves_phases {
                variable.saved_phase = literal.is_positive();
            }
            if variable.is_decidable {
                self.order.insert(literal.variable());
            }
        }
        self.explanations.truncate(explanations);
        self.levels.truncate(level);
        self.head = self.head.min(trail);
    }

    #[inline]
    fn reason_literal(&self, reason: Reason, index: u32) -> Literal {
        (if reason.is_clause { &self.literals } else { &self.explanations })[index as usize]
    }

    #[inline]
    fn level(&self, literal: Literal) -> u32 {
        self.variables[literal.variable() as usize].level
    }

    /// Learns from the conflict and backjumps. Returns the clause's glue, or `None` if there is no solution left.
    pub(super) fn learn(&mut self) -> Option<u32> {
        let level = self.conflict.iter().map(|&literal| self.level(literal)).max().filter(|&level| level > 0)?;
        let mut learned = std::mem::take(&mut self.learned);
        learned.clear();
        learned.push(Literal::default());
        let mut open = 0;
        for index in 0..self.conflict.len() {
            open += self.resolve_with(self.conflict[index], level, &mut learned);
        }
        for place in (0..self.trail.len()).rev() {
            let literal = self.trail[place];
            let Variable { reason, mark: Mark::Covered, .. } = self.variables[literal.variable() as usize] else {
                continue;
            };
            open -= 1;
            if open == 0 {
                learned[0] = !literal;
                break;
            }
            for index in reason.start..reason.end {
                open += self.resolve_with(self.reason_literal(reason, index), level, &mut learned);
            }
        }
        let asserted = learned[0];
        learned.retain(|&literal| literal == asserted || !self.is_implied(literal, 0));
        for variable in self.marked.drain(..) {
            self.variables[variable as usize].mark = Mark::None;
        }
        learned.sort_unstable_by_key(|&literal| std::cmp::Reverse(self.level(literal)));
        let glue = learned.chunk_by(|&a, &b| self.level(a) == self.level(b)).count() as u32;

        self.backtrack(learned.get(1).map_or(0, |&second| self.level(second) as usize));
        let start = self.literals.len();
        self.literals.extend_from_slice(&learned);
        if learned.len() > 1 {
            self.attach(start, glue);
        }
        self.assign(asserted, Reason { start: start as u32 + 1, end: self.literals.len() as u32, is_clause: true });
        if let Some(vsids) = self.order.vsids() {
            vsids.decay();
        }
        self.learned = learned;
        Some(glue)
    }

    /// Takes a false literal into the clause. Returns 1 if it is new and of the conflict's level.
    #[inline]
    fn resolve_with(&mut self, literal: Literal, level: u32, learned: &mut Vec<Literal>) -> u32 {
        self.work += 2;
        let variable = &mut self.variables[literal.variable() as usize];
        if variable.mark != Mark::None || variable.level == 0 {
            return 0;
        }
        variable.mark = Mark::Covered;
        self.marked.push(literal.variable());
        if let Some(vsids) = self.order.vsids() {
            vsids.bump(literal.variable());
        }
        learned.extend((variable.level < level).then_some(literal));
        u32::from(variable.level == level)
    }

    /// Recursive clause minimisation: whether the clause's other literals force this one.
    fn is_implied(&mut self, literal: Literal, depth: u32) -> bool {
        let Variable { reason, level, mark, .. } = self.variables[literal.variable() as usize];
        if level == 0 || (depth > 0 && mark != Mark::None) {
            return mark != Mark::NotImplied;
        } else if reason.start == reason.end || depth > MOST_MINIMISING_DEPTH {
            return false;
        }
        self.work += 2;
        let is_implied =
            (reason.start..reason.end).all(|index| self.is_implied(self.reason_literal(reason, index), depth + 1));
        if depth > 0 {
            self.variables[literal.variable() as usize].mark =
                if is_implied { Mark::Covered } else { Mark::NotImplied };
            self.marked.push(literal.variable());
        }
        is_implied
    }

    /// Deletes the worse half of the learned clauses. There must be no decision on the trail.
    pub(super) fn reduce(&mut self) -> Result<(), Conflict> {
        let (mut clauses, literals) = (std::mem::take(&mut self.clauses), std::mem::take(&mut self.literals));
        self.work += literals.len() as i64;
        clauses.sort_unstable_by_key(|clause| (clause.glue, std::cmp::Reverse(clause.start)));
        let kept = clauses.partition_point(|clause| clause.glue <= CORE_GLUE);
        clauses.truncate(kept + (clauses.len() - kept) / 2);
        self.watches.iter_mut().for_each(Vec::clear);
        for Clause { start, end, glue } in clauses {
            self.add_at_root(literals[start as usize..end as usize].iter().copied(), glue)?;
        }
        Ok(())
    }
}
