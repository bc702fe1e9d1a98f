//! The header of a catalogue of Latin squares: the columns, the rows and the count.
//!
//! ```text
//! 7 7 3 ## sample
//! cabgdef
//! ...
//! ```
//!
//! The squares below it are detected as a file of their own. Catalogues may be joined, so their
//! readers add up the counts of later headers.

use std::io;

use super::sample::{Reading, Sample};
use crate::grid::{Kind, MAX_ORDER};
use crate::input::limits::{MAX_TITLES, unread_form};
use crate::input::notation::tokens::is_rule;
use crate::input::schema::{Leftover, Leftovers, commonest};
use crate::input::text::{BOM, before_comment, before_remark, is_filler, lines, trim};
use crate::settings::InputFormat;

#[derive(Clone, Copy)]
struct Header {
    columns: usize,
    rows: usize,
    count: usize,
    has_remark: bool,
}

/// What the lines below a header look like.
struct Body {
    /// The usual number of cells in a line.
    width: usize,
    /// The lowest order that has a usual line's symbols.
    needs: usize,
    /// The lines of cells before the first gap or title.
    block: usize,
    /// The lines in the sample.
    lines: usize,
    /// How many lines of the usual width are below the header, and below each later one like it.
    parts: Vec<usize>,
    /// Whether it starts with rows of three cells, as the header itself could be one.
    has_rows_of_three: bool,
}

/// `None` if the sample has no such header. `detect` reads what is below one.
pub(super) fn read(
    sample: &Sample<'_>,
    detect: impl Fn(&Sample<'_>) -> io::Result<Reading>,
) -> io::Result<Option<Reading>> {
    // Above a Sudoku, `9 9 30` may give its clues, and `3 3 9` its boxes.
    let is_possible =
        sample.options.grid.kind != Kind::Sudoku && !sample.options.purpose.counts_every_line();
    let first = sample.lines.first().filter(|_| is_possible);
    let Some(header) = first.and_then(|line| Header::parse(line)) else {
        return Ok(None);
    };
    let comments = lines(sample.text).take_while(|line| is_filler(trim(line.content)));
    let line = comments.clone().count();
    let bytes = (lines(sample.text).take(line + 1)).fold(0, |sum, line| sum + line.raw.len());
    let (text, Header { columns, rows, .. }) = (&sample.text[bytes..], header);

    let body = Body::new(sample, text, header);
    if !header.is_above(&body) || header.is_title(&body) {
        return Ok(None);
    } else if header.has_rectangles(&body) {
        return Err(unread_form(format_args!(
            "line {} announces Latin rectangles of {columns} columns and {rows} rows, and only squares are checked",
            line + 1
        )));
    }
    // The header tells 4×4 squares from the rows of a 16×16 one.
    let mut options = sample.options.clone();
    let fits = columns == rows && [rows, rows * rows].contains(&body.width) && body.needs <= rows;
    if fits && options.order().is_none() && !options.grid.is_mixed {
        options.grid.size = Some(rows);
    }
    options.is_catalogue = fits;
    let mut reading = detect(&Sample::new(text, true, &options))?;
    let description = &mut reading.description;
    // In a table of other fields, it may be a row.
    let has_only_grids =
        fits || matches!(description.format, InputFormat::Lines | InputFormat::Grid);
    if !has_only_grids || description.declared_count.is_some() {
        return Ok(None);
    }

    let (mut above, notation) = (Leftovers::default(), &description.notation);
    for (comment, line) in comments.zip(0..) {
        let (text, is_row) = (trim(comment.content), false);
        above.add(Leftover::Comment { text, is_row }, Some(line), notation);
    }
    above.lines = line as u64 + 1;
    if columns == rows && (rows == notation.shape.order() || body.lines == 0) {
        description.declared_count = Some(header.count as u64);
        let note = format!("line {} is a header of columns, rows and count", line + 1);
        description.notes.push(note);
    } else {
        above.add_unfit_header(line as u64, [columns, rows], notation.shape.order());
    }
    description.first_line = description.first_line.map(|first| first + above.lines);
    let below = std::mem::replace(&mut description.leftovers, above);
    description.leftovers.merge(below);
    reading.start += bytes;
    Ok(Some(reading))
}

/// The count of a line that is a later header in a catalogue of this order.
pub(super) fn later_count(line: &[u8], order: usize) -> Option<u64> {
    let header = Header::parse(trim(line.strip_prefix(BOM).unwrap_or(line)))?;
    let may_be_row = order == 3 && header.count <= 3 && !header.has_remark;
    ([header.columns, header.rows] == [order; 2] && !may_be_row).then_some(header.count as u64)
}

impl Header {
    fn parse(line: &[u8]) -> Option<Self> {
        let numbers = before_comment(line);
        // `01 02 2030` is a date.
        let number = |word: &str| {
            word.parse()
                .ok()
                .filter(|it: &usize| it.to_string() == word)
        };
        let words = str::from_utf8(numbers).ok()?.split_ascii_whitespace();
        match words.map(number).collect::<Option<Vec<_>>>()?[..] {
            [columns @ 1..=MAX_ORDER, rows @ 1..=MAX_ORDER, count] => Some(Self {
                columns,
                rows,
                count,
                has_remark: numbers.len() < line.len(),
            }),
            _ => None,
        }
    }

    /// Whether it is a header, rather than the first square's first row or what is left of that.
    fn is_above(self, body: &Body) -> bool {
        match (self.columns, self.rows) {
            _ if self.has_remark => true,
            // A faulty `3 3 2` has two rows below it, where a header has whole squares.
            (3, 3) if body.has_rows_of_three => {
                // The sample may end within a square.
                let is_long = body.block > 3 && self.count > 3;
                (is_long || body.block > 0 && body.block.is_multiple_of(3))
                    && body.block / 3 <= self.count
            }
            _ if body.has_rows_of_three => false,
            (columns, rows) => {
                columns == rows
                    || self.has_rectangles(body)
                    || (body.block > 0 && body.block == body.width)
            }
        }
    }

    /// `7 7 1` and `7 7 2` are titles that number their squares, if each square has one.
    fn is_title(self, body: &Body) -> bool {
        let lines_each = if body.width == self.columns * self.rows {
            1
        } else {
            self.rows
        };
        // A square may be damaged, and the sample may end within one.
        let has_one_each = body.parts.iter().all(|&lines| lines < 2 * lines_each);
        !body.has_rows_of_three && body.parts.len() > 1 && has_one_each
    }

    fn has_rectangles(self, body: &Body) -> bool {
        // `4 3 2` above three rows of four may have lost its last cell.
        let may_be_row =
            !self.has_remark && body.block + 1 == body.width && self.count <= body.width;
        let are_rows = |width: usize, height: usize| {
            body.width == width
                && (body.lines == height.saturating_mul(self.count)
                    || (body.block == height && !may_be_row))
        };
        self.columns != self.rows
            && (are_rows(self.columns, self.rows)
                || are_rows(self.rows, self.columns)
                || body.width == self.columns * self.rows)
    }
}

impl Body {
    /// `text` is the sample's, after the header.
    fn new(sample: &Sample<'_>, text: &[u8], header: Header) -> Self {
        let sketch = |line: &[u8]| {
            let line = Some(trim(line)).filter(|line| {
                !is_filler(line) && !is_rule(line) && later_count(line, header.rows).is_none()
            })?;
            let sketches = [before_comment(line), before_remark(line)].into_iter();
            let mut sketches = sketches.map(|cells| sample.sketcher.sketch(cells));
            sketches.find(|it| it.needs <= it.cells.max(9))
        };
        let below = &sample.lines[1..];
        let first = || (below.iter().take(2 * MAX_TITLES)).filter_map(|line| sketch(line));
        let rows = lines(text).map(|line| sketch(line.content));
        let block = rows
            .take(below.len() + MAX_TITLES)
            .skip_while(Option::is_none);
        let width = commonest(first().map(|it| it.cells)).unwrap_or(0);
        let is_usual = |line: &&&[u8]| sketch(line).is_some_and(|it| it.cells == width);
        let is_alike = |it: Header| (it.columns, it.rows) == (header.columns, header.rows);
        let parts = below.split(|line| Header::parse(line).is_some_and(is_alike));
        Self {
            width,
            parts: (parts.map(|part| part.iter().filter(is_usual).count())).collect(),
            needs: commonest(first().map(|it| it.needs)).unwrap_or(0),
            block: block.take_while(Option::is_some).count(),
            lines: below.len(),
            has_rows_of_three: first().take(2).any(|it| it.cells == 3),
        }
    }
}
