//! Writes a [`Report`], one file per format.
//!
//! Every format streams: findings are read one at a time, since there may be millions on disk.

mod csv;
mod escaped;
mod files;
mod github;
mod html;
mod html_findings;
mod json;
mod junit;
mod markdown;
pub(crate) mod rates;
pub(crate) mod scores;
mod summary;
mod text;
mod text_grid;
mod words;

use std::fmt;
use std::io::{self, BufWriter, Write};

use crate::engine::Report;

use crate::finding::Finding;
use crate::support::names::named_enum;

pub(crate) use files::ReportFiles;

named_enum! {
    /// A form that a [`Report`] can be written in. `docs/reports.md` describes each.
    pub enum Format {
        /// For people, and for editors that jump to `PATH:LINE`.
        Text = "text",
        /// Everything, for programs.
        Json = "json",
        /// A row for each finding.
        Csv = "csv",
        /// JUnit XML, for the test pages of CI servers.
        Junit = "junit",
        /// Annotations for GitHub Actions.
        Github = "github",
        /// For a job summary or a comment.
        Markdown = "markdown",
        /// One page that needs no other file, with the grids drawn.
        Html = "html",
    }
}

impl Format {
    pub(crate) fn default_max_findings(self) -> u64 {
        match self {
            Self::Text => 20,
            _ => 1000,
        }
    }
}

/// All but `max_findings` are for text only.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style {
    pub color: bool,
    pub draw_grids: bool,
    /// Only the findings, and nothing for a pass.
    pub quiet: bool,
    /// None for all that the report lists.
    pub max_findings: Option<u64>,
}

impl Style {
    /// Lists at most so many findings, or else the format's usual number.
    pub fn plain(format: Format, max_findings: Option<u64>) -> Self {
        Self {
            max_findings: Some(max_findings.unwrap_or(format.default_max_findings())),
            ..Self::default()
        }
    }
}

/// The findings that one output shows.
#[derive(Clone, Copy)]
struct Listing<'a> {
    report: &'a Report,
    count: u64,
}

impl<'a> Listing<'a> {
    fn new(report: &'a Report, max_findings: Option<u64>) -> Self {
        let count = report.findings.len().min(max_findings.unwrap_or(u64::MAX));
        Self { report, count }
    }

    fn iter(self) -> impl Iterator<Item = io::Result<Finding>> + 'a {
        let findings = (0..self.count).zip(self.report.findings());
        findings.map(|(_, finding)| finding.map_err(io::Error::other))
    }

    fn omitted(self) -> u64 {
        self.report.tally.finding_count().saturating_sub(self.count)
    }
}

/// Writes the report, and flushes.
pub(crate) fn write(
    report: &Report,
    format: Format,
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    // The formats write in small pieces, which are slow through a trait object.
    let out = &mut BufWriter::with_capacity(1 << 16, out);
    let listing = Listing::new(report, style.max_findings);
    match format {
        Format::Text => text::write(report, listing, style, out),
        Format::Json => json::write(report, listing, out),
        Format::Csv => csv::write(report, listing, out),
        Format::Junit => junit::write(report, listing, out),
        Format::Github => github::write(report, listing, out),
        Format::Markdown => markdown::write(report, listing, out),
        Format::Html => html::write(report, listing, out),
    }?;
    out.flush()
}

impl Report {
    /// Writes the report with all the findings that it lists, without colour.
    ///
    /// ```
    /// use sudokulint::{Format, Report};
    ///
    /// fn save(report: &Report) -> std::io::Result<()> {
    ///     report.write(Format::Html, std::fs::File::create("report.html")?)
    /// }
    /// ```
    ///
    /// # Errors
    /// When `out` fails, or a long list of findings cannot be read back from its temporary file.
    pub fn write(&self, format: Format, mut out: impl Write) -> io::Result<()> {
        write(self, format, Style::default(), &mut out)
    }
}

/// The text format.
impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        let outcome = self.write(Format::Text, &mut text);
        out.write_str(&String::from_utf8_lossy(&text))?;
        // An error of our own would make `to_string` panic.
        outcome.or_else(|error| writeln!(out, "error: the report is cut short: {error}"))
    }
}

#[cfg(test)]
mod samples;
#[cfg(test)]
mod tests;
