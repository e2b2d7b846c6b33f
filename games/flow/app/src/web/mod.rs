//! The page of Flow.

mod sketch;

use bitply_arena::Watcher;
use bitply_core::{Cell, Rng};
use bitply_flow::{Format, Generator, NoAnswer, Picture, Rejection, Rules, Solution, Solver, WrittenSolution};
use bitply_web::{Answer, Call, Lane, Page, Refusal, Route, SEARCH_BYTES, embedded, require};
use serde::Deserialize;
use serde_json::json;
use sketch::{Place, Sketch, cell, place, topology};

/// Room for paths through every cell of the largest board.
const PATHS_BYTES: usize = 16_000_000;
/// Room for the largest board as rows.
const TEXT_BYTES: usize = 4_000_000;

pub const PAGE: Page = Page {
    name: "flow",
    title: "Flow",
    summary: "Draw, paste or generate a Numberlink puzzle, and solve it by hand or at once.",
    files: embedded!("page": "page.html", "page.css", "page.js", "board.js", "colours.js", "flaws.js", "pack.js",
        "paths.js", "sketch.js", "tiling.js", "tools.js", "icon.svg"),
    routes: &[
        Route::new("about", Lane::Quick, about),
        Route { most_bytes: TEXT_BYTES, ..Route::new("read", Lane::Quick, read) },
        Route { most_bytes: TEXT_BYTES, ..Route::new("puzzles", Lane::Quick, puzzles) },
        Route { most_bytes: PATHS_BYTES, ..Route::new("check", Lane::Quick, check) },
        Route { most_bytes: PATHS_BYTES, ..Route::new("write", Lane::Quick, write) },
        Route::new("generate", Lane::Search, generate),
        Route { most_bytes: TEXT_BYTES, ..Route::new("read_solution", Lane::Search, read_solution) },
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
    topology: Option<String>,
    bridges: usize,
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
        // One path too many is enough for the checker to refuse them.
        self.paths
            .iter()
            .take(bitply_flow::MAX_COLOURS + 1)
            .map(|path| path.iter().copied().map(cell).collect())
            .collect()
    }
}

fn places(path: &[Cell]) -> Vec<Place> {
    path.iter().copied().map(place).collect()
}

fn paths_of(solution: &Solution) -> Vec<Vec<Place>> {
    solution.paths().iter().map(|path| places(path)).collect()
}

fn within_limits<T>(call: &Call, outcome: Result<T, NoAnswer>) -> Answer<T> {
    outcome.map_err(|why| match why {
        NoAnswer::Stopped => call.unfinished(),
        why => Refusal::new(422, format!("{why}; the command line can be given more")),
    })
}

fn about(_: &Call) -> Answer {
    Ok(json!({ "palette": Vec::from_iter(Picture::palette()), "letters": Picture::LETTERS }))
}

fn puzzles(call: &Call) -> Answer {
    Ok(json!({ "puzzles": bitply_flow::read(&call.input::<Input>()?.text, None).len() }))
}

fn read(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let (listings, number) = (bitply_flow::read(&input.text, None), input.number.unwrap_or(1));
    require!(!listings.is_empty(), "there is no puzzle in the text");
    require!((1..=listings.len()).contains(&number), "the puzzles are numbered from 1 to {}", listings.len());
    Ok(json!({ "puzzle": Sketch::of(&listings[number - 1].parse()?), "puzzles": listings.len() }))
}

/// Paths that break only the rule flags are given, so that the page can show where.
fn read_solution(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let solutions = bitply_flow::read_solutions(&input.text);
    let written = match input.number {
        None => WrittenSolution::new(&input.text),
        Some(_) if solutions.len() == 1 => solutions[0],
        Some(number) => {
            require!((1..=solutions.len()).contains(&number), "the text has {} solutions", solutions.len());
            solutions[number - 1]
        }
    };
    let solution = written.review(&input.puzzle.puzzle()?, Rules::DEFAULT.with_allow_empty(true));
    let solution = solution.map_err(|why| match why {
        Rejection::Undecided(_) => Refusal::new(422, why),
        why => why.into(),
    })?;
    Ok(json!({ "paths": paths_of(&solution) }))
}

/// A puzzle that is still being drawn is no error here.
fn check(call: &Call) -> Answer {
    let input: Input = call.input()?;
    Ok(match input.puzzle.puzzle() {
        Err(refusal) => json!({ "status": "unfinished", "cause": refusal.cause }),
        Ok(puzzle) => {
            let flaw = bitply_flow::check(&puzzle, input.rules(), &input.paths()).err().map(|flaw| flaw.to_string());
            let exits = Vec::from_iter(puzzle.cells().map(|cell| puzzle.exits(cell)));
            json!({ "status": if flaw.is_some() { "wrong" } else { "valid" }, "cause": flaw, "exits": exits })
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
        "bitply" => Format::Bitply.write(&puzzle, None)?,
        _ => return Err("to must be svg, numberlink, puzzlink, codingame1 or bitply".into()),
    };
    Ok(json!({ "text": text }))
}

fn generate(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let generator = Generator::new(input.width, input.height, input.rules())?;
    let generator = generator.with_topology(topology(input.topology.as_deref())?)?.with_bridges(input.bridges)?;
    let generator = input.colours.into_iter().try_fold(generator, Generator::with_colours)?;
    let generator = if input.unique { generator.unique() } else { generator };
    let found = generator.generate_until(&mut Rng::stream(input.seed, 0), || call.should_stop());
    let (puzzle, _) = found.ok_or_else(|| Refusal::new(422, "gave up looking for one; more colours make it easier"))?;
    Ok(json!({ "puzzle": Sketch::of(&puzzle) }))
}

/// Adds to the answer for a puzzle with no solution whether it has one if cells may stay empty.
fn advised(call: &Call, input: &Input, is_unsolvable: bool, mut answer: serde_json::Value) -> Answer {
    if is_unsolvable {
        let solvable = input.solver().solvable_with_empty(&input.puzzle.puzzle()?, || call.should_stop());
        answer["solvable_with_empty"] = json!(solvable);
    }
    Ok(answer)
}

fn solve(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let puzzle = input.puzzle.puzzle()?;
    let solution = within_limits(call, input.solver().solve_until(&puzzle, || call.should_stop()))?;
    let empty_cells = solution.as_ref().map(|solution| solution.empty_cells(&puzzle));
    let answer = json!({ "paths": solution.as_ref().map(paths_of), "empty_cells": empty_cells });
    advised(call, &input, solution.is_none(), answer)
}

fn hint(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let puzzle = input.puzzle.puzzle()?;
    let hint = within_limits(call, input.solver().hint(&puzzle, &input.paths(), || call.should_stop()))?;
    let is_unsolvable = hint.is_none() && bitply_flow::check(&puzzle, input.rules(), &input.paths()).is_err();
    let hint =
        hint.map(|hint| json!({ "colour": hint.colour, "path": places(&hint.path), "correction": hint.is_correction }));
    advised(call, &input, is_unsolvable, json!({ "hint": hint }))
}

fn count(call: &Call) -> Answer {
    let input: Input = call.input()?;
    require!(input.up_to != Some(0), "up_to must be at least 1");
    let count =
        within_limits(call, input.solver().count_until(&input.puzzle.puzzle()?, input.up_to, || call.should_stop()))?;
    let answer = json!({ "count": count.to_string(), "capped": input.up_to.is_some_and(|most| count == most.into()) });
    advised(call, &input, count == 0.into(), answer)
}
