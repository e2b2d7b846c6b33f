//! Turns a bot, and the parts of its libraries that it uses, into one source file for a contest.
//!
//! ```no_run
//! let bundle = bitply_bundle::bundle("games/flow".as_ref(), Some("part1"))?;
//! assert!(bundle.characters <= bitply_bundle::MOST_CHARACTERS);
//! std::fs::write("part1.rs", bundle.text)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cargo;
mod cfg;
mod crates;
mod embed;
mod error;
mod imports;
mod let_chains;
mod load;
mod mentions;
mod pack;
mod print;
mod reach;
mod resolve;
mod rewrite;
mod rustc;
mod shorten;
mod sources;
mod tokens;
mod tree;
mod trim;
mod weights;

pub use error::Error;
pub use sources::is_bundle;

use crates::Plan;
use print::Printed;
use proc_macro2::TokenStream;
use rustc::{Compiler, Diagnostic};
use sources::Sources;
use std::path::{Path, PathBuf};

/// The longest file that CodinGame takes, in UTF-16 code units.
pub const MOST_CHARACTERS: usize = 100_000;
/// Syntax trees are walked by recursion, and a sum of 10,000 terms is as deep as it is long.
const STACK_BYTES: usize = 256 << 20;

/// One file that has compiled with `rustc -O --edition 2021`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bundle {
    /// The source code.
    pub text: String,
    /// Its length, in UTF-16 code units.
    pub characters: usize,
    /// How many of those are data: the contents of files from `include_bytes!` and `include_str!`.
    pub data: usize,
    /// The name of the binary target that it was made from.
    pub bin: String,
    /// Whether it took shorter names to make it fit.
    pub is_shortened: bool,
    /// The modules that have code in it, largest first.
    pub modules: Vec<Module>,
    /// The crate's default features that are off, because they need outside crates.
    pub features_off: Vec<String>,
    /// The version of the compiler that checked it.
    pub compiler: String,
    /// The files that it must not replace: those that were read, and all in its crates' `src` but earlier bundles.
    pub sources: Vec<PathBuf>,
}

/// One source file's share of a bundle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Module {
    /// Its path, such as `bitply_search::mcts::tree`.
    pub name: String,
    /// How much of the bundle is its code, in UTF-16 code units.
    pub characters: usize,
}

/// Bundles a binary of the crate in `folder`: the one named, or else `bot`, or else the one that `cargo run` runs.
///
/// It runs `cargo` and `rustc`, or the programs in the variables `CARGO` and `RUSTC`, and writes only temporary files.
pub fn bundle(folder: &Path, bin: Option<&str>) -> Result<Bundle, Error> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let work = thread.spawn_scoped(scope, || make(crates::plan(folder, bin)?));
        work.map_err(Error::io("start a thread"))?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn make(plan: Plan) -> Result<Bundle, Error> {
    let (compiler, mut sources) = (Compiler::new()?, Sources::default());
    let tree = load::load(&plan.crates, &mut sources)?;
    let job = Job { compiler: &compiler, plan: &plan, sources: &sources };
    let (reached, whole) =
        (tree.render(&reach::live_nodes(&tree, &[].into())), || tree.render(&vec![true; tree.nodes.len()]));
    let (printed, is_shortened) = match job.fit(reached, || trim::trim(&tree, &compiler)) {
        // Macros can hide a use from the search for live code.
        Err(error @ Error::Compile { .. }) => job.fit(whole(), || Ok(whole())).map_err(|_| error)?,
        outcome => outcome?,
    };
    if sources.has_weights {
        weights::check(&compiler.built_program())?;
    }
    let neighbours = plan.crates.iter().flat_map(|owner| sources::files_below(&owner.folder.join("src")));
    Ok(Bundle {
        characters: printed.characters(),
        data: printed.data,
        modules: printed.modules(&sources),
        text: printed.text,
        bin: plan.bin,
        is_shortened,
        features_off: plan.features_off,
        compiler: compiler.version,
        sources: sources.paths().chain(neighbours).chain(plan.manifests).collect(),
    })
}

struct Job<'a> {
    compiler: &'a Compiler,
    plan: &'a Plan,
    sources: &'a Sources,
}

impl Job<'_> {
    /// Prints a program within the limit and compiles it. Also says whether its names were shortened.
    fn fit(
        &self,
        program: TokenStream,
        trim: impl Fn() -> Result<TokenStream, Error>,
    ) -> Result<(Printed, bool), Error> {
        let mut printed = Printed::new(program);
        let mut is_shortened = false;
        if printed.characters() > MOST_CHARACTERS {
            self.accept(&printed, &self.compiler.check(&printed.text)?)?;
            let trimmed = trim()?;
            printed = Printed::new(trimmed.clone());
            if printed.characters() > MOST_CHARACTERS
                && let Some(shorter) = shorten::shorten(trimmed, self.compiler)?
            {
                (printed, is_shortened) = (shorter, true);
            }
        }
        if printed.characters() > MOST_CHARACTERS {
            let (characters, modules) = (printed.characters(), printed.modules(self.sources));
            return Err(Error::TooLarge { characters, data: printed.data, modules });
        }
        self.accept(&printed, &self.compiler.build(&printed.text)?)?;
        Ok((printed, is_shortened))
    }

    fn accept(&self, printed: &Printed, errors: &[Diagnostic]) -> Result<(), Error> {
        if errors.is_empty() { Ok(()) } else { Err(Error::blame(errors, printed, self.plan, self.sources)) }
    }
}
