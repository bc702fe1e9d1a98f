//! Workflow commands, which GitHub Actions shows as annotations on the lines they name.

use std::io::{self, Write};

use super::escaped::escaped;
use super::summary::{self, Outcome};
use super::{Out, View, words};
use crate::finding::Place;

const TOOL: &str = "sudokulint";
const MAX_WARNINGS: usize = 100;

pub(super) fn write(view: View, out: &mut Out) -> io::Result<()> {
    let report = view.report;
    // A step shows only its first ten errors, so those that spoil the whole run go first.
    for error in &report.errors {
        annotate("error", None, TOOL, &error.to_string(), out)?;
    }
    view.write_findings(out, |block, out| {
        block.visit(|_, finding| {
            // The log shows the message alone, so the place is repeated there.
            let (place, code) = (&finding.0.place, finding.code().name());
            let text = format!("{place}: {code}: {}", words::explanation(finding));
            annotate("error", Some((&place.path, place.line)), code, &text, out)
        })
    })?;
    let (warnings, rest) = summary::first_warnings(&report.warnings, MAX_WARNINGS);
    for warning in warnings {
        let (place, code) = ((warning.path(), warning.line()), warning.code().name());
        annotate("warning", Some(place), code, &warning.to_string(), out)?;
    }
    if let Some(rest) = rest {
        annotate("warning", None, TOOL, &rest, out)?;
    }

    let outcome = Outcome::of_run(report);
    let mut verdict = format!("{}: {}", outcome.headline(), summary::verdict(report));
    if view.omitted() > 0 {
        let counts = words::code_counts(report.tally.counts());
        verdict += &format!(" ({counts}); {}", words::omitted(view.omitted()));
    }
    // Notices have a limit of their own, so there the verdict is seen even after ten errors.
    let has_shown_errors = view.listed() > 0 || !report.errors.is_empty();
    match report.passed() || has_shown_errors {
        true => annotate("notice", None, TOOL, &verdict, out),
        false => annotate("error", None, TOOL, &verdict, out),
    }
}

/// `::error file=a.txt,line=2,title=bad-length::80 cells`
fn annotate(
    level: &str,
    place: Option<(&str, Option<u64>)>,
    title: &str,
    text: &str,
    out: &mut impl Write,
) -> io::Result<()> {
    write!(out, "::{level} ")?;
    if let Some((path, line)) = place.filter(|&(path, _)| path != Place::ALL_INPUTS) {
        // GitHub knows files by their paths from the repository's root, without `./`.
        let path = escaped(path.strip_prefix("./").unwrap_or(path), |mark| match mark {
            '%' => Some("%25"),
            ':' => Some("%3A"),
            ',' => Some("%2C"),
            _ => None,
        });
        write!(out, "file={path},")?;
        line.map_or(Ok(()), |line| write!(out, "line={line},"))?;
    }
    // Line ends need no escape here: they are not printable.
    let text = escaped(text, |mark| (mark == '%').then_some("%25"));
    writeln!(out, "title={title}::{text}")
}
