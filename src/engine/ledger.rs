//! The serial side of a check: adds up the pieces, in order, into a report.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::check_job::Judged;
use super::groups::Groups;

use super::sorter::Sorter;
use super::{Event, FileReport, Group, Report, Source};
use crate::check::{ClueHistogram, Tally};
use crate::finding::{Code, Entry, Place};
use crate::input::{Extent, Leftovers};
use crate::support::error::Result;
use crate::support::output_file::OutputFile;

pub(super) struct Ledger {
    pub report: Report,
    pub max_findings: u64,
    pub fail_fast: bool,
    pub sorter: Option<Sorter>,
    pub groups: Option<Groups<Tally>>,
    pub clues: ClueHistogram,
    pub current: Option<Account>,
}

/// The input that is being read.
pub(super) struct Account {
    source: Arc<Source>,
    tally: Tally,
    lines: u64,
    skipped: Leftovers,
    partner_count: Option<u64>,
}

impl Source {
    /// Where a record is, given its index and its line within the pieces, both from 0.
    pub(super) fn place(&self, index: u64, line: u64) -> Place {
        Place {
            path: Arc::clone(&self.name),
            line: self.description.first_line.map(|first| first + line),
            record: Some(index + 1),
        }
    }
}

impl Ledger {
    pub fn room(&self) -> u64 {
        self.max_findings - self.report.findings.len()
    }

    /// Breaks when `--fail-fast` or a failed write ends the run.
    pub fn enter(&mut self, event: Event<Judged>) -> ControlFlow<Result<()>> {
        let outcome = match event {
            Event::Unreadable(error) => {
                self.report.errors.push(error);
                Ok(())
            }
            Event::Begin(source) => {
                if source.description.has_solutions {
                    self.report.add_check("solution");
                }
                self.current = Some(Account {
                    source,
                    tally: Tally::default(),
                    lines: 0,
                    skipped: Leftovers::default(),
                    partner_count: None,
                });
                Ok(())
            }
            Event::Piece(judged, extent) => self.enter_piece(judged, extent),
            Event::End(Some(error)) => {
                self.report.errors.push(error);
                self.close_account(false)
            }
            Event::End(None) => self.close_account(true),
        };
        match outcome {
            Ok(()) if !self.report.stopped_early => ControlFlow::Continue(()),
            outcome => ControlFlow::Break(outcome),
        }
    }

    fn enter_piece(&mut self, mut judged: Judged, extent: Extent) -> Result<()> {
        let room = usize::try_from(self.room()).unwrap_or(usize::MAX);
        let Some(account) = &mut self.current else {
            return Ok(());
        };
        if self.fail_fast
            && let Some(index) = judged
                .verdicts
                .codes
                .iter()
                .position(|codes| !codes.is_empty())
        {
            judged.verdicts.codes.truncate(index + 1);
            judged.verdicts.clues.truncate(index + 1);
            judged
                .findings
                .retain(|finding| finding.0 as usize <= index);
            self.report.stopped_early = true;
        }
        for (index, line, mut entry) in judged.findings.drain(..).take(room) {
            entry.place = account.source.place(
                account.tally.totals.records + u64::from(index),
                account.lines + u64::from(line),
            );
            self.report.findings.push(&entry)?;
        }
        account.tally.add_all(&judged.verdicts.codes);
        self.clues.add_all(&judged.verdicts.clues);
        if let Some(groups) = &mut self.groups {
            groups.add(
                &judged.groups,
                judged.verdicts.codes.iter(),
                |tally, &codes| tally.add_records(codes, 1),
            );
        }
        // The run has failed then, but the other inputs are still checked.
        if let Some(Err(error)) = self
            .sorter
            .as_mut()
            .map(|sorter| sorter.write(&account.source, &judged, &extent.overflow))
        {
            self.report.errors.push(error);
            self.sorter = None;
        }
        self.report.run.bytes += extent.bytes;
        account.lines += extent.lines;
        account.skipped.merge(extent.leftovers);
        account.partner_count = account.partner_count.or(extent.partner_count);
        Ok(())
    }

    fn close_account(&mut self, is_whole: bool) -> Result<()> {
        let Some(Account {
            source,
            tally,
            skipped,
            partner_count,
            ..
        }) = self.current.take()
        else {
            return Ok(());
        };
        let (description, records) = (&source.description, tally.totals.records);
        let mut notes = description.notes.clone();
        // Of an input that was not read whole, these would depend on where its last piece ended.
        notes.extend(skipped.notes().filter(|_| is_whole));
        self.report.warnings.extend(skipped.warnings(&source.name));
        self.report.tally.merge(&tally);
        self.report.files.push(FileReport {
            path: Arc::clone(&source.name),
            format: description.format.name(),
            shape: (records > 0).then_some(description.notation.shape),
            tally,
            notes,
        });
        for (expected, origin) in [
            (description.declared_count, "its count line says"),
            (partner_count, "the solutions are"),
        ] {
            if let (Some(expected), true) = (expected, is_whole) {
                self.compare_count(Some(self.report.files.len() - 1), expected, origin)?;
            }
        }
        Ok(())
    }

    /// Compares the number of records in one file, or in all.
    fn compare_count(&mut self, file: Option<usize>, expected: u64, origin: &str) -> Result<()> {
        let report = &mut self.report;
        report.add_check("records");
        let file = file.map(|index| &mut report.files[index]);
        let (path, records) = file.as_ref().map_or(
            (Place::ALL_INPUTS.into(), report.tally.totals.records),
            |file| (Arc::clone(&file.path), file.tally.totals.records),
        );
        if records == expected || report.ignored.has(Code::RecordCount) {
            return Ok(());
        }
        file.map(|file| &mut file.tally)
            .into_iter()
            .chain([&mut report.tally])
            .for_each(|tally| tally.add_file_finding(Code::RecordCount));
        let mut entry = Entry::new(
            Code::RecordCount,
            format!("the number of records is {records}, but {origin} {expected}"),
        );
        entry.place.path = path;
        if self.room() > 0 {
            self.report.findings.push(&entry)
        } else {
            Ok(())
        }
    }

    /// The report, and the outputs unless the run has failed.
    pub fn finish(
        mut self,
        outcome: Result<()>,
        expected_records: Option<u64>,
    ) -> (Report, Vec<OutputFile>) {
        self.report.stopped_early |= outcome.is_err();
        let mut outcome = outcome.and(self.close_account(false));
        if let Some(expected) =
            expected_records.filter(|_| self.report.errors.is_empty() && !self.report.stopped_early)
        {
            outcome = outcome.and(self.compare_count(
                (self.report.files.len() == 1).then_some(0),
                expected,
                "--expect-records is",
            ));
        }
        let mut report = self.report;
        report.clues = self.clues.to_map();
        report.groups = self.groups.map(|groups| {
            groups
                .into_sorted()
                .into_iter()
                .map(|(value, tally)| Group { value, tally })
                .collect()
        });
        let sorter = self.sorter.filter(|_| report.errors.is_empty());
        let outputs = outcome.and_then(|()| sorter.map_or(Ok(Vec::new()), Sorter::finish));
        let outputs = outputs.unwrap_or_else(|error| {
            report.errors.push(error);
            Vec::new()
        });
        (report, outputs)
    }
}
