//! One page with no script and no other file, so that it can be mailed, archived or framed.

use std::io::{self, Write};

use super::escaped::xml;
use super::summary::{self, Outcome, Row};
use super::words::{self, number, percent};
use super::{Listing, html_findings};
use crate::engine::Report;

const MAX_ROWS: usize = 1000;
const MAX_BARS: usize = 24;

const HEAD: &str = concat!(
    r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
"#,
    include_str!("html.css"),
    "</style>\n"
);

pub(super) fn write(report: &Report, listing: Listing, out: &mut impl Write) -> io::Result<()> {
    out.write_all(HEAD.as_bytes())?;
    write_verdict(report, out)?;
    write_totals(report, out)?;
    writeln!(out, r#"<div class="panels">"#)?;
    write_counts(report, out)?;
    write_histogram(report, out)?;
    write_facts(report, out)?;
    writeln!(out, "</div>")?;
    write_table(report, summary::file_rows(report), "Files", "file", out)?;
    write_table(report, summary::group_rows(report), "Groups", "group", out)?;
    write_readings(report, out)?;
    html_findings::write(listing, out)?;
    let version = env!("CARGO_PKG_VERSION");
    writeln!(
        out,
        "<footer>sudokulint {version}</footer>\n</main>\n</html>"
    )
}

fn write_verdict(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let outcome = Outcome::of_run(report);
    let (class, headline, verdict) = (outcome.word(), outcome.headline(), summary::verdict(report));
    let subject = match report.files.as_slice() {
        [file] => file.path.to_string(),
        files => words::counted(files.len() as u64, "file"),
    };
    let subject = xml(&subject);
    writeln!(
        out,
        "<title>{headline}: {subject} - sudokulint</title>\n<main>"
    )?;
    writeln!(
        out,
        r#"<header class="{class}"><p class="subject">sudokulint · {subject}</p>"#
    )?;
    writeln!(
        out,
        r#"<h1>{headline}</h1><p class="verdict">{verdict}</p>"#
    )?;
    for error in &report.errors {
        writeln!(out, r#"<p class="cause">{}</p>"#, xml(&error.to_string()))?;
    }
    writeln!(out, "</header>")
}

fn write_totals(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let values = summary::total_values(&report.tally);
    writeln!(out, r#"<dl class="totals">"#)?;
    for (&name, value) in summary::total_names(report).iter().zip(values) {
        let class = if value == 0 { "none" } else { name };
        write!(out, r#"<div class="{class}"><dt>{name}"#)?;
        if name != "records" && value > 0 {
            write!(
                out,
                " · {}",
                xml(&percent(value, report.tally.totals.records))
            )?;
        }
        writeln!(out, "</dt><dd>{}</dd></div>", number(value))?;
    }
    writeln!(out, "</dl>")
}

fn write_counts(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let Some(most) = report.tally.counts().map(|(_, count)| count).max() else {
        return Ok(());
    };
    writeln!(
        out,
        r#"<section><h2>Findings by code</h2><table class="counts">"#
    )?;
    for (code, count) in report.tally.counts() {
        let (length, count) = (100.0 * count as f64 / most as f64, number(count));
        write!(out, r#"<tr><th scope="row"><code>{code}</code><td>{count}"#)?;
        writeln!(out, r#"<td><i style="width:{length:.1}%"></i>"#)?;
    }
    writeln!(out, "</table></section>")
}

fn write_histogram(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let Some(range) = summary::clue_range(report) else {
        return Ok(());
    };
    let bars = summary::clue_bars(report, MAX_BARS);
    if bars.is_empty() {
        return writeln!(out, "<section><h2>Clues</h2><p>{range}</p></section>");
    }
    writeln!(
        out,
        r#"<section><h2>Clues <small>{range}</small></h2><ol class="histogram">"#
    )?;
    let labelled = bars
        .len()
        .div_ceil(if bars[0].label.len() > 3 { 4 } else { 8 });
    for (index, bar) in bars.iter().enumerate() {
        let (label, records) = (&bar.label, words::counted(bar.records, "record"));
        write!(out, r#"<li title="{label} clues: {records}">"#)?;
        if bar.records > 0 {
            write!(out, r#"<i style="height:{:.1}%"></i>"#, 100.0 * bar.length)?;
        }
        if index % labelled == 0 {
            write!(out, "<span>{label}</span>")?;
        }
        writeln!(out)?;
    }
    // Tips need a mouse.
    writeln!(
        out,
        r#"</ol><details><summary>As numbers</summary><table class="counts">"#
    )?;
    for (clues, &records) in &report.clues {
        writeln!(
            out,
            r#"<tr><th scope="row">{clues} clues<td>{}<td>"#,
            number(records)
        )?;
    }
    writeln!(out, "</table></details></section>")
}

fn write_facts(report: &Report, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, r#"<section><h2>Run</h2><dl class="facts">"#)?;
    for (label, fact) in summary::facts(report) {
        writeln!(out, "<dt>{label}</dt><dd>{}</dd>", xml(&fact))?;
    }
    writeln!(out, "</dl></section>")
}

fn write_table(
    report: &Report,
    rows: Vec<Row>,
    title: &str,
    noun: &str,
    out: &mut impl Write,
) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let names = summary::total_names(report);
    writeln!(
        out,
        r#"<section><h2>{title}</h2><div class="scroll" tabindex="0">"#
    )?;
    write!(
        out,
        r#"<table class="rows"><thead><tr><th>{noun}<th>result"#
    )?;
    names
        .iter()
        .try_for_each(|name| write!(out, r#"<th class="number">{name}"#))?;
    writeln!(out, "<th>findings<tbody>")?;
    for row in summary::shorten(rows, MAX_ROWS, noun) {
        let (name, outcome) = (xml(&row.name), row.outcome.word());
        write!(
            out,
            r#"<tr><th scope="row">{name}<td class="{outcome}">{outcome}"#
        )?;
        for &value in &summary::total_values(&row.tally)[..names.len()] {
            let none = if value == 0 { " none" } else { "" };
            write!(out, r#"<td class="number{none}">{}"#, number(value))?;
        }
        write!(out, r#"<td class="codes">"#)?;
        for (code, count) in row.tally.counts() {
            write!(out, "<span>{} {code}</span> ", number(count))?;
        }
        writeln!(out)?;
    }
    writeln!(out, "</table></div></section>")
}

fn write_readings(report: &Report, out: &mut impl Write) -> io::Result<()> {
    if report.files.is_empty() {
        return Ok(());
    }
    write!(out, "<section><h2>What was detected</h2>")?;
    writeln!(out, r#"<dl class="readings scroll" tabindex="0">"#)?;
    for reading in summary::readings(report, MAX_ROWS) {
        write!(out, "<dt>{}</dt><dd>{}", xml(&reading.files), reading.form)?;
        reading
            .notes
            .iter()
            .try_for_each(|note| write!(out, "; {}", xml(note)))?;
        writeln!(out, "</dd>")?;
    }
    writeln!(out, "</dl></section>")
}
