//! Tables with any separator.
//!
//! A line that is a whole, good row by itself is an *anchor*. No quote may run across an anchor.
//! So an unclosed quote costs one row, and a table can be cut before any anchor without knowing
//! what came before.

mod plain;

use std::io;
use std::ops::Range;
use std::sync::Arc;

use bumpalo::Bump;

use super::fields::{Delimiter, OpenQuote, filled_width, split_line, split_row, unescaped};
use crate::finding::Code;
use crate::input::batch::Record;
use crate::input::defect::Cause;
use crate::input::notation::{Parsed, Style};
use crate::input::split::{Beyond, Cursor, Reader};
use crate::input::text::{first_line, is_filler, trim, whole_lines};
use crate::input::tokens::is_rule;
use crate::input::{Batch, Defect, Notation};
use crate::simd::dispatch;

/// How many lines from a window's end to try as an anchor.
const ANCHOR_ATTEMPTS: usize = 8;

/// Where a row has a grid: in one field, or in one field a cell.
#[derive(Clone, Debug)]
pub(crate) struct GridColumns {
    pub fields: Range<usize>,
    pub style: Style,
}

pub(crate) struct Table {
    pub notation: Arc<Notation>,
    pub delimiter: Delimiter,
    /// The fields in a row.
    pub width: usize,
    /// Otherwise the fields after the last one in use are remarks, of any number.
    pub is_width_fixed: bool,
    pub puzzle: GridColumns,
    pub solution: Option<GridColumns>,
    pub group: Option<usize>,
    /// The header line, trimmed, to know it again in files that were joined.
    pub header: Option<Vec<u8>>,
    /// Empty rows are records too.
    pub counts_every_line: bool,
}

impl Table {
    fn read_any_row<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) {
        let (line, first) = (cursor.line, first_line(cursor.rest));
        let content = trim(first.content);
        if self.header.as_deref() == Some(content) {
            cursor.leftovers.repeated_headers += 1;
            cursor.next_line();
            return;
        }

        if is_filler(content)
            && !(self.counts_every_line && content.is_empty())
            && !self.is_marked_row(content)
        {
            cursor.next_line();
            return;
        }

        let mut fields = Vec::with_capacity(self.width + 1);
        let may_continue =
            &mut |line: &[u8], field_count| field_count <= self.width && !self.is_anchor(line);
        let span = match split_row(cursor.rest, self.delimiter, &mut fields, may_continue) {
            Ok(span) if span.lines == 1 || self.has_right_width(&fields) => span,
            Err(OpenQuote::EndOfText) if cursor.beyond == Beyond::MoreText => return,
            _ => {
                let defect = Defect::Syntax("a quote is opened and never closed");
                return batch.push(self.malformed(line, cursor.next_line().1.raw, defect));
            }
        };
        let raw = cursor.advance(span.bytes, span.lines);
        let record = self.record(line, raw, &fields, batch.arena);
        let is_empty = filled_width(&fields) == 0;
        let is_no_record = match self.puzzle.fields.len() {
            _ if self.counts_every_line => false,
            1 => is_empty && (fields.len() > 1 || self.width > 1),
            _ => is_empty,
        };
        match is_no_record
            || (self.delimiter.0 == b'|' && record.puzzle.is_err() && is_rule(content))
        {
            true => cursor.leftovers.empty_rows += 1,
            false => batch.push(record),
        }
    }

    fn record<'a>(
        &self,
        line: u32,
        raw: &'a [u8],
        fields: &[&'a [u8]],
        arena: &'a Bump,
    ) -> Record<'a> {
        let cell_count = self.notation.shape.cell_count();
        let is_cut_off = fields.len() <= self.puzzle.fields.end
            && !raw.ends_with(b"\n")
            && !raw.ends_with(b"\r");
        let mut puzzle = self.grid(&self.puzzle, fields, arena);
        if is_cut_off {
            puzzle = puzzle.map_err(|defect| defect.at_end_of_input(cell_count));
        }
        let solution = self
            .solution
            .as_ref()
            .map(|solution| self.grid(solution, fields, arena));
        // A short row's first loss says more than its field count.
        let has_lost_a_grid = fields.len() < self.width
            && (puzzle.is_err() || solution.is_some_and(|grid| grid.is_err()));
        if !self.has_right_width(fields) && !has_lost_a_grid {
            puzzle = Err(match self.puzzle.fields.len() {
                1 => Defect::FieldCount {
                    found: fields.len(),
                    expected: self.width,
                },
                _ => Defect::Length {
                    found: (cell_count + fields.len()).saturating_sub(self.width),
                    cause: Cause::Unknown,
                },
            });
        }
        let group = self.group.map(|index| {
            &*arena.alloc_slice_copy(&unescaped(trim(fields.get(index).unwrap_or(&&raw[..0]))))
        });
        Record {
            line,
            raw,
            puzzle,
            solution,
            group,
        }
    }

    fn grid<'a>(&self, columns: &GridColumns, fields: &[&'a [u8]], arena: &'a Bump) -> Parsed<'a> {
        match fields.get(columns.fields.clone()) {
            Some([field]) => self.notation.parse(field, columns.style, arena),
            Some(cells) => self.notation.parse_cells(cells.iter().copied(), arena),
            None if fields.len() <= columns.fields.start => Err(Defect::Missing),
            None => Err(Defect::Length {
                found: fields.len() - columns.fields.start,
                cause: Cause::Unknown,
            }),
        }
    }

    fn has_right_width(&self, fields: &[&[u8]]) -> bool {
        let extra = fields.get(self.width..);
        match self.is_width_fixed {
            true => extra.is_some_and(|extra| filled_width(extra) == 0),
            // A further grid is a row that has lost its line end, not a remark.
            false => !extra
                .unwrap_or_default()
                .iter()
                .any(|field| self.notation.is_plain(field)),
        }
    }

    /// A lone quote before the puzzle closes a field of the row above. One after it closes nothing
    /// but a quote that would have swallowed the puzzle.
    fn is_anchor(&self, line: &[u8]) -> bool {
        let has_paired_quotes = memchr::memchr_iter(b'"', line).count().is_multiple_of(2);
        split_line(line, self.delimiter).is_some_and(|fields| {
            let up_to_puzzle = &fields[..fields.len().min(self.puzzle.fields.end)];
            (has_paired_quotes
                || (!line.starts_with(b"\"")
                    && !up_to_puzzle.iter().any(|field| field.contains(&b'"'))))
                && self.has_right_width(&fields)
                && self.grid(&self.puzzle, &fields, &Bump::new()).is_ok()
        })
    }

    /// `#12,puzzle` may as well be a row with an id as a comment. Checking it is the safe side.
    fn is_marked_row(&self, line: &[u8]) -> bool {
        let is_row = |fields: Vec<&[u8]>| {
            let is_commented_out = self
                .notation
                .is_plain(fields[0].get(1..).unwrap_or_default());
            !is_commented_out
                && self.has_right_width(&fields)
                && fields.iter().any(|field| self.notation.is_plain(field))
        };
        !line.starts_with(b"# ")
            && (self.is_anchor(line) || split_line(line, self.delimiter).is_some_and(is_row))
    }

    fn malformed<'a>(&self, line: u32, raw: &'a [u8], defect: Defect) -> Record<'a> {
        let solution = self.solution.as_ref().map(|_| Err(defect));
        Record {
            line,
            raw,
            puzzle: Err(defect),
            solution,
            group: self.group.map(|_| &raw[..0]),
        }
    }
}

impl Reader for Table {
    fn notation(&self) -> &Arc<Notation> {
        &self.notation
    }

    /// An anchor is a whole row, so the place after it is between rows too.
    fn cut(&self, window: &[u8]) -> usize {
        let mut text = whole_lines(window);
        for _ in 0..ANCHOR_ATTEMPTS {
            let without_end = text
                .strip_suffix(b"\r\n")
                .or(text.split_last().map(|(_, start)| start))
                .unwrap_or(text);
            let start = memchr::memrchr2(b'\n', b'\r', without_end).map_or(0, |end| end + 1);
            if self.is_anchor(&without_end[start..]) {
                return text.len();
            }
            text = &text[..start];
        }
        if memchr::memchr(b'"', window).is_none() {
            whole_lines(window).len()
        } else {
            0
        }
    }

    fn read<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) -> io::Result<()> {
        dispatch!(self.notation.backend, |cpu| self
            .read_with(cpu, cursor, batch));
        Ok(())
    }

    fn too_long(&self) -> Record<'static> {
        self.malformed(0, &[], Defect::TooLong(Code::BadRecord))
    }
}
