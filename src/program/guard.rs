//! `bitply guard`.

use crate::cli::Status;
use crate::cli::input::{read_bytes, read_text};
use crate::cli::options::Options;
use crate::cli::output::{complain, print};
use crate::guard::{Rules, Verdict, check, read_list};
use anyhow::Context;
use serde_json::json;
use std::path::{Path, PathBuf};

const LIST: &str = "guard.toml";
const MOST_BINARY_BYTES: u64 = 2_000_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// An x86-64 executable, library or object file, or a wasm module [default: the list in guard.toml]
    #[arg(requires = "function")]
    file: Option<PathBuf>,
    /// The function to check. A Rust name is given demangled, whole or from any `::` on
    #[arg(long, short, value_name = "NAME", requires = "file")]
    function: Option<String>,
    /// Allow only vector instructions, locals or register moves, and constants
    #[arg(long, requires = "file")]
    strict: bool,
    /// Refuse a function with more instructions than this
    #[arg(long, value_name = "N", requires = "file")]
    max_instructions: Option<usize>,
}

pub fn run(args: &Args, options: &Options) -> anyhow::Result<Status> {
    if let (Some(file), Some(function)) = (&args.file, &args.function) {
        let mut rules = Rules::default();
        (rules.strict, rules.max_instructions) = (args.strict, args.max_instructions);
        return guard(file, function, rules, options);
    }
    let text = read_text(Path::new(LIST)).context("give FILE --function NAME, or list the kernels in guard.toml")?;
    let mut worst = Status::Done;
    for kernel in read_list(&text).context(LIST)? {
        // One kernel that cannot be read does not hide the others' verdicts.
        worst = worst.max(guard(&kernel.file, &kernel.function, kernel.rules(), options).unwrap_or_else(|error| {
            let hint = kernel.build.filter(|_| !kernel.file.exists()).map(|build| format!("; make it with: {build}"));
            complain(format!("error: {error:#}{}", hint.unwrap_or_default()));
            Status::BadInput
        }));
    }
    Ok(worst)
}

fn guard(file: &Path, function: &str, rules: Rules, options: &Options) -> anyhow::Result<Status> {
    let verdict =
        check(&read_bytes(file, MOST_BINARY_BYTES)?, function, rules).with_context(|| file.display().to_string())?;
    if options.json { print(as_json(file, &verdict)) } else { print(describe(&verdict)) }?;
    Ok(if verdict.faults.is_empty() { Status::Done } else { Status::No })
}

fn as_json(file: &Path, verdict: &Verdict) -> serde_json::Value {
    let faults = verdict.faults.iter().map(|fault| {
        let (offset, instruction) = fault.instruction.clone().unzip();
        json!({ "reason": fault.reason, "offset": offset, "instruction": instruction })
    });
    json!({
        "file": file.display().to_string(),
        "function": verdict.function,
        "passed": verdict.faults.is_empty(),
        "instructions": verdict.instructions,
        "vector_instructions": verdict.vector_instructions,
        "faults": Vec::from_iter(faults),
    })
}

fn describe(Verdict { function, instructions, vector_instructions, faults, .. }: &Verdict) -> String {
    let outcome = if faults.is_empty() { "passed" } else { "refused" };
    let head = format!("{outcome}: {function} ({instructions} instructions, {vector_instructions} of them vector)");
    faults.iter().fold(head, |text, fault| match &fault.instruction {
        Some((offset, instruction)) => format!("{text}\n  +{offset:#06x}  {instruction:40}  {}", fault.reason),
        None => format!("{text}\n  {}", fault.reason),
    })
}
