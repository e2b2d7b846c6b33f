//! What a name or a path may mean. Namespaces and privacy are ignored, so there can be several answers.

use crate::tree::{Kind, ROOT, Tree};
use proc_macro2::Ident;
use std::collections::BTreeSet;

pub type Nodes = BTreeSet<usize>;

pub struct Resolver<'a> {
    tree: &'a Tree,
    /// The items that each node leads to: itself, unless it is an import. Those of `std` are not among them.
    items: Vec<Nodes>,
}

impl<'a> Resolver<'a> {
    /// Imports lean on one another in any order, so they are resolved over and over until none gains an item.
    pub fn new(tree: &'a Tree) -> Self {
        let itself =
            |node: usize| Nodes::from_iter((!matches!(tree.nodes[node].kind, Kind::Import(_))).then_some(node));
        let mut resolver = Self { tree, items: (0..tree.nodes.len()).map(itself).collect() };
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (index, node) in tree.nodes.iter().enumerate() {
                let Kind::Import(import) = &node.kind else { continue };
                let items = resolver.path(node.parent, &import.path);
                has_grown |= items != resolver.items[index];
                resolver.items[index] = items;
            }
        }
        resolver
    }

    pub fn items(&self, bindings: impl IntoIterator<Item = usize>) -> Nodes {
        bindings.into_iter().flat_map(|binding| self.items[binding].iter().copied()).collect()
    }

    pub fn modules(&self, bindings: impl IntoIterator<Item = usize>) -> Nodes {
        self.items(bindings).into_iter().filter(|&item| matches!(self.tree.nodes[item].kind, Kind::Module)).collect()
    }

    /// The items and imports that bind a name in any of these modules.
    pub fn bindings(&self, modules: Nodes, name: &Ident) -> Nodes {
        let name = name.to_string();
        match name.as_str() {
            "crate" => [ROOT].into(),
            "self" => modules,
            "super" => modules.iter().map(|&module| self.tree.nodes[module].parent).collect(),
            _ => self.in_scope(modules).filter(|&node| self.tree.nodes[node].name.as_ref() == Some(&name)).collect(),
        }
    }

    /// All that is in these modules, or that their globs bring in.
    pub fn in_scope(&self, mut modules: Nodes) -> impl Iterator<Item = usize> + use<'a> {
        let (tree, mut pending) = (self.tree, Vec::from_iter(modules.clone()));
        while let Some(module) = pending.pop() {
            let globs = tree.children(module).filter(|(_, node)| node.is_glob()).map(|(glob, _)| glob);
            pending.extend(self.modules(globs).into_iter().filter(|&source| modules.insert(source)));
        }
        modules.into_iter().flat_map(move |module| tree.nodes[module].children.iter().copied())
    }

    pub fn path(&self, module: usize, path: &[Ident]) -> Nodes {
        path.iter().fold([module].into(), |items, segment| self.items(self.bindings(self.modules(items), segment)))
    }
}
