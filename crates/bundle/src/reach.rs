//! Finds the code that `main` can reach. When in doubt, code is live.
//!
//! Paths are resolved, but types are not known. So a method is live if its type is, and live code has its name.

use crate::mentions::Mentions;
use crate::resolve::{Nodes, Resolver};
use crate::tree::{Kind, Node, ROOT, Tree};
use proc_macro2::{Ident, Span, TokenStream};
use std::collections::HashSet;

/// The impls and members in `withheld` are left out, with all that only they use.
pub fn live_nodes(tree: &Tree, withheld: &Nodes) -> Vec<bool> {
    let mut search = Search {
        tree,
        resolver: Resolver::new(tree),
        live: vec![false; tree.nodes.len()],
        pending: Vec::new(),
        members: HashSet::new(),
        scanned: HashSet::new(),
        modules_with_code: HashSet::new(),
    };
    let needs = Vec::from_iter((0..tree.nodes.len()).map(|node| search.needs(node)));
    search.follow(ROOT, &[Ident::new("main", Span::call_site())]);
    search.mark(ROOT);
    while !search.pending.is_empty() {
        while let Some((node, module)) = search.pending.pop() {
            search.scan(node, module);
        }
        for node in 0..tree.nodes.len() {
            if !search.live[node] && !withheld.contains(&node) && search.is_implied(node, &needs, withheld) {
                search.mark(node);
            }
        }
    }
    search.live
}

struct Search<'a> {
    tree: &'a Tree,
    resolver: Resolver<'a>,
    live: Vec<bool>,
    /// Nodes to scan, each with the module that gives its names their meaning. For a macro, that is the caller's.
    pending: Vec<(usize, usize)>,
    scanned: HashSet<(usize, usize)>,
    members: HashSet<String>,
    modules_with_code: HashSet<usize>,
}

/// What the header of an impl names.
#[derive(Default)]
struct Needs {
    /// The impl is of use only if one item of each set is live.
    items: Vec<Nodes>,
    /// A trait of `std` calls its methods where they cannot be seen.
    all_members: bool,
}

impl Search<'_> {
    fn needs(&self, node: usize) -> Needs {
        let Node { kind: Kind::Impl { subject, of_trait }, parent, .. } = &self.tree.nodes[node] else {
            return Needs::default();
        };
        let named = |tokens: &TokenStream| {
            let Mentions { paths, open_paths, .. } = Mentions::new(tokens);
            let mut items =
                Vec::from_iter(paths.iter().chain(&open_paths).map(|path| self.resolver.path(*parent, path)));
            items.retain(|items| {
                !items.is_empty()
                    && items.iter().all(|&item| matches!(self.tree.nodes[item].kind, Kind::Type | Kind::Trait))
            });
            items
        };
        let is_ours = |of_trait: &TokenStream| {
            let paths = Mentions::new(of_trait).paths;
            paths.first().is_some_and(|path| self.resolver.path(*parent, path).iter().any(|&item| self.is_trait(item)))
        };
        Needs {
            items: of_trait.iter().chain([subject]).flat_map(named).collect(),
            all_members: of_trait.as_ref().is_some_and(|of_trait| !is_ours(of_trait)),
        }
    }

    fn is_trait(&self, node: usize) -> bool {
        matches!(self.tree.nodes[node].kind, Kind::Trait)
    }

    /// A module of bitply's that nothing names has no effect. One of a user's may hold an allocator, or a `Drop` by a macro.
    fn is_in_bitply(&self, index: usize) -> bool {
        let Node { name, parent, .. } = &self.tree.nodes[index];
        if *parent == ROOT {
            name.as_ref().is_some_and(|name| name.trim_start_matches('_').starts_with("bitply_"))
        } else {
            self.is_in_bitply(*parent)
        }
    }

    /// Whether a node is live though nothing has its path.
    fn is_implied(&self, index: usize, needs: &[Needs], withheld: &Nodes) -> bool {
        let Node { kind, parent, .. } = &self.tree.nodes[index];
        let is_named =
            |member: usize| self.tree.nodes[member].name.as_ref().is_none_or(|name| self.members.contains(name));
        match kind {
            // An empty inherent impl would still keep the traits of its bounds.
            Kind::Impl { of_trait, .. } => {
                let mut members = self.tree.children(index).map(|(member, _)| member);
                needs[index].items.iter().all(|items| items.iter().any(|&item| self.live[item]))
                    && (of_trait.is_some() || members.any(|member| !withheld.contains(&member) && is_named(member)))
            }
            Kind::Member => self.live[*parent] && (needs[*parent].all_members || is_named(index)),
            // A module of nothing but macro calls is there for the impls that they make.
            Kind::Module => {
                let has = |wanted: fn(&Kind) -> bool| self.tree.children(index).any(|(_, child)| wanted(&child.kind));
                self.live[*parent]
                    && has(|kind| matches!(kind, Kind::Opaque))
                    && !has(|kind| matches!(kind, Kind::Type | Kind::Trait | Kind::Definition))
            }
            Kind::Opaque => self.live[*parent] || !self.is_in_bitply(index),
            _ => self.live[*parent] && self.tree.nodes[index].is_glob(),
        }
    }

    fn mark(&mut self, node: usize) {
        if !std::mem::replace(&mut self.live[node], true) {
            self.mark(self.tree.nodes[node].parent);
            self.pending.push((node, self.tree.module_of(node)));
        }
    }

    fn scan(&mut self, index: usize, module: usize) {
        let node = &self.tree.nodes[index];
        if matches!(node.kind, Kind::Module) || !self.scanned.insert((index, module)) {
            return;
        }
        if let Kind::Import(import) = &node.kind {
            self.follow(module, &import.path);
            return import.path.last().into_iter().for_each(|name| self.call_macro(module, &name.to_string()));
        }
        if self.modules_with_code.insert(module) {
            self.mark_traits_in_scope(module);
        }
        let Mentions { paths, open_paths, members, macros } = Mentions::new(&node.tokens);
        self.members.extend(members);
        macros.iter().for_each(|name| self.call_macro(module, name));
        paths.iter().for_each(|path| _ = self.follow(module, path));
        for path in open_paths {
            let modules = self.follow(module, &path);
            self.resolver.in_scope(modules).for_each(|node| self.mark(node));
        }
    }

    /// Marks every step of a path. Returns the modules that it ends at.
    fn follow(&mut self, module: usize, path: &[Ident]) -> Nodes {
        let mut modules = Nodes::from([module]);
        for (step, segment) in path.iter().enumerate() {
            let bindings = self.resolver.bindings(modules, segment);
            if step > 0 && bindings.is_empty() {
                self.members.insert(segment.to_string());
            }
            bindings.iter().for_each(|&binding| self.mark(binding));
            let items = self.resolver.items(bindings);
            let macros = items.iter().filter(|&&item| matches!(self.tree.nodes[item].kind, Kind::Macro));
            self.pending.extend(macros.map(|&item| (item, module)));
            modules = self.resolver.modules(items);
        }
        modules
    }

    /// Macros have scopes of their own, so all of this name are taken.
    fn call_macro(&mut self, module: usize, name: &str) {
        for (index, node) in self.tree.nodes.iter().enumerate() {
            if matches!(node.kind, Kind::Macro) && node.name.as_deref() == Some(name) {
                self.mark(index);
                self.pending.push((index, module));
            }
        }
    }

    /// A method call uses a trait without naming it. Any capitalised import from `std` may be one.
    fn mark_traits_in_scope(&mut self, module: usize) {
        for binding in self.resolver.in_scope([module].into()) {
            let items = self.resolver.items([binding]);
            let last =
                if let Kind::Import(import) = &self.tree.nodes[binding].kind { import.path.last() } else { None };
            let is_capitalised = last.is_some_and(|name| name.to_string().starts_with(char::is_uppercase));
            if items.iter().any(|&item| self.is_trait(item)) || items.is_empty() && is_capitalised {
                self.mark(binding);
            }
        }
    }
}
