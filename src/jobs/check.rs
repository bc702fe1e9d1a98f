//! `check`: a corpus to a report, and to the files that the options name.

use std::path::PathBuf;
use std::time::Instant;

use crate::analysis::Request;
use crate::engine::{Corpus, Watcher};
use crate::input::Input;
use crate::output::report::{Format, ReportFiles};
use crate::output::{Prepared, Report, ReportBuilder};
use crate::settings::Plan;
use crate::support::error::{Error, Result};
use crate::support::output_file::{OutputFile, refuse_overwriting};

/// How the caller will show a report, besides the files that the options name.
#[derive(Clone, Copy)]
pub(crate) struct Shown {
    pub format: Format,
    pub draws_grids: bool,
}

impl Shown {
    /// For a caller who chooses later.
    pub const ANY_WAY: Self = Self {
        format: Format::Html,
        draws_grids: true,
    };
}

/// A finished check, none of whose files is in place yet.
pub(crate) struct Checked<'p> {
    report: Report,
    report_files: ReportFiles<'p>,
    /// Of `--keep` and `--reject`.
    record_files: Vec<OutputFile>,
}

/// An input that cannot be read is an error in the report; only wrong options and an interruption
/// fail the call. The report has enough to be shown as `shown` says.
pub(crate) fn check<'a, 'p>(
    plan: &'p Plan,
    inputs: Vec<Input<'a>>,
    solutions: Option<Vec<Input<'a>>>,
    shown: Shown,
    watcher: Watcher<'_>,
) -> Result<Checked<'p>> {
    let started = Instant::now();
    let limit = plan.max_findings.map(|limit| limit.0);
    let report_files = ReportFiles::new(&plan.report, limit)?;
    let corpus = Corpus::new(plan, inputs, solutions)?;
    let outputs = plan.keep.iter().chain(&plan.reject).chain(&plan.report);
    refuse_overwriting(
        &Vec::from_iter(outputs.map(PathBuf::as_path)),
        &Vec::from_iter(corpus.files()),
    )?;

    let listed = limit.unwrap_or(shown.format.default_max_findings());
    let request = Request {
        matching: plan.matching,
        raw: plan.keep.is_some() || plan.reject.is_some(),
        max_findings: listed.max(report_files.max_findings().unwrap_or(0)),
        omits_grids: !shown.draws_grids && !report_files.draw_grids(),
        unlisted: plan.ignore.findings,
        ..Request::checks(plan)
    };
    let mut builder = ReportBuilder::new(plan, request.max_findings, corpus.threads())?;
    let outcome = corpus.run_matching(&request, watcher, Prepared::new, |event| {
        builder.take(event)
    });
    if let Err(Error::Interrupted) = outcome {
        return Err(Error::Interrupted);
    }
    let (mut report, record_files) = builder.finish(outcome);
    report.run.seconds = started.elapsed().as_secs_f64();
    Ok(Checked {
        report,
        report_files,
        record_files,
    })
}

impl Checked<'_> {
    /// Writes the report's files, has it shown, and only then, if nothing has failed, puts the
    /// files of `--keep` and `--reject` in place. A failure on the way goes into the report.
    pub fn publish(self, show: impl FnOnce(&Report) -> Result<()>) -> Report {
        let (mut report, mut files) = (self.report, self.report_files);
        files.write(&mut report);
        let shown = show(&report);
        files.amend(&mut report, shown);
        if report.errors.is_empty() {
            let committed = (self.record_files.into_iter()).try_for_each(OutputFile::commit);
            files.amend(&mut report, committed);
        }
        report
    }
}
