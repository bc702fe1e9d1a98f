//! `sudokulint check`, and `export` and `split`, which report as it does.

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, ValueEnum};

use super::args::Paths;
use super::progress::with_progress;
use super::{Status, streams};
use crate::engine::Watcher;
use crate::jobs::{Shown, Unpublished, check, check_all};
use crate::output::Report;
use crate::output::report::{self, Format, Style};
use crate::settings::{Checks, Given, Plan, Settings};
use crate::support::error::Result;

#[derive(Args)]
pub(super) struct Reported {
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

impl Reported {
    fn color_choice(&self) -> anstream::ColorChoice {
        match self.color {
            ColorChoice::Auto => anstream::AutoStream::choice(&io::stdout()),
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        }
    }

    fn style(&self, settings: &Settings) -> Style {
        let color =
            self.color_choice() != anstream::ColorChoice::Never && self.format == Format::Text;
        Style {
            color,
            draw_grids: (color || io::stdout().is_terminal()) && !self.quiet,
            quiet: self.quiet,
            ..Style::plain(self.format, settings.max_findings.map(|limit| limit.0))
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

    pub fn run(&self, plan: &Plan) -> Result<Status> {
        let inputs = self.paths.inputs()?;
        self.report(plan, |shown, watcher| {
            check(plan, inputs, None, shown, watcher)
        })
    }

    fn report<'p>(
        &self,
        settings: &Settings,
        job: impl FnOnce(Shown, Watcher<'_>) -> Result<Unpublished<'p>>,
    ) -> Result<Status> {
        let (style, format) = (self.style(settings), self.format);
        let is_text = format == Format::Text;
        let shown = Shown {
            format,
            draws_grids: format == Format::Html || (is_text && style.draw_grids),
        };
        let checked = with_progress(!self.quiet, |watcher| job(shown, watcher))?;
        let mut printed_errors = 0;
        let report = checked.publish(|report| {
            printed_errors = report.errors.len();
            self.print(report, style)
        });

        // These forms are only the findings, for scripts to take as they are.
        if format == Format::Csv || (is_text && self.quiet) {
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
}

pub(super) fn run(args: &Reported, given: &Given) -> Result<Status> {
    match Checks::new(given, args.paths.are_given())? {
        Checks::One(plan) => args.run(&plan),
        Checks::All(corpora) => args.report(&corpora.whole, |shown, watcher| {
            check_all(&corpora, shown, watcher)
        }),
    }
}
