//! The inkcel command.

fn main() -> std::process::ExitCode {
    inkcel_cli::run(std::env::args_os()).into()
}
