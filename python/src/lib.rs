//! `bitply._native`. The package beside this folder gives its classes their public names, and has their type stubs.

mod bitboard;
mod flow;
mod game2048;
mod gomoku;
mod knights;
mod output;
mod room;
mod tetris;

use pyo3::prelude::*;
use std::ffi::OsString;
use std::path::PathBuf;

type Register = fn(&Bound<'_, PyModule>) -> PyResult<()>;

const GAMES: [(&str, Register); 7] = [
    ("game2048", game2048::register),
    ("py2048", game2048::py2048::register),
    ("room", room::register),
    ("flow", flow::register),
    ("tetris", tetris::register),
    ("gomoku", gomoku::register),
    ("knights", knights::register),
];

/// Runs the command line, and returns its exit code. The first word is the script that this Python runs.
#[pyfunction]
fn command_line(py: Python<'_>, python: PathBuf, words: Vec<OsString>) -> u8 {
    bitply::cli::launch::set_script(python, words.clone());
    py.detach(|| bitply::program::main(&words) as u8)
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<bitboard::Bitboard>()?;
    module.add_class::<output::Output>()?;
    module.add_function(wrap_pyfunction!(command_line, module)?)?;
    bitply_python::add_shared_classes(module)?;
    let importable = module.py().import("sys")?.getattr("modules")?;
    for (name, register) in GAMES {
        let game = PyModule::new(module.py(), &format!("bitply._native.{name}"))?;
        register(&game)?;
        importable.set_item(game.name()?, &game)?;
        module.add(name, game)?;
    }
    Ok(())
}
