//! A whole check, with its files written.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::records::watcher;
use super::{Options, Source};
use crate::engine::scan::Task;
use crate::engine::{Checker, Report};
use crate::error::{Error, Result};
use crate::input::{Input, Origin, Purpose, ReadOptions};
use crate::output::{OutputFile, refuse_overwriting};
use crate::report::{self, Format, Style};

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
        match_level: options.match_level.unwrap_or_default(),
        max_findings: (options.max_findings).unwrap_or(Format::Json.default_max_findings()),
        ..options.checker.clone()
    };
    if options.match_level.is_some() && !checker.duplicates && checker.against.is_empty() {
        return Err(Error::invalid("--match needs --duplicates or --against"));
    }
    let has_solutions = solutions.is_some() || checker.solutions.is_some();
    if has_solutions && checker.corpus.read.solution_column.is_some() {
        return Err(Error::invalid(
            "--solutions does not go with --solution-column",
        ));
    }
    let formats = options.reports.iter().map(|path| Format::of_path(path));
    let formats = formats.collect::<Result<Vec<_>>>()?;
    let inputs = match solutions {
        Some(solutions) => vec![paired(source, solutions, options)?],
        None => source.into_inputs(options.styles),
    };

    let (mut report, outputs) = checker.run(inputs, &options.reports, watcher(stop))?;
    for (path, format) in options.reports.iter().zip(formats) {
        let written = report::write_file(&report, format, options.max_findings, path);
        report.errors.extend(written.err());
    }
    if report.errors.is_empty() {
        outputs.into_iter().try_for_each(OutputFile::commit)?;
    }
    Ok(Checked(report))
}

/// One input whose records are the puzzles with their solutions.
fn paired<'a>(puzzles: Source<'a>, solutions: Source<'a>, options: &Options) -> Result<Input<'a>> {
    let puzzles = puzzles.into_only_input(options)?;
    let solutions = solutions.into_only_input(options)?;
    // The run cannot see these files behind the joint input.
    let files: Vec<_> = puzzles.file().into_iter().chain(solutions.file()).collect();
    let Checker { keep, reject, .. } = &options.checker;
    let outputs = keep.iter().chain(reject).chain(&options.reports);
    refuse_overwriting(&outputs.map(PathBuf::as_path).collect::<Vec<_>>(), &files)?;

    let name = Arc::clone(&puzzles.name);
    let open = move |options: &ReadOptions| {
        let options = ReadOptions {
            solution_column: Some("none".into()),
            ..options.clone()
        };
        let task = Task {
            input: puzzles,
            options: Arc::new(options),
            partner: Some((solutions, Purpose::Solutions)),
        };
        task.open().map_err(io::Error::other)
    };
    let origin = Origin::Records(Box::new(open));
    Ok(Input { name, origin })
}
