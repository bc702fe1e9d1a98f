//! A whole check, with its files written.

use std::sync::atomic::AtomicBool;

use super::records::watcher;
use super::{Options, Source};
use crate::engine::{Checker, Report};
use crate::input::Input;
use crate::output::report::{self, Format, ReportFiles, Style};
use crate::support::error::{Error, Result};
use crate::support::output_file::OutputFile;

/// A finished check. Its report is rendered on demand, which can take longer than the check did.
pub struct Checked(Report);

impl Checked {
    /// The report with at most so many of its listed findings, or else the format's usual number.
    pub fn render(&self, format: Format, max_findings: Option<u64>) -> Result<String> {
        let mut text = Vec::new();
        report::write(
            &self.0,
            format,
            Style::plain(format, max_findings),
            &mut text,
        )
        .map_err(Error::temporary)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }
}

/// Checks a corpus. `solutions` are paired with its records. An input that cannot be read is an
/// error in the report.
pub fn check<'a>(
    source: Source<'a>,
    solutions: Option<Source<'a>>,
    options: &Options,
    stop: &AtomicBool,
) -> Result<Checked> {
    let checker = Checker {
        max_findings: (options.max_findings).unwrap_or(Format::Json.default_max_findings()),
        ..options.checker.clone()
    };
    let mut files = ReportFiles::new(&options.reports, options.max_findings)?;
    let solutions = match solutions {
        Some(solutions) => Some(solutions.into_only_input(options)?),
        None => options.solutions.as_deref().map(Input::path),
    };
    let inputs = source.into_inputs(options.styles);
    let (mut report, outputs) = checker.run(inputs, solutions, &options.reports, watcher(stop))?;
    files.write(&mut report);
    if report.errors.is_empty() {
        files.amend(
            &mut report,
            outputs.into_iter().try_for_each(OutputFile::commit),
        );
    }
    Ok(Checked(report))
}
