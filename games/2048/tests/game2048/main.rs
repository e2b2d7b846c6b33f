//! 2048, through its public interface.

mod common;
mod format;
#[cfg(feature = "arena")]
mod learning;
#[cfg(feature = "arena")]
mod players;
mod playouts;
#[cfg(feature = "arena")]
mod records;
mod rules;
mod seeded;
#[cfg(feature = "arena")]
mod small;
#[cfg(feature = "arena")]
mod tables;

#[test]
#[cfg(feature = "arena")]
fn unit_tests() {
    bitply_testing::run_all(bitply_2048::UNIT_TESTS);
}
