//! `sudokulint check`.

use std::io::{self, IsTerminal};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, ColorChoice};

use super::args::one_of;
use super::corpus::{CorpusArgs, inputs};
use super::progress::with_progress;
use super::{Status, streams};
use crate::check::{Checks, Proof};
use crate::dedup::Match;
use crate::engine::{Checker, Report};
use crate::finding::{Code, Codes};
use crate::input::Input;
use crate::output::report::{self, Format, ReportFiles, Style};
use crate::settings::values::{parse_clues, parse_max_findings, parse_size};
use crate::solve::DEFAULT_BUDGET;
use crate::support::error::Result;
use crate::support::output_file::OutputFile;

#[derive(Args)]
pub(super) struct CheckArgs {
    /// Files, folders, or - for standard input [default: piped standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    corpus: CorpusArgs,
    /// The solutions' column, like --column; `none` leaves them unchecked
    #[arg(long, value_name = "COLUMN", help_heading = "Input")]
    solution_column: Option<String>,
    /// Solutions in a second file, record by record
    #[arg(
        long,
        value_name = "FILE",
        conflicts_with = "solution_column",
        help_heading = "Input"
    )]
    solutions: Option<PathBuf>,
    /// Bytes that matching may hold before it spills to temporary files
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = parse_size, help_heading = "Run")]
    memory: usize,
    #[command(flatten)]
    checks: ChecksArgs,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Checks")]
struct ChecksArgs {
    /// Require every cell to be filled
    #[arg(long)]
    complete: bool,
    /// Require a solution
    #[arg(long)]
    solvable: bool,
    /// Require exactly one solution
    #[arg(long)]
    unique_solution: bool,
    /// Require exactly one solution, and no clue that can go
    #[arg(long)]
    minimal: bool,
    /// Search steps for each record before it is `undecided`
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BUDGET)]
    budget: u64,
    /// Require that no record repeats, within all PATHs together
    #[arg(long)]
    duplicates: bool,
    /// Require that no record is in this collection; repeatable
    #[arg(long, value_name = "PATH")]
    against: Vec<PathBuf>,
    /// What counts as the same; each level includes those before [default: isomorphic]
    #[arg(long = "match", value_name = "LEVEL", value_parser = one_of(Match::ALL, Match::name))]
    match_level: Option<Match>,
    /// Require so many clues; the range is inclusive
    #[arg(long, value_name = "N|MIN..MAX", value_parser = parse_clues)]
    clues: Option<RangeInclusive<usize>>,
    /// Require so many records, in all PATHs together
    #[arg(long, value_name = "N")]
    expect_records: Option<u64>,
    /// Neither count this code nor fail on it; repeatable
    #[arg(long, value_name = "CODE", value_delimiter = ',', hide_possible_values = true, value_parser = one_of(Code::ALL, Code::name))]
    ignore: Vec<Code>,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
struct OutputArgs {
    /// The form of the report on standard output
    #[arg(long, default_value = "text", value_parser = one_of(Format::ALL, Format::name))]
    format: Format,
    /// Also write a report, by extension: txt, json, csv, xml (JUnit), md, html; repeatable
    #[arg(long, value_name = "FILE")]
    report: Vec<PathBuf>,
    /// Findings to list; all are counted [default: 20 in text, 1000 elsewhere]
    #[arg(long, value_name = "N|all", value_parser = parse_max_findings)]
    max_findings: Option<u64>,
    /// Write the records that pass to this file
    #[arg(long, value_name = "FILE")]
    keep: Option<PathBuf>,
    /// Write the records that fail to this file
    #[arg(long, value_name = "FILE")]
    reject: Option<PathBuf>,
    /// Stop after the first record that fails
    #[arg(long)]
    fail_fast: bool,
    /// Also give the figures for each value of this column, for up to 1,000 values
    #[arg(long, value_name = "COLUMN")]
    group_by: Option<String>,
    /// Print only the findings, and no progress
    #[arg(long, short)]
    quiet: bool,
    /// When to colour the text report
    #[arg(long, value_name = "WHEN", default_value = "auto", num_args = 0..=1, default_missing_value = "always")]
    color: ColorChoice,
}

impl OutputArgs {
    fn print(&self, report: &Report) -> Result<()> {
        let choice = match self.color {
            ColorChoice::Auto => anstream::AutoStream::choice(&io::stdout()),
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        };
        let color = choice != anstream::ColorChoice::Never && self.format == Format::Text;
        let style = Style {
            color,
            draw_grids: (color || io::stdout().is_terminal()) && !self.quiet,
            quiet: self.quiet,
            ..Style::plain(self.format, self.max_findings)
        };
        match color {
            true => report::write(
                report,
                self.format,
                style,
                &mut anstream::AutoStream::new(io::stdout(), choice),
            ),
            false => report::write(report, self.format, style, &mut streams::stdout()),
        }
        .map_err(streams::stdout_error)
    }
}

pub(super) fn run(args: CheckArgs) -> Result<Status> {
    let (checks, output) = (&args.checks, &args.output);
    let mut files = ReportFiles::new(&output.report, output.max_findings)?;
    let proofs = [
        (checks.solvable, Proof::Solvable),
        (checks.unique_solution, Proof::UniqueSolution),
        (checks.minimal, Proof::Minimal),
    ];
    let mut checker = Checker {
        corpus: args.corpus.into(),
        checks: Checks {
            complete: checks.complete,
            clues: checks.clues.clone(),
            proof: proofs
                .into_iter()
                .filter(|(is_asked, _)| *is_asked)
                .map(|(_, proof)| proof)
                .max(),
            budget: checks.budget,
            matching: None,
            ignored: Codes::of(&checks.ignore),
        },

        duplicates: checks.duplicates,
        against: checks.against.clone(),
        match_level: checks.match_level,
        memory: args.memory,
        expected_records: checks.expect_records,
        max_findings: (output.max_findings)
            .unwrap_or(output.format.default_max_findings())
            .max(files.max_findings().unwrap_or(0)),
        fail_fast: output.fail_fast,
        keep: output.keep.clone(),
        reject: output.reject.clone(),
    };
    (
        checker.corpus.read.solution_column,
        checker.corpus.read.group_by,
    ) = (
        args.solution_column
            .as_deref()
            .map(Into::into)
            .unwrap_or_default(),
        output.group_by.clone(),
    );

    let (inputs, solutions) = (
        inputs(&args.paths)?,
        args.solutions.as_deref().map(Input::path),
    );
    let (mut report, outputs) = with_progress(!output.quiet, |watcher| {
        checker.run(inputs, solutions, &output.report, watcher)
    })?;
    files.write(&mut report);
    let (printed, shown) = (output.print(&report), report.errors.len());
    files.amend(&mut report, printed);
    if report.errors.is_empty() {
        files.amend(
            &mut report,
            outputs.into_iter().try_for_each(OutputFile::commit),
        );
    }
    // The text report shows the errors too, and a terminal needs them only once.
    let is_on_screen =
        output.format == Format::Text && io::stdout().is_terminal() && io::stderr().is_terminal();
    report.errors[if is_on_screen { shown } else { 0 }..]
        .iter()
        .for_each(streams::print_error);
    Ok(match report.passed() {
        true => Status::Passed,
        false if report.errors.is_empty() => Status::Findings,
        false => Status::Failed,
    })
}
