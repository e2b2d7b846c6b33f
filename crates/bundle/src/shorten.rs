//! Shorter names, for a program that is too long with its own.
//!
//! A name is replaced everywhere or nowhere, by one that the program does not have, so scopes are as they were. If
//! `std` has the name too, the compiler objects to its new spelling, and it is put back.

use crate::Error;
use crate::names::{counts, replaceable};
use crate::print::Printed;
use crate::rustc::Compiler;
use crate::tokens::{regroup, words};
use proc_macro2::{Ident, TokenStream, TokenTree};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// `None` if the compiler objects, and no name can be blamed.
pub fn shorten(program: &TokenStream, compiler: &Compiler) -> Result<Option<Printed>, Error> {
    let (mut names, counts) = (replaceable(program), counts(program));
    loop {
        let spellings = spell(&names, &counts);
        let printed = Printed::new(rename(program.clone(), &spellings).collect());
        let errors = compiler.check(&printed.text)?;
        if errors.is_empty() {
            return Ok(Some(printed));
        }
        let originals = BTreeMap::from_iter(spellings.iter().map(|(name, short)| (short.as_str(), name)));
        let before = names.len();
        for error in errors {
            let text = error.bytes().and_then(|bytes| printed.text.get(bytes)).unwrap_or_default();
            let suspects = Vec::from_iter(words(text).filter(|word| originals.contains_key(word)));
            let is_specific = suspects.iter().any(|short| error.quotes(short));
            for short in suspects.into_iter().filter(|short| !is_specific || error.quotes(short)) {
                names.remove(originals[short]);
            }
        }
        if names.len() == before {
            return Ok(None);
        }
    }
}

/// The commonest names get the shortest spellings.
fn spell(names: &BTreeSet<String>, counts: &BTreeMap<String, usize>) -> BTreeMap<String, String> {
    let mut names = Vec::from_iter(names);
    names.sort_by_key(|&name| Reverse(counts.get(name)));
    let is_free = |short: &String| !counts.contains_key(short) && syn::parse_str::<Ident>(short).is_ok();
    let mut free = (0..).map(nth_spelling).filter(is_free).peekable();
    names.into_iter().filter_map(|name| Some((name.clone(), free.next_if(|short| short.len() < name.len())?))).collect()
}

/// `a` to `Z`, then `aa` and so on.
fn nth_spelling(index: usize) -> String {
    let start = (index / LETTERS.len()).checked_sub(1).map(nth_spelling).unwrap_or_default();
    start + &LETTERS[index % LETTERS.len()..][..1]
}

fn rename(tokens: TokenStream, spellings: &BTreeMap<String, String>) -> impl Iterator<Item = TokenTree> {
    tokens.into_iter().map(|token| match &token {
        TokenTree::Group(group) => regroup(group, rename(group.stream(), spellings)),
        TokenTree::Ident(name) => {
            spellings.get(&name.to_string()).map_or(token.clone(), |short| Ident::new(short, name.span()).into())
        }
        _ => token,
    })
}
