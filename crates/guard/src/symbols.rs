//! Finding the one function that a name means.

use crate::Error;
use rustc_demangle::demangle;

/// What `bitply_core::dispatch!` leaves after the instruction set's name.
const ENTRY_SUFFIX: &str = "::__fearless_simd_kernel";
const MOST_LISTED: usize = 12;

/// Picks from symbols and their places. Names for one place are one function.
pub(crate) fn find<P: PartialEq>(symbols: Vec<(&str, P)>, wanted: &str) -> Result<(String, P), Error> {
    if symbols.is_empty() {
        return Err(Error::Stripped);
    }
    let mut functions: Vec<Function<P>> = symbols.into_iter().map(Function::new).collect();
    let tail = format!("::{wanted}");
    // An exact name wins over the end of a longer one.
    let is_exact = |function: &Function<P>| function.names().any(|name| name == wanted);
    let has_exact = functions.iter().any(is_exact);
    let matches = |function: &mut Function<P>| {
        if has_exact { is_exact(function) } else { function.names().any(|name| name.ends_with(&tail)) }
    };
    let mut found: Vec<Function<P>> = Vec::new();
    for function in functions.extract_if(.., matches) {
        if found.iter().all(|other| other.place != function.place) {
            found.push(function);
        }
    }
    let name = wanted.to_owned();
    if found.len() > 1 {
        let candidates = found.iter().take(MOST_LISTED).map(|function| function.unique.clone()).collect();
        return Err(Error::Ambiguous { name, candidates });
    }
    found.pop().map(|function| (function.short, function.place)).ok_or_else(|| {
        let last = wanted.rsplit("::").next().unwrap_or(wanted).to_lowercase();
        let similar =
            functions.into_iter().map(|function| function.short).filter(|name| name.to_lowercase().contains(&last));
        Error::Missing { name, similar: similar.take(MOST_LISTED).collect() }
    })
}

struct Function<'a, P> {
    raw: &'a str,
    /// Demangled, with the hash that tells instances apart.
    unique: String,
    short: String,
    place: P,
}

impl<'a, P> Function<'a, P> {
    fn new((raw, place): (&'a str, P)) -> Self {
        let short = format!("{:#}", demangle(raw));
        let short = short.strip_suffix(ENTRY_SUFFIX).unwrap_or(&short).to_owned();
        Self { raw, unique: demangle(raw).to_string(), short, place }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        [self.raw, &self.unique, &self.short].into_iter()
    }
}
