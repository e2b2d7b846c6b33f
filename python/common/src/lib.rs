//! The Python module that every game gets. It knows no game.
//!
//! [`module!`] makes one from any [`Playable`]. A game with a `Position` class of its own implements [`Binding`] instead,
//! and calls [`register`]. The classes hold their game behind a trait object, so a type is erased once a call.

pub mod arguments;
pub mod arrays;
pub mod batch;
mod binding;
mod game;
mod matches;
pub mod picture;
mod plain;
pub mod player;
mod policy;
pub mod results;
mod runs;
mod search;
pub mod waiting;

pub use binding::{Binding, Rules};
pub use game::{add_match, add_run, add_shared_classes, register};
pub use matches::Matches;
pub use plain::register_plain;
pub use pyo3;
pub use runs::{Runs, specs};

#[cfg(doc)]
use bitply_arena::Playable;

/// Makes the crate a Python module, from its library's name and a [`Playable`] game.
///
/// ```ignore
/// bitply_python::module!(my_game, MyGame);
/// ```
#[macro_export]
macro_rules! module {
    ($name:ident, $game:ty) => {
        #[$crate::pyo3::pymodule]
        #[pyo3(crate = "::bitply_python::pyo3")]
        fn $name(module: &$crate::pyo3::Bound<'_, $crate::pyo3::types::PyModule>) -> $crate::pyo3::PyResult<()> {
            $crate::register_plain::<$game>(module)
        }
    };
}
