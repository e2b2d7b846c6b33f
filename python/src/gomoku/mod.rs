//! `bitply.gomoku`.

mod games;
mod network;

use crate::arguments::Whole;
use crate::results::{invalid, plain_data};
use crate::waiting::wait_for;
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_gomoku::{self as gomoku, Colour, Point, Rule, Size};
use numpy::{IntoPyArray, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString};
use std::sync::Mutex;

/// An immutable game of Gomoku, after moves such as "h8h9i8". Positions with the same stones are equal.
#[pyclass(frozen, module = "bitply.gomoku")]
pub struct Position {
    now: gomoku::Position,
    history: Vec<Point>,
}

fn names(points: impl IntoIterator<Item = Point>) -> Vec<String> {
    points.into_iter().map(|point| point.to_string()).collect()
}

impl Position {
    fn point(&self, object: &Bound<'_, PyAny>) -> PyResult<Point> {
        let (size, point) = (
            self.now.size(),
            match object.cast::<PyString>() {
                Ok(name) => Some(name.to_str()?.parse().map_err(invalid)?),
                Err(_) => object.extract::<[Whole; 2]>().map(|[x, y]| Point::new(x.size(), y.size()))?,
            },
        );
        point.filter(|&point| size.contains(point)).ok_or_else(|| invalid(format!("{object} is off the {size} board")))
    }
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (moves="", rule="freestyle", size=None))]
    fn new(moves: &str, rule: &str, size: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let rule: Rule = rule.parse().map_err(invalid)?;
        let size = match size {
            None => rule.usual_size(),
            Some(size) if size.is_instance_of::<PyString>() => size.to_string().parse().map_err(invalid)?,
            Some(size) => {
                let [width, height] = if size.len().is_ok() { size.extract()? } else { [size.extract::<Whole>()?; 2] };
                Size::new(width.size(), height.size()).map_err(invalid)?
            }
        };
        let now = gomoku::Position::from_pos(moves, size, rule).map_err(invalid)?;
        Ok(Self { now, history: Point::list(moves).map_err(invalid)? })
    }

    /// The position after a stone on "h8" or (x, y). A forbidden point may be played, and loses.
    fn play(&self, point: &Bound<'_, PyAny>) -> PyResult<Self> {
        let point = self.point(point)?;
        Ok(Self { now: self.now.play(point).map_err(invalid)?, history: [&self.history[..], &[point]].concat() })
    }

    /// "black", "white" or None.
    fn at(&self, point: &Bound<'_, PyAny>) -> PyResult<Option<&'static str>> {
        Ok(self.now.at(self.point(point)?).map(Colour::name))
    }

    /// The empty points that are not forbidden. There are none once the game is over.
    fn legal_moves(&self) -> Vec<String> {
        names(self.now.moves())
    }

    /// Under Renju, each point that is forbidden to Black, with the reason.
    fn forbidden<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.now.fouls().map(|(point, foul)| (point.to_string(), foul.name())).into_py_dict(py)
    }

    /// 1 for Black, -1 for White and 0 for no stone, at [y, x].
    fn to_array<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i8>>> {
        let (size, mut cells) = (self.now.size(), vec![0; self.now.size().area()]);
        for (point, colour) in self.now.stones() {
            cells[point.y() * size.width() + point.x()] = if colour == Colour::Black { 1 } else { -1 };
        }
        cells.into_pyarray(py).reshape([size.height(), size.width()])
    }

    fn is_over(&self) -> bool {
        self.now.outcome().is_some()
    }

    /// "black" or "white". None in a draw, and while the game goes on.
    #[getter]
    fn winner(&self) -> Option<&'static str> {
        self.now.outcome()?.winner().map(Colour::name)
    }

    #[getter]
    fn to_move(&self) -> &'static str {
        self.now.to_move().name()
    }

    /// The moves so far.
    #[getter]
    fn history(&self) -> Vec<String> {
        names(self.history.iter().copied())
    }

    #[getter]
    fn rule(&self) -> &'static str {
        self.now.rule().name()
    }

    /// The width and the height.
    #[getter]
    fn size(&self) -> (usize, usize) {
        (self.now.size().width(), self.now.size().height())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.now == other.now
    }

    fn __hash__(&self) -> u64 {
        self.now.key()
    }

    fn __str__(&self) -> String {
        self.now.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Position{:?}", self.__getnewargs__())
    }

    fn __getnewargs__(&self) -> (String, &'static str, (usize, usize)) {
        (self.history().concat(), self.rule(), self.size())
    }
}

/// A player from a string such as "alphabeta:ms=200". It remembers its searches until `new_game`.
#[pyclass(frozen, module = "bitply.gomoku")]
struct Player(Mutex<(gomoku::Player, Rng)>);

impl Player {
    fn think(&self, py: Python<'_>, position: &Position, lines: usize) -> PyResult<Option<gomoku::Advice>> {
        wait_for(py, |watcher| {
            let (player, rng) = &mut *self.0.lock().expect("another thread panicked");
            player.advise_until(&position.now, lines, rng, watcher)
        })?
        .map_err(invalid)
    }
}

#[pymethods]
impl Player {
    #[new]
    #[pyo3(signature = (player="alphabeta", *, seed=Whole(0)))]
    #[pyo3(text_signature = "(player='alphabeta', *, seed=0)")]
    fn new(py: Python<'_>, player: &str, seed: Whole) -> PyResult<Self> {
        let player = py.detach(|| gomoku::Player::new(&player.parse()?, Isa::best())).map_err(invalid)?;
        Ok(Self(Mutex::new((player, Rng::new(seed.0)))))
    }

    /// Its move, or None if the game is over.
    fn best_move(&self, py: Python<'_>, position: &Position) -> PyResult<Option<String>> {
        Ok(self.think(py, position, 1)?.map(|advice| advice.best.to_string()))
    }

    /// Its best moves, each as in the `lines` of `bitply gomoku analyze --json`. Empty if the game is over.
    #[pyo3(signature = (position, lines=Whole(3)))]
    #[pyo3(text_signature = "($self, position, lines=3)")]
    fn analyze<'py>(&self, py: Python<'py>, position: &Position, lines: Whole) -> PyResult<Bound<'py, PyAny>> {
        let advice = self.think(py, position, lines.within("lines", 1..=Size::MOST_SIDE.pow(2))?)?;
        plain_data(py, &advice.map_or(Vec::new(), |advice| advice.lines))
    }

    fn new_game(&self, py: Python<'_>) {
        py.detach(|| self.0.lock().expect("another thread panicked").0.new_game());
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Position>()?;
    module.add_class::<network::Network>()?;
    module.add_class::<games::GameFile>()?;
    module.add_class::<games::Team>()?;
    module.add_function(wrap_pyfunction!(games::play_match, module)?)?;
    module.add_function(wrap_pyfunction!(network::shipped_network, module)?)?;
    module.add_class::<Player>()
}
