//! Drops what only the compiler can tell is unused, for a program that is too long with it.

use crate::Error;
use crate::mentions::Mentions;
use crate::print::Printed;
use crate::reach::live_nodes;
use crate::resolve::Nodes;
use crate::rustc::{Compiler, Diagnostic};
use crate::tokens::{is_word, list};
use crate::tree::{Kind, Node, Tree};
use proc_macro2::{LineColumn, Span, TokenStream};
use std::collections::BTreeSet;

/// Without one of these, code that uses it fails to compile. Without `Drop`, say, it would do something else.
const OPTIONAL_TRAITS: [&str; 7] = ["Debug", "Default", "Display", "Error", "FromIterator", "FromStr", "Not"];

pub fn trim(tree: &Tree, compiler: &Compiler) -> Result<TokenStream, Error> {
    let mut withheld = settle(tree, optional_impls(tree), compiler)?;
    let printed = Printed::new(tree.render(&live_nodes(tree, &withheld)));
    let dead = compiler.dead_code(&printed.text)?.into_iter().filter_map(|offset| printed.span_at(offset));
    let dead = BTreeSet::from_iter(dead.map(position));
    let is_dead = |node: &Node| {
        let tokens = list(node.tokens.clone());
        let name = tokens.iter().skip_while(|token| !is_word(token, "fn")).nth(1);
        matches!(tree.nodes[node.parent].kind, Kind::Impl { of_trait: None, .. })
            && name.is_some_and(|name| dead.contains(&position(name.span())))
    };
    withheld.extend((0..tree.nodes.len()).filter(|&node| is_dead(&tree.nodes[node])));
    Ok(tree.render(&live_nodes(tree, &settle(tree, withheld, compiler)?)))
}

fn position(span: Span) -> (String, LineColumn) {
    (span.file(), span.start())
}

/// The names of the type and the trait of an impl.
fn names_of_impl(node: &Node) -> Option<[String; 2]> {
    let Kind::Impl { subject, of_trait: Some(of_trait) } = &node.kind else { return None };
    let name = |tokens| Some(Mentions::new(tokens).paths.first()?.last()?.to_string());
    Some([name(subject)?, name(of_trait)?])
}

fn optional_impls(tree: &Tree) -> Nodes {
    let impls = Vec::from_iter(tree.nodes.iter().enumerate().filter_map(|(at, node)| Some((at, names_of_impl(node)?))));
    // A call such as `to_string` would pass on to the target of a `Deref`.
    let derefs = |subject: &String| impls.iter().any(|(_, [other, of_trait])| other == subject && of_trait == "Deref");
    let optional =
        impls.iter().filter(|(_, [subject, of_trait])| OPTIONAL_TRAITS.contains(&&**of_trait) && !derefs(subject));
    optional.map(|&(node, _)| node).collect()
}

/// Puts back what the compiler misses, until it is content. Returns the nodes that are still withheld.
fn settle(tree: &Tree, mut withheld: Nodes, compiler: &Compiler) -> Result<Nodes, Error> {
    while !withheld.is_empty() {
        let errors = compiler.check(&Printed::new(tree.render(&live_nodes(tree, &withheld))).text)?;
        if errors.is_empty() {
            break;
        }
        let missed = Nodes::from_iter(errors.iter().flat_map(|error| missed(tree, &withheld, error)));
        withheld.retain(|node| !missed.is_empty() && !missed.contains(node));
    }
    Ok(withheld)
}

/// The withheld nodes that an error names best.
fn missed(tree: &Tree, withheld: &Nodes, error: &Diagnostic) -> Vec<usize> {
    let score = |node: usize| match names_of_impl(&tree.nodes[node]) {
        Some([subject, of_trait]) => usize::from(error.quotes(&subject)) * (1 + usize::from(error.quotes(&of_trait))),
        None => 2 * usize::from(tree.nodes[node].name.as_ref().is_some_and(|name| error.quotes(name))),
    };
    let best = withheld.iter().map(|&node| score(node)).max().unwrap_or(0);
    withheld.iter().copied().filter(|&node| best > 0 && score(node) == best).collect()
}
