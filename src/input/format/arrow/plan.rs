//! Which leaves of a table are read, and how a row of them becomes a record.

use std::borrow::Cow;
use std::io;

use bumpalo::Bump;

use super::reader::{self, csv_line};
use super::sample::sample;
use super::{Chunk, Table, Value};
use crate::finding::Code;
use crate::input::detect::SAMPLE_RECORDS;
use crate::input::detect::columns::{self, Columns, Field};
use crate::input::notation::{Parsed, Style};
use crate::input::{
    Defect, Description, InputFormat, MAX_RECORD_BYTES, Notation, Opened, ReadOptions, Record,
};

pub(crate) struct Plan(pub Columns);

impl Plan {
    /// Without `is_sampled`, only the names and the options decide.
    pub fn choose(table: &dyn Table, is_sampled: bool, options: &ReadOptions) -> io::Result<Self> {
        let samples = sample(table, if is_sampled { SAMPLE_RECORDS } else { 0 })?;
        let names = table.names().leaves.iter().cloned();
        let fields = names
            .zip(samples)
            .map(|(name, values)| Field { name, values });
        columns::choose(&fields.collect::<Vec<_>>(), "column", options).map(Self)
    }

    pub fn open<'a>(self, table: impl Table + 'static, format: InputFormat) -> Opened<'a> {
        let mut description = Description::new(format, &self.0.notation);
        description.has_solutions = self.0.solution.is_some();
        description.notes.extend_from_slice(&self.0.notes);
        description.size = (table.row_groups().iter())
            .try_fold(0, |size, group| Some(group.bytes?.saturating_add(size)));
        if format != InputFormat::Lines {
            let names = &table.names().written;
            description.framing.header = csv_line(names);
            description.framing.form = format!("{format} with the columns {names:?}");
        }
        Opened {
            description,
            pieces: reader::pieces(Box::new(table), self),
        }
    }

    pub(super) fn notation(&self) -> &Notation {
        &self.0.notation
    }

    /// The cells of a record's grids.
    pub(super) fn cell_count(&self) -> usize {
        self.notation().shape.cell_count() * (1 + usize::from(self.0.solution.is_some()))
    }

    /// The leaves to decode, in any order.
    pub(super) fn leaves(&self) -> Vec<usize> {
        let solution = self.0.solution.map(|(leaf, _)| leaf);
        let leaves = [Some(self.0.puzzle.0), solution, self.0.group];
        leaves.into_iter().flatten().collect()
    }

    #[inline]
    pub(super) fn record<'a>(
        &self,
        chunk: &'a Chunk,
        row: usize,
        arena: &'a Bump,
        numbers: &mut Vec<i64>,
    ) -> Record<'a> {
        let mut grid = |(leaf, style)| {
            grid(
                chunk.value(leaf, row),
                self.notation(),
                style,
                arena,
                numbers,
            )
        };
        let text = |leaf| in_arena(chunk.value(leaf, row).text().unwrap_or_default(), arena);
        Record {
            solution: self.0.solution.map(&mut grid),
            group: self.0.group.map(text),
            ..Record::new(0, &[], grid(self.0.puzzle))
        }
    }
}

#[inline]
fn grid<'a>(
    value: Value<'a>,
    notation: &Notation,
    style: Style,
    arena: &'a Bump,
    numbers: &mut Vec<i64>,
) -> Parsed<'a> {
    let (text, style) = match value {
        Value::Text(text) => (Some(text), style),
        Value::List(..) => match value.integers(notation.shape.order(), numbers) {
            Some(numbers) => {
                return notation.parse_numbers(numbers.iter().copied().map(Some), arena);
            }
            None => (value.text(), Style::Separated),
        },
        _ => (value.text(), style),
    };
    match text.ok_or(Defect::Missing)? {
        text if text.len() > MAX_RECORD_BYTES => Err(Defect::TooLong(Code::BadRecord)),
        text => notation.parse(in_arena(text, arena), style, arena),
    }
}

#[inline]
fn in_arena<'a>(text: Cow<'a, [u8]>, arena: &'a Bump) -> &'a [u8] {
    match text {
        Cow::Borrowed(text) => text,
        Cow::Owned(text) => arena.alloc_slice_copy(&text),
    }
}
