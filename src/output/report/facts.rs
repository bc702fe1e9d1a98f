//! The labelled lines of the formats for people: matching, parts, what was checked and how fast.

use super::summary::Outcome;
use super::words::{counted, number, percent, scaled};
use crate::finding::Code;
use crate::output::{CorpusReport, MatchFigures, PartSizes, Report, Tally};

type Fact = (&'static str, String);

pub(super) fn facts(report: &Report) -> Vec<Fact> {
    let mut facts = Vec::from_iter(report.corpora.iter().flat_map(corpus_facts));
    if report.corpora.is_empty() {
        facts.extend(comparisons(
            report.matching,
            &report.fingerprint,
            &report.tally,
        ));
        facts.extend(report.parts.iter().flat_map(part_facts));
        facts.push(("Checks", report.checks.join(", ")));
    }
    let names = report.ignored.names();
    if !names.is_empty() {
        facts.push(("Ignored", names.join(", ")));
    }
    facts.extend(report.notes.iter().map(|note| ("Note", note.clone())));
    facts.push(("Speed", speed(report)));
    facts
}

fn comparisons(
    matching: Option<MatchFigures>,
    fingerprint: &Option<String>,
    tally: &Tally,
) -> Vec<Fact> {
    let mut facts = Vec::new();
    if let Some(matching) = matching {
        let is_open = tally.count(Code::Undecided) > 0;
        let shares = [
            ("Distinct", "at most ", matching.distinct),
            ("Overlap", "at least ", matching.overlapping),
        ];
        let (compared, level) = (number(matching.compared), matching.level);
        facts.extend(shares.into_iter().filter_map(|(label, bound, count)| {
            let bound = if is_open && level != "exact" {
                bound
            } else {
                ""
            };
            let (count, share) = (number(count?), percent(count?, matching.compared));
            let fact =
                format!("{bound}{count} of {compared} compared ({share}), by --match {level}");
            Some((label, fact))
        }));
    }
    facts.extend(
        fingerprint
            .iter()
            .map(|hex| ("Content", format!("fingerprint {hex}"))),
    );
    facts
}

fn corpus_facts(corpus: &CorpusReport) -> Vec<Fact> {
    let (outcome, records) = (
        Outcome::of_corpus(corpus).word(),
        corpus.tally.totals.records,
    );
    let (records, checks) = (counted(records, "record"), corpus.checks.join(", "));
    let line = format!("{}: {outcome}, {records}; checks: {checks}", corpus.name);
    [
        vec![("Corpus", line)],
        comparisons(corpus.matching, &corpus.fingerprint, &corpus.tally),
    ]
    .concat()
}

fn part_facts(sizes: &PartSizes) -> Vec<Fact> {
    let dealt = sizes.parts.iter().map(|part| part.records).sum();
    let parts = sizes.parts.iter().map(|part| {
        let (records, share) = (
            counted(part.records, "record"),
            percent(part.records, dealt),
        );
        let place = (part.path.as_ref()).map_or(String::new(), |path| format!(" in {path}"));
        ("Part", format!("{}: {records} ({share}){place}", part.name))
    });
    let unmatched = (sizes.unmatched > 0).then(|| ("No part", counted(sizes.unmatched, "record")));
    parts.chain(unmatched).collect()
}

fn speed(report: &Report) -> String {
    let run = report.run;
    let per_second = |count: u64| (count as f64 / run.seconds.max(1e-6)).round();
    format!(
        "{} in {}: {} a second, {} ({}, {})",
        scaled(run.bytes as f64, &["B", "kB", "MB", "GB", "TB"]),
        scaled(run.seconds * 1000.0, &["ms", "s"]),
        scaled(
            per_second(report.tally.totals.records),
            &["records", "thousand records", "million records"]
        ),
        scaled(per_second(run.bytes), &["B/s", "kB/s", "MB/s", "GB/s"]),
        run.backend,
        counted(run.threads as u64, "thread"),
    )
}
