//! Flow's rules as propagators, which explain what they force (lazy clause generation).
//!
//! There is a variable for each edge, and where cells may stay empty, one for each node's being used. Those for a
//! node's having a colour are made when that colour first comes near it, and are only ever implied.

use super::sat::{Conflict, Literal, Sat};
use crate::Rules;
use crate::graph::Graph;
use crate::topology::SIDES;

/// The buckets of each node. Few colours ever come near one, however many the board has.
const BUCKETS: usize = 16;

/// A variable for a node's having a colour.
#[derive(Clone, Copy)]
struct Meaning {
    node: u32,
    colour: u16,
    /// The one before it in its bucket, or 0.
    earlier: u32,
}

fn bucket(node: u32, colour: u16) -> usize {
    node as usize * BUCKETS + usize::from(colour) % BUCKETS
}

/// A change to take back.
enum Undo {
    Colour(u32),
    Mate(u32, u32),
}

pub(super) struct Paths<'a> {
    graph: &'a Graph,
    rules: Rules,
    /// A chained hash table of the colour variables: for each node and bucket, the latest one or 0.
    buckets: Vec<u32>,
    /// For each variable after the edges' and the nodes'.
    meanings: Vec<Meaning>,
    first_colour_variable: u32,
    colours: Vec<Option<u16>>,
    /// For a node at the tip of a chain of edges, the other tip.
    mates: Vec<u32>,
    /// Each with the place on the trail that caused it.
    undo: Vec<(usize, Undo)>,
}

impl<'a> Paths<'a> {
    pub(super) fn new(graph: &'a Graph, rules: Rules, sat: &mut Sat) -> Self {
        let (nodes, optional) = (graph.nodes.len(), if rules.allow_empty { graph.nodes.len() } else { 0 });
        (0..graph.edges.len()).for_each(|_| _ = sat.add_variable(Some(false)));
        (0..optional).for_each(|_| _ = sat.add_variable(Some(true)));
        // No colour has the variable 0, also on a board without edges.
        let first_colour_variable = sat.add_variable(None).variable() + 1;
        Self {
            graph,
            rules,
            buckets: vec![0; nodes * BUCKETS],
            meanings: Vec::new(),
            first_colour_variable,
            colours: vec![None; nodes],
            mates: Vec::from_iter(0..nodes as u32),
            undo: Vec::new(),
        }
    }

    /// States the marks, and what the board alone forces.
    pub(super) fn start(&mut self, sat: &mut Sat) -> Result<(), Conflict> {
        for (number, node) in (0..).zip(&self.graph.nodes) {
            if let Some(colour) = node.colour {
                let literal = self.has_colour(number, colour, sat);
                sat.imply(literal, &[])?;
            }
            if let Some(used) = self.used(number).filter(|_| node.colour.is_some() || node.degree == 0) {
                sat.imply(used, &[])?;
            }
            self.keep_degree(number, sat)?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn used(&self, node: u32) -> Option<Literal> {
        self.rules.allow_empty.then(|| Literal::of(self.graph.edges.len() as u32 + node))
    }

    #[inline]
    fn known_colour(&self, node: u32, colour: u16) -> Option<Literal> {
        let mut variable = self.buckets[bucket(node, colour)];
        loop {
            let meaning = self.meanings[variable.checked_sub(self.first_colour_variable)? as usize];
            if meaning.colour == colour {
                return Some(Literal::of(variable));
            }
            variable = meaning.earlier;
        }
    }

    #[inline]
    fn has_colour(&mut self, node: u32, colour: u16, sat: &mut Sat) -> Literal {
        self.known_colour(node, colour).unwrap_or_else(|| {
            let literal = sat.add_variable(None);
            let earlier = std::mem::replace(&mut self.buckets[bucket(node, colour)], literal.variable());
            self.meanings.push(Meaning { node, colour, earlier });
            literal
        })
    }

    /// Forgets what followed from the trail after its first `length` literals.
    pub(super) fn backtrack(&mut self, length: usize) {
        while let Some((_, undo)) = self.undo.pop_if(|(place, _)| *place >= length) {
            match undo {
                Undo::Colour(node) => self.colours[node as usize] = None,
                Undo::Mate(node, mate) => self.mates[node as usize] = mate,
            }
        }
    }

    /// Draws the consequences of the literal at a place on the trail.
    #[inline]
    pub(super) fn propagate(&mut self, place: usize, sat: &mut Sat) -> Result<(), Conflict> {
        let literal = sat.trail[place];
        let variable = literal.variable();
        if let Some(edge) = self.graph.edges.get(variable as usize) {
            self.on_edge(place, literal, edge.nodes, sat)
        } else if let Some(index) = variable.checked_sub(self.first_colour_variable) {
            let Meaning { node, colour, .. } = self.meanings[index as usize];
            if literal.is_positive() {
                self.on_colour(place, node, colour, sat)
            } else {
                self.on_exclusion(literal, node, colour, sat)
            }
        } else {
            self.keep_degree(variable - self.graph.edges.len() as u32, sat)
        }
    }

    fn on_edge(&mut self, place: usize, literal: Literal, [a, b]: [u32; 2], sat: &mut Sat) -> Result<(), Conflict> {
        self.keep_degree(a, sat)?;
        self.keep_degree(b, sat)?;
        if literal.is_positive() {
            self.join(place, a, b, sat)?;
            for (from, to) in [(a, b), (b, a)] {
                if let Some(colour) = self.colours[from as usize] {
                    let [own, other] = [from, to].map(|node| self.has_colour(node, colour, sat));
                    sat.imply(other, &[literal, own])?;
                }
            }
        }
        Ok(())
    }

    /// A used node has exactly its degree of edges, and an unused one has none.
    #[inline(always)]
    fn keep_degree(&self, number: u32, sat: &mut Sat) -> Result<(), Conflict> {
        // Most calls force nothing, and counting shows that sooner than listing.
        let node = self.graph.node(number);
        let (mut on, mut possible) = (0, 0);
        for value in node.exits().iter().map(|exit| sat.value(Literal::of(exit.edge))) {
            on += u8::from(value == Some(true));
            possible += u8::from(value != Some(false));
        }
        let is_idle = (on < node.degree && node.degree < possible) || (on == node.degree && possible == node.degree);
        if is_idle && !self.rules.allow_empty { Ok(()) } else { self.force_degree(number, sat) }
    }

    fn force_degree(&self, number: u32, sat: &mut Sat) -> Result<(), Conflict> {
        let node = self.graph.node(number);
        let (mut on, mut off, mut open) = (Few::default(), Few::default(), Few::default());
        for edge in node.exits().iter().map(|exit| Literal::of(exit.edge)) {
            let value = sat.value(edge);
            on.push_if(edge, value == Some(true));
            off.push_if(!edge, value == Some(false));
            open.push_if(edge, value.is_none());
        }
        let (degree, possible) = (usize::from(node.degree), on.len + open.len);
        if let Some(used) = self.used(number) {
            if on.len > 0 {
                sat.imply(used, &on.all()[..1])?;
            } else if possible < degree {
                sat.imply(!used, off.all())?;
            }
            match sat.value(used) {
                None => return Ok(()),
                Some(false) => return open.all().iter().try_for_each(|&edge| sat.imply(!edge, &[!used])),
                Some(true) => off.push_if(used, true),
            }
        }
        if on.len > degree {
            sat.fail(on.all()[..=degree].iter().copied())
        } else if possible < degree {
            sat.fail(off.all().iter().copied())
        } else if on.len == degree {
            open.all().iter().try_for_each(|&edge| sat.imply(!edge, on.all()))
        } else if possible == degree {
            open.all().iter().try_for_each(|&edge| sat.imply(edge, off.all()))
        } else {
            Ok(())
        }
    }

    /// Joins two chains, unless they are one and would make a loop.
    #[inline]
    fn join(&mut self, place: usize, a: u32, b: u32, sat: &mut Sat) -> Result<(), Conflict> {
        let tips = [self.mates[a as usize], self.mates[b as usize]];
        if tips[0] == b {
            return sat.fail(self.cycle(a, b, sat));
        }
        for (tip, mate) in [(tips[0], tips[1]), (tips[1], tips[0])] {
            self.undo.push((place, Undo::Mate(tip, std::mem::replace(&mut self.mates[tip as usize], mate))));
        }
        Ok(())
    }

    /// The edges of the loop through two neighbours. Its nodes' degrees have been kept, so it does not fork.
    #[cold]
    fn cycle(&self, mut from: u32, mut at: u32, sat: &Sat) -> Vec<Literal> {
        let (start, mut edges) = (at, Vec::new());
        while edges.is_empty() || at != start {
            let exits = self.graph.node(at).exits().iter();
            let mut onward = exits.filter(|exit| exit.to != from && sat.is_true(Literal::of(exit.edge)));
            let exit = onward.next().expect("a loop goes on");
            edges.push(Literal::of(exit.edge));
            from = at;
            at = exit.to;
        }
        edges
    }

    fn on_colour(&mut self, place: usize, number: u32, colour: u16, sat: &mut Sat) -> Result<(), Conflict> {
        let own = sat.trail[place];
        if let Some(earlier) = self.colours[number as usize] {
            let earlier = self.has_colour(number, earlier, sat);
            return sat.fail([own, earlier]);
        }
        self.colours[number as usize] = Some(colour);
        self.undo.push((place, Undo::Colour(number)));
        if let Some(used) = self.used(number) {
            sat.imply(used, &[own])?;
        }
        let node = self.graph.node(number);
        for exit in node.exits() {
            let edge = Literal::of(exit.edge);
            match (self.colours[exit.to as usize], sat.value(edge)) {
                (Some(theirs), _) => {
                    let other = self.has_colour(exit.to, theirs, sat);
                    if theirs != colour {
                        sat.imply(!edge, &[own, other])?;
                    } else if self.rules.no_touch {
                        sat.imply(edge, &[own, other])?;
                    }
                }
                (None, Some(true)) => {
                    let other = self.has_colour(exit.to, colour, sat);
                    sat.imply(other, &[own, edge])?;
                }
                (None, _) => {
                    if let Some(other) = self.known_colour(exit.to, colour).filter(|&other| sat.is_true(!other)) {
                        sat.imply(!edge, &[own, !other])?;
                    }
                }
            }
        }
        for other in node.apart(self.rules.no_touch) {
            let other = self.has_colour(other, colour, sat);
            sat.imply(!other, &[own])?;
        }
        Ok(())
    }

    /// A node does not have a colour, so it is not joined to one that has.
    fn on_exclusion(&mut self, literal: Literal, number: u32, colour: u16, sat: &mut Sat) -> Result<(), Conflict> {
        for exit in self.graph.node(number).exits() {
            if self.colours[exit.to as usize] == Some(colour) {
                let other = self.has_colour(exit.to, colour, sat);
                sat.imply(!Literal::of(exit.edge), &[literal, other])?;
            }
        }
        Ok(())
    }
}

/// A literal for each of some of a node's edges, and perhaps one more.
#[derive(Default)]
struct Few {
    literals: [Literal; SIDES + 2],
    len: usize,
}

impl Few {
    #[inline(always)]
    fn push_if(&mut self, literal: Literal, is_wanted: bool) {
        self.literals[self.len % (SIDES + 2)] = literal;
        self.len += usize::from(is_wanted);
    }

    #[inline(always)]
    fn all(&self) -> &[Literal] {
        &self.literals[..self.len]
    }
}
