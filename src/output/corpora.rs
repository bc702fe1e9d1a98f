//! `check --all`: the reports of several corpora as one.

use super::groups::Groups;
use super::{CorpusReport, Group, Report, Tally};

impl Report {
    /// Each report comes with its corpus's name. There is at least one.
    pub(crate) fn of_corpora(reports: Vec<(String, Self)>) -> Self {
        let (mut corpora, mut settings, mut whole) = (Vec::new(), Vec::new(), None::<Self>);
        let mut groups = None::<Groups<Tally>>;
        for (name, mut report) in reports {
            corpora.push(CorpusReport {
                name,
                is_finished: report.errors.is_empty(),
                checks: report.checks.clone(),
                tally: report.tally.clone(),
                matching: report.matching,
                fingerprint: report.fingerprint.clone(),
            });
            settings.push(std::mem::take(&mut report.settings));
            for Group { value, tally } in report.groups.take().into_iter().flatten() {
                groups.get_or_insert_default().of(&value).merge(&tally);
            }
            match &mut whole {
                Some(whole) => whole.append(report),
                None => whole = Some(report),
            }
        }
        Self {
            corpora,
            groups: groups.map(Groups::into_report),
            settings: [("corpus".into(), settings.into())].into_iter().collect(),
            ..whole.expect("there is a corpus")
        }
    }

    fn append(&mut self, mut other: Self) {
        other.checks.iter().for_each(|check| self.add_check(check));
        self.tally.merge(&other.tally);
        for (clues, records) in other.clues {
            *self.clues.entry(clues).or_default() += records;
        }
        self.is_rated |= other.is_rated;
        self.files.append(&mut other.files);
        // Records are compared within a corpus, so these have no sum.
        (self.matching, self.fingerprint) = (None, None);
        self.errors
            .extend(self.findings.extend(&other.findings).err());
        self.stopped_early |= other.stopped_early;
        self.ignored.findings |= other.ignored.findings;
        self.ignored.warnings.append(&mut other.ignored.warnings);
        self.notes.append(&mut other.notes);
        self.warnings.append(&mut other.warnings);
        self.errors.append(&mut other.errors);
        self.run.bytes += other.run.bytes;
    }
}
