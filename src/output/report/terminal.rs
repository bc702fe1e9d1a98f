//! Colours and aligned columns.

use std::fmt::{self, Display};
use std::io::{self, Write};

use super::Style;
use crate::support::escape::printable;

/// A colour or weight, as the parameters of its terminal sequence.
#[derive(Clone, Copy)]
pub(super) struct Ink(&'static str);

impl Ink {
    pub const BOLD: Self = Self("1");
    pub const FAINT: Self = Self("2");
    pub const RED: Self = Self("1;31");
    pub const GREEN: Self = Self("1;32");
    pub const YELLOW: Self = Self("1;33");

    pub fn on(self, text: &str) -> Cell {
        let ink = Some(self);
        Cell { ink, ..text.into() }
    }
}

impl Style {
    /// A width in the format string applies to the text, not to the sequences around it.
    pub(super) fn paint(self, ink: impl Into<Option<Ink>>, text: impl Display) -> impl Display {
        let ink = ink.into().filter(|_| self.color);
        fmt::from_fn(move |out| {
            let Some(Ink(parameters)) = ink else {
                return text.fmt(out);
            };
            write!(out, "\x1b[{parameters}m")?;
            text.fmt(out)?;
            out.write_str("\x1b[0m")
        })
    }
}

pub(super) struct Cell {
    text: String,
    ink: Option<Ink>,
}

impl<T: AsRef<str>> From<T> for Cell {
    fn from(text: T) -> Self {
        let text = printable(text.as_ref()).into_owned();
        Self { text, ink: None }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Align {
    Left,
    Right,
}

/// Rows of text, with each column as wide as its widest cell.
pub(super) struct Table {
    columns: Vec<(Align, usize)>,
    rows: Vec<Vec<Cell>>,
    gap: &'static str,
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = Align>) -> Self {
        Self {
            columns: columns.into_iter().map(|align| (align, 0)).collect(),
            rows: Vec::new(),
            gap: "  ",
        }
    }

    pub fn with_gap(self, gap: &'static str) -> Self {
        Self { gap, ..self }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<Cell>>) {
        let cells: Vec<Cell> = cells.into_iter().map(Into::into).collect();
        for ((_, width), cell) in self.columns.iter_mut().zip(&cells) {
            *width = cell.text.chars().count().max(*width);
        }
        self.rows.push(cells);
    }

    pub fn lines(&self, style: Style) -> impl Iterator<Item = String> {
        self.rows.iter().map(move |row| {
            let cells = row
                .iter()
                .zip(&self.columns)
                .map(|(cell, &(align, width))| {
                    // Not a width in a format string, which may not exceed 65,535.
                    let padding = " ".repeat(width - cell.text.chars().count());
                    let text = style.paint(cell.ink, &cell.text);
                    match align {
                        Align::Left => format!("{text}{padding}"),
                        Align::Right => format!("{padding}{text}"),
                    }
                });
            Vec::from_iter(cells).join(self.gap).trim_end().to_owned()
        })
    }

    pub fn write(&self, style: Style, out: &mut impl Write) -> io::Result<()> {
        self.lines(style)
            .try_for_each(|line| writeln!(out, "{line}"))
    }
}
