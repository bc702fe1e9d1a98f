//! The report for a terminal: findings first and the verdict last, where the eye lands.

use std::fmt::{self, Display};
use std::io::{self, Write};

use super::summary::{self, Outcome, Row};
use super::words::{self, number};
use super::{Listing, Style, text_grid};
use crate::engine::Report;
use crate::support::escape::printable;

/// Tables and notes are cut to about a screen.
const MAX_ROWS: usize = 40;
const MAX_BARS: usize = 8;

/// A colour or weight, as the parameters of its terminal sequence.
#[derive(Clone, Copy)]
pub(super) struct Ink(&'static str);

impl Ink {
    pub const BOLD: Self = Self("1");
    pub const FAINT: Self = Self("2");
    pub const RED: Self = Self("1;31");
    const GREEN: Self = Self("1;32");
    const YELLOW: Self = Self("1;33");

    fn of(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Passed => Self::GREEN,
            Outcome::Failed => Self::RED,
            Outcome::Error => Self::YELLOW,
        }
    }
}

impl Style {
    /// A width in the format string applies to the text, not to the sequences around it.
    pub(super) fn paint(self, ink: Ink, text: impl Display) -> impl Display {
        fmt::from_fn(move |out| {
            if !self.color {
                return text.fmt(out);
            }
            write!(out, "\x1b[{}m", ink.0)?;
            text.fmt(out)?;
            out.write_str("\x1b[0m")
        })
    }
}

pub(super) fn write(
    report: &Report,
    listing: Listing,
    style: Style,
    out: &mut impl Write,
) -> io::Result<()> {
    write_findings(listing, style, out)?;
    let outcome = Outcome::of_run(report);
    if !style.quiet {
        if report.tally.finding_count() > 0 {
            writeln!(out)?;
        }
        write_summary(report, style, out)?;
        writeln!(out)?;
    } else if outcome != Outcome::Error {
        return Ok(());
    }
    for error in &report.errors {
        let label = style.paint(Ink::YELLOW, "error:");
        writeln!(out, "{label} {}", printable(&error.to_string()))?;
    }
    let headline = style.paint(Ink::of(outcome), outcome.headline());
    writeln!(out, "{headline}: {}", summary::verdict(report))
}

fn write_findings(listing: Listing, style: Style, out: &mut impl Write) -> io::Result<()> {
    for finding in listing.iter() {
        let finding = finding?;
        writeln!(
            out,
            "{}: {}: {}",
            style.paint(Ink::BOLD, printable(&finding.0.place.to_string())),
            style.paint(Ink::RED, finding.code()),
            printable(&words::explanation(&finding))
        )?;
        if style.draw_grids {
            text_grid::write(&finding, style, out)?;
        }
    }
    match listing.omitted() {
        0 => Ok(()),
        count => writeln!(out, "... {}", words::omitted(count)),
    }
}

/// All but the findings, the errors and the verdict.
pub(super) fn write_summary(report: &Report, style: Style, out: &mut impl Write) -> io::Result<()> {
    for reading in summary::readings(report, MAX_ROWS) {
        let files = style.paint(Ink::BOLD, printable(&reading.files));
        writeln!(out, "{files} ({})", reading.form)?;
        for note in reading.notes {
            writeln!(out, "  {}", printable(note))?;
        }
    }
    if !report.files.is_empty() {
        writeln!(out)?;
    }
    if report.files.len() > 1 {
        write_table(report, summary::file_rows(report), "file", style, out)?;
    }
    write_table(report, summary::group_rows(report), "group", style, out)?;

    let mut fact = |label: &str, text: &str| match label {
        "" => writeln!(out, "{:10}{text}", ""),
        _ => writeln!(
            out,
            "{:10}{}",
            style.paint(Ink::BOLD, label),
            printable(text)
        ),
    };
    fact("Records", &summary::totals(&report.tally))?;
    let width = widest(report.tally.counts().map(|(_, count)| number(count)));
    for (index, (code, count)) in report.tally.counts().enumerate() {
        let label = if index == 0 { "Findings" } else { "" };
        fact(label, &format!("{:>width$} {code}", number(count)))?;
    }
    if let Some(range) = summary::clue_range(report) {
        fact("Clues", &range)?;
    }
    let bars = summary::clue_bars(report, MAX_BARS);
    let label_width = widest(bars.iter().map(|bar| &bar.label));
    let width = widest(bars.iter().map(|bar| number(bar.records)));
    for bar in bars.iter().filter(|bar| bar.records > 0) {
        let (label, records, drawn) = (&bar.label, number(bar.records), bar.drawn("#"));
        fact(
            "",
            &format!("{label:>label_width$}  {records:>width$}  {drawn}"),
        )?;
    }
    summary::facts(report)
        .iter()
        .try_for_each(|(label, text)| fact(label, text))
}

/// Names come last, so that a long or wide one moves no other column.
fn write_table(
    report: &Report,
    rows: Vec<Row>,
    noun: &str,
    style: Style,
    out: &mut impl Write,
) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let names = summary::total_names(report);
    let widths = names.iter().zip(summary::total_values(&report.tally));
    let widths: Vec<_> = widths
        .map(|(name, total)| name.len().max(number(total).len()))
        .collect();
    for (name, width) in names.iter().zip(&widths) {
        write!(out, "{:>width$}  ", style.paint(Ink::BOLD, name))?;
    }
    writeln!(out, "{}", style.paint(Ink::BOLD, format!("result  {noun}")))?;
    for row in summary::shorten(rows, MAX_ROWS, noun) {
        for (value, width) in summary::total_values(&row.tally).into_iter().zip(&widths) {
            write!(out, "{:>width$}  ", number(value))?;
        }
        let outcome = style.paint(Ink::of(row.outcome), row.outcome.word());
        writeln!(out, "{outcome:6}  {}", printable(&row.name))?;
    }
    writeln!(out)
}

/// The length of the longest of some ASCII texts.
fn widest(texts: impl Iterator<Item = impl AsRef<str>>) -> usize {
    texts.map(|text| text.as_ref().len()).fold(0, usize::max)
}
