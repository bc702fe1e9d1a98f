//! Markdown with tables, within the size that GitHub takes for a job summary.

use std::io::{self, Write};

use super::escaped::escaped;
use super::summary::{self, Outcome};
use super::words::{self, number};
use super::{Out, View, ratings};
use crate::output::Report;

/// GitHub drops a summary of more than 1 MiB whole. This leaves room for the closing line.
const MAX_BYTES: usize = 1_000_000;
const MAX_ROWS: usize = 100;
const MAX_BARS: usize = 12;

pub(super) fn write(view: View, out: &mut Out) -> io::Result<()> {
    let mut head = Vec::new();
    write_summary(view.report, &mut head)?;
    if head.len() > MAX_BYTES {
        let last_line_end = memchr::memrchr(b'\n', &head[..MAX_BYTES]).unwrap_or(0);
        out.write_all(&head[..last_line_end])?;
        return writeln!(out, "\n\nThe rest does not fit in a job summary.");
    }
    out.write_all(&head)?;
    write_findings(view, MAX_BYTES - head.len(), out)
}

fn write_summary(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let outcome = Outcome::of_run(report);
    let sign = match outcome {
        Outcome::Passed => '✅',
        Outcome::Failed => '❌',
        Outcome::Error => '⛔',
    };
    writeln!(out, "## {sign} sudokulint\n")?;
    writeln!(
        out,
        "**{}:** {}.\n",
        outcome.headline(),
        summary::verdict(report)
    )?;
    for error in report.errors.iter().take(MAX_ROWS) {
        writeln!(out, "- **Error:** {}", text(&error.to_string()))?;
    }
    for line in summary::warning_lines(&report.warnings, MAX_ROWS) {
        writeln!(out, "- ⚠️ {}", text(&line))?;
    }
    writeln!(out, "- **Records:** {}", summary::totals(&report.tally))?;
    if let Some(range) = summary::clue_range(report) {
        writeln!(out, "- **Clues:** {range}")?;
    }
    if let Some(range) = ratings::range(report) {
        writeln!(out, "- **Ratings:** {range}")?;
    }
    for (label, fact) in super::facts::facts(report) {
        writeln!(out, "- **{label}:** {}", text(&fact))?;
    }
    write_tables(report, out)?;
    write_ratings(report, out)?;
    write_details(report, out)
}

fn write_ratings(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let bars = ratings::bars(report);
    if !bars.is_empty() {
        writeln!(
            out,
            "\n### Ratings\n\n| rating | techniques | records | |\n|--:|---|--:|---|"
        )?;
    }
    for (bar, techniques) in bars {
        let (records, drawn) = (number(bar.records), bar.drawn("█"));
        writeln!(
            out,
            "| {} | {techniques} | {records} | {drawn} |",
            bar.label
        )?;
    }
    for comparison in ratings::comparisons(report, MAX_ROWS) {
        writeln!(
            out,
            "\n| {} | {} |",
            comparison.noun,
            comparison.headings.join(" | ")
        )?;
        writeln!(out, "|---|{}", "--:|".repeat(comparison.headings.len()))?;
        for row in &comparison.rows {
            writeln!(
                out,
                "| {} | {} |",
                text(&row.name),
                Vec::from_iter(row.cells()).join(" | ")
            )?;
        }
    }
    Ok(())
}

fn write_tables(report: &Report, out: &mut impl Write) -> io::Result<()> {
    if report.tally.finding_count() > 0 {
        writeln!(out, "\n| code | count |\n|---|--:|")?;
        for (code, count) in report.tally.counts() {
            writeln!(out, "| `{code}` | {} |", number(count))?;
        }
    }
    for (noun, rows) in summary::tables(report, MAX_ROWS) {
        let columns = summary::columns(report, &report.tally);
        write!(out, "\n| {noun} | result |")?;
        for (name, _) in &columns {
            write!(out, " {name} |")?;
        }
        writeln!(out, "\n|---|---|{}", "--:|".repeat(columns.len()))?;
        for row in rows {
            write!(out, "| {} | {} |", text(&row.name), row.outcome.word())?;
            for (_, value) in summary::columns(report, &row.tally) {
                write!(out, " {} |", number(value))?;
            }
            writeln!(out)?;
        }
    }
    Ok(())
}

fn write_details(report: &Report, out: &mut impl Write) -> io::Result<()> {
    if !report.files.is_empty() {
        writeln!(out, "\n### What was detected\n")?;
    }
    for reading in summary::readings(report, MAX_ROWS) {
        writeln!(out, "- {} ({})", item(&reading.files), reading.form)?;
        for note in reading.notes {
            writeln!(out, "  - {}", item(note))?;
        }
    }
    let bars = summary::clue_bars(report, MAX_BARS);
    if !bars.is_empty() {
        writeln!(out, "\n### Clues\n\n| clues | records | |\n|--:|--:|---|")?;
    }
    for bar in bars.iter().filter(|bar| bar.records > 0) {
        writeln!(
            out,
            "| {} | {} | {} |",
            bar.label,
            number(bar.records),
            bar.drawn("█")
        )?;
    }
    Ok(())
}

fn write_findings(view: View, mut room: usize, out: &mut impl Write) -> io::Result<()> {
    if view.listed() > 0 {
        writeln!(
            out,
            "\n### Findings\n\n| place | code | message |\n|---|---|---|"
        )?;
    }
    for (written, finding) in (0..).zip(view.findings()) {
        let finding = finding?;
        let (place, code) = (text(&finding.0.place.to_string()), finding.code());
        let row = format!(
            "| {place} | `{code}` | {} |\n",
            text(&words::explanation(&finding))
        );
        if row.len() > room {
            let rest = words::counted(view.omitted() + view.listed() - written, "finding");
            return writeln!(out, "\n{rest} not listed, to fit in a job summary.");
        }
        room -= row.len();
        out.write_all(row.as_bytes())?;
    }
    match view.omitted() {
        0 => Ok(()),
        count => writeln!(out, "\n{}.", text(&words::omitted(count))),
    }
}

/// Text for the middle of a line: no markup, and no link.
pub(super) fn text(text: &str) -> String {
    let text = escaped(text, |mark| match mark {
        '&' => Some("&amp;"),
        '<' => Some("&lt;"),
        '>' => Some("&gt;"),
        '\\' => Some(r"\\"),
        '`' => Some(r"\`"),
        '*' => Some(r"\*"),
        '_' => Some(r"\_"),
        '~' => Some(r"\~"),
        '[' => Some(r"\["),
        ']' => Some(r"\]"),
        '|' => Some(r"\|"),
        '$' => Some(r"\$"),
        '#' => Some(r"\#"),
        '@' => Some(r"\@"),
        _ => None,
    });
    text.to_string()
        .replace("://", r"\://")
        .replace("www.", r"www\.")
}

/// Text for the start of a list item, where spaces, `-`, `+` or `1.` would open another block.
pub(super) fn item(content: &str) -> String {
    let mut item = text(content.trim_start());
    let digits = item.bytes().take_while(u8::is_ascii_digit).count();
    let openers = if digits == 0 { ['-', '+'] } else { ['.', ')'] };
    if item[digits..].starts_with(openers) {
        item.insert(digits, '\\');
    }
    item
}
