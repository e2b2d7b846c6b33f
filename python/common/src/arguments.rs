//! Arguments that several games take, each refused with `TypeError` or `ValueError`.

use crate::results::invalid;
use bitply_arena::PlayerSpec;
use numpy::{PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use std::num::NonZero;
use std::ops::RangeInclusive;
use std::time::Duration;

/// An integer of 0 or more. PyO3's own raise `OverflowError` for a negative one.
#[derive(Clone, Copy)]
pub struct Whole(pub u64);

impl FromPyObject<'_, '_> for Whole {
    type Error = PyErr;

    #[inline]
    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        object.extract().map(Self).map_err(|error: PyErr| match error.is_instance_of::<PyOverflowError>(object.py()) {
            true => invalid(format!("{} is not a whole number from 0 to 2**64 - 1", &*object)),
            false => error,
        })
    }
}

impl Whole {
    pub fn within(self, name: &str, range: RangeInclusive<usize>) -> PyResult<usize> {
        let (number, (least, most)) = (self.size(), range.clone().into_inner());
        range
            .contains(&number)
            .then_some(number)
            .ok_or_else(|| invalid(format!("{name} must be from {least} to {most}, not {}", self.0)))
    }

    /// For a callee that has its own limit.
    pub fn size(self) -> usize {
        self.0.try_into().unwrap_or(usize::MAX)
    }
}

/// Any integer. One that is too large to hold is as far off a board as the largest that is not.
pub struct Offset(pub isize);

impl FromPyObject<'_, '_> for Offset {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let is_huge = |error: &PyErr| error.is_instance_of::<PyOverflowError>(object.py());
        object.extract().or_else(|error| if is_huge(&error) { Ok(isize::MAX) } else { Err(error) }).map(Self)
    }
}

/// With none, Python's `random` chooses, so that `random.seed` still makes a program repeat.
pub fn seed_or_random(py: Python<'_>, seed: Option<Whole>) -> PyResult<u64> {
    seed.map_or_else(|| py.import("random")?.call_method1("getrandbits", (64,))?.extract(), |seed| Ok(seed.0))
}

/// The seed of a player that lives for many moves. With none given, a search takes the command line's, and so gives
/// its answers. A player that picks its move at random takes a new one, or all such players would pick alike.
pub fn player_seed(py: Python<'_>, player: &PlayerSpec, seed: Option<Whole>) -> PyResult<u64> {
    let picks_at_random = ["random", "mobility"].contains(&player.name());
    seed_or_random(py, seed.or((!picks_at_random).then_some(Whole(0))))
}

pub fn threads_or_all(threads: Option<Whole>) -> PyResult<usize> {
    let all = || Ok(std::thread::available_parallelism().map_or(1, NonZero::get).min(1024));
    threads.map_or_else(all, |threads| threads.within("threads", 1..=1024))
}

pub fn duration(name: &str, seconds: f64) -> PyResult<Duration> {
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|_| seconds > 0.0);
    time.ok_or_else(|| invalid(format!("{name} must be a number of seconds above 0, not {seconds}")))
}

/// The value that goes with one of some names.
pub fn choice<T: Copy>(what: &str, given: &str, known: &[(&str, T)]) -> PyResult<T> {
    known.iter().find(|(name, _)| name.eq_ignore_ascii_case(given)).map(|&(_, value)| value).ok_or_else(|| {
        let names = Vec::from_iter(known.iter().map(|(name, _)| *name)).join(", ");
        invalid(format!("unknown {what} {given:?}; the known ones are {names}"))
    })
}

/// The shape of anything that NumPy takes for an array of numbers, and which of them are not 0, in reading order.
pub fn flags(name: &str, array: &Bound<'_, PyAny>) -> PyResult<(Vec<usize>, Vec<bool>)> {
    let array = array.py().import("numpy")?.call_method1("asarray", (array,))?;
    let dtype = array.getattr("dtype")?;
    if !"biuf".contains(dtype.getattr("kind")?.extract::<char>()?) {
        return Err(PyTypeError::new_err(format!("{name} must be an array of booleans or numbers, not of {dtype}")));
    }
    let array =
        array.py().import("numpy")?.call_method1("array", (array.rich_compare(0, pyo3::basic::CompareOp::Ne)?,))?;
    let flat = array.call_method0("ravel")?.cast_into::<PyArrayDyn<bool>>()?;
    Ok((array.cast::<PyArrayDyn<bool>>()?.shape().to_vec(), flat.to_vec()?))
}
