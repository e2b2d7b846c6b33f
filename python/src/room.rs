//! `bitply.room`.

use bitply_python::arguments::flags;
use bitply_python::results::invalid;
use bitply_room::{Window, rooms};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;

fn shaped(name: &str, array: &Bound<'_, PyAny>, wanted: &[usize]) -> PyResult<Vec<bool>> {
    let (shape, flags) = flags(name, array)?;
    (shape == wanted)
        .then_some(flags)
        .ok_or_else(|| invalid(format!("{name} must have the shape {wanted:?}, not {shape:?}")))
}

/// The room after a step north, east, south and west. -1 for a step that is impossible.
///
/// `window` is a drawing, or the occupied tiles as a 7x7 array. With an array, `open` may say which sides of each
/// tile can be crossed, as a 7x7x4 array.
#[pyfunction]
#[pyo3(signature = (window, open=None))]
fn count(window: &Bound<'_, PyAny>, open: Option<&Bound<'_, PyAny>>) -> PyResult<(i32, i32, i32, i32)> {
    let window = match window.cast::<PyString>() {
        Ok(_) if open.is_some() => return Err(PyTypeError::new_err("a drawing shows its own open sides")),
        Ok(drawing) => drawing.to_str()?.parse(),
        Err(_) => {
            let occupied = shaped("window", window, &[7, 7])?;
            let open = open.map_or(Ok(vec![true; 4 * 49]), |open| shaped("open", open, &[7, 7, 4]))?;
            Window::new(
                std::array::from_fn(|tile| occupied[tile]),
                std::array::from_fn(|tile| open.as_chunks().0[tile]),
            )
        }
    };
    Ok(rooms(&window.map_err(invalid)?).into())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(count, module)?)
}
