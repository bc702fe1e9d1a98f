//! One page with no script and no other file, so that it can be mailed, archived or framed.
//!
//! The templates are beside this file. Every value in them goes through [`Escaper`].

use std::sync::{Mutex, PoisonError};
use std::{fmt, io};

use askama::Template;

use super::summary::{self, Bar, Outcome};
use super::words::{self, number};
use super::{Out, View, ratings};
use crate::finding::{Codes, Drawing, Figure, Figures, Finding};
use crate::output::Report;
use crate::support::escape::printable;

const MAX_ROWS: usize = 1000;
const MAX_BARS: usize = 24;

pub(super) fn write(view: View, out: &mut Out) -> io::Result<()> {
    let (report, omitted) = (view.report, view.omitted());
    Summary { report, omitted }.write_into(out)?;
    let listed = Mutex::new(Codes::NONE);
    view.write_findings(out, |block, out| {
        block.visit(|_, finding| {
            *listed.lock().unwrap_or_else(PoisonError::into_inner) |= finding.code().into();
            Card { finding }.write_into(out)
        })
    })?;
    let listed = listed.into_inner().unwrap_or_else(PoisonError::into_inner);
    End { report, listed }.write_into(out)
}

/// The page up to its first finding.
#[derive(Template)]
#[template(path = "summary.html", config = "src/output/report/html/askama.toml")]
struct Summary<'a> {
    report: &'a Report,
    omitted: u64,
}

impl Summary<'_> {
    fn subject(&self) -> String {
        match self.report.files.as_slice() {
            [file] => file.path.to_string(),
            files => words::counted(files.len() as u64, "file"),
        }
    }

    /// The length of a code's bar, as a percentage of the longest.
    fn bar_length(&self, count: u64) -> f64 {
        let counts = self.report.tally.counts().map(|(_, count)| count);
        100.0 * count as f64 / counts.fold(1, u64::max) as f64
    }
}

/// Every how many bars one has a label. There is room for eight like `17`, or four like `17-18`.
fn label_step(bars: &[Bar]) -> usize {
    let labels = if bars[0].label.len() > 3 { 4 } else { 8 };
    bars.len().div_ceil(labels)
}

#[derive(Template)]
#[template(path = "card.html", config = "src/output/report/html/askama.toml")]
struct Card<'a> {
    finding: &'a Finding,
}

impl Card<'_> {
    /// The class that makes room for the grids.
    fn width(&self) -> &'static str {
        // A variant has larger cells, with room for a sum.
        let width =
            |drawing: &Drawing| drawing.order * (2 + usize::from(drawing.figures.is_some())) / 2;
        let drawings = self.finding.0.drawings.iter();
        match drawings.map(width).sum() {
            0..=12usize => "",
            13..=25 => " wide",
            _ => " widest",
        }
    }
}

/// The classes of a variant's cell, which `page.css` explains, and the sum that stands in it.
fn look(figures: &Figures, drawing: &Drawing, cell: usize) -> (String, Option<i64>) {
    let (row, column) = (cell / drawing.order, cell % drawing.order);
    let own = figures.at(row, column).unwrap_or_default();
    let [north, east, south, west] = [(-1, 0), (0, 1), (1, 0), (0, -1)].map(|(down, right)| {
        figures.at(
            row.wrapping_add_signed(down),
            column.wrapping_add_signed(right),
        )
    });
    let parts_region =
        |other: Option<Figure>| other.is_some_and(|other| other.region != own.region);
    let ends_cage =
        |other: Option<Figure>| own.cage > 0 && other.is_none_or(|other| other.cage != own.cage);
    let classes = [
        (parts_region(north), "t"),
        (parts_region(west), "l"),
        (ends_cage(north), "n"),
        (ends_cage(east), "e"),
        (ends_cage(south), "s"),
        (ends_cage(west), "w"),
        (own.unit > 0, "u"),
        (drawing.marked.contains(&cell), "marked"),
    ];
    let classes = classes
        .into_iter()
        .filter_map(|(applies, class)| applies.then_some(class));
    (Vec::from_iter(classes).join(" "), own.sum)
}

/// The page after its last finding.
#[derive(Template)]
#[template(path = "end.html", config = "src/output/report/html/askama.toml")]
struct End<'a> {
    report: &'a Report,
    listed: Codes,
}

/// Askama's own would let control characters through. `askama.toml` puts this in its place.
#[derive(Clone, Copy)]
struct Escaper;

impl askama::filters::Escaper for Escaper {
    fn write_escaped_str<W: fmt::Write>(&self, mut out: W, text: &str) -> fmt::Result {
        out.write_str(&quick_xml::escape::escape(printable(text)))
    }
}
