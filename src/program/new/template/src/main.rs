//! The command line: `cargo run --release -- --help`.

fn main() -> std::process::ExitCode {
    bitply_cli::run::<my_game::MyGame>()
}
