//! The `buckshot` program.

fn main() -> std::process::ExitCode {
    buckshot::cli::main()
}
