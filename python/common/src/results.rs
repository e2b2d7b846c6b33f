//! Errors, arrays and summaries on their way to Python.

use bitply_arena::Error;
use bitply_learn::batched::BatchedError;
use numpy::ndarray::Dimension;
use numpy::{Element, PyArray};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

pub fn invalid(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn run_failed(error: Error) -> PyErr {
    match &error {
        Error::Write { cause, .. } | Error::Read { cause, .. } => {
            std::io::Error::new(cause.kind(), error.to_string()).into()
        }
        Error::Locked { .. } | Error::Threads(_) => PyOSError::new_err(error.to_string()),
        _ => invalid(error),
    }
}

pub(crate) fn batch_failed(error: BatchedError) -> PyErr {
    match error {
        BatchedError::Memory(cause) => PyMemoryError::new_err(cause),
        BatchedError::Threads(error) => run_failed(error),
        _ => invalid(error),
    }
}

/// Says where one of our own `TypeError`s or `ValueError`s arose.
pub fn located(py: Python<'_>, place: impl std::fmt::Display, error: PyErr) -> PyErr {
    let kind = error.get_type(py);
    let is_plain = kind.is(py.get_type::<PyValueError>()) || kind.is(py.get_type::<pyo3::exceptions::PyTypeError>());
    if is_plain { PyErr::from_type(kind, format!("{place}: {}", error.value(py))) } else { error }
}

/// Gives an exception that ended some games the results of those that were finished.
pub(crate) fn with_finished<'py>(py: Python<'py>, error: PyErr, results: PyResult<Bound<'py, PyAny>>) -> PyErr {
    // The exception matters more than whether it takes the attribute.
    _ = results.and_then(|results| error.value(py).setattr("finished", results));
    error
}

pub fn warn(py: Python<'_>, warnings: Vec<String>) -> PyResult<()> {
    let category = py.get_type::<PyUserWarning>();
    warnings.into_iter().try_for_each(|warning| PyErr::warn(py, &category, &std::ffi::CString::new(warning)?, 1))
}

/// By way of JSON, so that the keys are the command line's.
pub fn plain_data<'py>(py: Python<'py>, value: &impl serde::Serialize) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (serde_json::to_string(value).map_err(invalid)?,))
}

/// `PyArray::zeros` panics where this raises `MemoryError`.
pub fn zeros<'py, T: Element, D: Dimension>(py: Python<'py>, shape: &[usize]) -> PyResult<Bound<'py, PyArray<T, D>>> {
    static ZEROS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    Ok(ZEROS.import(py, "numpy", "zeros")?.call1((shape, numpy::dtype::<T>(py)))?.cast_into()?)
}
