//! Reads one row of a grid a line, with titles, rules and blank lines between.
//!
//! A grid ends at the gap that brings it closest to its number of rows, and a stronger gap beats a
//! weaker one. So a grid with a row too few or too many is one finding, and shifts no later one.

use std::sync::Arc;

use crate::input::batch::Batch;
use crate::input::format::catalogue::later_count;
use crate::input::limits::{MAX_NUMBER_LENGTH, MAX_TITLES};
use crate::input::notation::{Cause, Defect, Notation, Snippet};
use crate::input::reader::{After, Cursor};
use crate::input::record::Record;
use crate::input::schema::{Leftover, is_cut_grid};
use crate::input::text::{
    Line, before_remark, character_count, is_filler, is_garbled_record, lines, trim,
};

/// What a line of bare separators is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EmptyRows {
    /// The file has a mark for its blanks.
    Gaps,
    /// Blanks are empty cells, so it is a row of them.
    Rows,
    /// As `Rows`, but one follows each grid.
    RowsAndSpacers,
}

#[derive(Clone)]
pub(super) struct Grids {
    pub notation: Arc<Notation>,
    pub empty_rows: EmptyRows,
    pub is_catalogue: bool,
    /// Text may follow the last grid, in a file whose text stands below its grids.
    pub has_captions: bool,
    /// The file has one grid, and anything may stand below it: a caption, a version, a checksum.
    pub has_footer: bool,
    /// The lines of numbers that a grid has above it as a rule: an id, a size, a rating.
    pub usual_numbers: usize,
    /// Those that only the first grid has, and that give the size or the number of grids.
    pub opening_numbers: Vec<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineKind {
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

/// A place, counted from the cursor.
#[derive(Clone, Copy, Default)]
struct Offset {
    lines: u32,
    bytes: usize,
}

impl Offset {
    fn after(self, line: Line<'_>) -> Self {
        Self {
            lines: self.lines + 1,
            bytes: self.bytes + line.raw.len(),
        }
    }
}

#[derive(Clone, Copy)]
struct Title<'a> {
    text: &'a [u8],
    is_fragment: bool,
    end: Offset,
}

#[derive(Clone, Copy)]
struct Row<'a> {
    text: &'a [u8],
    kind: LineKind,
    end: Offset,
    gap_after: Gap,
}

impl Grids {
    pub fn kind_of<'t>(&self, line: &'t [u8], tokens: &mut Vec<&'t [u8]>) -> LineKind {
        if self.notation.is_plain_row(line) {
            return LineKind::Row;
        } else if self.announced(line).is_some() {
            return LineKind::Title;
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
            _ if order <= 9 && is_checksum(text) => LineKind::Title,
            // A blank mark that the file does not use makes no title of a row.
            _ if is_whole && order >= 4 && self.has_one_strange_mark(tokens) => LineKind::Row,
            // Longer than a number, and nearly all cells: a row with too many or too few, or a whole grid.
            _ if known * 5 >= count * 4 && text.len() > MAX_NUMBER_LENGTH => LineKind::Row,
            _ if [text, before_remark(text)]
                .iter()
                .any(|part| part.len() > MAX_NUMBER_LENGTH && notation.cell_share(part) >= 0.9) =>
            {
                LineKind::Row
            }
            _ if known * 4 >= count * 3 || is_cut_grid(text) => LineKind::Fragment,
            // `553    19` has spaces for blanks.
            _ if text.iter().all(|&byte| {
                byte == b' ' || (notation.marks.contains(byte) && !byte.is_ascii_alphabetic())
            }) =>
            {
                LineKind::Fragment
            }
            _ => LineKind::Title,
        }
    }

    fn announced(&self, line: &[u8]) -> Option<u64> {
        (self.is_catalogue).then(|| later_count(line, self.notation.shape.order()))?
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
    fn look_ahead<'a>(&self, cursor: &Cursor<'a>, start: Offset) -> Option<Vec<Row<'a>>> {
        let order = self.notation.shape.order();
        let (mut rows, mut tokens) = (
            Vec::<Row<'_>>::with_capacity(2 * order),
            Vec::with_capacity(order + 1),
        );
        let mut end = start;
        for line in lines(&cursor.rest[start.bytes..]) {
            end = end.after(line);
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
        (cursor.after != After::MoreText).then_some(rows)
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
        rows[0].kind == LineKind::Fragment
            && !is_block
            && !is_cut_grid(trim(rows[0].text))
            && (is_alone || is_short || !ends_as_a_grid)
    }

    /// Reads the next grid with what stands before it, or one line that is no part of any.
    pub fn read_item<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) {
        let (mut titles, mut tokens, mut start) = (Vec::new(), Vec::new(), Offset::default());

        for line in lines(cursor.rest) {
            let kind = self.kind_of(line.content, &mut tokens);
            let after = start.after(line);
            let is_title = match kind {
                LineKind::Filler | LineKind::Rule => false,
                LineKind::Title => match self.announced(line.content) {
                    Some(count) => {
                        self.leave_titles(&titles, cursor);
                        self.take(after, cursor);
                        return cursor.leftovers.add_announced(count);
                    }
                    None => true,
                },
                LineKind::Fragment | LineKind::EmptyRow | LineKind::Row => {
                    let Some(rows) = self.look_ahead(cursor, start) else {
                        return;
                    };
                    if !self.is_size_line(&rows) {
                        self.leave_titles(&titles, cursor);
                        return self.take_grid(&rows, cursor, batch);
                    }
                    true
                }
            };
            if is_title {
                titles.push(Title {
                    is_fragment: kind == LineKind::Fragment,
                    text: trim(line.content),
                    end: after,
                });
            }
            if titles.len() > MAX_TITLES {
                return self.take_stray_line(titles[0], cursor, batch);
            }
            start = after;
        }
        match titles.first() {
            // A grid may follow, whose top rule this is.
            _ if cursor.after == After::MoreText => {}
            Some(&title)
                if !self.has_footer
                    && (!self.has_captions || titles.iter().any(|title| title.is_fragment)) =>
            {
                self.take_stray_line(title, cursor, batch)
            }
            _ => {
                self.leave_titles(&titles, cursor);
                self.take(start, cursor);
            }
        }
    }

    fn take_grid<'a>(&self, rows: &[Row<'a>], cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) {
        let order = self.notation.shape.order();
        let mut rows = &rows[..self.row_count(rows).min(rows.len())];
        let mut end = rows[rows.len() - 1].end;
        // The bottom rule and the blank line belong to the grid, so that it is written out whole.
        let mut tokens = Vec::new();
        let mut after = lines(&cursor.rest[end.bytes..])
            .map(|line| (self.kind_of(line.content, &mut tokens), line))
            .peekable();
        let spacer = (self.empty_rows == EmptyRows::RowsAndSpacers).then_some(LineKind::EmptyRow);
        for wanted in [Some(LineKind::Rule), spacer, Some(LineKind::Filler)] {
            if let Some((_, line)) = after.next_if(|(kind, line)| {
                Some(*kind) == wanted && !trim(line.content).starts_with(b"#")
            }) {
                end = end.after(line);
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
        (rows.len()..spare).for_each(|_| {
            cursor
                .leftovers
                .add(Leftover::EmptyRow, None, &self.notation)
        });
        let (first_line, raw) = (cursor.line, self.take(end, cursor));
        if let Some(first) = rows.first() {
            let texts: Vec<_> = rows.iter().map(|row| row.text).collect();
            let grid = self.notation.parse_rows(&texts, batch.arena);
            batch.push(Record {
                order: batch.notation.is_mixed().then_some(order as u8),
                ..Record::new(first_line + first.end.lines - 1, raw, grid)
            });
        }
    }

    fn leave_titles(&self, titles: &[Title<'_>], cursor: &mut Cursor<'_>) {
        let is_opening = |text: &[u8]| self.opening_numbers.iter().any(|number| number == text);
        let numbers = titles.iter().filter(|title| {
            (title.is_fragment || is_numbers(title.text)) && !is_opening(title.text)
        });
        let are_usual = (1..=self.usual_numbers).contains(&numbers.count());
        let line = |title: &Title<'_>| cursor.line + title.end.lines - 1;
        let titles: Vec<_> = titles
            .iter()
            .map(|title| (u64::from(line(title)), title.text))
            .collect();
        for &(line, text) in &titles {
            let is_usual_number = are_usual || is_opening(text);
            cursor.leftovers.add(
                Leftover::Title {
                    text,
                    is_usual_number,
                },
                Some(line),
                &self.notation,
            );
        }
        for pair in titles
            .windows(2)
            .filter(|pair| are_namesakes(pair[0].1, pair[1].1))
        {
            cursor.leftovers.add(
                Leftover::LoneTitle(pair[0].1),
                Some(pair[0].0),
                &self.notation,
            );
        }
        cursor.leftovers.add_heading(&titles, &self.notation);
    }

    /// Takes text that is too far from any grid to be its title.
    fn take_stray_line<'a>(
        &self,
        Title { text, end, .. }: Title<'a>,
        cursor: &mut Cursor<'a>,
        batch: &mut Batch<'a>,
    ) {
        let defect = Defect::Length {
            found: text.len(),
            cause: Cause::NotCells(Snippet::new(text)),
        };
        batch.push(Record::new(
            cursor.line + end.lines - 1,
            self.take(end, cursor),
            Err(defect),
        ));
    }

    /// Moves the cursor on, and hands over the comments that it passes.
    fn take<'a>(&self, end: Offset, cursor: &mut Cursor<'a>) -> &'a [u8] {
        let (first, raw) = (cursor.line, cursor.advance(end.bytes, end.lines));
        // Each comment has one of these, even qqwing's: `Time: 0.1`, `Number of`, `1 puzzle solved`.
        if memchr::memchr3(b'#', b':', b'u', raw).is_none() {
            return raw;
        }
        for (text, line) in lines(raw)
            .map(|line| trim(line.content))
            .zip(first..)
            .filter(|(text, _)| is_filler(text))
        {
            cursor.leave(
                Leftover::Comment {
                    text,
                    is_row: false,
                },
                line,
                &self.notation,
            );
        }
        raw
    }
}

/// `17` or `1 7.2 26`, whether or not those are symbols.
pub(super) fn is_numbers(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_digit) && !text.iter().any(u8::is_ascii_alphabetic)
}

/// MD5, SHA-1 or SHA-256, perhaps before the name of a file.
fn is_checksum(text: &[u8]) -> bool {
    let word = before_remark(text);
    [32, 40, 64].contains(&word.len())
        && word.iter().all(u8::is_ascii_hexdigit)
        && word
            .iter()
            .filter(|byte| byte.is_ascii_alphabetic())
            .count()
            > 2
}

/// `Grid 9` and `Grid 10`.
pub(super) fn are_namesakes(left: &[u8], right: &[u8]) -> bool {
    let word = |text: &[u8]| {
        text.iter()
            .rposition(|byte| !byte.is_ascii_digit())
            .filter(|last| last + 1 < text.len())
    };
    word(left).is_some_and(|last| word(right) == Some(last) && left[..=last] == right[..=last])
        && !is_numbers(left)
}
