//! The report for a terminal: findings first and the verdict last, where the eye lands.

use std::io::{self, Write};
use std::iter;

use super::summary::{self, Outcome};
use super::terminal::{Align, Ink, Table};
use super::words::{self, number};
use super::{Out, Style, View, ratings, text_grid};
use crate::finding::{Finding, Warning};
use crate::output::Report;
use crate::support::escape::printable;

/// Tables, notes and warnings are cut to about a screen.
const MAX_ROWS: usize = 40;
const MAX_BARS: usize = 8;

fn ink(outcome: Outcome) -> Ink {
    match outcome {
        Outcome::Passed => Ink::GREEN,
        Outcome::Failed => Ink::RED,
        Outcome::Error => Ink::YELLOW,
    }
}

pub(super) fn write(view: View, out: &mut Out) -> io::Result<()> {
    let View { report, style } = view;
    write_findings(view, out)?;
    let outcome = Outcome::of_run(report);
    if !style.quiet {
        if report.tally.finding_count() > 0 {
            writeln!(out)?;
        }
        write_summary(report, style, out)?;
        writeln!(out)?;
        write_warnings(&report.warnings, style, out)?;
    } else if outcome != Outcome::Error {
        return Ok(());
    }
    for error in &report.errors {
        let label = style.paint(Ink::YELLOW, "error:");
        writeln!(out, "{label} {}", printable(&error.to_string()))?;
    }
    let headline = style.paint(ink(outcome), outcome.headline());
    writeln!(out, "{headline}: {}", summary::verdict(report))
}

fn write_findings(view: View, out: &mut Out) -> io::Result<()> {
    let style = view.style;
    let write = |finding: &Finding, out: &mut Vec<u8>| {
        writeln!(
            out,
            "{}: {}: {}",
            style.paint(Ink::BOLD, printable(&finding.0.place.to_string())),
            style.paint(Ink::RED, finding.code()),
            printable(&words::explanation(finding))
        )?;
        if style.draw_grids {
            text_grid::write(finding, style, out)?;
        }
        Ok(())
    };
    view.write_findings(out, |block, out| {
        block.visit(|_, finding| write(finding, out))
    })?;
    match view.omitted() {
        0 => Ok(()),
        count => writeln!(out, "... {}", words::omitted(count)),
    }
}

pub(super) fn write_warnings(
    warnings: &[Warning],
    style: Style,
    out: &mut impl Write,
) -> io::Result<()> {
    summary::warning_lines(warnings, MAX_ROWS)
        .try_for_each(|line| writeln!(out, "{}", style.paint(Ink::YELLOW, printable(&line))))
}

/// All but the findings, the warnings, the errors and the verdict.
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
    write_tables(report, style, out)?;

    let mut counts = Table::new([Align::Right, Align::Left]).with_gap(" ");
    for (code, count) in report.tally.counts() {
        counts.row([number(count), code.to_string()]);
    }
    let mut bars = Table::new([Align::Right, Align::Right, Align::Left]);
    for bar in summary::clue_bars(report, MAX_BARS) {
        if bar.records > 0 {
            bars.row([&bar.label, &number(bar.records), &bar.drawn("#")]);
        }
    }
    let mut facts = vec![("Records", summary::totals(&report.tally))];
    let labels = iter::once("Findings").chain(iter::repeat(""));
    facts.extend(labels.zip(counts.lines(style)));
    facts.extend(summary::clue_range(report).map(|range| ("Clues", range)));
    facts.extend(iter::repeat("").zip(bars.lines(style)));
    let mut bars = Table::new([Align::Right, Align::Left, Align::Right, Align::Left]);
    for (bar, techniques) in ratings::bars(report) {
        bars.row([
            &bar.label,
            techniques,
            &number(bar.records),
            &bar.drawn("#"),
        ]);
    }
    facts.extend(ratings::range(report).map(|range| ("Ratings", range)));
    facts.extend(iter::repeat("").zip(bars.lines(style)));
    facts.extend(super::facts::facts(report));
    for (label, fact) in facts {
        writeln!(
            out,
            "{:10}{}",
            style.paint(Ink::BOLD, label),
            printable(&fact)
        )?;
    }
    Ok(())
}

/// Names come last, so that a long or wide one moves no other column.
fn write_tables(report: &Report, style: Style, out: &mut impl Write) -> io::Result<()> {
    for (noun, rows) in summary::tables(report, MAX_ROWS) {
        if noun == "file" && rows.len() == 1 {
            continue;
        }
        let columns = summary::columns(report, &report.tally);
        let aligns = columns.iter().map(|_| Align::Right);
        let mut table = Table::new(aligns.chain([Align::Left; 2]));
        let names = columns.iter().map(|&(name, _)| name);
        table.row(names.chain(["result", noun]).map(|name| Ink::BOLD.on(name)));
        for row in rows {
            let values = summary::columns(report, &row.tally).into_iter();
            let values = values.map(|(_, value)| number(value).into());
            table.row(values.chain([ink(row.outcome).on(row.outcome.word()), row.name.into()]));
        }
        table.write(style, out)?;
        writeln!(out)?;
    }
    for comparison in ratings::comparisons(report, MAX_ROWS) {
        let headings = comparison.headings.iter().map(String::as_str);
        let mut table = Table::new(headings.clone().map(|_| Align::Right).chain([Align::Left]));
        table.row(
            headings
                .chain([comparison.noun])
                .map(|name| Ink::BOLD.on(name)),
        );
        for row in &comparison.rows {
            table.row(row.cells().chain([row.name.as_str()]));
        }
        table.write(style, out)?;
        writeln!(out)?;
    }
    Ok(())
}
