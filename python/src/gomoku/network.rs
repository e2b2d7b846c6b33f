//! A look at what a network says.

use super::Position;
use bitply_core::simd::Isa;
use bitply_gomoku as gomoku;
use bitply_python::results::invalid;
use numpy::{IntoPyArray, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use std::path::PathBuf;

/// The network in a weight file, or the shipped one.
#[pyclass(frozen, module = "bitply.gomoku")]
pub struct Network(gomoku::Network);

#[pymethods]
impl Network {
    #[new]
    #[pyo3(signature = (weights=None))]
    fn new(py: Python<'_>, weights: Option<PathBuf>) -> PyResult<Self> {
        let read = || weights.map_or_else(|| Ok(gomoku::Network::shipped()), |path| gomoku::Network::read(&path));
        py.detach(read).map(Self).map_err(invalid)
    }

    /// The rule that it was trained for.
    #[getter]
    fn rule(&self) -> &'static str {
        self.0.rule().name()
    }

    /// For the side to move, the logit of each point at [y, x], and that of the value. The search uses int8.
    #[pyo3(signature = (position, *, int8=true))]
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
        int8: bool,
    ) -> PyResult<(Bound<'py, PyArray2<f32>>, f32)> {
        let evaluate = if int8 { gomoku::Network::evaluate } else { gomoku::Network::evaluate_fp32 };
        let (output, size) =
            (py.detach(|| evaluate(&self.0, &position.now, Isa::best())).map_err(invalid)?, position.now.size());
        Ok((output.policy.into_pyarray(py).reshape([size.height(), size.width()])?, output.value))
    }
}

/// The shipped network's file.
#[pyfunction]
pub fn shipped_network() -> &'static [u8] {
    gomoku::Network::shipped_bytes()
}
