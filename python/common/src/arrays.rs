//! The arrays that Python hands in, or gives to be filled.

use crate::results::{invalid, zeros};
use numpy::{
    Element, IxDyn, PyArray1, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyReadwriteArrayDyn,
    PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use std::ops::Range;

pub type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// An array that a call fills. One with gaps in its memory is filled by way of another.
pub struct Output<'py, T: Element> {
    given: Array<'py, T>,
    dense: PyReadwriteArrayDyn<'py, T>,
}

impl<'py, T: Element> Output<'py, T> {
    /// A new one, of zeros.
    pub fn new(py: Python<'py>, shape: &[usize]) -> PyResult<Self> {
        let given = zeros::<T, IxDyn>(py, shape)?;
        Ok(Self { dense: given.try_readwrite()?, given })
    }

    /// The caller's, if there is one.
    pub fn or_new(py: Python<'py>, name: &str, given: Option<&Bound<'py, PyAny>>, shape: &[usize]) -> PyResult<Self> {
        let Some(given) = given else { return Self::new(py, shape) };
        let dtype = numpy::dtype::<T>(py);
        let array = given.cast::<PyUntypedArray>().ok().filter(|array| array.dtype().is_equiv_to(&dtype));
        let array = array.ok_or_else(|| PyTypeError::new_err(format!("{name} in out must be an array of {dtype}")))?;
        if array.shape() != shape {
            return Err(invalid(format!("{name} in out must have the shape {shape:?}, not {:?}", array.shape())));
        }
        let given: Array<T> = given.cast()?.clone();
        let refusal = |_| invalid(format!("{name} in out is read-only, or shares memory with another argument"));
        let dense = given.try_readwrite().map_err(refusal)?;
        Ok(Self { dense: if is_dense(array) { dense } else { Self::new(py, shape)?.dense }, given })
    }

    pub fn slice(&mut self) -> PyResult<&mut [T]> {
        Ok(self.dense.as_slice_mut()?)
    }

    pub(crate) fn span(&self) -> Range<usize> {
        span(&self.dense)
    }

    pub fn finish(self) -> PyResult<Array<'py, T>> {
        if !self.dense.is(&self.given) {
            self.dense.copy_to(&self.given)?;
        }
        Ok(self.given)
    }
}

fn is_dense(array: &Bound<'_, PyUntypedArray>) -> bool {
    array.is_c_contiguous() && array.is_aligned()
}

/// The addresses of an array without gaps.
fn span<T: Element>(array: &Array<'_, T>) -> Range<usize> {
    array.data().addr()..array.data().addr() + array.len() * size_of::<T>()
}

/// Borrowing tells arrays apart by their owners, and two owners may share a buffer.
pub(crate) fn refuse_overlaps(mut spans: [Range<usize>; 5]) -> PyResult<()> {
    spans.sort_by_key(|span| span.start);
    let are_apart = spans.windows(2).all(|pair| pair[0].end <= pair[1].start);
    are_apart.then_some(()).ok_or_else(|| invalid("an array in out shares memory with another argument"))
}

/// So many rows of one shape.
pub(crate) fn stacked(count: usize, shape: &[usize]) -> Vec<usize> {
    [&[count], shape].concat()
}

/// Anything that NumPy takes for an array, if its kind of element is one of `kinds`, as in `dtype.kind`.
pub fn array_of<'py>(name: &str, object: &Bound<'py, PyAny>, kinds: &[u8]) -> PyResult<Bound<'py, PyUntypedArray>> {
    let array = match object.cast::<PyUntypedArray>() {
        Ok(array) => array.clone(),
        Err(_) => object.py().import("numpy")?.call_method1("asarray", (object,))?.cast_into()?,
    };
    if !kinds.contains(&array.dtype().kind()) {
        let wanted = if kinds.contains(&b'f') { "numbers" } else { "integers" };
        return Err(PyTypeError::new_err(format!("{name} must be {wanted}, not {}", array.dtype())));
    }
    Ok(array)
}

/// It is copied only if it has gaps or another type.
pub fn dense<'py, T: Element>(array: &Bound<'py, PyUntypedArray>) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
    let typed = match array.cast::<PyArrayDyn<T>>() {
        Ok(typed) if is_dense(array) => typed.clone(),
        _ => array.call_method1("astype", (numpy::dtype::<T>(array.py()), "C"))?.cast_into()?,
    };
    Ok(typed.try_readonly()?)
}

/// A new array with these elements.
pub(crate) fn copied<'py, T: Element>(py: Python<'py>, elements: &[T], shape: &[usize]) -> PyResult<Array<'py, T>> {
    PyArray1::from_slice(py, elements).reshape(shape)
}

/// The actions of a step.
#[derive(Clone, Copy)]
pub enum Actions<'a> {
    Bytes(&'a [u8]),
    Wide(&'a [i64]),
}

/// Bytes that lie side by side are used as they are.
pub(crate) enum BorrowedActions<'py> {
    Bytes(PyReadonlyArrayDyn<'py, u8>),
    Wide(PyReadonlyArrayDyn<'py, i64>),
}

impl<'py> BorrowedActions<'py> {
    pub fn new(actions: &Bound<'py, PyAny>, games: usize) -> PyResult<Self> {
        let actions = array_of("actions", actions, b"iu")?;
        if actions.shape() != [games] {
            return Err(invalid(format!("actions must have the shape [{games}], not {:?}", actions.shape())));
        }
        let is_bytes = actions.is_instance_of::<PyArrayDyn<u8>>();
        Ok(if is_bytes { Self::Bytes(dense(&actions)?) } else { Self::Wide(dense(&actions)?) })
    }

    pub fn get(&self) -> PyResult<(Actions<'_>, Range<usize>)> {
        Ok(match self {
            Self::Bytes(array) => (Actions::Bytes(array.as_slice()?), span(array)),
            Self::Wide(array) => (Actions::Wide(array.as_slice()?), span(array)),
        })
    }
}

/// The rows that an index, a list of them, a slice or a mask chooses. `None` is all.
pub(crate) fn chosen_rows(rows: Option<&Bound<'_, PyAny>>, count: usize) -> PyResult<Vec<usize>> {
    let Some(rows) = rows else { return Ok((0..count).collect()) };
    let py = rows.py();
    let refusal = |error: PyErr| match error.is_instance_of::<PyIndexError>(py) {
        true => invalid(format!("rows: {}", error.value(py))),
        false => error,
    };
    // NumPy would take a tuple for several axes.
    let rows = rows.cast::<PyTuple>().map_or_else(|_| rows.clone(), |rows| rows.to_list().into_any());
    let chosen = PyArray1::from_iter(py, 0..count).into_any().get_item(rows).map_err(refusal)?;
    Ok(chosen.call_method0("ravel")?.cast_into::<PyArray1<usize>>()?.to_vec()?)
}
