//! The `sudokulint` command.

fn main() -> std::process::ExitCode {
    sudokulint::cli::main(std::env::args_os()).into()
}
