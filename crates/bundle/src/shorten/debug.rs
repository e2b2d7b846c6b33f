//! `#[derive(Debug)]` turns names into text, so they must stay. Most types can do without it.

use crate::Error;
use crate::print::Printed;
use crate::rustc::Compiler;
use crate::tokens::{arguments, is_word, list, regroup};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use std::collections::BTreeSet;

/// Drops every one, and puts back those of the types that the compiler then names.
pub fn drop_unused_derives(program: TokenStream, compiler: &Compiler) -> Result<TokenStream, Error> {
    let mut needed = BTreeSet::new();
    loop {
        let trial = keep_only(program.clone(), &needed);
        let (errors, known) = (compiler.check(&Printed::new(trial.clone()).text)?, needed.len());
        needed.extend(errors.iter().flat_map(|error| error.quoted()).map(str::to_owned));
        if needed.len() == known {
            return Ok(if errors.is_empty() { trial } else { program });
        }
    }
}

fn keep_only(tokens: TokenStream, types: &BTreeSet<String>) -> TokenStream {
    let tokens = list(tokens);
    let is_unneeded = |item: &[TokenTree]| {
        let name = item.iter().skip_while(|token| !is_word(token, "struct") && !is_word(token, "enum")).nth(1);
        matches!(name, Some(TokenTree::Ident(name)) if !types.contains(&name.to_string()))
    };
    let kept = tokens.iter().enumerate().map(|(at, token)| {
        let TokenTree::Group(group) = token else { return token.clone() };
        match &list(group.stream())[..] {
            [derive, TokenTree::Group(traits)] if is_word(derive, "derive") && is_unneeded(&tokens[at..]) => {
                let others =
                    arguments(traits).into_iter().filter(|path| !path.iter().any(|name| is_word(name, "Debug")));
                let others = others.map(TokenStream::from_iter);
                regroup(group, quote!(#derive(#(#others),*)))
            }
            _ => regroup(group, keep_only(group.stream(), types)),
        }
    });
    kept.collect()
}
