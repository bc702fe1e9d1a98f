//! The `sudokulint` command: the only code that prints or exits. One file per command.

mod args;
mod classify;
mod completions;
mod construct;
mod generate;
mod matrix_source;
mod signals;
mod streams;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

use crate::error::Result;

/// Validate Sudoku and Latin-square corpora as fast as they can be read.
#[derive(Parser)]
#[command(
    name = "sudokulint",
    bin_name = "sudokulint",
    version,
    max_term_width = 100
)]
#[command(
    after_help = "Exit status: 0 all passed, 1 there are findings, 2 the job could not be done."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Generate(generate::Generate),
    Construct(construct::Construct),
    Classify(classify::Classify),
    /// Print shell completions, or the manual page
    Completions(completions::Args),
}

/// How a command ended. The values are the exit statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Passed = 0,
    Findings = 1,
    Failed = 2,
}

fn run(command: Command) -> Result<Status> {
    match command {
        Command::Generate(command) => command.run(),
        Command::Construct(command) => command.run(),
        Command::Classify(command) => command.run(),
        Command::Completions(args) => completions::run(args),
    }
}

/// Runs the command with these arguments, the program's name first, and returns its exit status.
///
/// It takes over the process's signals, so it is only for a `main` function.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    signals::install();
    let status = match Cli::try_parse_from(arguments) {
        Ok(cli) => run(cli.command).unwrap_or_else(|error| {
            streams::print_error(&error);
            Status::Failed
        }),
        Err(usage) => match usage.print() {
            Ok(()) if !usage.use_stderr() => Status::Passed,
            _ => Status::Failed,
        },
    };
    status as u8
}
