//! The fast path: grids that are laid out as one before, under titles with other numbers.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use bumpalo::Bump;

use super::reader::{EmptyRows, Grids, LineKind};
use crate::input::batch::{Batch, BatchSpec};
use crate::input::notation::{Notation, Traces};
use crate::input::reader::{After, Cursor, Reader};
use crate::input::record::Record;
use crate::input::schema::Leftovers;
use crate::input::template::{Cells, Hole, Model, Surroundings, Syntax, Template, range_in};
use crate::input::text::{OWN_BLANKS, lines, trim};

/// What a title is depends on which of its digits are symbols, and on its leading zeros. So each
/// of its numbers is tried as `0000`, `1111`, `9999` and `0001`: the digit, and the last one.
const TRIED_DIGITS: [[u8; 2]; 4] = [*b"00", *b"11", *b"99", *b"01"];

impl Reader for Grids {
    fn notation(&self) -> &Arc<Notation> {
        &self.notation
    }

    fn cut(&self, _: &[u8]) -> usize {
        0
    }

    fn read<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) -> io::Result<()> {
        if !cursor.read_alike(batch) {
            return Ok(());
        }
        let (text, count) = (cursor.rest, batch.len());
        self.read_item(cursor, batch);
        if batch.len() > count {
            let record = Record {
                raw: &text[..text.len() - cursor.rest.len()],
                ..batch.record(count)
            };
            cursor.offer(&record, || self.learn(record));
        }
        Ok(())
    }
}

impl Grids {
    fn learn(&self, record: Record<'_>) -> Option<Template> {
        let text = record.raw;
        let kind_of = |line| self.kind_of(line, &mut Vec::new());
        let ranges = self.cells_in(text);
        let (heading, first) = (&text[..ranges.first()?.start], lines(text).next()?.content);
        let (title_lines, leftovers) = self.read_before_twin(text)?;

        let mut numbers = self.numbers_in(heading);
        let is_read_alike = |[digit, last]: [u8; 2]| {
            let mut other = text.to_vec();
            for number in &numbers {
                other[number.clone()].fill(digit);
                other[number.end - 1] = last;
            }
            (self.read_before_twin(&other)).is_some_and(|(line, account)| {
                line == title_lines && account.counts_alike(&leftovers)
            })
        };
        if numbers.is_empty()
            || !leftovers.has_only_notes()
            || !TRIED_DIGITS.into_iter().all(is_read_alike)
        {
            numbers.clear();
        }
        let hole = |number: Range<usize>| {
            (
                number.clone(),
                Hole::unwatched(Syntax::Digits(number.len())),
            )
        };
        let model = Model {
            record,
            notation: &self.notation,
            grids: vec![Cells {
                ranges,
                allows: |_| true,
            }],
            holes: numbers.into_iter().map(hole).collect(),
            surroundings: Surroundings {
                looks_ahead: true,
                title_lines,
                has_title: matches!(kind_of(first), LineKind::Title | LineKind::Fragment)
                    || trim(first).starts_with(b"#"),
                leftovers,
                ..Surroundings::default()
            },
        };
        model.learn()
    }

    /// The rows of a record, or their fields where an empty one is a blank.
    fn cells_in(&self, text: &[u8]) -> Vec<Range<usize>> {
        let order = self.notation.shape.order();
        let is_row = |line: &&[u8]| {
            matches!(
                self.kind_of(line, &mut Vec::new()),
                LineKind::Row | LineKind::EmptyRow
            )
        };
        let mut parts: Vec<_> = lines(text)
            .map(|line| line.content)
            .filter(is_row)
            .collect();
        // With any other number of rows, it would matter which of them are empty.
        let spacers = usize::from(self.empty_rows == EmptyRows::RowsAndSpacers);
        if self.empty_rows != EmptyRows::Gaps && parts.len() == order + spacers {
            let fields = parts[..order]
                .iter()
                .flat_map(|row| row.split(|byte| b",;\t".contains(byte)).take(order));
            parts = fields.collect();
        }
        parts
            .iter()
            .filter_map(|part| range_in(text, part))
            .collect()
    }

    /// There are none where the titles are so long that other digits could make a grid of them.
    fn numbers_in(&self, heading: &[u8]) -> Vec<Range<usize>> {
        let may_be_cell = |byte: &&u8| {
            byte.is_ascii_digit()
                || self.notation.marks.contains(**byte)
                || OWN_BLANKS.contains(byte)
        };
        let titles = lines(heading)
            .filter(|line| self.kind_of(line.content, &mut Vec::new()) != LineKind::Rule);
        let cells = titles
            .flat_map(|line| line.content)
            .filter(may_be_cell)
            .count();
        (heading.split(|byte| !byte.is_ascii_digit()))
            .filter(|number| !number.is_empty() && cells < Traces::min_length(self.notation.shape))
            .filter_map(|number| range_in(heading, number))
            .collect()
    }

    /// The line of the first row and the leftovers, if the text is one sound record when a copy of
    /// it follows.
    fn read_before_twin(&self, text: &[u8]) -> Option<(u32, Leftovers)> {
        let (twice, arena) = (text.repeat(2), Bump::new());
        let spec = BatchSpec {
            capacity: 1,
            raw: false,
        };
        let mut batch = Batch::new(&self.notation, &arena, spec);
        let mut cursor = Cursor::new(&twice, After::Nothing);
        self.read_item(&mut cursor, &mut batch);
        (cursor.rest.len() == text.len() && batch.len() == 1 && batch.defects.is_empty())
            .then(|| (batch.lines[0], cursor.leftovers))
    }
}
