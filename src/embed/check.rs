//! A whole check, with its files written.

use super::{Caller, Options, Source, Warned};
use crate::jobs;
use crate::output::Report;
use crate::output::report::{self, Format, Style};
use crate::settings::{Checks, Job, Plan};
use crate::support::error::{Error, Result};

/// A finished check. Its report is rendered on demand, which can take longer than the check did.
pub struct Checked(Report);

impl Checked {
    /// Each record's part, or the number of parts for none.
    pub fn parts(&self) -> &[u8] {
        self.0.parts.as_ref().map_or(&[], |sizes| &sizes.of_each)
    }

    /// The report with at most so many of its listed findings, or else the format's usual number.
    pub fn render(&self, format: Format, max_findings: Option<u64>) -> Result<String> {
        let (mut text, style) = (Vec::new(), Style::plain(format, max_findings));
        report::write(&self.0, format, style, &mut text).map_err(Error::temporary)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }
}

/// Checks a corpus. `solutions` are paired with its records. An input that cannot be read is an
/// error in the report. Without any paths, a file of settings names the corpora.
pub fn check<'a>(
    source: Source<'a>,
    solutions: Option<Source<'a>>,
    options: &Options,
    caller: Caller<'_>,
) -> Warned<Checked> {
    match Checks::new(&options.1, !matches!(source, Source::Paths([])))? {
        Checks::One(plan) => run(*plan, source, solutions, caller),
        Checks::All(_) if solutions.is_some() => Err(Error::invalid(
            "--solutions belongs with its corpus, in the file of settings",
        )),
        Checks::All(corpora) => publish(jobs::check_all(&corpora, jobs::Shown::ANY_WAY, caller.0)?),
    }
}

/// The same, and writes every record to the option `output`.
pub fn export<'a>(
    source: Source<'a>,
    solutions: Option<Source<'a>>,
    options: &Options,
    caller: Caller<'_>,
) -> Warned<Checked> {
    run(options.plan(Job::Export)?, source, solutions, caller)
}

/// The same, and deals the records into [parts](Checked::parts).
pub fn split<'a>(
    source: Source<'a>,
    solutions: Option<Source<'a>>,
    options: &Options,
    caller: Caller<'_>,
) -> Warned<Checked> {
    let mut plan = options.plan(Job::Split)?;
    plan.lists_parts = true;
    run(plan, source, solutions, caller)
}

fn run<'a>(
    plan: Plan,
    source: Source<'a>,
    solutions: Option<Source<'a>>,
    caller: Caller<'_>,
) -> Warned<Checked> {
    let inputs = source.into_inputs(&plan);
    let solutions = solutions.map(|solutions| solutions.into_inputs(&plan));
    publish(jobs::check(
        &plan,
        inputs,
        solutions,
        jobs::Shown::ANY_WAY,
        caller.0,
    )?)
}

fn publish(checked: jobs::Unpublished<'_>) -> Warned<Checked> {
    let report = checked.publish(|_| Ok(()));
    let warnings = report.warnings.clone();
    Ok((Checked(report), warnings))
}
