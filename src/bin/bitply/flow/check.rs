//! `flow check`.

use super::batch::worse;
use super::flags::{Format, MOST_BYTES, Rules, Source};
use crate::options::Options;
use crate::output::{complain, print};
use crate::{Status, input};
use anyhow::{Context, ensure};
use bitply::core::Cell;
use bitply::flow::{self, Puzzle, Rejection};
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A file of puzzles, or a puzz.link address
    puzzle: PathBuf,
    /// Their solutions, in order: what `flow solve` prints, with or without --json; CodinGame's runs;
    /// grids filled with marks; or Flow Free levels
    solution: PathBuf,
    /// How the puzzles are written [default: recognised from the text]
    #[arg(long)]
    format: Option<Format>,
    #[command(flatten)]
    rules: Rules,
}

/// One solution's text, and how many lines come before it.
type Part = (usize, String);

impl Args {
    pub fn run(&self, options: &Options) -> anyhow::Result<Status> {
        ensure!(!input::is_stdin(&self.puzzle) || !input::is_stdin(&self.solution), "only one of the two can be stdin");
        let (source, name) = (Source::read(&self.puzzle)?, input::name(&self.solution));
        let (listings, text) = (source.listings(self.format)?, input::read_text_up_to(&self.solution, MOST_BYTES)?);
        let parts = if listings.len() == 1 { vec![(0, text)] } else { split(&text) };
        let (puzzles, solutions) = (listings.len(), parts.len());
        // The drawings of `solve` leave out the puzzles that it could not read.
        let readable = || listings.iter().filter(|listing| listing.parse().is_ok()).count();
        ensure!(
            solutions == puzzles || solutions == readable(),
            "{} has {puzzles} puzzles, but {name} has {solutions} solutions",
            source.name
        );
        let mut status = Status::Done;
        let (mut parts, none) = (parts.iter(), Part::default());
        for listing in &listings {
            let puzzle = listing.parse().with_context(|| source.name.clone());
            let part = (puzzle.is_ok() || puzzles == solutions).then(|| parts.next()).flatten().unwrap_or(&none);
            let (own, word, cause) =
                match puzzle.and_then(|puzzle| self.judge(&puzzle, part).with_context(|| name.clone())) {
                    Ok(None) => (Status::Done, "valid", None),
                    Ok(Some((Status::No, flaw))) => (Status::No, "wrong", Some(flaw)),
                    Ok(Some((limit, why))) => (limit, "timeout", Some(why)),
                    Err(error) => (Status::BadInput, "error", Some(format!("{error:#}"))),
                };
            status = worse(status, own);
            let said = cause.as_ref().map_or(word.to_owned(), |cause| format!("{word}: {cause}"));
            if own == Status::BadInput {
                complain(&said);
            }
            if options.json {
                print(json!({ "file": source.name, "line": listing.line(), "status": word, "cause": cause }))?;
            } else if own != Status::BadInput {
                print(if puzzles == 1 { said } else { format!("{}:{}: {said}", source.name, listing.line()) })?;
            }
        }
        Ok(status)
    }

    fn judge(&self, puzzle: &Puzzle, (skipped, text): &Part) -> anyhow::Result<Option<(Status, String)>> {
        let (rules, text) = (self.rules.get(), text.trim_start_matches('\u{feff}'));
        // With the lines before it, errors name the file's own line numbers.
        let placed = || "\n".repeat(*skipped) + text;
        if is_remark(text) {
            return Ok(Some((Status::No, "there are no paths".to_owned())));
        } else if is_json(text) {
            let object: Value = serde_json::from_str(text).or_else(|_| serde_json::from_str(&placed()))?;
            let Some(marks) = object["paths"].as_object() else {
                return Ok(Some((Status::No, "there are no paths".to_owned())));
            };
            if let Some(mark) = marks.keys().find(|mark| puzzle.colour_marked(mark).is_none()) {
                return Ok(Some((Status::No, format!("{mark:?} is no colour of the puzzle"))));
            }
            let path = |colour: &flow::Colour| {
                let cells: Vec<[usize; 2]> =
                    serde_json::from_value(marks.get(&colour.mark).cloned().unwrap_or(json!([])))
                        .with_context(|| format!("the path of '{}' must be a list of [x, y]", colour.mark))?;
                Ok(cells.into_iter().map(|[x, y]| Cell::new(x, y)).collect())
            };
            let paths: Vec<_> = puzzle.colours().iter().map(path).collect::<anyhow::Result<_>>()?;
            return Ok(flow::check(puzzle, rules, &paths).err().map(|flaw| (Status::No, flaw.to_string())));
        }
        match flow::review(puzzle, rules, &placed()) {
            Ok(()) => Ok(None),
            Err(Rejection::Unreadable(error)) => Err(error.into()),
            Err(Rejection::Wrong(flaw)) => Ok(Some((Status::No, flaw.to_string()))),
            Err(other) => Ok(Some((Status::Limit, other.to_string()))),
        }
    }
}

/// What `solve` prints in place of a drawing.
fn is_remark(text: &str) -> bool {
    let text = text.trim();
    !text.contains('\n')
        && (text.ends_with("no solution") || text.starts_with("unknown: ") || text.contains(": unknown: "))
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{') && text.contains("\":")
}

/// JSON objects and Flow Free levels take a line each. Blank lines separate the other forms.
fn split(text: &str) -> Vec<Part> {
    let lines = Vec::from_iter(text.trim_start_matches('\u{feff}').lines().map(str::trim).enumerate());
    let stands_alone = |line: &str| line.is_empty() || is_json(line) || line.matches(',').count() > 2;
    let parts = lines.chunk_by(|a, b| !stands_alone(a.1) && !stands_alone(b.1)).filter(|part| !part[0].1.is_empty());
    let parts = parts.filter(|part| part.iter().any(|(_, line)| !line.starts_with('#') || is_remark(line)));
    parts.map(|part| (part[0].0, Vec::from_iter(part.iter().map(|line| line.1)).join("\n"))).collect()
}
