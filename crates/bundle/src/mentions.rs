//! The names that a piece of code may refer to, found without knowing its types or expanding its macros.

use crate::imports::Import;
use crate::tokens::{
    ends_with_pair, is_punct, is_word, list, opens_macro, placeholders, starts_with_pair, string_value, words,
};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

#[derive(Default)]
pub struct Mentions {
    pub paths: Vec<Vec<Ident>>,
    /// If one of these paths is a module's, anything in that module may be used.
    pub open_paths: Vec<Vec<Ident>>,
    /// What may be methods or associated constants.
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
            let (before, rest) = tokens.split_at(at);
            let follows = |mark| before.last().is_some_and(|last| is_punct(last, mark));
            at += 1;
            match token {
                TokenTree::Group(group) => self.scan(&list(group.stream()), in_macro || opens_macro(before)),
                TokenTree::Literal(_) if in_macro => self.format_string(&string_value(token).unwrap_or_default()),
                TokenTree::Ident(name) if follows('.') && !ends_with_pair(before, ['.', '.']) => {
                    self.members.push(name.to_string());
                }
                TokenTree::Ident(name) if name == "use" => self.local_use(rest),
                TokenTree::Ident(first) => {
                    let mut path = vec![first.clone()];
                    while let (true, Some(TokenTree::Ident(next))) =
                        (starts_with_pair(&tokens[at..], [':', ':']), tokens.get(at + 2))
                    {
                        path.push(next.clone());
                        at += 3;
                    }
                    let may_be_member = in_macro
                        || ends_with_pair(before, [':', ':'])
                        || before.last().is_some_and(|last| is_word(last, "fn") || is_word(last, "const"));
                    self.members.extend(path.iter().skip(usize::from(!may_be_member)).map(Ident::to_string));
                    if in_macro || tokens.get(at).is_some_and(|next| is_punct(next, '!')) {
                        self.macros.extend(path.last().map(Ident::to_string));
                    }
                    let is_keyword =
                        path.len() == 1 && ["self", "super", "crate"].iter().any(|keyword| first == keyword);
                    let is_open = starts_with_pair(&tokens[at..], [':', ':']) || in_macro && !is_keyword;
                    if is_open { &mut self.open_paths } else { &mut self.paths }.push(path);
                }
                _ => {}
            }
        }
    }

    fn format_string(&mut self, text: &str) {
        let names = placeholders(text).flat_map(words).filter_map(|word| syn::parse_str(word).ok());
        self.paths.extend(names.map(|name| vec![name]));
    }

    /// A `use` within a function.
    fn local_use(&mut self, tokens: &[TokenTree]) {
        let tree =
            tokens[1..].iter().skip_while(|token| is_punct(token, ':')).take_while(|token| !is_punct(token, ';'));
        if let Ok(tree) = syn::parse2(tree.cloned().collect()) {
            self.open_paths.extend(Import::split(&quote!(), &tree).into_iter().map(|import| import.path));
        }
    }
}
