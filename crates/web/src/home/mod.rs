//! The first page: the games, benchmarks and result files.

mod bench;
mod progress;
mod results;

pub use results::{Figures, Standing};

use crate::call::Route;
use crate::embedded;
use crate::limits::{Lane, RESULT_FILE_BYTES};
use crate::page::Page;

pub const PAGE: Page = Page {
    name: "home",
    files: embedded!("page": "page.html", "page.css", "page.js", "bench.js", "progress.js", "replay.js", "results.js"),
    routes: &[
        Route::new("bench", Lane::Long, bench::run),
        Route { most_bytes: RESULT_FILE_BYTES, ..Route::new("results", Lane::Search, results::read) },
    ],
    ..Page::BLANK
};
