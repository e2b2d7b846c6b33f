//! The names that a piece of code may refer to, found without knowing its types or expanding its macros.

use crate::imports::Import;
use crate::tokens::{
    ends_with_pair, ident, is_punct, is_word, list, names_in_format, opens_unknown_macro, starts_with_pair,
    string_value,
};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

#[derive(Default)]
pub struct Mentions {
    pub paths: Vec<Vec<Ident>>,
    /// If one of these paths is a module's, anything in that module may be used.
    pub open_paths: Vec<Vec<Ident>>,
    /// What may be methods or associated constants, apart from those in paths.
    pub members: Vec<String>,
    /// What may be macros.
    pub macros: Vec<String>,
}

impl Mentions {
    pub fn new(tokens: &TokenStream) -> Self {
        let mut mentions = Self::default();
        mentions.scan(&list(tokens.clone()), false);
        mentions
    }

    fn scan(&mut self, tokens: &[TokenTree], in_macro: bool) {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let (before, after) = (&tokens[..at], &tokens[at + 1..]);
            let is_after_dot =
                before.last().is_some_and(|last| is_punct(last, '.')) && !ends_with_pair(before, ['.', '.']);
            at += 1;
            match token {
                TokenTree::Group(group) => {
                    self.members.extend(defined_members(&list(group.stream())));
                    self.scan(&list(group.stream()), in_macro || opens_unknown_macro(before));
                }
                TokenTree::Literal(_) => {
                    let text = string_value(token).unwrap_or_default();
                    self.paths
                        .extend(names_in_format(&text).into_iter().map(|name| vec![ident(&text[name], token.span())]));
                }
                TokenTree::Ident(name) if is_after_dot => self.members.push(name.to_string()),
                TokenTree::Ident(name) if name == "use" => self.local_use(after),
                TokenTree::Ident(first) => at += self.path(before, first, after, in_macro),
                TokenTree::Punct(_) => {}
            }
        }
    }

    /// Returns the number of tokens that it took after the first.
    fn path(&mut self, before: &[TokenTree], first: &Ident, after: &[TokenTree], in_macro: bool) -> usize {
        let segments = after.chunks(3).map_while(|step| match step {
            [_, _, TokenTree::Ident(segment)] if starts_with_pair(step, [':', ':']) => Some(segment),
            _ => None,
        });
        let path = Vec::from_iter([first].into_iter().chain(segments).cloned());
        let taken = 3 * (path.len() - 1);
        if in_macro || ends_with_pair(before, [':', ':']) {
            self.members.push(first.to_string());
        }
        if in_macro || after.get(taken).is_some_and(|next| is_punct(next, '!')) {
            self.macros.extend(path.last().map(Ident::to_string));
        }
        let is_keyword = taken == 0 && ["self", "super", "crate"].iter().any(|keyword| first == keyword);
        let is_open = starts_with_pair(&after[taken..], [':', ':']) || in_macro && !is_keyword;
        if is_open { &mut self.open_paths } else { &mut self.paths }.push(path);
        taken
    }

    /// A `use` within a function.
    fn local_use(&mut self, after: &[TokenTree]) {
        let tree = after.iter().skip_while(|token| is_punct(token, ':')).take_while(|token| !is_punct(token, ';'));
        if let Ok(tree) = syn::parse2(tree.cloned().collect()) {
            self.open_paths.extend(Import::split(&quote!(), &tree).into_iter().map(|import| import.path));
        }
    }
}

/// An impl within a function needs its trait to keep what it defines.
fn defined_members(tokens: &[TokenTree]) -> impl Iterator<Item = String> {
    tokens
        .windows(2)
        .filter(|pair| is_word(&pair[0], "fn") || is_word(&pair[0], "const"))
        .map(|pair| pair[1].to_string())
}
