//! The result of a check: the one value that every report format is written from.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::finding_list::FindingList;
use super::{Tally, Totals};
use crate::finding::{Code, Codes, Finding, Warning};
use crate::grid::Shape;
use crate::settings::{Ignored, Plan, Proof};
use crate::simd::Backend;
use crate::support::error::{Error, Result};

/// What a check found.
#[derive(Debug)]
pub struct Report {
    /// The names of the checks that ran.
    pub(crate) checks: Vec<&'static str>,
    pub(crate) tally: Tally,
    /// Records that are not malformed, by their number of clues.
    pub(crate) clues: BTreeMap<usize, u64>,
    /// Whether the tallies count ratings.
    pub(crate) is_rated: bool,
    pub(crate) files: Vec<FileReport>,
    /// With `--group-by`, sorted by value.
    pub(crate) groups: Option<Vec<Group>>,
    /// With `--duplicates` or `--against`.
    pub(crate) matching: Option<MatchFigures>,
    pub(crate) fingerprint: Option<String>,
    /// Of `split`.
    pub(crate) parts: Option<PartSizes>,
    /// With `--all`. All else is then of all of them together.
    pub(crate) corpora: Vec<CorpusReport>,
    /// As a file of settings has them.
    pub(crate) settings: Map<String, Json>,
    pub(crate) findings: FindingList,
    pub(crate) stopped_early: bool,
    pub(crate) ignored: Ignored,
    /// About no one file, such as what a folder's walk skipped.
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) errors: Vec<Error>,
    pub(crate) run: RunFigures,
}

#[derive(Clone, Debug)]
pub(crate) struct FileReport {
    pub path: Arc<str>,
    /// As `--input-format` names it.
    pub format: &'static str,
    /// None for a file without records.
    pub shape: Option<Shape>,
    /// Whether regions take the place of the boxes.
    pub has_regions: bool,
    /// The run, or its corpus, stopped within it.
    pub is_cut_short: bool,
    pub tally: Tally,
    /// What was detected, and what was read as something other than a record.
    pub notes: Vec<String>,
}

/// What is told apart for each corpus.
#[derive(Debug)]
pub(crate) struct CorpusReport {
    /// Its paths.
    pub name: String,
    pub is_finished: bool,
    pub checks: Vec<&'static str>,
    pub tally: Tally,
    pub matching: Option<MatchFigures>,
    pub fingerprint: Option<String>,
}

#[derive(Debug)]
pub(crate) struct PartSizes {
    pub parts: Vec<PartSize>,
    /// The records that went to none.
    pub unmatched: u64,
    /// If the plan asks for it: each record's part, or the number of parts for none.
    pub of_each: Vec<u8>,
}

impl PartSizes {
    pub(super) fn add(&mut self, routes: &[u8], lists_each: bool) {
        for &route in routes {
            let part = self.parts.get_mut(usize::from(route));
            *part.map_or(&mut self.unmatched, |part| &mut part.records) += 1;
        }
        if lists_each {
            self.of_each.extend(routes);
        }
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct PartSize {
    pub name: String,
    pub share: f64,
    pub records: u64,
    pub path: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub value: String,
    pub tally: Tally,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct MatchFigures {
    /// As `--match` names it.
    pub level: &'static str,
    /// Records that were compared: those that are well-formed and free of conflicts.
    pub compared: u64,
    /// With `--duplicates`: compared records that match no earlier one.
    pub distinct: Option<u64>,
    /// With `--against`: compared records that match one of the other collection.
    pub overlapping: Option<u64>,
}

impl MatchFigures {
    /// Counts records by all their codes, the ignored ones too.
    pub(super) fn add_all(&mut self, records: &[Codes]) {
        let count = |set| records.iter().filter(|codes| codes.meets(set)).count() as u64;
        let compared = records.len() as u64 - count(Codes::UNUSABLE);
        self.compared += compared;
        self.distinct = (self.distinct).map(|sum| sum + compared - count(Codes::REPEATS));
        self.overlapping = self.overlapping.map(|sum| sum + count(Codes::OVERLAPS));
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RunFigures {
    pub backend: Backend,
    pub threads: usize,
    pub bytes: u64,
    pub seconds: f64,
}

/// Every check, in the order in which reports list them.
const CHECKS: [&str; 13] = [
    "rules",
    "complete",
    "clues",
    "symmetry",
    "solution",
    "solvable",
    "unique-solution",
    "minimal",
    "rating",
    "duplicates",
    "against",
    "records",
    "fingerprint",
];

impl Report {
    /// Before the first record.
    pub(super) fn new(plan: &Plan, threads: usize) -> Self {
        let has_references = !plan.against.is_empty();
        let runs = |check: &&str| match *check {
            "rules" => true,
            "complete" => plan.complete,
            "clues" => plan.clues.is_some(),
            "symmetry" => plan.symmetry.is_some(),
            "rating" => plan.rating.is_some(),
            "duplicates" => plan.duplicates,
            "against" => has_references,
            "fingerprint" => plan.expect_fingerprint.is_some(),
            other => (other.parse::<Proof>()).is_ok_and(|proof| Some(proof) <= plan.proof()),
        };
        Self {
            checks: CHECKS.into_iter().filter(runs).collect(),
            tally: Tally::default(),
            clues: BTreeMap::new(),
            is_rated: plan.rates(),
            files: Vec::new(),
            groups: None,
            matching: plan.matching.map(|level| MatchFigures {
                level: level.name(),
                compared: 0,
                distinct: plan.duplicates.then_some(0),
                overlapping: has_references.then_some(0),
            }),
            fingerprint: None,
            parts: None,
            corpora: Vec::new(),
            settings: plan.in_force(plan.job),
            findings: FindingList::default(),
            stopped_early: false,
            ignored: plan.ignore.clone(),
            notes: Vec::new(),
            warnings: Vec::new(),
            errors: Vec::new(),
            run: RunFigures {
                backend: plan.backend,
                threads,
                bytes: 0,
                seconds: 0.0,
            },
        }
    }

    /// Lists a check that runs because of what an input holds.
    pub(super) fn add_check(&mut self, check: &str) {
        self.checks = CHECKS
            .into_iter()
            .filter(|name| *name == check || self.checks.contains(name))
            .collect();
    }

    /// Completes the settings with the files that came as inputs.
    pub(crate) fn add_paths(&mut self, paths: &[PathBuf], solutions: Option<&PathBuf>) {
        (self.settings)
            .extend(solutions.map(|path| ("solutions".into(), path.to_string_lossy().into())));
        let names = paths.iter().map(|path| path.to_string_lossy());
        (self.settings).extend((!paths.is_empty()).then(|| ("paths".into(), names.collect())));
    }

    /// Whether every input was read to its end and there is no finding.
    pub fn passed(&self) -> bool {
        self.tally.finding_count() == 0 && self.errors.is_empty() && !self.stopped_early
    }

    /// How many records ended in each way.
    pub fn totals(&self) -> Totals {
        self.tally.totals
    }

    /// How many records earned this code, listed or not.
    pub fn count(&self, code: Code) -> u64 {
        self.tally.count(code)
    }

    /// The listed findings, in input order. A long list is read back from a temporary file, which
    /// can fail.
    pub fn findings(&self) -> impl Iterator<Item = Result<Finding>> + Send + '_ {
        self.findings.iter()
    }

    /// If it was [asked for](crate::Checker::fingerprint), and every record was read: 64 hexadecimal
    /// digits that name the puzzles and their rules, whatever their order, format and notation.
    pub fn fingerprint(&self) -> Option<&str> {
        self.fingerprint.as_deref()
    }

    /// What was not checked, though it looks like puzzle data.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Why the check could not be done: an input that could not be read to its end, an output that
    /// could not be written, nothing to compare, or a warning under [`strict`](crate::Checker::strict).
    pub fn errors(&self) -> &[Error] {
        &self.errors
    }
}
