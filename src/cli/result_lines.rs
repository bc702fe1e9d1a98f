//! `sudokulint solve`, `rate` and `canon`: one line on standard output for each record.

use std::io::{self, IsTerminal, Write};

use clap::Args;

use super::args::Paths;
use super::progress::with_progress;
use super::{Status, streams};
use crate::analysis::{Detail, Request};
use crate::jobs::result_lines;
use crate::settings::Plan;
use crate::support::error::Result;

#[derive(Args)]
pub(super) struct SolveArgs {
    #[command(flatten)]
    paths: Paths,
    /// Print the number of solutions instead, counting up to LIMIT
    #[arg(long, value_name = "LIMIT", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
}

pub(super) fn solve(args: SolveArgs, plan: &Plan) -> Result<Status> {
    let request = match args.count {
        Some(limit) => Request::counts(plan, limit),
        None => Request::solutions(plan),
    };
    run(&args.paths, plan, &request)
}

#[derive(Args)]
pub(super) struct RateArgs {
    #[command(flatten)]
    paths: Paths,
    /// Print ER/EP/ED and the hardest technique
    ///
    /// ER rates the hardest step of all, EP that up to the first placed digit, and ED the first.
    #[arg(long)]
    full: bool,
    /// Print that, and below it each step up to the solution
    #[arg(long)]
    steps: bool,
}

pub(super) fn rate(args: RateArgs, plan: &Plan) -> Result<Status> {
    let detail = match args {
        RateArgs { steps: true, .. } => Detail::Steps,
        RateArgs { full: true, .. } => Detail::Full,
        _ => Detail::Rating,
    };
    run(&args.paths, plan, &Request::difficulties(plan, detail))
}

pub(super) fn canon(paths: Paths, plan: &Plan) -> Result<Status> {
    run(&paths, plan, &Request::forms(plan))
}

fn run(paths: &Paths, plan: &Plan, request: &Request) -> Result<Status> {
    let (inputs, mut stdout) = (paths.inputs()?, streams::stdout());
    let write = |lines: &[u8]| stdout.write_all(lines).map_err(streams::stdout_error);
    // On a terminal the lines themselves show the progress.
    let summary = with_progress(!io::stdout().is_terminal(), |watcher| {
        result_lines(plan, inputs, request, watcher, write)
    })?;
    stdout.flush().map_err(streams::stdout_error)?;
    for note in &summary.notes {
        streams::print_note(&format_args!("note: {note}"));
    }
    summary.warnings.iter().for_each(streams::print_note);
    summary.miscounts.iter().for_each(streams::print_note);
    summary.errors.iter().for_each(streams::print_error);
    Ok(match summary.without_result {
        _ if !summary.errors.is_empty() => Status::Failed,
        0 if summary.miscounts.is_empty() => Status::Passed,
        _ => Status::Findings,
    })
}
