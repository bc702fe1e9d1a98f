//! One row of a grid a line, with titles, rules and blank lines between.
//!
//! A grid ends at the gap that brings it closest to its number of rows, and a stronger gap beats a
//! weaker one. So a grid with a row too few or too many is one finding, and shifts no later one.

use std::io;
use std::sync::Arc;

use super::lines::before_remark;
use crate::finding::Code;
use crate::input::batch::Record;
use crate::input::defect::{Cause, Snippet};
use crate::input::split::{Beyond, Cursor, Reader};
use crate::input::text::{character_count, is_filler, is_garbled_record, lines, trim};
use crate::input::{Batch, Defect, Notation};
use crate::support::escape::excerpt;

/// The most title lines before a grid, or before a file's first record.
pub(crate) const MAX_TITLES: usize = 10;

/// A line that is nearly all cells and longer than this is no title.
pub(crate) const MAX_CELL_LIKE_TITLE: usize = 12;

/// What a line of bare separators is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EmptyRows {
    /// The file has a mark for its blanks.
    Gaps,
    /// Blanks are empty cells, so it is a row of them.
    Rows,
    /// As `Rows`, but one follows each grid.
    RowsAndSpacers,
}

pub(crate) struct Grids {
    pub notation: Arc<Notation>,
    pub empty_rows: EmptyRows,
    /// Text may follow the last grid, in a file whose text stands below its grids.
    pub has_captions: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineKind {
    Filler,
    Rule,
    Title,
    /// A few cells: a size line or a number, unless it stands where a row should.
    Fragment,
    EmptyRow,
    Row,
}

/// What lies between two rows, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    None,
    Rule,
    Blank,
    Title,
}

#[derive(Clone, Copy)]
struct Row<'a> {
    text: &'a [u8],
    kind: LineKind,
    /// The lines and bytes up to its end, from the cursor.
    end: (u32, usize),
    gap_after: Gap,
}

impl Grids {
    pub fn kind_of<'t>(&self, line: &'t [u8], tokens: &mut Vec<&'t [u8]>) -> LineKind {
        if self.notation.is_plain_row(line) {
            return LineKind::Row;
        }
        let (notation, order, text) = (&self.notation, self.notation.shape.order(), trim(line));
        let is_spreadsheet_row =
            text.is_empty() && line.contains(&b'\t') && self.empty_rows != EmptyRows::Gaps;
        if is_filler(text) && !is_spreadsheet_row {
            return LineKind::Filler;
        }
        if notation.is_decoration(line, tokens) {
            return LineKind::Rule;
        }
        let is_whole = notation.split_cells(line, order, tokens).is_ok();
        let filled = || tokens.iter().filter(|token| !token.is_empty());
        let (count, known) = (
            filled().count(),
            filled()
                .filter(|token| notation.alphabet.value_of(token).is_some())
                .count(),
        );
        let has_empty_cells = count < tokens.len();
        match count {
            0 if is_whole && self.empty_rows != EmptyRows::Gaps => LineKind::EmptyRow,
            0 => LineKind::Filler,
            _ if is_whole
                && (known * 2 > count
                    || (has_empty_cells && filled().all(|token| token.len() <= 2))) =>
            {
                LineKind::Row
            }
            _ if is_whole
                && filled().all(|token| {
                    matches!(
                        token,
                        [b'0'..=b'9' | b'.' | b'_' | b'*' | b'?' | b'x' | b'X' | b'-']
                    )
                }) =>
            {
                LineKind::Row
            }
            _ if is_garbled_record(text) => LineKind::Row,
            // A blank mark that the file does not use makes no title of a row.
            _ if is_whole && order >= 4 && self.has_one_strange_mark(tokens) => LineKind::Row,
            _ if known * 5 >= count * 4 && text.len() > MAX_CELL_LIKE_TITLE => LineKind::Row,
            _ if [text, before_remark(text)].iter().any(|part| {
                part.len() > MAX_CELL_LIKE_TITLE && notation.cell_share(part) >= 0.9
            }) =>
            {
                LineKind::Row
            }
            _ if known * 4 >= count * 3 => LineKind::Fragment,
            _ => LineKind::Title,
        }
    }

    fn has_one_strange_mark(&self, cells: &[&[u8]]) -> bool {
        let mut strange = cells
            .iter()
            .filter(|cell| self.notation.alphabet.value_of(cell).is_none());
        strange
            .next()
            .is_some_and(|first| character_count(first) == 1 && strange.all(|cell| cell == first))
    }

    /// The rows that a grid may have beyond its order before they count as the next grid's.
    fn slack(&self) -> usize {
        self.notation.shape.order() / 4
    }

    /// The rows from the cursor on, as far as they matter. `None` if that takes more text.
    fn look_ahead<'a>(&self, cursor: &Cursor<'a>, start: (u32, usize)) -> Option<Vec<Row<'a>>> {
        let order = self.notation.shape.order();
        let (mut rows, mut tokens) = (
            Vec::<Row<'_>>::with_capacity(2 * order),
            Vec::with_capacity(order + 1),
        );
        let mut end = start;
        for line in lines(&cursor.rest[start.1..]) {
            end = (end.0 + 1, end.1 + line.raw.len());
            let kind = self.kind_of(line.content, &mut tokens);
            let count = rows.len();
            let gap = rows.last().map_or(Gap::None, |row| row.gap_after);
            let gap = match kind {
                LineKind::Filler => Gap::Blank,
                LineKind::Rule if gap == Gap::None => Gap::Rule,
                LineKind::Rule => Gap::Blank,
                LineKind::EmptyRow
                    if self.empty_rows == EmptyRows::RowsAndSpacers && count == order =>
                {
                    Gap::Title
                }
                LineKind::Title => Gap::Title,
                LineKind::Fragment
                    if count >= order && (count > order || rows[0].kind != LineKind::Fragment) =>
                {
                    Gap::Title
                }
                _ if count > order + self.slack() => return Some(rows),
                _ => {
                    rows.push(Row {
                        text: line.content,
                        kind,
                        end,
                        gap_after: Gap::None,
                    });
                    continue;
                }
            };
            rows.last_mut()?.gap_after = gap;
            if gap == Gap::Title {
                return Some(rows);
            }
        }
        rows.last_mut()?.gap_after = Gap::Title;
        (cursor.beyond != Beyond::MoreText).then_some(rows)
    }

    /// How many of the rows make the first grid.
    fn row_count(&self, rows: &[Row<'_>]) -> usize {
        let order = self.notation.shape.order();
        let closest = |strength: Gap| {
            let mut ends = (1..=rows.len().min(order + self.slack()))
                .filter(|&end| rows[end - 1].gap_after >= strength)
                .peekable();
            let first = *ends.peek()?;
            // Stray rows before a whole grid are a record of their own.
            let is_before_whole_grid = ends.clone().nth(1) == Some(first + order);
            if is_before_whole_grid {
                Some(first)
            } else {
                ends.min_by_key(|end| end.abs_diff(order))
            }
        };
        closest(Gap::Blank)
            .or_else(|| closest(Gap::Rule))
            .unwrap_or(order)
    }

    /// Whether a fragment at the start is a title rather than a damaged first row.
    fn is_size_line(&self, rows: &[Row<'_>]) -> bool {
        let order = self.notation.shape.order();
        let is_alone = rows[0].gap_after != Gap::None
            || rows[1..]
                .first()
                .is_none_or(|row| row.kind == LineKind::Fragment);
        let is_short = trim(rows[0].text).len() * 2 <= order;
        let ends_as_a_grid = rows
            .get(order - 1)
            .is_some_and(|row| row.gap_after != Gap::None);
        // A size takes a line or two. More in a block are the rows of a smaller grid.
        let is_block = rows.len() > 3
            && rows[..3]
                .iter()
                .all(|row| row.kind == LineKind::Fragment && row.gap_after == Gap::None)
            && rows[3].kind == LineKind::Fragment;
        rows[0].kind == LineKind::Fragment && !is_block && (is_alone || is_short || !ends_as_a_grid)
    }

    /// Reads the next grid with what stands before it, or one line that is no part of any.
    fn read_item<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) {
        let (mut titles, mut tokens, mut start) = (Vec::new(), Vec::new(), (0, 0));
        let mut has_cells = false;
        for line in lines(cursor.rest) {
            let kind = self.kind_of(line.content, &mut tokens);
            let after = (start.0 + 1, start.1 + line.raw.len());
            let is_title = match kind {
                LineKind::Filler | LineKind::Rule => false,
                LineKind::Title => true,
                LineKind::Fragment | LineKind::EmptyRow | LineKind::Row => {
                    let Some(rows) = self.look_ahead(cursor, start) else {
                        return;
                    };
                    if !self.is_size_line(&rows) {
                        note_titles(&titles, cursor);
                        return self.take_grid(&rows, cursor, batch);
                    }
                    true
                }
            };
            if is_title {
                has_cells |= kind == LineKind::Fragment;
                titles.push((trim(line.content), after));
            }
            if titles.len() > MAX_TITLES {
                return take_stray_line(titles[0], cursor, batch);
            }
            start = after;
        }
        match titles.first() {
            Some(_) if cursor.beyond == Beyond::MoreText => {}
            Some(&title) if has_cells || !self.has_captions => {
                take_stray_line(title, cursor, batch)
            }
            _ => {
                note_titles(&titles, cursor);
                cursor.advance(start.1, start.0);
            }
        }
    }

    fn take_grid<'a>(&self, rows: &[Row<'a>], cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) {
        let order = self.notation.shape.order();
        let mut rows = &rows[..self.row_count(rows).min(rows.len())];
        let mut end = rows[rows.len() - 1].end;
        // The bottom rule and the blank line belong to the grid, so that it is written out whole.
        let mut tokens = Vec::new();
        let mut after = lines(&cursor.rest[end.1..])
            .map(|line| (self.kind_of(line.content, &mut tokens), line))
            .peekable();
        let spacer = (self.empty_rows == EmptyRows::RowsAndSpacers).then_some(LineKind::EmptyRow);
        for wanted in [Some(LineKind::Rule), spacer, Some(LineKind::Filler)] {
            if let Some((_, line)) = after.next_if(|(kind, line)| {
                Some(*kind) == wanted && !trim(line.content).starts_with(b"#")
            }) {
                end = (end.0 + 1, end.1 + line.raw.len());
            }
        }

        let is_empty = |row: &&Row<'_>| row.kind == LineKind::EmptyRow;
        let (above, below) = (
            rows.iter().take_while(is_empty).count(),
            rows.iter().rev().take_while(is_empty).count(),
        );
        let spare = rows.len();
        match rows.len().saturating_sub(order) {
            _ if above == rows.len() && above != order => rows = &[],
            surplus if above == 0 && below >= surplus => rows = &rows[..rows.len() - surplus],
            surplus if below == 0 && above >= surplus => rows = &rows[surplus..],
            _ => {}
        }
        cursor.leftovers.empty_rows += (spare - rows.len()) as u64;
        let (first_line, raw) = (cursor.line, cursor.advance(end.1, end.0));
        if let Some(first) = rows.first() {
            let texts: Vec<_> = rows.iter().map(|row| row.text).collect();
            batch.push(Record::new(
                first_line + first.end.0 - 1,
                raw,
                self.notation.parse_rows(&texts, batch.arena),
            ));
        }
    }
}

type Title<'a> = (&'a [u8], (u32, usize));

fn note_titles(titles: &[Title<'_>], cursor: &mut Cursor<'_>) {
    cursor.leftovers.titles += titles.len() as u64;
    if cursor.leftovers.first_title.is_none() {
        cursor.leftovers.first_title = titles.first().map(|title| excerpt(title.0));
    }
}

/// Text that is too far from any grid to be its title.
fn take_stray_line<'a>((text, end): Title<'a>, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) {
    let defect = Defect::Length {
        found: text.len(),
        cause: Cause::NotCells(Snippet::new(text)),
    };
    batch.push(Record::new(
        cursor.line + end.0 - 1,
        cursor.advance(end.1, end.0),
        Err(defect),
    ));
}

impl Reader for Grids {
    fn notation(&self) -> &Arc<Notation> {
        &self.notation
    }

    fn cut(&self, _: &[u8]) -> usize {
        0
    }

    fn read<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) -> io::Result<()> {
        self.read_item(cursor, batch);
        Ok(())
    }

    fn too_long(&self) -> Record<'static> {
        Record::new(0, &[], Err(Defect::TooLong(Code::BadLength)))
    }
}
