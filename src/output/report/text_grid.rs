//! Draws a finding's grids for a terminal. Marked cells are in brackets, which need no colour.

use std::io::{self, Write};

use super::terminal::Ink;
use super::{Style, text_variant, words};
use crate::finding::{Drawing, Finding, Role};
use crate::support::escape::printable;

/// Grids stand side by side as far as they fit in this many columns.
const PAGE_WIDTH: usize = 80;
const GAP: &str = "  ";

/// Lines that all take `width` columns.
struct Picture {
    width: usize,
    lines: Vec<String>,
}

pub(super) fn write(finding: &Finding, style: Style, out: &mut impl Write) -> io::Result<()> {
    let drawings = &finding.0.drawings;
    let mut pictures: Vec<_> = drawings
        .iter()
        .map(|drawing| draw(drawing, style))
        .collect();
    if drawings.iter().any(|drawing| drawing.role != Role::Puzzle) {
        for (index, picture) in pictures.iter_mut().enumerate() {
            picture.add_caption(words::caption(finding, index));
        }
    }
    let width = pictures
        .iter()
        .map(|picture| picture.width)
        .fold(0, usize::max);
    let per_row = (PAGE_WIDTH / (GAP.len() + width)).max(1);
    // Rows fill from the end, so that two solutions stay together below their puzzle.
    for abreast in pictures.rchunks(per_row).rev() {
        for index in 0..abreast[0].lines.len() {
            let parts = abreast
                .iter()
                .filter_map(|picture| picture.lines.get(index));
            let line: String = parts.flat_map(|part| [GAP, part]).collect();
            writeln!(out, "{}", line.trim_end())?;
        }
    }
    Ok(())
}

impl Picture {
    fn add_caption(&mut self, caption: &str) {
        let width = self.width.max(caption.len());
        let padding = " ".repeat(width - self.width);
        self.lines
            .iter_mut()
            .for_each(|line| line.push_str(&padding));
        self.lines.insert(0, format!("{caption:width$}"));
        self.width = width;
    }
}

fn draw(drawing: &Drawing, style: Style) -> Picture {
    let order = drawing.order;
    let (box_rows, box_columns) = drawing.box_size.unwrap_or((order, order));
    let cells: Vec<_> = drawing.cells().into_iter().map(printable).collect();
    let cell_width = cells
        .iter()
        .map(|cell| cell.chars().count())
        .fold(1, usize::max);
    let paint = |index: usize, [left, right]: [char; 2]| {
        let cell = &cells[index];
        match drawing.marked.contains(&index) {
            true => style
                .paint(Ink::RED, format!("[{cell:>cell_width$}]"))
                .to_string(),
            false => format!("{left}{cell:>cell_width$}{right}"),
        }
    };
    if let Some(figures) = &drawing.figures {
        let (width, lines) = text_variant::draw(figures, order, cell_width + 2, paint, style);
        return Picture { width, lines };
    }
    let (stacks, stack_width) = (order / box_columns, box_columns * (cell_width + 2));
    let rule = |left: &str, middle: &str, right: &str| {
        let across = vec!["─".repeat(stack_width); stacks].join(middle);
        style
            .paint(Ink::FAINT, [left, &across, right].concat())
            .to_string()
    };
    let bar = style.paint(Ink::FAINT, "│").to_string();

    let mut lines = vec![rule("┌", "┬", "┐")];
    for row in 0..order {
        if row > 0 && row % box_rows == 0 {
            lines.push(rule("├", "┼", "┤"));
        }
        let mut line = String::new();
        for column in 0..order {
            if column % box_columns == 0 {
                line += &bar;
            }
            line += &paint(row * order + column, [' '; 2]);
        }
        lines.push(line + &bar);
    }
    lines.push(rule("└", "┴", "┘"));
    let width = stacks * (stack_width + 1) + 1;
    Picture { width, lines }
}
