//! The `sudokulint` command: the only code that prints or exits. One file per command.

mod args;
mod bench;
mod check;
mod classify;
mod completions;
mod construct;
mod generate;
mod matrix_source;
mod progress;
mod result_lines;
mod score;
#[cfg(unix)]
mod signals;
mod streams;

use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::settings::{Job, Settings};
use crate::support::error::Result;
use args::flags;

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
    /// Validate corpora and report
    ///
    /// Checks that no row, column or box holds a symbol twice, and that any solutions which come
    /// with the puzzles are right. Only filled cells are judged: valid does not mean solvable,
    /// unless you add --solvable or --unique-solution. Format, order and symbols are detected.
    #[command(args = flags(Job::Check))]
    Check(check::Reported),
    /// Write every record in another form, with computed columns if you like
    ///
    /// The name of --output gives the form: txt, csv, tsv, jsonl, parquet, arrow or npy, also with
    /// .gz or .zst. Records keep their order and their own columns. They are checked on the way, and
    /// a faulty one is written too.
    #[command(args = flags(Job::Export), mut_arg("output", |arg| arg.required(true)))]
    Export(check::Reported),
    /// Split a corpus into parts that share no puzzle
    ///
    /// Records that --match go to the same part, which follows from the seed and the record alone.
    /// --output has {part} for a part's name, as in 'out/{part}.csv', and gives the form as in
    /// `export`. A record that cannot be matched goes to no part, and is a finding.
    #[command(args = flags(Job::Split), mut_arg("output", |arg| arg.required(true)))]
    Split(check::Reported),
    /// Print a solution, or the number of solutions, for each record
    ///
    /// One line a record, in order. A record without one prints its finding's code. Of
    /// several solutions any one is printed: `check --unique-solution` finds such puzzles.
    #[command(args = flags(Job::Solve))]
    Solve(result_lines::SolveArgs),
    /// Print how hard each puzzle is, on the scale of Sudoku Explainer
    ///
    /// One line a record, in order: from 1.0 to about 12, such as 7.2. A record without exactly one
    /// solution prints its finding's code. Only 9×9 Sudoku is rated.
    #[command(args = flags(Job::Solve))]
    Rate(result_lines::RateArgs),
    /// Print the canonical form of each record
    ///
    /// One line a record, in order. Two grids match exactly when their forms are equal: as isomorphs
    /// or isotopes, or with --match main-class as Latin squares of one main class. For Sudoku of
    /// orders 4, 6 and 9 it is the minlex form. A record that is malformed or has a conflict prints its finding's code.
    #[command(args = flags(Job::Canon))]
    Canon(args::Paths),
    /// Grade a solver's or a model's answers
    ///
    /// Answers are graded by the rules, so any correct solution counts.
    #[command(args = flags(Job::Score))]
    Score(score::ScoreArgs),
    /// Measure this machine on a collection
    ///
    /// Gives the rate of a bare read, which only cuts the input into records, of the rule check on
    /// each back end, of the uniqueness check and of the canonical form.
    #[command(args = flags(Job::Bench))]
    Bench(bench::BenchArgs),
    #[command(args = flags(Job::Generate))]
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

fn run(command: Command, matches: &ArgMatches) -> Result<Status> {
    let (_, matches) = matches.subcommand().expect("a command is required");
    let plan = |job| Settings::of(&args::given(job, matches))?.resolve(job);
    match command {
        Command::Check(args) => check::run(&args, &args::given(Job::Check, matches)),
        Command::Export(args) => args.run(&plan(Job::Export)?),
        Command::Split(args) => args.run(&plan(Job::Split)?),
        Command::Solve(args) => result_lines::solve(args, &plan(Job::Solve)?),
        Command::Rate(args) => result_lines::rate(args, &plan(Job::Solve)?),
        Command::Canon(paths) => result_lines::canon(paths, &plan(Job::Canon)?),
        Command::Score(args) => score::run(args, &plan(Job::Score)?),
        Command::Bench(args) => bench::run(args, &plan(Job::Bench)?),
        Command::Generate(command) => command.run(&plan(Job::Generate)?),
        Command::Construct(command) => command.run(),
        Command::Classify(command) => command.run(),
        Command::Completions(args) => completions::run(args),
    }
}

/// Turns an error into a message and status 2, and so too a panic, which would be a bug.
fn run_guarded(command: Command, matches: &ArgMatches) -> Status {
    // The Parquet reader turns its library's panics into errors, so a panic is only noted here.
    static PANIC: Mutex<String> = Mutex::new(String::new());
    panic::set_hook(Box::new(|info| {
        drop(PANIC.lock().map(|mut text| *text = info.to_string()))
    }));
    match panic::catch_unwind(AssertUnwindSafe(|| run(command, matches))) {
        Ok(Ok(status)) => return status,
        Ok(Err(error)) => streams::print_error(&error),
        Err(_) => drop(PANIC.lock().map(|text| {
            streams::print_error(&format_args!("this is a bug in sudokulint: {text}"))
        })),
    }
    Status::Failed
}

/// Lets the fuzzers read a file of settings. Returns the number of its corpora.
#[cfg(fuzzing)]
pub fn read_settings(text: &str) -> Option<usize> {
    let file = crate::settings::SettingsFile::parse(text, "sudokulint.toml".as_ref()).ok()??;
    Some(file.corpora(&Default::default()).ok()?.len())
}

/// Runs the command with these arguments, the program's name first, and returns its exit status.
///
/// It takes over the process's signals, so it is only for a `main` function.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    #[cfg(unix)]
    signals::install();
    let matches = Cli::command().try_get_matches_from(check::join_color(arguments));
    let status = match matches.and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches))) {
        Ok((cli, matches)) => run_guarded(cli.command, &matches),
        Err(usage) => match usage.print() {
            Ok(()) if !usage.use_stderr() => Status::Passed,
            _ => Status::Failed,
        },
    };
    status as u8
}
