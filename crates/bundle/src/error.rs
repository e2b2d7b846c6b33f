//! Why there is no bundle.

use crate::crates::Plan;
use crate::print::Printed;
use crate::rustc::Diagnostic;
use crate::sources::Sources;
use crate::{MOST_CHARACTERS, Module, pack};
use std::fmt::Display;
use std::io;

const MODULES_SHOWN: usize = 8;
const ERRORS_SHOWN: usize = 5;

/// Why a bot could not be bundled. A `place` is `file:line:column`, and `modules` come largest first.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("cannot {action}: {cause}")]
    Io { action: String, cause: io::Error },
    /// A manifest is wrong, or has no such binary.
    #[error("{0}")]
    Manifest(String),
    #[error("{place}: {cause}")]
    Source { place: String, cause: String },
    #[error(
        "{place}: {user} uses the outside crate {dependency}, but a contest has only std; {advice}{}",
        largest(.modules)
    )]
    Outside { place: String, user: String, dependency: String, advice: String, modules: Vec<Module> },
    #[error("the bundle has {characters} characters, and the limit is {MOST_CHARACTERS}, counted in UTF-16 units{}{}", of_data(*.characters, *.data), largest(.modules))]
    TooLarge { characters: usize, data: usize, modules: Vec<Module> },
    #[error("the bundle does not compile with `rustc -O --edition 2021`:\n  {}", .errors.join("\n  "))]
    Compile { errors: Vec<String> },
    #[error("the bot refuses its network as it starts: {0}")]
    Weights(String),
}

fn of_data(characters: usize, data: usize) -> String {
    let room = MOST_CHARACTERS.saturating_sub(characters - data);
    let told = format!(
        "\n{data} are data from included files; the code leaves room for {room}, or {} bytes",
        pack::capacity(room)
    );
    if data > 0 { told } else { String::new() }
}

fn largest(modules: &[Module]) -> String {
    let lines = modules.iter().take(MODULES_SHOWN).map(|module| format!("\n{:>9}  {}", module.characters, module.name));
    format!("\nthe largest modules, in characters:{}", String::from_iter(lines))
}

impl Error {
    pub(crate) fn io(action: impl Display) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action: action.to_string(), cause }
    }

    /// Traces the compiler's errors back to the source files.
    pub(crate) fn blame(errors: &[Diagnostic], printed: &Printed, plan: &Plan, sources: &Sources) -> Self {
        let span = |error: &Diagnostic| printed.span_at(error.bytes()?.start);
        let outside = errors.iter().filter(|error| error.is_unresolved_path()).find_map(|error| {
            let span = span(error)?;
            let user = &plan.crates[sources.file_of(span)?.owner];
            let outsider = user.outsiders.iter().find(|outsider| error.quotes(&outsider.name))?;
            Some(Self::Outside {
                place: sources.place(span),
                user: user.package.clone(),
                dependency: outsider.package.clone(),
                advice: outsider.advice.clone(),
                modules: printed.modules(sources),
            })
        });
        let describe = |error: &Diagnostic| match span(error) {
            Some(span) => format!("{}: {error}", sources.place(span)),
            None => error.to_string(),
        };
        outside.unwrap_or_else(|| Self::Compile { errors: errors.iter().take(ERRORS_SHOWN).map(describe).collect() })
    }
}
