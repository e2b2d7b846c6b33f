//! The names that a program defines, less those whose change could alter what it does and still compile.

use super::walk::{Doubt, Name, Role, Use};
use crate::tokens::{for_each_leaf, is_punct, is_word, list, opens_macro, string_value, words};
use proc_macro2::{Delimiter, Ident, TokenTree};
use quote::ToTokens;
use std::collections::BTreeSet;
use syn::visit_mut::{self, VisitMut};

/// The compiler looks for these, has them in every scope, or reads them as keywords in some places.
const RESERVED: &str = "main None drop size_of union raw safe";

type Words = BTreeSet<String>;

pub struct Names {
    pub replaceable: BTreeSet<Name>,
    /// Only ever variables, so each function may spell them in its own way.
    locals: Words,
}

impl Names {
    /// Also settles the roles that a macro leaves in doubt.
    pub fn new(mut file: syn::File, uses: &mut [Use]) -> Self {
        let mut survey = Survey { kept: words(RESERVED).map(str::to_owned).collect(), ..Survey::default() };
        // `r#name` and `name` are one name.
        let raw = uses.iter().filter_map(|used| used.name.text.strip_prefix("r#"));
        survey.kept.extend(raw.flat_map(|name| [name.to_owned(), format!("r#{name}")]));
        let program = file.to_token_stream();
        for_each_leaf(program.clone(), &mut |token| {
            survey.shows_debug |=
                is_word(&token, "dbg") || string_value(&token).is_some_and(|text| text.contains("?}"));
            survey.shows_tokens |= is_word(&token, "stringify");
            survey.shows_types |= is_word(&token, "type_name") || is_word(&token, "type_name_of_val");
        });
        survey.read_tokens(&list(program));
        survey.visit_file_mut(&mut file);
        let mut names = survey.into_names();
        names.tie(uses);
        names
            .replaceable
            .extend(uses.iter().filter(|used| used.name.role == Role::Metavariable).map(|used| used.name.clone()));
        for Use { name, doubt, .. } in &*uses {
            // A variable that may be formatted is spared only in that function.
            if *doubt == Some(Doubt::Format) && !names.is_local(name) {
                names.replaceable.remove(name);
            }
        }
        names
    }

    /// A name in a macro's input may be a field or a method, if there is one so named. Then they share a spelling.
    fn tie(&self, uses: &mut [Use]) {
        let is_member = |used: &Use| matches!(used.name.role, Role::Method | Role::Field);
        let members = Words::from_iter(uses.iter().filter(|used| is_member(used)).map(|used| used.name.text.clone()));
        let doubted = uses.iter().filter(|used| used.doubt == Some(Doubt::Role) && members.contains(&used.name.text));
        let places = BTreeSet::from_iter(doubted.map(|used| (used.name.text.clone(), used.item)));
        let tied = Words::from_iter(places.iter().map(|(text, _)| text.clone()));
        for used in uses.iter_mut().filter(|used| tied.contains(&used.name.text)) {
            let is_elsewhere = self.is_local(&used.name) && !places.contains(&(used.name.text.clone(), used.item));
            if is_member(used) || used.name.role == Role::Other && !is_elsewhere {
                used.name.role = Role::Any;
            }
        }
    }

    pub fn is_local(&self, name: &Name) -> bool {
        name.role == Role::Other && self.locals.contains(&name.text) && self.replaceable.contains(name)
    }
}

#[derive(Default)]
struct Survey {
    variables: Words,
    functions_and_constants: Words,
    fields: Words,
    types_and_modules: Words,
    variants: Words,
    methods: Words,
    /// Each trait's name and methods.
    traits: Vec<(String, Words)>,
    /// The trait of each impl, and the last name in its type.
    impls: Vec<(String, Option<String>)>,
    /// In a macro's definition, or in a call that makes items.
    in_macros: Words,
    kept: Words,
    /// In a type that derives `Debug`.
    shown: Words,
    has_globs: bool,
    shows_debug: bool,
    shows_tokens: bool,
    shows_types: bool,
}

fn add(words: &mut Words, name: &Ident) {
    words.insert(name.to_string());
}

fn add_all(words: &mut Words, tokens: impl IntoIterator<Item = TokenTree>) {
    for_each_leaf(tokens.into_iter().collect(), &mut |token| _ = words.insert(token.to_string()));
}

impl Survey {
    fn into_names(self) -> Names {
        let mut risky = Words::new();
        // On a type of `std`, a call of its own method could pass to a trait's method of the same name.
        for (name, its_methods) in &self.traits {
            let is_foreign =
                |subject: &Option<String>| subject.as_ref().is_none_or(|name| !self.types_and_modules.contains(name));
            if self.in_macros.contains(name) || self.impls.iter().any(|(of, subject)| of == name && is_foreign(subject))
            {
                risky.extend(its_methods.iter().cloned());
            }
        }
        let methods = &self.methods - &risky;
        let mut shared = self.functions_and_constants;
        shared.extend(self.types_and_modules.into_iter().filter(|_| !self.shows_types));
        // A glob may bring in a variant of `std`'s, which a new spelling would turn into a variable.
        shared.extend(self.variants.into_iter().filter(|_| !self.has_globs));
        let with_role =
            |words: &Words, role| Vec::from_iter((words - &self.kept).into_iter().map(|text| Name { role, text }));
        let others = &(&shared - &self.shown) | &(&self.variables - &shared);
        let fields = &self.fields - &self.shown;
        let any = &(&(&(&others | &methods) | &fields) - &risky) - &self.shown;
        let replaceable = [(&methods, Role::Method), (&fields, Role::Field), (&others, Role::Other), (&any, Role::Any)]
            .map(|(words, role)| with_role(words, role));
        Names {
            replaceable: replaceable.into_iter().flatten().collect(),
            locals: &(&self.variables - &shared) - &self.in_macros,
        }
    }

    /// Keeps the names in attributes and conditions, and those that the program may turn into text.
    fn read_tokens(&mut self, tokens: &[TokenTree]) {
        for (at, token) in tokens.iter().enumerate() {
            let before = &tokens[..at];
            let TokenTree::Group(group) = token else { continue };
            let is_attribute = match before {
                [.., first, bang] if is_punct(bang, '!') => is_punct(first, '#') || is_word(first, "cfg"),
                _ => before.last().is_some_and(|last| is_punct(last, '#')),
            };
            if is_attribute && self.shows_debug && words(&group.to_string()).any(|word| word == "Debug") {
                let is_body =
                    |token: &TokenTree| matches!(token, TokenTree::Group(body) if body.delimiter() == Delimiter::Brace);
                let mut items = tokens[at..].split_inclusive(|token| is_body(token) || is_punct(token, ';'));
                add_all(&mut self.shown, items.next().unwrap_or_default().to_vec());
            } else if is_attribute || self.shows_tokens && opens_macro(before) {
                add_all(&mut self.kept, group.stream());
            } else {
                self.read_tokens(&list(group.stream()));
            }
        }
    }
}

impl VisitMut for Survey {
    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        use syn::Item::{Const, Enum, Fn, ForeignMod, Impl, Macro, Mod, Static, Struct, Trait, Type};
        match &*item {
            // The linker knows these by their names.
            Fn(item) if item.sig.abi.is_some() => add(&mut self.kept, &item.sig.ident),
            ForeignMod(item) => add_all(&mut self.kept, item.to_token_stream()),
            Fn(item) => add(&mut self.functions_and_constants, &item.sig.ident),
            Const(item) if item.ident != "_" => add(&mut self.functions_and_constants, &item.ident),
            Static(item) => add(&mut self.functions_and_constants, &item.ident),
            Type(item) => add(&mut self.functions_and_constants, &item.ident),
            Struct(item) => add(&mut self.types_and_modules, &item.ident),
            Mod(item) => add(&mut self.types_and_modules, &item.ident),
            Enum(item) => {
                add(&mut self.types_and_modules, &item.ident);
                self.variants.extend(item.variants.iter().map(|variant| variant.ident.to_string()));
            }
            Trait(item) => {
                let methods = item.items.iter().filter_map(|member| match member {
                    syn::TraitItem::Fn(method) => Some(method.sig.ident.to_string()),
                    _ => None,
                });
                add(&mut self.types_and_modules, &item.ident);
                self.methods.extend(methods.clone());
                self.traits.push((item.ident.to_string(), methods.collect()));
            }
            Impl(item) => {
                let last = |path: &syn::Path| path.segments.last().map(|segment| segment.ident.to_string());
                let subject = if let syn::Type::Path(subject) = &*item.self_ty { last(&subject.path) } else { None };
                self.impls.extend(item.trait_.as_ref().and_then(|(path, _)| Some((last(path)?, subject))));
                for member in item.items.iter().filter(|_| item.trait_.is_none()) {
                    match member {
                        syn::ImplItem::Fn(method) => add(&mut self.methods, &method.sig.ident),
                        syn::ImplItem::Const(constant) => add(&mut self.functions_and_constants, &constant.ident),
                        _ => {}
                    }
                }
            }
            Macro(item) => {
                self.kept.extend(item.ident.as_ref().map(Ident::to_string));
                let mut is_metavariable = false;
                for_each_leaf(item.to_token_stream(), &mut |token| {
                    if !std::mem::replace(&mut is_metavariable, is_punct(&token, '$')) {
                        self.in_macros.insert(token.to_string());
                    }
                });
            }
            _ => {}
        }
        visit_mut::visit_item_mut(self, item);
    }

    fn visit_use_tree_mut(&mut self, tree: &mut syn::UseTree) {
        self.has_globs |= matches!(tree, syn::UseTree::Glob(_));
        if let syn::UseTree::Rename(syn::UseRename { rename, .. }) = tree {
            self.functions_and_constants.extend((rename != "_").then(|| rename.to_string()));
        }
        visit_mut::visit_use_tree_mut(self, tree);
    }

    fn visit_field_mut(&mut self, field: &mut syn::Field) {
        self.fields.extend(field.ident.as_ref().map(Ident::to_string));
    }

    /// A capitalised pattern is a constant or a variant.
    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        let name = pattern.ident.to_string();
        self.variables.extend((!name.starts_with(char::is_uppercase)).then_some(name));
        visit_mut::visit_pat_ident_mut(self, pattern);
    }
}
