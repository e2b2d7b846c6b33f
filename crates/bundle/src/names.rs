//! The names that a program defines, less those whose change could alter what it does without an error.

use crate::tokens::{for_each_leaf, is_punct, is_word, list, opens_macro, placeholders, string_value, words};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use syn::visit_mut::{self, VisitMut};

/// The compiler looks for these, or reads them as keywords in some places.
const RESERVED: [&str; 17] = [
    "main",
    "union",
    "raw",
    "safe",
    "macro_rules",
    "block",
    "expr",
    "ident",
    "item",
    "lifetime",
    "literal",
    "meta",
    "pat",
    "path",
    "stmt",
    "ty",
    "vis",
];

/// How often each name occurs.
pub fn counts(program: &TokenStream) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for_each_leaf(program.clone(), &mut |token| {
        if let TokenTree::Ident(name) = token {
            *counts.entry(name.to_string()).or_default() += 1;
        }
    });
    counts
}

pub fn replaceable(program: &TokenStream) -> BTreeSet<String> {
    let mut names = Names { kept: RESERVED.map(str::to_owned).into(), ..Names::default() };
    for_each_leaf(program.clone(), &mut |token| {
        let text = string_value(&token).unwrap_or_default();
        names.kept.extend(placeholders(&text).flat_map(words).map(str::to_owned));
        names.shows_debug |=
            is_word(&token, "dbg") || placeholders(&text).any(|placeholder| placeholder.ends_with('?'));
        names.shows_tokens |= is_word(&token, "stringify");
        names.shows_types |= is_word(&token, "type_name") || is_word(&token, "type_name_of_val");
        // `r#name` and `name` are one name.
        names.kept.extend(
            token.to_string().strip_prefix("r#").into_iter().flat_map(|name| [name.to_owned(), format!("r#{name}")]),
        );
    });
    names.keep_shown(&list(program.clone()));
    if let Ok(mut file) = syn::parse2(program.clone()) {
        names.visit_file_mut(&mut file);
    }
    &names.defined - &names.kept
}

#[derive(Default)]
struct Names {
    defined: BTreeSet<String>,
    kept: BTreeSet<String>,
    shows_debug: bool,
    shows_tokens: bool,
    shows_types: bool,
}

impl Names {
    fn define(&mut self, name: &Ident) {
        self.defined.insert(name.to_string());
    }

    fn keep(&mut self, name: &Ident) {
        self.kept.insert(name.to_string());
    }

    fn keep_all(&mut self, tokens: &[TokenTree]) {
        for_each_leaf(tokens.iter().cloned().collect(), &mut |token| _ = self.kept.insert(token.to_string()));
    }

    /// Keeps the names in attributes and conditions, and those that the program may turn into text.
    fn keep_shown(&mut self, tokens: &[TokenTree]) {
        for (at, token) in tokens.iter().enumerate() {
            let TokenTree::Group(group) = token else { continue };
            let is_attribute = match &tokens[..at] {
                [.., first, bang] if is_punct(bang, '!') => is_punct(first, '#') || is_word(first, "cfg"),
                before => before.last().is_some_and(|last| is_punct(last, '#')),
            };
            if is_attribute && self.shows_debug && words(&group.to_string()).any(|word| word == "Debug") {
                let is_body =
                    |token: &TokenTree| matches!(token, TokenTree::Group(body) if body.delimiter() == Delimiter::Brace);
                let mut items = tokens[at..].split_inclusive(|token| is_body(token) || is_punct(token, ';'));
                self.keep_all(items.next().unwrap_or_default());
            } else if is_attribute || self.shows_tokens && opens_macro(&tokens[..at]) {
                self.keep_all(&tokens[at..=at]);
            } else {
                self.keep_shown(&list(group.stream()));
            }
        }
    }
}

impl VisitMut for Names {
    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        use syn::Item::{Const, Enum, Fn, Impl, Mod, Static, Struct, Trait, Type};
        match item {
            Const(syn::ItemConst { ident, .. })
            | Static(syn::ItemStatic { ident, .. })
            | Type(syn::ItemType { ident, .. }) => self.define(ident),
            Struct(syn::ItemStruct { ident, .. })
            | Enum(syn::ItemEnum { ident, .. })
            | Trait(syn::ItemTrait { ident, .. })
            | Mod(syn::ItemMod { ident, .. })
                if !self.shows_types =>
            {
                self.define(ident)
            }
            // The linker knows it by its name.
            Fn(function) if function.sig.abi.is_some() => self.keep(&function.sig.ident),
            // A call of a method of `std` could pass to a trait's method of the same name.
            Impl(block) if block.trait_.is_some() => {
                for member in &block.items {
                    if let syn::ImplItem::Fn(method) = member {
                        self.keep(&method.sig.ident);
                    }
                }
            }
            _ => {}
        }
        visit_mut::visit_item_mut(self, item);
    }

    fn visit_trait_item_fn_mut(&mut self, method: &mut syn::TraitItemFn) {
        self.keep(&method.sig.ident);
        visit_mut::visit_trait_item_fn_mut(self, method);
    }

    fn visit_item_foreign_mod_mut(&mut self, block: &mut syn::ItemForeignMod) {
        self.keep_all(&list(quote::quote!(#block)));
    }

    fn visit_signature_mut(&mut self, signature: &mut syn::Signature) {
        self.define(&signature.ident);
        visit_mut::visit_signature_mut(self, signature);
    }

    fn visit_field_mut(&mut self, field: &mut syn::Field) {
        field.ident.iter().for_each(|name| self.define(name));
    }

    /// A capitalised pattern may be a variant of `std`'s, which a new name would turn into a variable.
    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        if !pattern.ident.to_string().starts_with(char::is_uppercase) {
            self.define(&pattern.ident);
        }
        visit_mut::visit_pat_ident_mut(self, pattern);
    }
}
