//! `bitply.flow`.

use bitply_arena::Watcher;
use bitply_core::{Cell, Rng};
use bitply_flow::{self as flow, Format, Generator, NoAnswer, Rejection, Rules, Solver, Tile, Topology};
use bitply_python::arguments::{Whole, choice, duration, seed_or_random};
use bitply_python::results::invalid;
use bitply_python::waiting::wait_for;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyTimeoutError, PyTypeError, PyUserWarning};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyInt, PyString, PyTuple};

const FORMATS: [(&str, Format); 6] = [
    ("numberlink", Format::Numberlink),
    ("grid", Format::Grid),
    ("codingame1", Format::CodinGame1),
    ("codingame2", Format::CodinGame2),
    ("puzzlink", Format::PuzzLink),
    ("bitply", Format::Bitply),
];

/// One puzzle, from text in any format that the command line reads.
#[pyclass(frozen, eq, module = "bitply.flow")]
#[derive(PartialEq)]
struct Puzzle(flow::Puzzle);

/// The paths that solve a puzzle. `str` draws them.
#[pyclass(frozen, module = "bitply.flow")]
struct Solution(flow::Puzzle, flow::Solution);

fn pairs(cells: &[Cell]) -> Vec<(usize, usize)> {
    cells.iter().map(|cell| (cell.x, cell.y)).collect()
}

/// A cell (x, y).
type Place = [Whole; 2];

fn cell([x, y]: Place) -> Cell {
    Cell::new(x.size(), y.size())
}

impl Puzzle {
    fn cells_with(&self, tile: Tile) -> Vec<(usize, usize)> {
        pairs(&Vec::from_iter(self.0.cells().filter(|&cell| self.0.tile(cell) == tile)))
    }
}

#[pymethods]
impl Puzzle {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(invalid)
    }

    /// A puzzle from its parts. `ends` has each mark's two cells (x, y), and a wall is the two cells that it parts.
    #[staticmethod]
    #[pyo3(signature = (width, height, ends, topology="squares", bridges=Vec::new(), holes=Vec::new(), walls=Vec::new()))]
    #[pyo3(text_signature = "(width, height, ends, topology='squares', bridges=(), holes=(), walls=())")]
    fn build(
        width: Whole,
        height: Whole,
        ends: &Bound<'_, PyDict>,
        topology: &str,
        bridges: Vec<Place>,
        holes: Vec<Place>,
        walls: Vec<[Place; 2]>,
    ) -> PyResult<Self> {
        let topology = topology.parse().map_err(invalid)?;
        let mut puzzle = flow::Puzzle::with_topology(width.size(), height.size(), topology).map_err(invalid)?;
        for (mark, places) in ends {
            let (mark, places): (String, [Place; 2]) = (mark.extract()?, places.extract()?);
            puzzle.add_colour(&mark, places.map(cell)).map_err(invalid)?;
        }
        for (places, tile) in [(bridges, Tile::Bridge), (holes, Tile::Blocker)] {
            places.into_iter().try_for_each(|place| puzzle.set_tile(cell(place), tile)).map_err(invalid)?;
        }
        walls.into_iter().try_for_each(|[a, b]| puzzle.add_wall(cell(a), cell(b))).map_err(invalid)?;
        Ok(Self(puzzle))
    }

    #[getter]
    fn width(&self) -> usize {
        self.0.width()
    }

    #[getter]
    fn height(&self) -> usize {
        self.0.height()
    }

    /// Each mark's two cells (x, y).
    #[getter]
    fn ends<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.colours().iter().map(|colour| (&colour.mark, pairs(&colour.ends))).into_py_dict(py)
    }

    /// squares, warps or hexes.
    #[getter]
    fn topology(&self) -> String {
        self.0.topology().to_string()
    }

    #[getter]
    fn bridges(&self) -> Vec<(usize, usize)> {
        self.cells_with(Tile::Bridge)
    }

    #[getter]
    fn holes(&self) -> Vec<(usize, usize)> {
        self.cells_with(Tile::Blocker)
    }

    /// The two cells that each wall parts.
    #[getter]
    fn walls(&self) -> Vec<Vec<(usize, usize)>> {
        self.0.walls().map(|wall| pairs(&wall)).collect()
    }

    /// Whether it comes with the rule that cells may stay empty, as a puzz.link address does.
    #[getter]
    fn allows_empty(&self) -> bool {
        self.0.allows_empty()
    }

    /// As numberlink, grid, codingame1, codingame2, puzzlink or bitply.
    #[pyo3(signature = (format="numberlink"))]
    fn write(&self, format: &str) -> PyResult<String> {
        choice("format", format, &FORMATS)?.write(&self.0, None).map_err(invalid)
    }

    /// The puzzle as an SVG picture.
    fn svg(&self) -> String {
        svg(&self.0, None)
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __str__(&self) -> String {
        FORMATS.iter().find_map(|(_, format)| format.write(&self.0, None).ok()).unwrap_or_else(|| self.__repr__())
    }

    /// Its text in the first format that holds all of it. No text holds the order of a level's colours, but its parts do.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let is_same = |read: flow::Puzzle| read == self.0 && read.allows_empty() == self.0.allows_empty();
        let mut texts = FORMATS.iter().filter_map(|(_, format)| format.write(&self.0, None).ok());
        if let Some(text) = texts.find(|text| text.parse().is_ok_and(is_same)) {
            return (py.get_type::<Self>(), (text,)).into_pyobject(py);
        }
        let build = py.get_type::<Self>().getattr("build")?;
        let parts =
            (self.width(), self.height(), self.ends(py)?, self.topology(), self.bridges(), self.holes(), self.walls());
        let parts = parts.into_pyobject(py)?;
        if !is_same(build.call1(&parts)?.cast::<Self>()?.get().0.clone()) {
            return Err(PyTypeError::new_err("no format holds this puzzle, so it cannot be pickled"));
        }
        (build, parts).into_pyobject(py)
    }

    fn __repr__(&self) -> String {
        format!("<Puzzle {}x{} with {} colours>", self.0.width(), self.0.height(), self.0.colours().len())
    }
}

#[pymethods]
impl Solution {
    /// Each mark's cells (x, y), from one end to the other.
    #[getter]
    fn paths<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.colours().iter().zip(self.1.paths()).map(|(colour, path)| (&colour.mark, pairs(path))).into_py_dict(py)
    }

    /// How many cells no path covers. Holes do not count.
    #[getter]
    fn empty_cells(&self) -> usize {
        self.1.empty_cells(&self.0)
    }

    /// The puzzle and its paths as an SVG picture.
    fn svg(&self) -> String {
        svg(&self.0, Some(&self.1))
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __str__(&self) -> String {
        flow::draw(&self.0, &self.1, false)
    }
}

fn svg(puzzle: &flow::Puzzle, solution: Option<&flow::Solution>) -> String {
    let mut picture = flow::Picture::default();
    picture.add(puzzle, solution);
    picture.to_string()
}

fn puzzle_of(object: &Bound<'_, PyAny>) -> PyResult<flow::Puzzle> {
    match (object.cast::<Puzzle>(), object.cast::<PyString>()) {
        (Ok(puzzle), _) => Ok(puzzle.get().0.clone()),
        (_, Ok(text)) => text.to_str()?.parse().map_err(invalid),
        _ => Err(PyTypeError::new_err(format!("a puzzle is a Puzzle or its text, not {}", object.get_type().name()?))),
    }
}

fn rules(no_touch: bool, allow_empty: bool, fill: bool) -> PyResult<Rules> {
    if allow_empty && fill {
        return Err(invalid("allow_empty and fill contradict each other"));
    }
    Ok(Rules::DEFAULT.with_no_touch(no_touch).with_allow_empty(allow_empty).with_fill(fill))
}

fn solver(rules: Rules, timeout: Option<f64>, memory: Whole) -> PyResult<Solver> {
    let mut solver = Solver::new(rules);
    solver.timeout = timeout.map(|seconds| duration("timeout", seconds)).transpose()?;
    solver.memory = memory.within("memory", 1..=usize::MAX / 1_000_000)? * 1_000_000;
    Ok(solver)
}

fn unanswered(why: NoAnswer) -> PyErr {
    match why {
        NoAnswer::Time => PyTimeoutError::new_err(why.to_string()),
        NoAnswer::Memory => PyMemoryError::new_err(why.to_string()),
        _ => PyRuntimeError::new_err(why.to_string()),
    }
}

/// Every puzzle in the text of a file.
#[pyfunction]
fn read(text: &str) -> PyResult<Vec<Puzzle>> {
    flow::read(text, None).iter().map(|listing| listing.parse().map(Puzzle).map_err(invalid)).collect()
}

/// The text of every solution in the text of a file, for `check`.
#[pyfunction]
fn read_solutions(text: &str) -> Vec<String> {
    flow::read_solutions(text).iter().map(|solution| solution.text().to_owned()).collect()
}

/// None if the solution is valid, and else the first thing that is wrong. Its text may be in any form that the command
/// line reads.
#[pyfunction]
#[pyo3(signature = (puzzle, solution, *, no_touch=false, allow_empty=false, fill=false))]
fn check(
    puzzle: &Bound<'_, PyAny>,
    solution: &Bound<'_, PyAny>,
    no_touch: bool,
    allow_empty: bool,
    fill: bool,
) -> PyResult<Option<String>> {
    let py = puzzle.py();
    let puzzle = puzzle_of(puzzle)?;
    let rules = rules(no_touch, allow_empty, fill)?;
    if let Ok(solution) = solution.cast::<Solution>() {
        return Ok(flow::check(&puzzle, rules, solution.get().1.paths()).err().map(|flaw| flaw.to_string()));
    }
    let text: String = solution.extract()?;
    match py.detach(|| flow::review(&puzzle, rules, &text)) {
        Ok(()) => Ok(None),
        Err(Rejection::Wrong(flaw)) => Ok(Some(flaw.to_string())),
        Err(Rejection::Undecided(why)) => Err(unanswered(why)),
        Err(unreadable) => Err(invalid(unreadable)),
    }
}

/// For a puzzle with no solution: warns if a brief search finds one that leaves cells empty.
fn advise(py: Python<'_>, solver: &Solver, puzzle: &flow::Puzzle) -> PyResult<()> {
    if wait_for(py, |watcher| solver.solvable_with_empty(puzzle, || watcher.should_stop()))? == Some(true) {
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), c"no solution; allow_empty=True has one", 1)?;
    }
    Ok(())
}

/// A solution, or None if there is none, with a warning if `allow_empty` gives one. `timeout` is in seconds and
/// `memory` in megabytes.
#[pyfunction]
#[pyo3(signature = (puzzle, *, no_touch=false, allow_empty=false, fill=false, timeout=None, memory=Whole(2000), seed=Whole(0)))]
#[pyo3(
    text_signature = "(puzzle, *, no_touch=False, allow_empty=False, fill=False, timeout=None, memory=2000, seed=0)"
)]
fn solve(
    puzzle: &Bound<'_, PyAny>,
    no_touch: bool,
    allow_empty: bool,
    fill: bool,
    timeout: Option<f64>,
    memory: Whole,
    seed: Whole,
) -> PyResult<Option<Solution>> {
    let py = puzzle.py();
    let puzzle = puzzle_of(puzzle)?;
    let mut solver = solver(rules(no_touch, allow_empty, fill)?, timeout, memory)?;
    solver.seed = seed.0;
    let found = wait_for(py, |watcher| solver.solve_until(&puzzle, || watcher.should_stop()))?.map_err(unanswered)?;
    if found.is_none() {
        advise(py, &solver, &puzzle)?;
    }
    Ok(found.map(|solution| Solution(puzzle, solution)))
}

/// The exact number of solutions, or `up_to` if there are that many. 2 settles whether a solution is unique.
#[pyfunction]
#[pyo3(signature = (puzzle, *, up_to=None, no_touch=false, allow_empty=false, fill=false, timeout=None, memory=Whole(2000)))]
#[pyo3(
    text_signature = "(puzzle, *, up_to=None, no_touch=False, allow_empty=False, fill=False, timeout=None, memory=2000)"
)]
fn count<'py>(
    puzzle: &Bound<'py, PyAny>,
    up_to: Option<Whole>,
    no_touch: bool,
    allow_empty: bool,
    fill: bool,
    timeout: Option<f64>,
    memory: Whole,
) -> PyResult<Bound<'py, PyAny>> {
    let py = puzzle.py();
    let puzzle = puzzle_of(puzzle)?;
    let solver = solver(rules(no_touch, allow_empty, fill)?, timeout, memory)?;
    let up_to = up_to.map(|most| most.within("up_to", 1..=usize::MAX)).transpose()?.map(|most| most as u64);
    let count =
        wait_for(py, |watcher| solver.count_until(&puzzle, up_to, || watcher.should_stop()))?.map_err(unanswered)?;
    if count == 0.into() {
        advise(py, &solver, &puzzle)?;
    }
    py.get_type::<PyInt>().call1((count.to_string(),))
}

/// A new puzzle that has a solution, and with `unique` only one.
#[pyfunction]
#[pyo3(signature = (width, height=None, *, colours=None, topology="squares", bridges=Whole(0), unique=false, no_touch=false, allow_empty=false, seed=None))]
#[pyo3(
    text_signature = "(width, height=None, *, colours=None, topology='squares', bridges=0, unique=False, no_touch=False, allow_empty=False, seed=None)"
)]
#[allow(clippy::too_many_arguments)]
fn generate(
    py: Python<'_>,
    width: Whole,
    height: Option<Whole>,
    colours: Option<Whole>,
    topology: &str,
    bridges: Whole,
    unique: bool,
    no_touch: bool,
    allow_empty: bool,
    seed: Option<Whole>,
) -> PyResult<Puzzle> {
    let rules = Rules::DEFAULT.with_no_touch(no_touch).with_allow_empty(allow_empty);
    let topology = topology.parse().map_err(invalid)?;
    let mut generator = Generator::new(width.size(), height.unwrap_or(width).size(), rules)
        .and_then(|generator| generator.with_topology(topology)?.with_bridges(bridges.size()))
        .map_err(invalid)?;
    let is_plain = topology == Topology::Squares && bridges.0 == 0;
    if is_plain && colours.is_none_or(|colours| colours.size() <= Format::Numberlink.most_colours()) {
        generator = generator.fit_for(Format::Numberlink);
    }
    if let Some(colours) = colours {
        generator = generator.with_colours(colours.size()).map_err(invalid)?;
    }
    let generator = if unique { generator.unique() } else { generator };
    let seed = seed_or_random(py, seed)?;
    let found = wait_for(py, |watcher| generator.generate_until(&mut Rng::stream(seed, 0), || watcher.should_stop()))?;
    let gave_up = || PyRuntimeError::new_err("gave up looking for a puzzle; more colours make it easier");
    found.map(|(puzzle, _)| Puzzle(puzzle)).ok_or_else(gave_up)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Puzzle>()?;
    module.add_class::<Solution>()?;
    module.add_function(wrap_pyfunction!(read, module)?)?;
    module.add_function(wrap_pyfunction!(read_solutions, module)?)?;
    module.add_function(wrap_pyfunction!(check, module)?)?;
    module.add_function(wrap_pyfunction!(solve, module)?)?;
    module.add_function(wrap_pyfunction!(count, module)?)?;
    module.add_function(wrap_pyfunction!(generate, module)?)
}
