//! What the formats for people say about a run, apart from layout. None of it is escaped yet.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::words::{code_counts, counted, number};
use crate::finding::{Code, Warning};
use crate::output::{CorpusReport, FileReport, Report, Tally, Totals};
use crate::support::error::Error;

pub(super) const STOPPED_EARLY: &str = "the run stopped early, so later records were not checked";

/// How a run, a file or a group ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    Passed,
    Failed,
    /// It was not checked to its end.
    Error,
}

impl Outcome {
    pub fn of_run(report: &Report) -> Self {
        match Self::of_tally(&report.tally) {
            _ if !report.errors.is_empty() => Self::Error,
            Self::Passed if report.stopped_early => Self::Error,
            outcome => outcome,
        }
    }

    pub fn of_corpus(corpus: &CorpusReport) -> Self {
        match corpus.is_finished {
            true => Self::of_tally(&corpus.tally),
            false => Self::Error,
        }
    }

    fn of_tally(tally: &Tally) -> Self {
        match tally.finding_count() {
            0 => Self::Passed,
            _ => Self::Failed,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Error => "error",
        }
    }

    pub fn headline(self) -> &'static str {
        match self {
            Self::Passed => "Passed",
            Self::Failed => "Failed",
            Self::Error => "Could not finish",
        }
    }
}

/// Why the run ended as it did, to follow [`Outcome::headline`].
pub(super) fn verdict(report: &Report) -> String {
    let Totals { records, valid, .. } = report.tally.totals;
    let (findings, all) = (report.tally.finding_count(), counted(records, "record"));
    let mut parts = Vec::new();
    if !report.errors.is_empty() {
        parts.push(counted(report.errors.len() as u64, "error"));
    }
    parts.push(match (findings, records - valid) {
        _ if findings == 0 && records == 0 => "no records were read".into(),
        (0, _) if report.passed() => format!("no findings in {all}"),
        (0, _) => format!("{all} read"),
        (_, 0) => {
            let is_count = report.tally.count(Code::RecordCount) == findings;
            let subject = if is_count { "count" } else { "whole" };
            format!(
                "{} about the {subject} of {all}",
                counted(findings, "finding")
            )
        }
        (_, failing) => format!(
            "{} in {} of {all}",
            counted(findings, "finding"),
            number(failing)
        ),
    });
    if report.stopped_early {
        parts.push(STOPPED_EARLY.into());
    }
    if report.passed() && !report.warnings.is_empty() {
        parts.push(counted(report.warnings.len() as u64, "warning"));
    }
    parts.join("; ")
}

/// At most `limit` warnings, and a line that counts any others by code.
pub(super) fn first_warnings(warnings: &[Warning], limit: usize) -> (&[Warning], Option<String>) {
    let (first, others) = warnings.split_at(warnings.len().min(limit));
    let mut counts = BTreeMap::new();
    for warning in others {
        *counts.entry(warning.code()).or_insert(0) += 1;
    }
    let rest = (!others.is_empty()).then(|| {
        let others = counted(others.len() as u64, "more warning");
        let counts = code_counts(counts.into_iter());
        format!("{others} ({counts}); the JSON report lists all")
    });
    (first, rest)
}

/// [`first_warnings`] as lines of text.
pub(super) fn warning_lines(warnings: &[Warning], limit: usize) -> impl Iterator<Item = String> {
    let (first, rest) = first_warnings(warnings, limit);
    first.iter().map(Warning::to_string).chain(rest)
}

/// An error's path, if it has one, and the rest of what it says.
pub(super) fn error_parts(error: &Error) -> (Option<&str>, String) {
    match error {
        Error::Input { path, message } => (Some(path), message.clone()),
        Error::Write { path, source } => (Some(path), format!("cannot write: {source}")),
        _ => (None, error.to_string()),
    }
}

pub(super) fn named_totals(tally: &Tally) -> [(&'static str, u64); 5] {
    let totals = tally.totals;
    [
        ("records", totals.records),
        ("valid", totals.valid),
        ("invalid", totals.invalid),
        ("malformed", totals.malformed),
        ("undecided", totals.undecided),
    ]
}

/// The totals worth a column: `undecided` is left out of the many runs that have none.
pub(super) fn columns(report: &Report, tally: &Tally) -> Vec<(&'static str, u64)> {
    let count = 4 + usize::from(report.tally.totals.undecided > 0);
    named_totals(tally)[..count].into()
}

/// `4: 2 valid, 1 invalid, 1 malformed`
pub(super) fn totals(tally: &Tally) -> String {
    let [(_, records), kinds @ ..] = named_totals(tally);
    let kinds = kinds.into_iter().filter(|&(_, count)| count > 0);
    match records {
        0 => "none".into(),
        _ if tally.totals.valid == records => format!("{}, all valid", number(records)),
        _ => format!("{}: {}", number(records), code_counts(kinds)),
    }
}

/// A line of the table of files or of groups.
pub(super) struct Row {
    pub name: String,
    pub tally: Tally,
    pub outcome: Outcome,
}

/// A row for each file, in order.
pub(super) fn file_rows(report: &Report) -> Vec<Row> {
    let paths = report
        .errors
        .iter()
        .filter_map(|error| error_parts(error).0);
    let unfinished: HashSet<_> = paths.collect();
    let row = |file: &FileReport| Row {
        name: file.path.to_string(),
        tally: file.tally.clone(),
        outcome: match Outcome::of_tally(&file.tally) {
            _ if unfinished.contains(&*file.path) => Outcome::Error,
            Outcome::Passed if file.is_cut_short => Outcome::Error,
            outcome => outcome,
        },
    };
    report.files.iter().map(row).collect()
}

/// The tables of files and of groups that have rows, each with the noun for a row.
pub(super) fn tables(report: &Report, limit: usize) -> Vec<(&'static str, Vec<Row>)> {
    let groups = report.groups.iter().flatten().map(|group| Row {
        name: match group.value.as_str() {
            "" => "(empty)".into(),
            value => value.into(),
        },
        tally: group.tally.clone(),
        outcome: Outcome::of_tally(&group.tally),
    });
    [("file", file_rows(report)), ("group", groups.collect())]
        .into_iter()
        .filter(|(_, rows)| !rows.is_empty())
        .map(|(noun, rows)| (noun, shorten(rows, limit, noun)))
        .collect()
}

/// Keeps the `limit` worst rows of a longer table, and sums up the others in one more.
fn shorten(mut rows: Vec<Row>, limit: usize, noun: &str) -> Vec<Row> {
    if rows.len() > limit + 1 {
        rows.sort_by_key(|row| Reverse((row.outcome, row.tally.finding_count())));
        let mut others = Row {
            name: format!("({} other {noun}s)", number((rows.len() - limit) as u64)),
            tally: Tally::default(),
            outcome: rows[limit].outcome,
        };
        rows.drain(limit..)
            .for_each(|row| others.tally.merge(&row.tally));
        rows.push(others);
    }
    rows
}

/// What was detected in some files.
pub(super) struct Reading<'a> {
    /// The first of the files by name, and how many more.
    pub files: String,
    pub form: String,
    pub notes: &'a [String],
}

/// Files that were read alike are told of once. Of more than `limit` readings, the commonest stay.
pub(super) fn readings(report: &Report, limit: usize) -> Vec<Reading<'_>> {
    let mut positions = HashMap::new();
    let mut alike: Vec<(&FileReport, Vec<&str>)> = Vec::new();
    for file in &report.files {
        let key = (file.format, file.shape, &file.notes);
        let position = positions.entry(key).or_insert_with(|| {
            alike.push((file, Vec::new()));
            alike.len() - 1
        });
        alike[*position].1.push(&file.path);
    }
    let mut others = 0;
    if alike.len() > limit + 1 {
        alike.sort_by_key(|(_, paths)| Reverse(paths.len()));
        others = alike
            .drain(limit..)
            .map(|(_, paths)| paths.len() as u64)
            .sum();
    }
    let readings = alike.into_iter().map(|(file, paths)| Reading {
        files: match paths.len() {
            ..=3 => paths.join(", "),
            count => format!(
                "{} and {} more",
                paths[..2].join(", "),
                number(count as u64 - 2)
            ),
        },
        form: match file.shape {
            Some(shape) if file.has_regions && shape.box_size().is_some() => {
                format!(
                    "{}, {1}x{1} Sudoku with regions",
                    file.format,
                    shape.order()
                )
            }
            Some(shape) => format!("{}, {shape}", file.format),
            None => "no grids".into(),
        },
        notes: &file.notes,
    });
    let others = (others > 0).then(|| Reading {
        files: counted(others, "other file"),
        form: "the JSON report has the notes of each".into(),
        notes: &[],
    });
    readings.chain(others).collect()
}

/// `17 to 36, mean 24.4`, if any record has clues.
pub(super) fn clue_range(report: &Report) -> Option<String> {
    let (least, most) = (
        report.clues.keys().next()?,
        report.clues.keys().next_back()?,
    );
    if least == most {
        return Some(format!("{least} in every grid"));
    }
    let sums = report
        .clues
        .iter()
        .map(|(&clues, &count)| clues as f64 * count as f64);
    let mean = sums.sum::<f64>() / report.clues.values().sum::<u64>() as f64;
    Some(format!("{least} to {most}, mean {mean:.1}"))
}

/// A bar of a histogram.
pub(super) struct Bar {
    pub label: String,
    pub records: u64,
    /// As a share of the longest bar.
    pub length: f64,
}

impl Bar {
    /// The bar in characters. Only an empty one has none.
    pub fn drawn(&self, mark: &str) -> String {
        mark.repeat((self.length * 30.0).ceil() as usize)
    }
}

/// At most `limit` bars over equal ranges of clues, and none if all grids have the same number.
pub(super) fn clue_bars(report: &Report, limit: usize) -> Vec<Bar> {
    let mut counts = report.clues.keys();
    let (Some(&least), Some(&most)) = (counts.next(), counts.next_back()) else {
        return Vec::new();
    };
    let step = (most - least + 1).div_ceil(limit);
    let ranges = (least..=most)
        .step_by(step)
        .map(|low| (low, most.min(low + step - 1)));
    let records = |(low, high)| report.clues.range(low..=high).map(|(_, count)| count).sum();
    let longest: u64 = ranges.clone().map(records).fold(1, u64::max);
    let bars = ranges.map(|(low, high)| Bar {
        label: if low == high {
            low.to_string()
        } else {
            format!("{low}-{high}")
        },
        records: records((low, high)),
        length: records((low, high)) as f64 / longest as f64,
    });
    bars.collect()
}
