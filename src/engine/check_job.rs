//! The workers' side of a check.

use std::sync::atomic::{AtomicU64, Ordering};

use super::groups::GroupColumn;
use super::{Demands, Job, Source};
use crate::check::{Checks, Judge};
use crate::dedup::Keys;
use crate::finding::{Codes, Entry};
use crate::input::Batch;
use crate::rules::Verdicts;
use crate::support::error::Result;
use crate::support::spares::{Buffer, Spares};

/// With more findings to list than this, pieces are kept small, since each holds its own.
const MANY_FINDINGS: u64 = 2000;

/// What a piece's records came to.
#[derive(Default)]
pub(super) struct Judged {
    pub verdicts: Verdicts,
    /// Each record's line, when records are matched.
    pub lines: Vec<u32>,
    /// The first findings, with their record's index and line.
    pub findings: Vec<(u32, u32, Entry)>,
    /// The records' own bytes, when they are written out.
    pub raw: Buffer,
    pub raw_ends: Vec<u32>,
    pub groups: GroupColumn,
    pub keys: Option<Keys>,
}

pub(super) struct CheckJob {
    pub checks: Checks,
    pub needs_raw: bool,
    pub max_findings: u64,
    /// How many more findings the list takes. The merge lowers it, to spare the workers.
    pub room: AtomicU64,
    pub spares: Spares,
}

impl CheckJob {
    pub fn count_listed(&self, findings: usize) {
        self.room.store(
            self.room
                .load(Ordering::Relaxed)
                .saturating_sub(findings as u64),
            Ordering::Relaxed,
        );
    }
}

impl Job for CheckJob {
    type Worker = (Judge, bool);
    type Output = Judged;

    fn new_worker(&self, source: &Source) -> Result<Self::Worker> {
        let Checks {
            budget,
            matching,
            ignored,
            ..
        } = self.checks;
        let for_references = Checks {
            budget,
            matching,
            ignored,
            ..Checks::default()
        };
        let checks = if source.is_reference {
            &for_references
        } else {
            &self.checks
        };
        Ok((
            Judge::new(checks, &source.description.notation)?,
            source.is_reference,
        ))
    }

    fn new_output(&self, source: &Source) -> Judged {
        let notation = &source.description.notation;
        let mut raw = self.spares.take();
        raw.clear();
        Judged {
            raw,
            keys: self
                .checks
                .matching
                .map(|level| Keys::new(level, notation.shape, notation.backend)),
            ..Judged::default()
        }
    }

    fn process(
        &self,
        (judge, is_reference): &mut Self::Worker,
        batch: &Batch<'_>,
        judged: &mut Judged,
    ) {
        let start = judged.verdicts.codes.len();
        judge.judge(batch, &mut judged.verdicts, judged.keys.as_mut());
        let codes = &judged.verdicts.codes[start..];

        // One fault of a reference is enough to fail the run, and its conflicts do not matter.
        let room = if *is_reference {
            1
        } else {
            self.room.load(Ordering::Relaxed)
        };
        let room = usize::try_from(room)
            .unwrap_or(usize::MAX)
            .saturating_sub(judged.findings.len());
        if room > 0
            && codes
                .iter()
                .fold(false, |any, codes| any | !codes.is_empty())
        {
            let all = codes
                .iter()
                .enumerate()
                .flat_map(|(index, codes)| codes.iter().map(move |code| (index, code)));
            let listed = all
                .filter(|(_, code)| !(*is_reference && Codes::CONFLICTS.has(*code)))
                .take(room);
            judged.findings.extend(listed.map(|(index, code)| {
                let record = batch.record(index);
                (
                    (start + index) as u32,
                    record.line,
                    judge.explain(&record, batch.notation, code),
                )
            }));
        }
        if *is_reference {
            return;
        }
        if judged.keys.is_some() {
            judged.lines.extend_from_slice(&batch.lines);
        }
        let bytes: &mut Vec<u8> = &mut judged.raw;
        judged.raw_ends.extend(batch.raws.iter().map(|raw| {
            bytes.extend_from_slice(raw);
            bytes.len() as u32
        }));
        judged.groups.extend(&batch.groups);
    }

    fn demands(&self) -> Demands {
        Demands {
            is_heavy: self.checks.needs_solver() || self.max_findings > MANY_FINDINGS,
            needs_raw: self.needs_raw,
        }
    }
}
