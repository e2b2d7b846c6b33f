//! Makes a file's tokens mean in a bundle what they meant in their crate. Working on tokens reaches into macros too.

use crate::cfg::Condition;
use crate::crates::Crate;
use crate::embed::{Embedder, failure};
use crate::sources::{File, Sources};
use crate::tokens::{
    arguments, ends_with_pair, ident, is_name, is_punct, is_word, list, opens_macro, regroup, starts_with_pair,
};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::parse::{ParseStream, Parser};

/// Attributes that speak only to readers, tools and other crates.
const NEEDLESS: [&str; 11] = [
    "doc",
    "must_use",
    "non_exhaustive",
    "deprecated",
    "warn",
    "deny",
    "forbid",
    "no_std",
    "rustfmt",
    "clippy",
    "diagnostic",
];
const MOST_INCLUDES: usize = 32;

pub struct Rewriter<'a> {
    owner: &'a Crate,
    sources: &'a mut Sources,
    includes: usize,
}

impl<'a> Rewriter<'a> {
    pub fn new(owner: &'a Crate, sources: &'a mut Sources) -> Self {
        Self { owner, sources, includes: 0 }
    }

    /// A macro may match on its input's attributes and commas, so within one they stay.
    pub fn rewrite(&mut self, stream: TokenStream, in_macro: bool) -> syn::Result<Vec<TokenTree>> {
        let (tokens, mut output) = (list(stream), Vec::new());
        let mut rest = &tokens[..];
        while let Some(token) = rest.first() {
            rest = match rest {
                _ if split_attribute(rest).is_some() => self.attributes(rest, in_macro, &mut output)?,
                [dollar, name, after @ ..] if is_punct(dollar, '$') && is_word(name, "crate") => {
                    output.extend(self.root(name));
                    after
                }
                [TokenTree::Ident(name), bang, TokenTree::Group(input), after @ ..]
                    if is_punct(bang, '!') && is_built_in(name, &output) =>
                {
                    self.built_in(name, input, after, &mut output)?
                }
                [_, _, TokenTree::Ident(name), after @ ..]
                    if starts_with_pair(rest, [':', ':'])
                        && self.owner.libraries.contains_key(&name.to_string())
                        && !ends_in_path(&output) =>
                {
                    let module = ident(&self.owner.libraries[&name.to_string()], name.span());
                    output.extend(quote!(crate::#module));
                    after
                }
                _ => {
                    self.single(token, in_macro, &mut output)?;
                    &rest[1..]
                }
            };
        }
        Ok(output)
    }

    fn single(&mut self, token: &TokenTree, in_macro: bool, output: &mut Vec<TokenTree>) -> syn::Result<()> {
        let follows = |word| output.last().is_some_and(|last| is_word(last, word));
        match token {
            TokenTree::Group(group) if follows("pub") && group.stream().to_string() == "crate" => {
                output.push(token.clone())
            }
            TokenTree::Group(group) => {
                let in_macro = in_macro || opens_macro(output);
                let mut content = self.rewrite(group.stream(), in_macro)?;
                if !in_macro && group.delimiter() != Delimiter::Parenthesis {
                    content.pop_if(|last| is_punct(last, ','));
                }
                output.push(regroup(group, content));
            }
            _ if is_word(token, "crate") && !follows("extern") => output.extend(self.root(token)),
            _ => output.push(token.clone()),
        }
        Ok(())
    }

    fn root(&self, keyword: &TokenTree) -> TokenStream {
        let module = self.owner.module.iter().map(|module| ident(module, keyword.span()));
        quote!(#keyword #(::#module)*)
    }

    /// Takes a run of attributes, and what they are on if they turn it off. Returns the tokens that are left.
    fn attributes<'t>(
        &mut self,
        mut rest: &'t [TokenTree],
        in_macro: bool,
        output: &mut Vec<TokenTree>,
    ) -> syn::Result<&'t [TokenTree]> {
        let (start, is_inner) = (output.len(), is_punct(&rest[1], '!'));
        let mut is_off = false;
        while let Some((marks, brackets, after)) =
            split_attribute(rest).filter(|(marks, ..)| (marks.len() == 2) == is_inner)
        {
            for content in self.attribute(&list(brackets.stream()), in_macro, &mut is_off)? {
                output.extend(marks.iter().cloned().chain([regroup(brackets, content)]));
            }
            rest = after;
        }
        let length = if is_inner { Some(rest.len()) } else { is_off.then(|| length_of_element(rest)).flatten() };
        Ok(length.filter(|_| is_off && !in_macro).map_or(rest, |length| {
            output.truncate(start);
            &rest[length..]
        }))
    }

    /// What is left of one attribute.
    fn attribute(&mut self, content: &[TokenTree], in_macro: bool, is_off: &mut bool) -> syn::Result<Vec<TokenStream>> {
        let is_template = in_macro && content.iter().any(|token| is_punct(token, '$'));
        Ok(match content {
            [name, ..] if !is_template && NEEDLESS.iter().any(|needless| is_word(name, needless)) => Vec::new(),
            [name] if is_word(name, "test") || is_word(name, "bench") => {
                *is_off = true;
                vec![quote!(#name)]
            }
            [name, TokenTree::Group(input)] if is_word(name, "cfg") => match self.condition(input)? {
                Condition::Known(true) if !in_macro => Vec::new(),
                condition => {
                    *is_off |= matches!(condition, Condition::Known(false));
                    let condition = condition.into_tokens();
                    vec![quote!(#name(#condition))]
                }
            },
            [name, TokenTree::Group(input)] if is_word(name, "cfg_attr") => {
                let (mut inner, mut would_be_off) = (Vec::new(), false);
                for content in arguments(input).iter().skip(1) {
                    inner.extend(self.attribute(content, in_macro, &mut would_be_off)?);
                }
                match self.condition(input)? {
                    Condition::Known(false) => Vec::new(),
                    Condition::Known(true) => {
                        *is_off |= would_be_off;
                        inner
                    }
                    Condition::Open(condition) => vec![quote!(#name(#condition, #(#inner),*))],
                }
            }
            _ => vec![content.iter().cloned().collect()],
        })
    }

    fn condition(&self, input: &Group) -> syn::Result<Condition> {
        Condition::new(arguments(input).first().map_or(&[], Vec::as_slice), &self.owner.features)
    }

    /// Expands one of the compiler's macros. Returns the tokens that are left.
    fn built_in<'t>(
        &mut self,
        name: &Ident,
        input: &Group,
        mut after: &'t [TokenTree],
        output: &mut Vec<TokenTree>,
    ) -> syn::Result<&'t [TokenTree]> {
        // The macro's path, as in `::std::cfg!`, goes with it.
        if ends_with_pair(output, [':', ':']) {
            output.truncate(output.len() - 3);
            output.truncate(output.len() - if ends_with_pair(output, [':', ':']) { 2 } else { 0 });
        }
        let value = if name == "cfg" {
            match self.condition(input)? {
                Condition::Known(value) => quote!(#value),
                Condition::Open(condition) => quote!(#name!(#condition)),
            }
        } else if name == "include" {
            match self.include(input) {
                Err(cause) => failure(name, &cause),
                Ok(tokens) if syn::parse2::<syn::File>(tokens.clone()).is_err() => {
                    quote_spanned!(name.span()=> (#tokens))
                }
                Ok(items) => {
                    after = &after[usize::from(after.first().is_some_and(|next| is_punct(next, ';')))..];
                    items
                }
            }
        } else {
            let mut embedder = Embedder { owner: self.owner, sources: self.sources };
            embedder.value(name, input).unwrap_or_else(|| quote!(#name!#input))
        };
        output.extend(value);
        Ok(after)
    }

    fn include(&mut self, input: &Group) -> Result<TokenStream, String> {
        let path = Embedder { owner: self.owner, sources: self.sources }.path(input)?;
        let includer = self.sources.file_of(input.span()).filter(|_| self.includes < MOST_INCLUDES);
        let file =
            File { path, ..includer.ok_or(format!("files are included more than {MOST_INCLUDES} deep"))?.clone() };
        let tokens = self.sources.tokens(file).map_err(|error| error.to_string())?;
        let mut inner = Rewriter { owner: self.owner, sources: self.sources, includes: self.includes + 1 };
        Ok(inner.rewrite(tokens, false).map_err(|error| error.to_string())?.into_iter().collect())
    }
}

fn is_built_in(name: &Ident, before: &[TokenTree]) -> bool {
    let is_from_std = match before {
        [.., library, _, _] if ends_with_pair(before, [':', ':']) => {
            is_word(library, "std") || is_word(library, "core")
        }
        _ => !ends_with_pair(before, [':', ':']) && !before.last().is_some_and(|last| is_punct(last, '$')),
    };
    is_from_std
        && ["cfg", "include", "include_str", "include_bytes", "env", "option_env"].iter().any(|known| name == known)
}

/// Whether a `::` after these tokens carries a path on, and does not start one.
fn ends_in_path(tokens: &[TokenTree]) -> bool {
    let is_arrow = ends_with_pair(tokens, ['-', '>']) || ends_with_pair(tokens, ['=', '>']);
    tokens.last().is_some_and(|last| {
        is_name(last)
            || ["self", "Self", "super", "crate"].iter().any(|keyword| is_word(last, keyword))
            || is_punct(last, '>') && !is_arrow
    })
}

/// The `#` or `#!`, the brackets, and what follows them.
fn split_attribute(tokens: &[TokenTree]) -> Option<(&[TokenTree], &Group, &[TokenTree])> {
    let marks = 1 + usize::from(is_punct(tokens.get(1)?, '!'));
    let TokenTree::Group(brackets) = tokens.get(marks)? else { return None };
    let is_attribute = is_punct(&tokens[0], '#') && brackets.delimiter() == Delimiter::Bracket;
    is_attribute.then(|| (&tokens[..marks], brackets, &tokens[marks + 1..]))
}

/// The number of tokens in the item, statement, match arm, field or variant at the start.
fn length_of_element(tokens: &[TokenTree]) -> Option<usize> {
    fn comma_or_end(input: ParseStream) -> syn::Result<()> {
        if input.is_empty() { Ok(()) } else { input.parse::<syn::Token![,]>().map(drop) }
    }
    let elements: [fn(ParseStream) -> syn::Result<()>; 6] = [
        |input| input.parse::<syn::Stmt>().and_then(|_| input.parse::<Option<syn::Token![,]>>()).map(drop),
        |input| input.parse::<syn::Arm>().map(drop),
        |input| syn::Field::parse_named(input).and_then(|_| comma_or_end(input)),
        |input| input.parse::<syn::FieldValue>().and_then(|_| comma_or_end(input)),
        |input| input.parse::<syn::Variant>().and_then(|_| comma_or_end(input)),
        |input| input.parse::<syn::Expr>().and_then(|_| comma_or_end(input)),
    ];
    elements.into_iter().find_map(|element| {
        let rest = |input: ParseStream| element(input).and_then(|()| input.parse::<TokenStream>());
        Some(tokens.len() - rest.parse2(tokens.iter().cloned().collect()).ok()?.into_iter().count())
    })
}
