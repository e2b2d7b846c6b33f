//! The page of Flow.

mod sketch;

use crate::call::{Answer, Call, Refusal, Route, require};
use crate::limits::{Lane, SEARCH_BYTES};
use crate::page::{Page, embedded};
use bitply_arena::Watcher;
use bitply_core::{Cell, Rng};
use bitply_flow::{Format, Generator, NoAnswer, Picture, Rules, Solver};
use serde::Deserialize;
use serde_json::json;
use sketch::{Place, Sketch, cell, exits, place};

pub const PAGE: Page = Page {
    name: "flow",
    title: "Flow",
    summary: "Draw, paste or generate a Numberlink puzzle, and solve it by hand or at once.",
    files: embedded!("page": "page.html", "page.css", "page.js", "board.js", "paths.js", "sketch.js", "icon.svg"),
    routes: &[
        Route::new("about", Lane::Quick, |_| Ok(json!({ "palette": Vec::from_iter(Picture::palette()) }))),
        Route::new("read", Lane::Quick, read),
        Route::new("check", Lane::Quick, check),
        Route::new("write", Lane::Quick, write),
        Route::new("generate", Lane::Search, generate),
        Route::new("solve", Lane::Search, solve),
        Route::new("hint", Lane::Search, hint),
        Route::new("count", Lane::Search, count),
    ],
    ..Page::BLANK
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Input {
    puzzle: Sketch,
    paths: Vec<Vec<Place>>,
    no_touch: bool,
    allow_empty: bool,
    text: String,
    number: Option<usize>,
    to: String,
    width: usize,
    height: usize,
    colours: Option<usize>,
    unique: bool,
    seed: u64,
    up_to: Option<u64>,
}

impl Input {
    fn rules(&self) -> Rules {
        Rules::DEFAULT.with_no_touch(self.no_touch).with_allow_empty(self.allow_empty)
    }

    fn solver(&self) -> Solver {
        let mut solver = Solver::new(self.rules());
        solver.memory = SEARCH_BYTES;
        solver
    }

    fn paths(&self) -> Vec<Vec<Cell>> {
        self.paths.iter().map(|path| path.iter().copied().map(cell).collect()).collect()
    }
}

fn places(path: &[Cell]) -> Vec<Place> {
    path.iter().copied().map(place).collect()
}

fn within_limits<T>(call: &Call, outcome: Result<T, NoAnswer>) -> Answer<T> {
    outcome.map_err(|why| match why {
        NoAnswer::Stopped => call.unfinished(),
        why => Refusal::new(422, format!("{why}; the command line can be given more")),
    })
}

fn read(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let (listings, number) = (bitply_flow::read(&input.text, None), input.number.unwrap_or(1));
    require!(!listings.is_empty(), "there is no puzzle in the text");
    require!((1..=listings.len()).contains(&number), "the puzzles are numbered from 1 to {}", listings.len());
    Ok(json!({ "puzzle": Sketch::of(&listings[number - 1].parse()?), "puzzles": listings.len() }))
}

/// A puzzle that is still being drawn is no error here.
fn check(call: &Call) -> Answer {
    let input: Input = call.input()?;
    Ok(match input.puzzle.puzzle() {
        Err(refusal) => json!({ "status": "unfinished", "cause": refusal.cause }),
        Ok(puzzle) => {
            let flaw = bitply_flow::check(&puzzle, input.rules(), &input.paths()).err().map(|flaw| flaw.to_string());
            json!({ "status": if flaw.is_some() { "wrong" } else { "valid" }, "cause": flaw, "exits": exits(&puzzle) })
        }
    })
}

fn write(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let (puzzle, mut picture) = (input.puzzle.puzzle()?, Picture::default());
    let text = match input.to.as_str() {
        "svg" => {
            picture.add_attempt(&puzzle, &input.paths());
            picture.to_string()
        }
        "numberlink" => Format::Numberlink.write(&puzzle, None)?,
        "puzzlink" => Format::PuzzLink.write(&puzzle, None)?,
        "codingame1" => Format::CodinGame1.write(&puzzle, None)?,
        _ => return Err("to must be svg, numberlink, puzzlink or codingame1".into()),
    };
    Ok(json!({ "text": text }))
}

fn generate(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let generator = input
        .colours
        .into_iter()
        .try_fold(Generator::new(input.width, input.height, input.rules())?, Generator::with_colours)?;
    let generator = if input.unique { generator.unique() } else { generator };
    let found = generator.generate_until(&mut Rng::stream(input.seed, 0), || call.should_stop());
    let (puzzle, _) = found.ok_or_else(|| Refusal::new(422, "gave up looking for one; more colours make it easier"))?;
    Ok(json!({ "puzzle": Sketch::of(&puzzle) }))
}

fn solve(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let solution = within_limits(call, input.solver().solve_until(&input.puzzle.puzzle()?, || call.should_stop()))?;
    Ok(json!({ "paths": solution.map(|solution| Vec::from_iter(solution.paths().iter().map(|path| places(path)))) }))
}

fn hint(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let hint =
        within_limits(call, input.solver().hint(&input.puzzle.puzzle()?, &input.paths(), || call.should_stop()))?;
    let hint =
        hint.map(|hint| json!({ "colour": hint.colour, "path": places(&hint.path), "correction": hint.is_correction }));
    Ok(json!({ "hint": hint }))
}

fn count(call: &Call) -> Answer {
    let input: Input = call.input()?;
    require!(input.up_to != Some(0), "up_to must be at least 1");
    let count =
        within_limits(call, input.solver().count_until(&input.puzzle.puzzle()?, input.up_to, || call.should_stop()))?;
    Ok(json!({ "count": count.to_string(), "capped": input.up_to.is_some_and(|most| count == most.into()) }))
}
