//! Shorter names, for a program that is too long with its own.
//!
//! Names that can meet never get one spelling, so scopes are as they were. If `std` has a name too, the compiler
//! objects to its new spelling, and it is put back.

mod debug;
mod fields;
mod names;
mod spelling;
mod walk;

use crate::Error;
use crate::print::Printed;
use crate::rustc::Compiler;
use crate::tokens::{is_word, list, regroup};
use names::Names;
use proc_macro2::{TokenStream, TokenTree};

/// `None` if the compiler objects, and no name can be blamed.
pub fn shorten(program: TokenStream, compiler: &Compiler) -> Result<Option<Printed>, Error> {
    let program = debug::drop_unused_derives(widen_visibility(program), compiler)?;
    let Ok(file) = syn::parse2::<syn::File>(program) else { return Ok(None) };
    let program = fields::label(file.clone());
    let mut uses = walk::uses(&program);
    let mut names = Names::new(file, &mut uses);
    loop {
        let spellings = spelling::spell(&uses, &names);
        let printed = Printed::new(walk::respell(&program, &spellings));
        let errors = compiler.check(&printed.text)?;
        if errors.is_empty() {
            return Ok(Some(printed));
        }
        // Errors that do not quote a name mostly follow from those that do.
        let (mut quoted, mut nearby) = (Vec::new(), Vec::new());
        for error in errors {
            let leaves = error.bytes().map_or(0..0, |bytes| printed.leaves_at(bytes));
            let [start, end] = [leaves.start, leaves.end].map(|leaf| uses.partition_point(|used| used.leaf < leaf));
            for at in (start..end).filter(|&at| spellings[at] != uses[at].name.text) {
                if error.quotes(&spellings[at]) { &mut quoted } else { &mut nearby }.push(&uses[at].name);
            }
        }
        let suspects = if quoted.is_empty() { nearby } else { quoted };
        if suspects.is_empty() {
            return Ok(None);
        }
        names.replaceable.retain(|name| !suspects.contains(&name));
    }
}

/// `pub` for `pub(crate)` and `pub(super)`, except on imports, which cannot be more public than what they name.
fn widen_visibility(tokens: TokenStream) -> TokenStream {
    let tokens = list(tokens);
    let widened = tokens.iter().enumerate().filter_map(|(at, token)| {
        let TokenTree::Group(group) = token else { return Some(token.clone()) };
        let is_restriction = tokens[..at].last().is_some_and(|last| is_word(last, "pub"))
            && ["crate", "super"].contains(&group.stream().to_string().as_str())
            && !tokens.get(at + 1).is_some_and(|next| is_word(next, "use"));
        (!is_restriction).then(|| regroup(group, widen_visibility(group.stream())))
    });
    widened.collect()
}
