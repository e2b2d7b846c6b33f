//! `bitply.game2048`.

mod arguments;
mod batch;
mod binding;
mod board;
mod grid;
mod position;
pub mod py2048;
mod search;
mod sweep;
mod train;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("DIRECTIONS", <(_, _, _, _)>::from(bitply_2048::Move::ALL.map(|mv| mv.name())))?;
    module.add_class::<board::Board>()?;
    module.add_class::<grid::Grid>()?;
    module.add_class::<grid::Tile>()?;
    module.add_class::<position::Position>()?;
    bitply_python::register::<binding::Tiles>(module, "bitply.game2048")?;
    bitply_python::add_run::<binding::Tiles>(module)?;
    module.add_class::<search::Player>()?;
    module.add_class::<sweep::Ledger>()?;
    module.add_class::<sweep::Team>()?;
    module.add_function(wrap_pyfunction!(batch::afterstates, module)?)?;
    module.add_function(wrap_pyfunction!(batch::one_hot, module)?)?;
    module.add_function(wrap_pyfunction!(train::train, module)?)?;
    module.add_function(wrap_pyfunction!(search::rollout, module)?)?;
    module.add_function(wrap_pyfunction!(search::best_move, module)?)
}
