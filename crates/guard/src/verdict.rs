//! The rules, which are the same for every instruction set.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// What a function is held to, beyond doing vector work and keeping its loops clean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// Allow only vector instructions, locals or register moves, and constants.
    pub strict: bool,
    /// The most instructions that it may have.
    pub max_instructions: Option<usize>,
}

/// What the guard found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// The function's whole name.
    pub function: String,
    /// Its instructions, padding not counted.
    pub instructions: usize,
    /// How many of them are vector instructions.
    pub vector_instructions: usize,
    /// What is wrong. The function passes if there is nothing.
    pub faults: Vec<Fault>,
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The instruction's offset in the function, and its text. `None` for the function as a whole.
    pub instruction: Option<(u64, String)>,
    /// The rule that it breaks.
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Computes on all lanes.
    VectorWork,
    /// Loads or stores a whole vector.
    VectorTransfer,
    /// Zeroes or copies a vector register, which scalar code does too.
    VectorTrivial,
    /// A vector instruction that moves one lane.
    Lane,
    /// Moves or computes one element of data.
    Element,
    /// Calls, or jumps out of the function.
    Call,
    /// A local, a register move, a constant or the return.
    Move,
    /// Counters, addresses and branches.
    Bookkeeping,
    Padding,
}

/// An instruction, as far as the rules care.
pub(crate) struct Step {
    pub offset: u64,
    pub text: String,
    pub kind: Kind,
    /// The steps that may come next.
    pub next: Vec<usize>,
}

/// For each step that can be reached from itself, the number of its outermost loop.
pub(crate) fn loops(steps: &[Step]) -> Vec<Option<usize>> {
    let edges =
        steps.iter().enumerate().flat_map(|(from, step)| step.next.iter().map(move |&to| (from as u32, to as u32)));
    let graph = DiGraph::<(), ()>::from_edges(edges);
    let mut loops = vec![None; steps.len()];
    for (number, group) in kosaraju_scc(&graph).into_iter().filter(|group| group.len() > 1).enumerate() {
        group.into_iter().map(NodeIndex::index).for_each(|step| loops[step] = Some(number));
    }
    loops
}

pub(crate) fn judge(function: String, steps: &[Step], rules: Rules) -> Verdict {
    let is_in_loop: Vec<bool> = loops(steps).iter().map(Option::is_some).collect();
    let count = |test: fn(Kind) -> bool| steps.iter().filter(|step| test(step.kind)).count();
    let instructions = count(|kind| kind != Kind::Padding);
    let vector_instructions =
        count(|kind| matches!(kind, Kind::VectorWork | Kind::VectorTransfer | Kind::VectorTrivial | Kind::Lane));

    let mut faults = Vec::new();
    // Scalar code copies structs through vector registers, so a copy is work only in a loop.
    let works = |(step, &in_loop): (&Step, &bool)| {
        step.kind == Kind::VectorWork || (in_loop && step.kind == Kind::VectorTransfer)
    };
    if !steps.iter().zip(&is_in_loop).any(works) {
        faults.push(Fault { instruction: None, reason: "it does no vector work".to_owned() });
    }
    if let Some(most) = rules.max_instructions.filter(|&most| instructions > most) {
        faults.push(Fault {
            instruction: None,
            reason: format!("it has {instructions} instructions, over the budget of {most}"),
        });
    }
    for (step, in_loop) in steps.iter().zip(is_in_loop) {
        let reason = match step.kind {
            Kind::Call if in_loop => "a loop calls out",
            Kind::Element | Kind::Lane if in_loop => "a loop handles data one element at a time",
            Kind::Call | Kind::Element | Kind::Bookkeeping if rules.strict => {
                "strict: not a vector instruction, move or constant"
            }
            _ => continue,
        };
        faults.push(Fault { instruction: Some((step.offset, step.text.clone())), reason: reason.to_owned() });
    }
    Verdict { function, instructions, vector_instructions, faults }
}
