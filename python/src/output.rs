//! The one writer of files, for the trainer and the loop.

use bitply_arena::{self as arena, Replace};
use bitply_python::results::{invalid, run_failed};
use pyo3::prelude::*;
use std::path::PathBuf;

/// A file that no other run can write until this is closed. It is replaced whole or not at all.
#[pyclass(module = "bitply._native")]
pub struct Output(Option<arena::Output>);

#[pymethods]
impl Output {
    /// An existing file is refused unless `replace` is set, or it is a PNG and `is_picture` is.
    #[new]
    #[pyo3(signature = (path, *, replace, is_picture=false))]
    fn new(py: Python<'_>, path: PathBuf, replace: bool, is_picture: bool) -> PyResult<Self> {
        let picture = Replace::Earlier("picture", |start| start.starts_with(b"\x89PNG"));
        let rule = if is_picture { picture } else { Replace::Nothing }.unless_forced(replace);
        Ok(Self(Some(py.detach(|| arena::Output::claim(&path, rule)).map_err(run_failed)?)))
    }

    fn write(&self, py: Python<'_>, contents: &[u8]) -> PyResult<()> {
        let output = self.0.as_ref().ok_or_else(|| invalid("the output is closed"))?;
        py.detach(|| output.write(|out| out.write_all(contents))).map_err(run_failed)
    }

    fn close(&mut self) {
        self.0 = None;
    }
}
