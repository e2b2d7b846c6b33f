//! `bitply.gomoku`.

mod binding;
mod games;
mod network;

use bitply_arena::playable::{Grid, Mark};
use bitply_core::Cell;
use bitply_core::simd::Isa;
use bitply_gomoku::{self as gomoku, Collection, Colour, Gomoku, Point, ReadOptions, Record, RecordFormat, Size};
use bitply_python::arguments::Whole;
use bitply_python::picture::Picture;
use bitply_python::player::SharedPlayer;
use bitply_python::results::{invalid, plain_data};
use numpy::{IntoPyArray, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyString};
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

/// An immutable game of Gomoku, after moves such as "h8h9i8" or the text of a record. Positions with the same stones are equal.
#[pyclass(frozen, module = "bitply.gomoku")]
pub struct Position {
    now: gomoku::Position,
    record: Record,
}

fn names(points: impl IntoIterator<Item = Point>) -> Vec<String> {
    points.into_iter().map(|point| point.to_string()).collect()
}

fn read_options(rule: Option<&str>, size: Option<&Bound<'_, PyAny>>) -> PyResult<ReadOptions> {
    let mut options = ReadOptions::default();
    options.rule = rule.map(str::parse).transpose().map_err(invalid)?;
    options.size = match size {
        None => None,
        Some(size) if size.is_instance_of::<PyString>() => Some(size.to_string().parse().map_err(invalid)?),
        Some(size) => {
            let [width, height] = if size.len().is_ok() { size.extract()? } else { [size.extract::<Whole>()?; 2] };
            Some(Size::new(width.size(), height.size()).map_err(invalid)?)
        }
    };
    Ok(options)
}

/// The games of a path, or of a file's bytes.
fn collection(file: &Bound<'_, PyAny>) -> PyResult<Collection> {
    if let Ok(bytes) = file.cast::<PyBytes>() {
        return Collection::read(bytes.as_bytes(), "").map_err(invalid);
    }
    let path: PathBuf = file.extract()?;
    let name = path.display().to_string();
    file.py().detach(|| {
        let mut bytes = Vec::new();
        let read =
            File::open(&path).and_then(|file| file.take(Collection::MOST_BYTES as u64 + 1).read_to_end(&mut bytes));
        read.map_err(|cause| std::io::Error::new(cause.kind(), format!("cannot read {name}: {cause}")))?;
        Collection::read(&bytes, &name).map_err(|cause| invalid(format!("{name}: {cause}")))
    })
}

impl Position {
    fn of(record: Record) -> PyResult<Self> {
        Ok(Self { now: record.last_position().map_err(invalid)?, record })
    }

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
    #[pyo3(signature = (moves="", rule=None, size=None))]
    fn new(moves: &str, rule: Option<&str>, size: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let options = read_options(rule, size)?;
        Self::of(Collection::parse(moves).and_then(|games| games.only(&options)).map_err(invalid)?)
    }

    /// The game in an SGF, .rif, .psq or .rec file, or a move list. Of several, `game` chooses one, from 1.
    #[staticmethod]
    #[pyo3(signature = (file, *, game=None, moves=None, rule=None, size=None))]
    fn read(
        file: &Bound<'_, PyAny>,
        game: Option<Whole>,
        moves: Option<Whole>,
        rule: Option<&str>,
        size: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let mut options = read_options(rule, size)?;
        options.moves = moves.map(Whole::size);
        let games = collection(file)?;
        let record = game.map_or_else(|| games.only(&options), |game| games.game(game.size(), &options));
        let record = record.map_err(invalid)?;
        if options.moves.is_some_and(|wanted| wanted > record.moves.len()) {
            return Err(invalid(format!("the game has only {} moves", record.moves.len())));
        }
        Self::of(record)
    }

    /// Every game of a file. A bad one raises ValueError, unless `on_error` is there to be called with it.
    #[staticmethod]
    #[pyo3(signature = (file, *, rule=None, size=None, on_error=None))]
    fn read_all(
        file: &Bound<'_, PyAny>,
        rule: Option<&str>,
        size: Option<&Bound<'_, PyAny>>,
        on_error: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Vec<Self>> {
        let options = read_options(rule, size)?;
        let games = collection(file)?;
        let mut positions = Vec::new();
        for (number, record) in (1..).zip(games.games(&options)) {
            file.py().check_signals()?;
            match (record.map_err(|cause| invalid(format!("game {number}: {cause}"))), on_error) {
                (Err(error), Some(on_error)) => drop(on_error.call1((error.into_value(file.py()),))?),
                (record, _) => positions.push(Self::of(record?)?),
            }
        }
        Ok(positions)
    }

    /// The game as the text of an SGF file.
    fn to_sgf(&self) -> PyResult<String> {
        self.record.write(RecordFormat::Sgf).map_err(invalid)
    }

    /// The position after a stone on "h8" or (x, y). A forbidden point may be played, and loses.
    fn play(&self, point: &Bound<'_, PyAny>) -> PyResult<Self> {
        let point = self.point(point)?;
        let now = self.now.play(point).map_err(invalid)?;
        let mut record = self.record.clone();
        record.moves.push((point, 0));
        record.names = None;
        record.result = now.outcome().map(|outcome| outcome.winner());
        Ok(Self { now, record })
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

    /// "black", "white" or "draw", by the board or else by the record, which also knows of resignations and forfeits.
    #[getter]
    fn result(&self) -> Option<&'static str> {
        self.record.result.map(|winner| winner.map_or("draw", Colour::name))
    }

    /// Black's and White's, if the record has them.
    #[getter]
    fn names(&self) -> Option<(String, String)> {
        self.record.names.clone().map(Into::into)
    }

    #[getter]
    fn to_move(&self) -> &'static str {
        self.now.to_move().name()
    }

    /// The moves so far.
    #[getter]
    fn history(&self) -> Vec<String> {
        names(self.record.moves.iter().map(|mv| mv.0))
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

    fn _repr_svg_(&self) -> String {
        let (width, height) = self.size();
        let stone = |cell: Cell| self.now.at(Point::new(cell.x, height - 1 - cell.y)?);
        let grid =
            Grid::new(width, height, |cell| stone(cell).map_or(Mark::Empty, |colour| Mark::Stone(colour as usize)));
        let last = self.record.moves.last().map(|(point, _)| Cell::new(point.x(), height - 1 - point.y()));
        Picture { last, ..Picture::new(grid).with_coordinates() }.svg()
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

    fn __repr__(&self) -> PyResult<String> {
        Ok(format!("Position{:?}", self.__getnewargs__()?))
    }

    fn __getnewargs__(&self) -> PyResult<(String, &'static str, (usize, usize))> {
        let Record { setups, annotations, names, result, .. } = &self.record;
        let is_plain = setups.is_empty()
            && annotations.is_empty()
            && names.is_none()
            && *result == self.now.outcome().map(|end| end.winner());
        Ok((if is_plain { self.history().concat() } else { self.to_sgf()? }, self.rule(), self.size()))
    }
}

/// A player from a string such as "alphabeta:ms=200". It remembers its searches until `new_game`.
#[pyclass(frozen, module = "bitply.gomoku")]
struct Player(SharedPlayer<Gomoku>);

#[pymethods]
impl Player {
    #[new]
    #[pyo3(signature = (player=gomoku::DEFAULT_PLAYER, *, seed=None))]
    #[pyo3(text_signature = "(player='alphabeta', *, seed=None)")]
    fn new(py: Python<'_>, player: &str, seed: Option<Whole>) -> PyResult<Self> {
        SharedPlayer::new(py, &Gomoku::new(Isa::best()), player, seed).map(Self)
    }

    /// Its move, or None if the game is over.
    fn best_move(&self, py: Python<'_>, position: &Position) -> PyResult<Option<String>> {
        self.0.analyze(py, &position.now, 1, |analysis| analysis.best.to_string())
    }

    /// Its best moves, each as in the `lines` of `bitply gomoku analyze --json`. Empty if the game is over.
    #[pyo3(signature = (position, lines=Whole(3)))]
    #[pyo3(text_signature = "($self, position, lines=3)")]
    fn analyze<'py>(&self, py: Python<'py>, position: &Position, lines: Whole) -> PyResult<Bound<'py, PyAny>> {
        let most = lines.within("lines", 1..=Size::MOST_SIDE.pow(2))?;
        let lines = self.0.analyze(py, &position.now, most, |analysis| gomoku::describe_lines(analysis, most))?;
        plain_data(py, &lines.unwrap_or_default())
    }

    fn new_game(&self, py: Python<'_>) {
        self.0.new_game(py);
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Position>()?;
    module.add_class::<network::Network>()?;
    module.add_class::<games::GameFile>()?;
    module.add_class::<games::Team>()?;
    bitply_python::register::<binding::Stones>(module, "bitply.gomoku")?;
    bitply_python::add_match::<binding::Stones>(module)?;
    module.add_function(wrap_pyfunction!(network::shipped_network, module)?)?;
    module.add_class::<Player>()
}
