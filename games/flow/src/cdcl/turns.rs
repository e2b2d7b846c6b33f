//! Redundant clauses about bends, for paths that do not touch themselves. Colours alone would rule these shapes out
//! only once they had arrived.

use super::paths::Paths;
use super::sat::{Conflict, Literal, Sat};
use crate::graph::{Exit, Graph};
use std::collections::HashMap;

/// Two edges of a node that are sides of a square without a diagonal.
struct Bend {
    corner: u32,
    arms: [Exit; 2],
    /// The square's opposite corner, and the edges from the arms to it.
    far: u32,
    far_sides: [u32; 2],
}

fn off(edge: u32) -> Literal {
    !Literal::of(edge)
}

/// Every pair of edges that share a node, with that node.
fn pairs(graph: &Graph) -> impl Iterator<Item = (u32, [Exit; 2])> + '_ {
    (0..).zip(&graph.nodes).flat_map(|(corner, node)| {
        let exits = node.exits();
        (0..exits.len()).flat_map(move |place| exits[..place].iter().map(move |&b| (corner, [exits[place], b])))
    })
}

fn bends(graph: &Graph) -> impl Iterator<Item = Bend> + '_ {
    pairs(graph).filter(|(_, [a, b])| graph.edge_between(a.to, b.to).is_none()).flat_map(move |(corner, [a, b])| {
        let fars = graph.node(a.to).exits().iter().filter(move |far| far.to != corner);
        fars.filter(move |far| graph.edge_between(corner, far.to).is_none()).filter_map(move |far| {
            Some(Bend { corner, arms: [a, b], far: far.to, far_sides: [far.edge, graph.edge_between(far.to, b.to)?] })
        })
    })
}

/// A path has at most one side of a triangle, and two of a square.
pub(super) fn forbid_tight_turns(graph: &Graph, sat: &mut Sat) -> Result<(), Conflict> {
    for (_, [a, b]) in pairs(graph).filter(|(_, [a, b])| graph.edge_between(a.to, b.to).is_some()) {
        sat.add_clause([off(a.edge), off(b.edge)])?;
    }
    for Bend { corner, arms, far_sides, .. } in bends(graph) {
        // Three sides are two corners, and the lower of them states the clause.
        for (_, third) in arms.into_iter().zip(far_sides).filter(|(arm, _)| corner < arm.to) {
            sat.add_clause([off(arms[0].edge), off(arms[1].edge), off(third)])?;
        }
    }
    Ok(())
}

/// A bend at the top of a square needs the opposite corner used, or it could go there.
pub(super) fn forbid_sinking(graph: &Graph, paths: &Paths, sat: &mut Sat) -> Result<(), Conflict> {
    for Bend { arms: [a, b], far, .. } in bends(graph).filter(|bend| bend.corner < bend.far) {
        paths.used(far).map_or(Ok(()), |used| sat.add_clause([off(a.edge), off(b.edge), used]))?;
    }
    Ok(())
}

/// Where every cell is used, the far corner of a bend cannot use the square's sides. If that leaves it no choice, it
/// bends too, so bends form chains. One whose chain runs into a wall before it reaches a mark is impossible.
pub(super) fn chain_bends(graph: &Graph, sat: &mut Sat) -> Result<(), Conflict> {
    let key = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
    let (mut impossible, mut forced_by) = (Vec::new(), HashMap::new());
    for Bend { arms, far, far_sides, .. } in bends(graph) {
        let (bend, far) = (key(arms.map(|arm| arm.edge)), graph.node(far));
        let mut others = far.exits().iter().map(|exit| exit.edge).filter(|edge| !far_sides.contains(edge));
        match (far.degree, others.next(), others.next(), others.next()) {
            (1, None, ..) | (2, _, None, _) => impossible.push(bend),
            (2, Some(a), Some(b), None) => _ = forced_by.insert(key([a, b]), bend),
            _ => {}
        }
    }
    while let Some(bend) = impossible.pop() {
        sat.add_clause(bend.map(off))?;
        impossible.extend(forced_by.remove(&bend));
    }
    Ok(())
}
