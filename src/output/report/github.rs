//! Workflow commands, which GitHub Actions shows as annotations on the lines they name.

use std::fmt::Display;
use std::io::{self, Write};

use super::escaped::escaped;
use super::summary::{self, Outcome};
use super::{Listing, words};
use crate::engine::Report;
use crate::finding::Place;

pub(super) fn write(report: &Report, listing: Listing, out: &mut impl Write) -> io::Result<()> {
    // A step shows only its first ten errors, so those that spoil the whole run go first.
    for error in &report.errors {
        writeln!(
            out,
            "::error title=sudokulint::{}",
            message(&error.to_string())
        )?;
    }
    for finding in listing.iter() {
        let finding = finding?;
        // GitHub knows files by their paths from the repository's root, without `./`.
        let path = finding.path();
        write!(out, "::error ")?;
        if path != Place::ALL_INPUTS {
            write!(
                out,
                "file={},",
                property(path.strip_prefix("./").unwrap_or(path))
            )?;
        }
        if let Some(line) = finding.line() {
            write!(out, "line={line},")?;
        }
        // The log shows the message alone, so the place is repeated there.
        let (place, code) = (&finding.0.place, finding.code());
        let text = format!("{place}: {code}: {}", words::explanation(&finding));
        writeln!(out, "title={code}::{}", message(&text))?;
    }

    let outcome = Outcome::of_run(report);
    let mut verdict = format!("{}: {}", outcome.headline(), summary::verdict(report));
    if listing.omitted() > 0 {
        let counts = words::code_counts(&report.tally);
        verdict += &format!(" ({counts}); {}", words::omitted(listing.omitted()));
    }
    // Notices have a limit of their own, so there the verdict is seen even after ten errors.
    let has_shown_errors = listing.count > 0 || !report.errors.is_empty();
    let level = if report.passed() || has_shown_errors {
        "notice"
    } else {
        "error"
    };
    writeln!(out, "::{level} title=sudokulint::{}", message(&verdict))
}

/// Line ends need no escape here: they are not printable.
fn message(text: &str) -> impl Display {
    escaped(text, |mark| (mark == '%').then_some("%25"))
}

fn property(text: &str) -> impl Display {
    escaped(text, |mark| match mark {
        '%' => Some("%25"),
        ':' => Some("%3A"),
        ',' => Some("%2C"),
        _ => None,
    })
}
