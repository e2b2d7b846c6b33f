//! Flow, through its public interface.

mod checking;
mod counts;
mod formats;
mod hints;
mod large;
mod published;

use bitply_flow::{Method, Rules, Solver};

const NO_TOUCH: Rules = Rules::DEFAULT.with_no_touch(true);
const ALLOW_EMPTY: Rules = Rules::DEFAULT.with_allow_empty(true);
const EVERY_RULE: [Rules; 4] = [Rules::DEFAULT, NO_TOUCH, ALLOW_EMPTY, NO_TOUCH.with_allow_empty(true)];

fn solver(rules: Rules, method: Method) -> Solver {
    let mut solver = Solver::new(rules);
    solver.method = method;
    solver
}

fn puzzle(text: &str) -> bitply_flow::Puzzle {
    text.parse().unwrap()
}
