//! The whole program as a tree of the parts that can be dropped one by one.

use crate::imports::Import;
use crate::tokens::list;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{ImplItem, Item, TraitItem};

pub const ROOT: usize = 0;

pub struct Tree {
    pub nodes: Vec<Node>,
}

pub struct Node {
    pub kind: Kind,
    pub name: Option<String>,
    /// All of it, or what comes before the braces of one that has children.
    pub tokens: TokenStream,
    pub parent: usize,
    pub children: Vec<usize>,
}

pub enum Kind {
    Module,
    Import(Import),
    /// A struct, an enum or a union.
    Type,
    /// A function, a constant, a static or a type alias.
    Definition,
    Trait,
    /// `subject` is the type.
    Impl {
        subject: TokenStream,
        of_trait: Option<TokenStream>,
    },
    /// An item of a trait or an impl. Only functions and constants are given their names.
    Member,
    Macro,
    /// It may have effects without being named, like a macro call or a global allocator.
    Opaque,
}

impl Node {
    pub fn is_glob(&self) -> bool {
        self.name.is_none() && matches!(self.kind, Kind::Import(_))
    }
}

impl Tree {
    pub fn new() -> Self {
        let root = Node { kind: Kind::Module, name: None, tokens: quote!(), parent: ROOT, children: Vec::new() };
        Self { nodes: vec![root] }
    }

    pub fn add(&mut self, parent: usize, kind: Kind, name: Option<String>, tokens: TokenStream) -> usize {
        let node = self.nodes.len();
        self.nodes.push(Node { kind, name, tokens, parent, children: Vec::new() });
        self.nodes[parent].children.push(node);
        node
    }

    pub fn add_import(&mut self, module: usize, import: Import) {
        let name = import.name.as_ref().map(ToString::to_string);
        self.add(module, Kind::Import(import), name, quote!());
    }

    /// Adds an item that means the same in a bundle as in its crate.
    pub fn add_item(&mut self, module: usize, item: Item) {
        let (kind, name) = match &item {
            Item::Trait(item) => {
                let node = self.add(module, Kind::Trait, Some(item.ident.to_string()), before_braces(item));
                return item.items.iter().for_each(|member| self.add_member(node, trait_member_name(member), member));
            }
            Item::Impl(item) => {
                let of_trait = item.trait_.as_ref().map(|(path, _)| path.to_token_stream());
                let kind = Kind::Impl { subject: item.self_ty.to_token_stream(), of_trait };
                let node = self.add(module, kind, None, before_braces(item));
                return item.items.iter().for_each(|member| self.add_member(node, impl_member_name(member), member));
            }
            Item::Struct(item) => (Kind::Type, Some(&item.ident)),
            Item::Enum(item) => (Kind::Type, Some(&item.ident)),
            Item::Union(item) => (Kind::Type, Some(&item.ident)),
            Item::Fn(item) if item.sig.abi.is_none() => (Kind::Definition, Some(&item.sig.ident)),
            Item::Fn(item) => (Kind::Opaque, Some(&item.sig.ident)),
            Item::Static(item) if item.attrs.is_empty() => (Kind::Definition, Some(&item.ident)),
            Item::Static(item) => (Kind::Opaque, Some(&item.ident)),
            Item::Const(item) if item.ident != "_" => (Kind::Definition, Some(&item.ident)),
            Item::Type(item) => (Kind::Definition, Some(&item.ident)),
            _ => (Kind::Opaque, None),
        };
        self.add(module, kind, name.map(ToString::to_string), item.to_token_stream());
    }

    fn add_member(&mut self, parent: usize, name: Option<&Ident>, member: impl ToTokens) {
        self.add(parent, Kind::Member, name.map(ToString::to_string), member.into_token_stream());
    }

    pub fn children(&self, node: usize) -> impl Iterator<Item = (usize, &Node)> {
        self.nodes[node].children.iter().map(|&child| (child, &self.nodes[child]))
    }

    /// The module that a node is written in.
    pub fn module_of(&self, node: usize) -> usize {
        let parent = self.nodes[node].parent;
        if matches!(self.nodes[parent].kind, Kind::Module) { parent } else { self.module_of(parent) }
    }

    pub fn render(&self, live: &[bool]) -> TokenStream {
        let (attributes, items) = (&self.nodes[ROOT].tokens, self.render_children(ROOT, live));
        quote!(#![allow(warnings)] #attributes #items)
    }

    fn render_children(&self, parent: usize, live: &[bool]) -> TokenStream {
        let (mut output, mut imports) = (TokenStream::new(), Vec::new());
        for (child, Node { kind, tokens, .. }) in self.children(parent).filter(|&(child, _)| live[child]) {
            if let Kind::Import(import) = kind {
                imports.push(import);
                continue;
            }
            output.extend([Import::join(&std::mem::take(&mut imports)), tokens.clone()]);
            if matches!(kind, Kind::Module | Kind::Trait | Kind::Impl { .. }) {
                let children = self.render_children(child, live);
                output.extend(quote!({ #children }));
            }
        }
        output.extend(Import::join(&imports));
        output
    }
}

fn before_braces(item: impl ToTokens) -> TokenStream {
    let mut tokens = list(item.into_token_stream());
    tokens.pop();
    tokens.into_iter().collect()
}

fn trait_member_name(member: &TraitItem) -> Option<&Ident> {
    match member {
        TraitItem::Fn(member) => Some(&member.sig.ident),
        TraitItem::Const(member) => Some(&member.ident),
        _ => None,
    }
}

fn impl_member_name(member: &ImplItem) -> Option<&Ident> {
    match member {
        ImplItem::Fn(member) => Some(&member.sig.ident),
        ImplItem::Const(member) => Some(&member.ident),
        _ => None,
    }
}
