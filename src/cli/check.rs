//! `sudokulint check`.

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, ValueEnum};

use super::args::Paths;
use super::progress::with_progress;
use super::{Status, streams};
use crate::jobs::{Shown, check};
use crate::output::Report;
use crate::output::report::{self, Format, Style};
use crate::settings::Plan;
use crate::support::error::Result;

#[derive(Args)]
pub(super) struct CheckArgs {
    #[command(flatten)]
    paths: Paths,
    /// The form of the report on standard output
    #[arg(long, default_value = "text", value_parser = formats())]
    format: Format,
    /// Print only the findings, and no progress; warnings go to standard error
    #[arg(long, short)]
    quiet: bool,
    /// When to colour the text report
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "always")]
    color: ColorChoice,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    let names = Format::ALL.iter().map(|format| format.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Format>())
}

/// Joins `--color never` into `--color=never`. An optional value without the `=` would take the
/// next word whatever it is, such as the path in `--color puzzles.txt`.
pub(super) fn join_color(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let (mut arguments, mut joined) = (arguments.into_iter().peekable(), Vec::new());
    let is_choice = |word: &OsString| ColorChoice::from_str(&word.to_string_lossy(), false).is_ok();
    while let Some(mut argument) = arguments.next_if(|argument| argument != "--") {
        if argument == "--color"
            && let Some(choice) = arguments.next_if(is_choice)
        {
            argument.extend(["=".into(), choice]);
        }
        joined.push(argument);
    }
    joined.extend(arguments);
    joined
}

impl CheckArgs {
    fn color_choice(&self) -> anstream::ColorChoice {
        match self.color {
            ColorChoice::Auto => anstream::AutoStream::choice(&io::stdout()),
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        }
    }

    fn style(&self, plan: &Plan) -> Style {
        let color =
            self.color_choice() != anstream::ColorChoice::Never && self.format == Format::Text;
        Style {
            color,
            draw_grids: (color || io::stdout().is_terminal()) && !self.quiet,
            quiet: self.quiet,
            ..Style::plain(self.format, plan.max_findings.map(|limit| limit.0))
        }
    }

    fn print(&self, report: &Report, style: Style) -> Result<()> {
        match style.color {
            true => report::write(
                report,
                self.format,
                style,
                &mut anstream::AutoStream::new(io::stdout(), self.color_choice()),
            ),
            false => report::write(report, self.format, style, &mut streams::stdout()),
        }
        .map_err(streams::stdout_error)
    }
}

pub(super) fn run(args: CheckArgs, plan: &Plan) -> Result<Status> {
    let (style, format) = (args.style(plan), args.format);
    let shown = Shown {
        format,
        draws_grids: format == Format::Html || (format == Format::Text && style.draw_grids),
    };
    let inputs = args.paths.inputs()?;
    let checked = with_progress(!args.quiet, |watcher| {
        check(plan, inputs, None, shown, watcher)
    })?;
    let mut printed_errors = 0;
    let report = checked.publish(|report| {
        printed_errors = report.errors.len();
        args.print(report, style)
    });

    let is_text = args.format == Format::Text;
    // These forms are only the findings, for scripts to take as they are.
    if args.format == Format::Csv || (is_text && args.quiet) {
        report.warnings.iter().for_each(streams::print_note);
    }
    // The text report shows the errors too, and a terminal needs them only once.
    let is_on_screen = is_text && io::stdout().is_terminal() && io::stderr().is_terminal();
    report.errors[if is_on_screen { printed_errors } else { 0 }..]
        .iter()
        .for_each(streams::print_error);
    Ok(match report.passed() {
        true => Status::Passed,
        false if report.errors.is_empty() => Status::Findings,
        false => Status::Failed,
    })
}
