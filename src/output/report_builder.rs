//! The sink of `check`: adds up the pieces into a report.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::finding_list::Packed;
use super::fingerprint::fingerprint;
use super::groups::Groups;
use super::records::{Destinations, Encoded, RecordFiles};
use super::tally::ClueHistogram;
use super::{FileReport, Report, Tally};
use crate::analysis::Results;
use crate::dedup::SortedHashes;
use crate::engine::{Ending, Event, Flow, Remarks, Source, Span};
use crate::finding::{Code, Entry, Warning, WarningCode};
use crate::rules::Verdicts;
use crate::settings::Plan;
use crate::support::error::Result;
use crate::support::output_file::OutputFile;

/// A piece, after the part of the work that any thread can do.
pub(crate) struct Prepared {
    results: Results,
    findings: Result<Packed>,
    records: Encoded,
}

impl Prepared {
    pub fn new(mut results: Results, source: &Source, destinations: &Destinations<'_>) -> Self {
        let findings = Packed::new(std::mem::take(&mut results.findings));
        let records = destinations.prepare(&results, source);
        Self {
            results,
            findings,
            records,
        }
    }
}

pub(crate) struct ReportBuilder<'p> {
    plan: &'p Plan,
    report: Report,
    max_findings: u64,
    /// None too once one of them has failed.
    outputs: Option<RecordFiles<'p>>,
    hashes: Option<SortedHashes>,
    groups: Option<Groups<Tally>>,
    clues: ClueHistogram,
    /// The input that is being read.
    current: Option<(Arc<Source>, Tally)>,
}

impl<'p> ReportBuilder<'p> {
    pub fn new(
        plan: &'p Plan,
        destinations: &'p Destinations<'p>,
        max_findings: u64,
        threads: usize,
    ) -> Result<Self> {
        Ok(Self {
            plan,
            report: Report {
                parts: destinations.part_sizes(),
                ..Report::new(plan, threads)
            },
            max_findings,
            outputs: RecordFiles::create(destinations, threads)?,
            hashes: plan.fingerprint.then(SortedHashes::default),
            groups: plan.group_by.is_some().then(Groups::default),
            clues: ClueHistogram::default(),
            current: None,
        })
    }

    /// Breaks when `--fail-fast` or a failed write ends the run.
    pub fn take(&mut self, event: Event<Prepared>) -> Flow {
        let mut outcome = Ok(());
        match event {
            Event::Remarks(remarks) => {
                self.report.notes.extend(remarks.notes);
                self.report.warnings.extend(remarks.warnings);
            }
            Event::Failure(error) => self.report.errors.push(error),
            Event::Begin(source) => {
                if source.description.has_solutions {
                    self.report.add_check("solution");
                }
                (self.outputs.iter_mut()).for_each(|outputs| outputs.begin(&source));
                self.current = Some((source, Tally::default()));
            }
            Event::Piece(prepared, span) => outcome = self.add_piece(prepared, &span),
            Event::End(ending) => outcome = self.end(ending),
        }
        match outcome {
            Ok(()) if !self.report.stopped_early => ControlFlow::Continue(()),
            outcome => ControlFlow::Break(outcome),
        }
    }

    fn room(&self) -> usize {
        usize::try_from(self.max_findings - self.report.findings.len()).unwrap_or(usize::MAX)
    }

    fn add_piece(&mut self, prepared: Prepared, span: &Span) -> Result<()> {
        let (mut results, mut findings) = (prepared.results, prepared.findings?);
        let (room, report) = (self.room(), &mut self.report);
        let (source, tally) = self.current.as_mut().expect("a piece follows a beginning");
        let Verdicts { codes, clues } = &mut *results.verdicts;
        let failing = !self.plan.ignore.findings;
        if self.plan.fail_fast
            && let Some(index) = codes.iter().position(|codes| codes.meets(failing))
        {
            codes.truncate(index + 1);
            clues.truncate(index + 1);
            results.difficulties.truncate(index + 1);
            report.stopped_early = true;
        }
        // What was compared does not change with what is ignored.
        if let Some(matching) = &mut report.matching {
            matching.add_all(codes);
        }
        let codes = &*self.plan.ignore.without(codes);

        findings.truncate(room, codes.len());
        report
            .findings
            .append(&findings, &span.place(source, 0, 0))?;
        tally.add_all(codes);
        self.clues.add_all(clues);
        let ratings = || {
            (results.difficulties.iter()).map(|one| Some(one.filter(|_| report.is_rated)?.rating))
        };
        (ratings().flatten()).for_each(|rating| tally.add_rating(rating, 1));
        if let Some(groups) = &mut self.groups {
            let add = |tally: &mut Tally, (&codes, rating): (_, Option<_>)| {
                tally.add_records(codes, 1);
                (rating.into_iter()).for_each(|rating| tally.add_rating(rating, 1));
            };
            let ratings = ratings().chain(std::iter::repeat(None));
            groups.add(&results.groups, codes.iter().zip(ratings), add);
        }
        if let Some(hashes) = &mut self.hashes {
            hashes.add(&results.hashes)?;
        }
        if let Some(sizes) = &mut report.parts {
            sizes.add(&prepared.records.routes, self.plan.lists_parts);
        }
        // The run has failed then, but the other inputs are still checked.
        if let Some(outputs) = &mut self.outputs
            && let Err(error) = outputs.write(source, results, prepared.records, span)
        {
            report.errors.push(error);
            self.outputs = None;
        }
        report.run.bytes += span.bytes;
        Ok(())
    }

    fn end(&mut self, ending: Ending) -> Result<()> {
        self.add_file(ending.remarks);
        if let Some(error) = ending.error {
            self.report.errors.push(error);
            return Ok(());
        }
        // Two files that were cut alike agree with each other, and not with a count line.
        let of_partner =
            (ending.partner_declared).filter(|_| ending.partner_records == Some(ending.records));
        for (expected, origin) in [
            (ending.declared, "its count line says"),
            (ending.partner_records, "the solutions are"),
            (of_partner, "the count line of the solutions says"),
        ] {
            if let Some(expected) = expected {
                self.compare_count(Scope::File(self.report.files.len() - 1), expected, origin)?;
            }
        }
        Ok(())
    }

    fn add_file(&mut self, remarks: Remarks) {
        let (source, tally) = self.current.take().expect("an end follows a beginning");
        let description = &source.description;
        let has_unchecked_rules = remarks
            .warnings
            .iter()
            .any(|warning| warning.code == WarningCode::UncheckedRules);
        let flags =
            (description.flags.as_deref()).or(has_unchecked_rules.then_some("a field of rules"));
        let advice = flags
            .filter(|_| self.plan.rules.is_empty())
            .and_then(|flags| suggest_rules(flags, &tally));
        self.report.warnings.extend(remarks.warnings);
        self.report.tally.merge(&tally);
        self.report.files.push(FileReport {
            path: Arc::clone(&source.name),
            format: description.format.name(),
            shape: (tally.totals.records > 0).then_some(description.notation.shape),
            has_regions: description.has_regions || self.plan.regions.is_some(),
            is_cut_short: false,
            tally,
            notes: [
                description.notes.clone(),
                common_rules(self.plan),
                remarks.notes,
                Vec::from_iter(advice),
            ]
            .concat(),
        });
    }

    fn compare_count(&mut self, scope: Scope<'_>, expected: u64, origin: &str) -> Result<()> {
        self.report.add_check("records");
        let records = match scope {
            Scope::File(index) => self.report.files[index].tally.totals.records,
            Scope::All(_) => self.report.tally.totals.records,
        };
        let message = format!("the number of records is {records}, but {origin} {expected}");
        match records == expected {
            true => Ok(()),
            false => self.add_finding(scope, Entry::new(Code::RecordCount, message)),
        }
    }

    /// One that belongs to no record.
    fn add_finding(&mut self, scope: Scope<'_>, mut entry: Entry) -> Result<()> {
        let (room, report, code) = (self.room(), &mut self.report, entry.code());
        if self.plan.ignore.findings.has(code) {
            return Ok(());
        }
        report.tally.add_file_finding(code);
        entry.place.path = match scope {
            Scope::File(index) => {
                report.files[index].tally.add_file_finding(code);
                Arc::clone(&report.files[index].path)
            }
            Scope::All(name) => name.into(),
        };
        if room > 0 {
            report.findings.push(&entry)?;
        }
        Ok(())
    }

    /// The checks that need every record to have been read.
    fn check_whole(&mut self, name: &str) -> Result<()> {
        let scope = match self.report.files.len() {
            1 => Scope::File(0),
            _ => Scope::All(name),
        };
        if let Some(expected) = self.plan.expect_records {
            self.compare_count(scope, expected, "--expect-records is")?;
        }
        let Some(hashes) = self.hashes.take() else {
            return Ok(());
        };
        let found = fingerprint(hashes, self.report.run.threads)?;
        if let Some(expected) = self
            .plan
            .expect_fingerprint
            .as_ref()
            .filter(|&it| *it != found)
        {
            let message =
                format!("the fingerprint is {found}, but --expect-fingerprint is {expected}");
            self.add_finding(scope, Entry::new(Code::Fingerprint, message))?;
        }
        self.report.fingerprint = Some(found);
        Ok(())
    }

    /// The report, and the files of records unless the run has failed. `name` stands for all the
    /// inputs in a finding.
    pub fn finish(mut self, name: &str, mut outcome: Result<()>) -> (Report, Vec<OutputFile>) {
        self.report.stopped_early |= outcome.is_err();
        if let Some((source, _)) = &self.current {
            self.add_file(Remarks::of_unfinished(source));
        }
        if self.report.errors.is_empty() && !self.report.stopped_early {
            outcome = self.check_whole(name);
        }
        let mut report = self.report;
        if let Some(last) = report.files.last_mut() {
            last.is_cut_short = report.stopped_early;
        }
        report.clues = self.clues.to_map();
        report.groups = self.groups.map(Groups::into_report);
        report.errors.extend(outcome.err());

        let outputs = self.outputs.filter(|_| report.errors.is_empty());
        let finished = outputs.map(RecordFiles::finish).transpose();
        let finished = finished.map_err(|error| report.errors.push(error));
        let (files, remarks) = finished.unwrap_or_default().unwrap_or_default();
        report.notes.extend(remarks.notes);
        report.warnings.extend(remarks.warnings);
        report.warnings.extend(left_out(self.plan, &report));
        (report.errors).extend(self.plan.weigh(&mut report.warnings).err());
        (report, files)
    }
}

/// What a finding is about, where that is no record.
#[derive(Clone, Copy)]
enum Scope<'a> {
    File(usize),
    /// All inputs, under this name.
    All(&'a str),
}

/// Notes on `--rules` and `--regions`.
fn common_rules(plan: &Plan) -> Vec<String> {
    let names = Vec::from_iter(plan.rules.iter().map(|rule| rule.name()));
    let named = (!names.is_empty()).then(|| format!("rules {}", names.join(", ")));
    named
        .into_iter()
        .chain(
            plan.regions
                .as_ref()
                .map(|_| "regions from --regions".to_owned()),
        )
        .collect()
}

/// A variant that is checked as classic Sudoku has several solutions as a rule.
fn suggest_rules(flags: &str, tally: &Tally) -> Option<String> {
    let (several, records) = (tally.count(Code::MultipleSolutions), tally.totals.records);
    (several > 0 && several * 4 >= records).then(|| {
        format!("{several} of {records} records have several solutions, and {flags} went unused; if they are variants, give --rules or --rules-column")
    })
}

/// Python's `split` returns the parts in place of the report, where such records are findings.
fn left_out(plan: &Plan, report: &Report) -> Option<Warning> {
    let (output, unmatched) = (plan.output.as_ref()?, report.parts.as_ref()?.unmatched);
    (plan.lists_parts && plan.reject.is_none() && unmatched > 0).then(|| Warning {
        path: output.display().to_string().into(),
        line: None,
        code: WarningCode::LostValues,
        message: format!(
            "{unmatched} of the records cannot be matched, and are in no part; --reject takes them"
        ),
    })
}
