//! Writes a [`Report`], one file per format. [`Format::writer`] is the table of them.
//!
//! Every format streams: findings are read a block at a time, since there may be millions on disk.

pub(crate) mod bench;
pub(super) mod csv;
mod escaped;
mod facts;
mod files;
mod github;
mod html;
mod json;
mod junit;
mod markdown;
mod ratings;
pub(crate) mod scores;
mod summary;
mod terminal;
mod text;
mod text_grid;
mod text_variant;
mod words;

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::sync::mpsc::sync_channel;
use std::thread;

use crate::finding::Finding;
use crate::output::Report;
use crate::output::finding_list::Block;
use crate::support::error::Error;
use crate::support::names::named_enum;
use crate::support::pool::Pool;
use crate::support::spares::Spares;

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

/// So many are written sooner than threads are started.
const FEW_FINDINGS: u64 = 2000;

/// The formats write in small pieces, which are slow straight through a trait object.
type Out<'a> = BufWriter<&'a mut dyn Write>;
type Writer = fn(View, &mut Out) -> io::Result<()>;

impl Format {
    /// The extension that asks for this format in a report file, and the function that writes it.
    fn writer(self) -> (Option<&'static str>, Writer) {
        match self {
            Self::Text => (Some("txt"), text::write),
            Self::Json => (Some("json"), json::write),
            Self::Csv => (Some("csv"), csv::write),
            Self::Junit => (Some("xml"), junit::write),
            Self::Github => (None, github::write),
            Self::Markdown => (Some("md"), markdown::write),
            Self::Html => (Some("html"), html::write),
        }
    }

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
    /// Only the findings and errors, so nothing for a pass.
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

/// A report as one output shows it.
#[derive(Clone, Copy)]
struct View<'a> {
    report: &'a Report,
    style: Style,
}

impl<'a> View<'a> {
    fn listed(self) -> u64 {
        let limit = self.style.max_findings.unwrap_or(u64::MAX);
        self.report.findings.len().min(limit)
    }

    fn findings(self) -> impl Iterator<Item = io::Result<Finding>> + 'a {
        let findings = (0..self.listed()).zip(self.report.findings());
        findings.map(|(_, finding)| finding.map_err(io::Error::other))
    }

    /// Writes the findings in order. The run's threads share a long list, a block at a time.
    fn write_findings(
        self,
        out: &mut impl Write,
        render: impl Fn(&Block, &mut Vec<u8>) -> io::Result<()> + Sync,
    ) -> io::Result<()> {
        let (mut blocks, spares) = (
            self.report.findings.blocks(self.listed()),
            <Spares>::default(),
        );
        let text_of = |(): &mut (), block: Result<Block, Error>| {
            let mut text = spares.take();
            text.clear();
            render(&block.map_err(io::Error::other)?, &mut text).map(|()| text)
        };
        let threads = if self.listed() > FEW_FINDINGS {
            self.report.run.threads
        } else {
            1
        };
        if threads == 1 {
            return blocks.try_for_each(|block| out.write_all(&text_of(&mut (), block)?));
        }
        // `out` belongs to this thread.
        let (pool, (sender, texts)) = (
            Pool::new(threads).map_err(io::Error::other)?,
            sync_channel(threads),
        );
        thread::scope(|scope| {
            let send = move |text| {
                sender
                    .send(text)
                    .map_or(ControlFlow::Break(()), ControlFlow::Continue)
            };
            scope.spawn(move || pool.map_in_order(blocks, 2, text_of, send));
            texts.into_iter().try_for_each(|text| out.write_all(&text?))
        })
    }

    fn omitted(self) -> u64 {
        (self.report.tally.finding_count()).saturating_sub(self.listed())
    }
}

/// Writes the report, and flushes.
pub(crate) fn write(
    report: &Report,
    format: Format,
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    let out = &mut Out::with_capacity(1 << 16, out);
    let (_, write) = format.writer();
    write(View { report, style }, out)?;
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
mod examples;
#[cfg(test)]
mod tests;
