//! Checks that a compiled function is still vector code.
//!
//! A small edit can turn a vector kernel back into scalar code, and no test notices. [`check`]
//! disassembles the function, from an x86-64 executable, library or object file or from a wasm
//! module, and lists the instructions at fault.

mod list;
mod native;
mod symbols;
mod verdict;
mod wasm;
mod x86;

pub use list::{Kernel, read_list};
pub use verdict::{Fault, Rules, Verdict};

/// Why a function could not be read. The guard never passes such a function.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("it is not an x86-64 executable, library or object file, nor a wasm module ({0})")]
    NotABinary(String),
    #[error("its code is for {0}, but the guard reads only x86-64 and wasm")]
    Architecture(String),
    #[error(
        "it has no function names, as it was stripped or awaits link-time optimisation; check it linked and unstripped"
    )]
    Stripped,
    #[error("the function {name:?} is missing: it is misspelled, unused or inlined away{}", hint(.similar))]
    Missing { name: String, similar: Vec<String> },
    #[error("the name {name:?} is ambiguous; give one of these:\n  {}", .candidates.join("\n  "))]
    Ambiguous { name: String, candidates: Vec<String> },
    #[error("the function cannot be read at {offset:#x}: {cause}")]
    Unreadable { offset: u64, cause: String },
    #[error("{0}")]
    List(String),
}

fn hint(similar: &[String]) -> String {
    if similar.is_empty() {
        return ". Mark it `#[inline(never)]` or `__attribute__((noinline, used))`".to_owned();
    }
    format!(". These names are like it:\n  {}", similar.join("\n  "))
}

/// Judges the function of this name in the bytes of a binary.
///
/// A Rust name is given demangled, whole or from any `::` on.
pub fn check(binary: &[u8], function: &str, rules: Rules) -> Result<Verdict, Error> {
    let (name, steps) =
        if binary.starts_with(b"\0asm") { wasm::read(binary, function)? } else { native::read(binary, function)? };
    Ok(verdict::judge(name, &steps, rules))
}
