//! Reads one grid a line.
//!
//! The fast path guesses that the next lines are as long as this one, and verifies the guess for
//! each: every cell, and the line end. An odd line costs only itself.

use std::io;
use std::sync::Arc;

use bumpalo::Bump;

use crate::input::batch::Batch;
use crate::input::format::catalogue::later_count;
use crate::input::limits::MAX_NUMBER_LENGTH;
use crate::input::notation::{
    Defect, Notation, Parsed, Style, Traces, Value, Wrapped, is_spreadsheet_number,
};
use crate::input::reader::{Cursor, Reader};
use crate::input::record::Record;
use crate::input::schema::{Leftover, notation_of};
use crate::input::template::{Cells, Model, Surroundings, Template, range_in};
use crate::input::text::{
    REMARK_STARTS, before_comment, before_remark, characters, is_filler, line_end_length, trim,
};
use crate::simd::{ByteSet, Scan, dispatch};

/// A line is a grid with a few stray separators, rather than cells and a remark, if more of it than
/// this is cells. That allows five in 81.
const NEARLY_ALL: f32 = 0.93;

#[derive(Clone)]
pub(super) struct Lines {
    pub notation: Arc<Notation>,
    pub style: Style,
    /// Blank lines and comments are records too.
    pub counts_every_line: bool,
    pub is_catalogue: bool,
}

impl Lines {
    #[inline(always)]
    fn read_with<'a>(&self, cpu: impl Scan, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) {
        let first = cursor.line;
        let (cell_count, marks) = (self.notation.shape.cell_count(), &self.notation.marks);
        let min_remark = Traces::min_length(self.notation.shape);
        // With other orders about, what follows may be more cells.
        let has_remarks = self.style == Style::Plain && !self.notation.is_mixed();
        while !cursor.rest.is_empty() && batch.room() > 0 {
            let (text, line) = (cursor.rest, cursor.line);
            let indent = text.iter().take_while(|&&byte| byte == b' ').count();
            let (cells, after) = text[indent..].split_at(cell_count.min(text.len() - indent));
            let is_plain = cpu.starts_with_run(&text[indent..], cell_count, marks);
            match after {
                [b'\n', ..] | [b'\r', b'\n', ..] if is_plain && indent == 0 => {
                    let stride = cell_count + line_end_length(after);
                    let count = match after[0] {
                        b'\n' => self.count_alike(cpu, text, b"\n", batch.room()),
                        _ => self.count_alike(cpu, text, b"\r\n", batch.room()),
                    };
                    batch.push_run(cursor.advance(count * stride, count as u32), stride, line);
                }
                [next, ..]
                    if is_plain
                        && (matches!(next, b'\r' | b'\n')
                            || (has_remarks && REMARK_STARTS.contains(next))) =>
                {
                    let remark = cpu.find(after, [b'\n', b'\r']);
                    // Joining files that lack a last line end puts a record into another's remark.
                    if remark >= min_remark {
                        let remark = Leftover::Remark {
                            text: &after[..remark],
                            checked: [cells, &[]],
                        };
                        cursor.leave(remark, line, &self.notation);
                    }
                    let length = indent + cell_count + remark + line_end_length(&after[remark..]);
                    batch.push(Record::new(line, cursor.advance(length, 1), Ok(cells)));
                }
                // A template may fit it.
                _ if self.style != Style::Plain && line > first => return,
                _ => {
                    let end = cpu.find(text, [b'\n', b'\r']);
                    let first_word = cpu.find(&text[indent..], *b" \t#;,:|\n\r");
                    let raw = cursor.advance(end + line_end_length(&text[end..]), 1);
                    self.read_odd_line(
                        Record::new(line, raw, Ok(&text[..end])),
                        indent + first_word == end,
                        cursor,
                        batch,
                    );
                }
            }
        }
    }

    /// How many lines, up to `limit`, are a plain grid and this line end. The first one is.
    #[inline(always)]
    fn count_alike<const N: usize>(
        &self,
        cpu: impl Scan,
        text: &[u8],
        line_end: &[u8; N],
        limit: usize,
    ) -> usize {
        let marks = self.notation.marks.clone();
        // Spelled out, so that the commonest and the shortest lines get a loop without other branches.
        match self.notation.shape.cell_count() {
            81 if marks.has_sole_members() => count_lines(cpu, text, 81, &marks, line_end, limit),
            16 if marks.has_sole_members() => count_lines(cpu, text, 16, &marks, line_end, limit),
            cell_count => count_lines(cpu, text, cell_count, &marks, line_end, limit),
        }
    }

    /// `record` has the whole line in place of its puzzle.
    fn read_odd_line<'a>(
        &self,
        mut record: Record<'a>,
        is_one_word: bool,
        cursor: &mut Cursor<'a>,
        batch: &mut Batch<'a>,
    ) {
        let content = record.puzzle.unwrap_or_default();
        let text = if self.notation.is_plain(content) {
            content
        } else {
            trim(content)
        };
        if self.is_catalogue
            && let Some(count) = later_count(text, self.notation.shape.order())
        {
            return cursor.leftovers.add_announced(count);
        }
        let is_comment =
            is_filler(text) && !self.counts_every_line && !self.notation.is_plain(text);
        if is_comment
            && !cursor.is_record(
                Leftover::Comment {
                    text,
                    is_row: false,
                },
                record.line,
                &self.notation,
            )
        {
            return;
        }
        let notation = self.notation_of(text);
        record.order = (notation.ok().filter(|_| self.notation.is_mixed()))
            .map(|notation| notation.shape.order() as u8);
        record.puzzle =
            notation.and_then(|notation| match is_one_word && self.style == Style::Plain {
                true => notation.parse(text, Style::Plain, batch.arena),
                false => self.parse_in(notation, text, batch.arena),
            });
        let notation = notation.unwrap_or(&self.notation);
        if notation.restores_zeros && record.puzzle.is_err() {
            record.restore_zeros(before_remark(text), notation, batch.arena);
        }
        let cells = if self.style == Style::Marks {
            before_remark(text)
        } else {
            text
        };
        record.add_written_rules(cells, self.style, notation, batch.arena);
        match &mut record.puzzle {
            Ok(grid) => {
                let remark = Leftover::Remark {
                    text: self.remark_of(text, notation),
                    checked: [grid, &[]],
                };
                cursor.leave(remark, record.line, notation);
            }
            Err(defect) if content.len() == record.raw.len() => {
                *defect = defect.at_end_of_input(notation.shape.cell_count());
            }
            Err(_) => {}
        }
        batch.push(record);
        if matches!(self.style, Style::Separated | Style::Wrapped) {
            cursor.offer(&record, || self.learn(record, text));
        }
    }

    /// What follows the cells of a trimmed line that is well-formed.
    pub fn remark_of<'a>(&self, line: &'a [u8], notation: &Notation) -> &'a [u8] {
        let word = before_remark(line);
        let is_plain = matches!(self.style, Style::Plain | Style::Marks) || notation.is_plain(word);
        match self.wrapped(line) {
            Some(wrapped) => wrapped.remark,
            None if is_plain => &line[word.len()..],
            None => &line[before_comment(line).len()..],
        }
    }

    /// From a link, or a line of separated cells, that has no remark.
    fn learn(&self, record: Record<'_>, text: &[u8]) -> Option<Template> {
        let mut cells = Cells {
            ranges: vec![range_in(record.raw, text)?],
            allows: |_| true,
        };
        let mut puzzle = record.puzzle.ok()?;
        if self.style == Style::Wrapped {
            let wrapped = self
                .wrapped(text)
                .filter(|wrapped| wrapped.remark.is_empty())?;
            puzzle = wrapped.cells_in_place(text)?;
            cells.allows = |byte| matches!(byte, b'0'..=b'9' | b'.');
        }
        let is_alone = before_comment(text) == text && !self.notation.is_plain(before_remark(text));
        let model = Model {
            record: Record {
                puzzle: Ok(puzzle),
                ..record
            },
            notation: &self.notation,
            grids: vec![cells],
            holes: Vec::new(),
            surroundings: Surroundings::default(),
        };
        ((is_alone || self.style == Style::Wrapped) && !self.notation.is_mixed())
            .then(|| model.learn())?
    }

    /// With `--size mixed`, the line's cells tell it, or else those before its remark.
    fn notation_of(&self, line: &[u8]) -> Result<&Notation, Defect> {
        if !self.notation.is_mixed() {
            return Ok(&self.notation);
        }
        let of = |cells| notation_of(&Value::Text(cells), &self.notation);
        let (word, whole) = (before_remark(line), trim(before_comment(line)));
        match self.style {
            Style::Plain | Style::Marks => of(word),
            Style::Wrapped => of(line),
            Style::Separated if word.len() <= MAX_NUMBER_LENGTH => of(whole),
            Style::Separated => of(whole).or_else(|_| of(word)),
        }
    }

    fn wrapped<'a>(&self, line: &'a [u8]) -> Option<Wrapped<'a>> {
        (self.style == Style::Wrapped).then(|| Wrapped::read(line))?
    }

    /// Reads a trimmed line.
    pub fn parse<'a>(&self, line: &'a [u8], arena: &'a Bump) -> Parsed<'a> {
        self.parse_in(self.notation_of(line)?, line, arena)
    }

    fn parse_in<'a>(&self, notation: &Notation, line: &'a [u8], arena: &'a Bump) -> Parsed<'a> {
        if self.wrapped(line).is_some() {
            return notation.parse(line, Style::Wrapped, arena);
        }
        if self.style == Style::Marks {
            return notation.parse(before_remark(line), self.style, arena);
        }
        if self.style == Style::Separated {
            let word = before_remark(line);
            return notation.parse(
                if notation.is_plain(word) {
                    word
                } else {
                    before_comment(line)
                },
                self.style,
                arena,
            );
        }
        // A separator among the cells is a bad symbol, not the start of a remark, if the line
        // has the right length with it.
        let cell_count = notation.shape.cell_count();
        let (count, length) = characters(line)
            .take(cell_count)
            .fold((0, 0), |(count, length), mark| {
                (count + 1, length + mark.len())
            });
        let (cells, after) = line.split_at(length);
        let word = before_remark(line);
        let is_whole = count == cell_count
            && after.first().is_none_or(|next| {
                REMARK_STARTS.contains(next) || after.starts_with("\u{A0}".as_bytes())
            })
            && (word.len() >= length
                || after.is_empty()
                || notation.cell_share(cells) > NEARLY_ALL);
        match word {
            _ if is_whole => notation.parse(cells, Style::Plain, arena),
            _ if notation.cell_share(line) > NEARLY_ALL => Err(notation.wrong_length(line)),
            _ if word.is_empty() || is_spreadsheet_number(line) => Err(notation.wrong_length(line)),
            _ => notation.parse(word, Style::Plain, arena),
        }
    }
}

#[inline(always)]
fn count_lines<const N: usize>(
    cpu: impl Scan,
    text: &[u8],
    cell_count: usize,
    marks: &ByteSet,
    line_end: &[u8; N],
    limit: usize,
) -> usize {
    let stride = cell_count + N;
    let (mut count, mut rest) = (0, &text[..text.len().min(limit * stride)]);
    // Four at a time, so that the loop's own steps count for less.
    while are_alike::<4, N>(cpu, rest, cell_count, marks, line_end) {
        (count, rest) = (count + 4, &rest[4 * stride..]);
    }
    while are_alike::<1, N>(cpu, rest, cell_count, marks, line_end) {
        (count, rest) = (count + 1, &rest[stride..]);
    }
    // The caller has seen the first line, and must get on even if the file has changed since.
    count.max(1)
}

#[inline(always)]
fn are_alike<const LINES: usize, const N: usize>(
    cpu: impl Scan,
    text: &[u8],
    cell_count: usize,
    marks: &ByteSet,
    line_end: &[u8; N],
) -> bool {
    let (stride, mut lines) = (cell_count + N, [text; LINES]);
    if text.len() < LINES * stride {
        return false;
    }
    for (index, line) in lines.iter_mut().enumerate() {
        *line = &text[index * stride..];
        if line[cell_count..][..N] != *line_end {
            return false;
        }
    }
    cpu.all_start_with_run(lines, cell_count, marks)
}

impl Reader for Lines {
    fn notation(&self) -> &Arc<Notation> {
        &self.notation
    }

    fn read<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) -> io::Result<()> {
        if cursor.read_alike(batch) {
            dispatch!(self.notation.backend, |cpu| self
                .read_with(cpu, cursor, batch));
        }
        Ok(())
    }
}
