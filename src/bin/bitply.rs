//! The `bitply` command.

fn main() -> std::process::ExitCode {
    (bitply::program::main(&Vec::from_iter(std::env::args_os())) as u8).into()
}
