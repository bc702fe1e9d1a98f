//! `check`, `export` and `split`: a corpus to a report, and to the files that the options name.

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::analysis::Request;
use crate::engine::{Corpus, Watcher};
use crate::finding::Place;
use crate::input::Input;
use crate::output::report::{Format, ReportFiles};
use crate::output::{Destinations, Prepared, Report, ReportBuilder};
use crate::settings::{Corpora, Job, Plan};
use crate::support::error::{Error, Result};
use crate::support::output_file::{NewFolders, OutputFile, refuse_overwriting};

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
pub(crate) struct Unpublished<'p> {
    report: Report,
    report_files: ReportFiles<'p>,
    /// Of `--keep`, `--reject` and `--output`.
    record_files: Vec<OutputFile>,
    /// Dropped after those.
    _folders: NewFolders,
}

/// A check whose options are accepted, and whose files are listed.
struct Planned<'a, 'p> {
    corpus: Corpus<'a, 'p>,
    /// As they were given.
    paths: Vec<PathBuf>,
    solutions: Vec<PathBuf>,
    report_files: ReportFiles<'p>,
    destinations: Destinations<'p>,
    folders: NewFolders,
    started: Instant,
}

/// An input that cannot be read is an error in the report; only wrong options and an interruption
/// fail the call. The report has enough to be shown as `shown` says.
pub(crate) fn check<'a, 'p>(
    plan: &'p Plan,
    inputs: Vec<Input<'a>>,
    solutions: Option<Vec<Input<'a>>>,
    shown: Shown,
    watcher: Watcher<'_>,
) -> Result<Unpublished<'p>> {
    let planned = Planned::new(plan, inputs, solutions)?;
    refuse_overwriting(
        &Vec::from_iter(planned.outputs()),
        &Vec::from_iter(planned.corpus.files().chain(plan.config.as_deref())),
    )?;
    planned.run(Place::ALL_INPUTS, shown, None, watcher)
}

/// Several corpora, each with its own checks, into one report.
pub(crate) fn check_all<'p>(
    Corpora { whole, each }: &'p Corpora,
    shown: Shown,
    watcher: Watcher<'_>,
) -> Result<Unpublished<'p>> {
    let (started, report_files) = (Instant::now(), ReportFiles::new(whole)?);
    let plan = |(paths, plan): &'p (Vec<PathBuf>, Plan)| {
        Planned::new(
            plan,
            paths.iter().map(|path| Input::path(path)).collect(),
            None,
        )
    };
    let all: Vec<_> = each.iter().map(plan).collect::<Result<_>>()?;
    let outputs = all.iter().flat_map(Planned::outputs);
    refuse_overwriting(
        &Vec::from_iter(outputs.chain(whole.report.iter().map(PathBuf::as_path))),
        &Vec::from_iter(
            all.iter()
                .flat_map(|planned| planned.corpus.files())
                .chain(whole.config.as_deref()),
        ),
    )?;

    let (mut reports, mut record_files) = (Vec::new(), Vec::new());
    for mut planned in all {
        let name =
            Vec::from_iter(planned.paths.iter().map(|path| path.to_string_lossy())).join(", ");
        planned.started = Instant::now();
        let mut own = planned.run(&name, shown, Some(&report_files), watcher)?;
        own.report_files.write(&mut own.report);
        let ends_run = whole.fail_fast && own.report.stopped_early;
        reports.push((name, own.report));
        record_files.extend(own.record_files);
        if ends_run {
            break;
        }
    }
    let mut report = Report::of_corpora(reports);
    report.run.seconds = started.elapsed().as_secs_f64();
    Ok(Unpublished {
        report,
        report_files,
        record_files,
        _folders: NewFolders::default(),
    })
}

impl<'a, 'p> Planned<'a, 'p> {
    fn new(
        plan: &'p Plan,
        inputs: Vec<Input<'a>>,
        solutions: Option<Vec<Input<'a>>>,
    ) -> Result<Self> {
        let (destinations, mut folders) = (Destinations::new(plan)?, NewFolders::default());
        if plan.job != Job::Check {
            destinations
                .paths()
                .try_for_each(|path| folders.make_for(path))?;
        }
        Ok(Self {
            folders,
            started: Instant::now(),
            paths: paths_of(&inputs),
            solutions: paths_of(solutions.as_deref().unwrap_or_default()),
            report_files: ReportFiles::new(plan)?,
            destinations,
            corpus: Corpus::new(plan, inputs, solutions)?,
        })
    }

    fn outputs(&self) -> impl Iterator<Item = &Path> {
        let reports = self.corpus.plan.report.iter().map(PathBuf::as_path);
        self.destinations.paths().chain(reports)
    }

    /// `name` stands for all the inputs in a finding. `outer` are the files of a report that this
    /// one becomes part of.
    fn run(
        self,
        name: &str,
        shown: Shown,
        outer: Option<&ReportFiles<'_>>,
        watcher: Watcher<'_>,
    ) -> Result<Unpublished<'p>> {
        let (plan, destinations) = (self.corpus.plan, &self.destinations);
        let files = [outer, Some(&self.report_files)];
        let listed = (plan.max_findings).map_or_else(
            || {
                (files
                    .iter()
                    .flatten()
                    .filter_map(|files| files.max_findings()))
                .fold(shown.format.default_max_findings(), u64::max)
            },
            |limit| limit.0,
        );
        let is_split = plan.job == Job::Split;
        let mut request = Request {
            matching: plan.matching,
            keys: plan.match_level.filter(|_| is_split),
            seed: is_split.then_some(plan.seed),
            hashes: plan.fingerprint,
            raw: destinations.paths().next().is_some(),
            cells: destinations.need_cells(),
            max_findings: listed,
            omits_grids: !shown.draws_grids
                && !files.iter().flatten().any(|files| files.draw_grids()),
            unlisted: plan.ignore.findings,
            ..Request::checks(plan)
        };
        plan.add
            .iter()
            .for_each(|&column| request.add(column, plan));

        let mut builder = ReportBuilder::new(plan, destinations, listed, self.corpus.threads())?;
        let prepare = |results, source: &_| Prepared::new(results, source, destinations);
        let outcome =
            (self.corpus).run_matching(&request, watcher, prepare, |event| builder.take(event));
        if let Err(Error::Interrupted) = outcome {
            return Err(Error::Interrupted);
        }
        let (mut report, record_files) = builder.finish(name, outcome);
        report.add_paths(&self.paths, self.solutions.first());
        report.run.seconds = self.started.elapsed().as_secs_f64();
        Ok(Unpublished {
            report,
            report_files: self.report_files,
            record_files,
            _folders: self.folders,
        })
    }
}

fn paths_of(inputs: &[Input<'_>]) -> Vec<PathBuf> {
    inputs
        .iter()
        .flat_map(Input::files)
        .map(Path::to_owned)
        .collect()
}

impl Unpublished<'_> {
    /// Writes the report's files, has it shown, and only then, if nothing has failed, puts the
    /// files of records in place. A failure on the way goes into the report.
    pub fn publish(self, show: impl FnOnce(&Report) -> Result<()>) -> Report {
        let (mut report, mut files) = (self.report, self.report_files);
        files.write(&mut report);
        let shown = show(&report);
        files.amend(&mut report, shown);
        if report.errors.is_empty() {
            files.amend(&mut report, OutputFile::commit_all(self.record_files));
        }
        report
    }
}
